"""What a pattern says about the lines that it matches."""

from enum import IntEnum
from typing import NamedTuple


class Rank(IntEnum):
    """The gaps matter: distance from the end of the step is taken off in the same units."""

    HINT = 10  # merely sounds bad, so it needs other evidence that the job failed
    SUMMARY = 30  # says which part failed, but not why
    VAGUE = 42  # an error of no known tool
    ERROR = 60  # a real error, but one that programs also print and survive
    TEST = 72  # names a failed test
    CAUSE = 80  # a tool's own account of why it stopped


class Rule(NamedTuple):
    kind: str
    rank: Rank
    pattern: str


def either(block: str) -> str:
    """One RE2 pattern a line; `# ` starts a comment line. Outside ASCII, use no character classes."""
    lines = (line.strip() for line in block.split("\n"))
    return "|".join(line for line in lines if line and not line.startswith("# "))


def rule(kind: str, rank: Rank, block: str) -> Rule:
    return Rule(kind, rank, either(block))
