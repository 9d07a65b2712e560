"""Compare the ways in which files state one component's version."""

import re
from collections.abc import Iterable

from bot.results.model import Version

SHA = re.compile(r"[0-9a-fA-F]{7,40}")
_BUILT_FROM = re.compile(r".*\+(?:git)?([0-9a-f]{7,40})")


def torch_commit(versions: Iterable[Version]) -> str:
    commit = next((version.commit for version in versions if version.name.lower() == "torch"), "")
    return commit if SHA.fullmatch(commit) else ""


def abbreviates(short: str, full: str) -> bool:
    return bool(SHA.fullmatch(short) and SHA.fullmatch(full)) and full.lower().startswith(short.lower())


def combined(first: Version, second: Version) -> Version | None:
    """The more exact of two statements, or None if they contradict each other."""
    if first.branch and second.branch and first.branch != second.branch:
        return None
    (vague, vague_text), (exact, exact_text) = sorted(
        ((_sha_in(version.commit), version.commit) for version in (first, second)),
        key=lambda pair: (len(pair[0]), pair[0] == pair[1] != "", len(pair[1])),
    )
    # A release number does not contradict a commit.
    if vague_text in ("", exact_text) or (exact and (not vague or abbreviates(vague, exact))):
        return Version(first.name, first.branch or second.branch, exact_text)
    return None


def _sha_in(text: str) -> str:
    built = _BUILT_FROM.fullmatch(text)
    return built[1] if built else text if SHA.fullmatch(text) else ""
