"""Find the lines of a block that match a pattern, without running Python on the others."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from heapq import merge
from typing import Any, NamedTuple

import re2

from bot.errors import UserError
from bot.logs.blocks import Block
from bot.logs.cause import MAX_LINE
from bot.logs.patterns import RULES
from bot.logs.patterns.rule import Rank, Rule
from bot.logs.patterns.structure import EXIT, HARMLESS, MARKERS

CUSTOM = Rule("custom", Rank.CAUSE, "")
# A Rule for a possible cause, or else the name of a marker.
Meaning = Rule | str

_MEANINGS: tuple[Meaning | None, ...] = (*MARKERS, "exit", None, *RULES)
_PATTERNS = (*MARKERS.values(), EXIT, HARMLESS, *(rule.pattern for rule in RULES))
_ANNOTATION = b"##[error]"


class Hit(NamedTuple):
    start: int
    end: int
    line: int
    meaning: Meaning
    data: bytes  # the block that `start` and `end` point into

    @property
    def raw(self) -> bytes:
        return self.data[self.start : self.end].strip()


def scan(block: Block, custom: Sequence[Any]) -> Iterator[Hit]:
    # Each state of a progress bar is a line to the patterns, but not to the count.
    lines = block.data.replace(b"\r", b"\n")
    found: Iterator[tuple[int, int, Meaning | None]]
    found = ((a, b, _classify(lines[a:b].strip())) for a, b in _spans(_finder(), lines, block))
    if custom:
        theirs = (((a, b, CUSTOM) for a, b in _spans(pattern, lines, block)) for pattern in custom)
        found = merge(*theirs, found, key=lambda span: span[0])
    line, counted = block.line, block.start
    for start, end, meaning in found:
        if meaning and start < end:
            line += block.data.count(b"\n", counted, start)
            counted = start
            yield Hit(start, end, line, meaning, block.data)


@lru_cache(maxsize=256)
def compile_custom(pattern: str) -> Any:
    options = re2.Options()
    options.never_nl = options.never_capture = True
    options.log_errors = False
    try:
        return re2.compile(f"(?m){pattern}".encode(), options)
    except re2.error as error:
        reason = error.args[0].decode(errors="replace")
        raise UserError(f"log pattern {pattern!r} is not valid RE2: {reason}") from None


def _spans(pattern: Any, lines: bytes, block: Block) -> Iterator[tuple[int, int]]:
    """Each line that matches; of a long one, the part around the match."""
    position = block.start
    while position < block.end and (match := pattern.search(lines, position, block.end)):
        at = match.start()
        start = max(lines.rfind(b"\n", position, at) + 1, position)
        end = lines.find(b"\n", at, block.end)
        if end < 0:
            end = block.end
        if at - start > MAX_LINE // 2:
            start = lines.find(b" ", at - MAX_LINE // 4, at) + 1 or at
        position = end + 1
        yield start, min(end, start + MAX_LINE)


@lru_cache(maxsize=4096)
def _classify(line: bytes) -> Meaning | None:
    first = min(_classifier().Match(line) or [len(_MEANINGS)])
    meaning = _MEANINGS[first] if first < len(_MEANINGS) else None
    # A problem matcher puts this before a tool's own line, which may say more.
    if isinstance(meaning, Rule) and line.startswith(_ANNOTATION):
        inner = _classify(line[len(_ANNOTATION) :].strip())
        if isinstance(inner, str):
            return "exit"
        if inner and (inner.rank > meaning.rank or inner.rank == Rank.SUMMARY or meaning.kind == "error"):
            return inner if inner.rank >= Rank.ERROR or inner.kind != "error" else meaning
    return meaning


def _options() -> Any:
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1  # so that `.` crosses invalid UTF-8
    options.never_capture = options.never_nl = True
    options.max_mem = 48 << 20  # a ceiling for the automaton, which is built as it is used
    return options


@cache
def _finder() -> Any:
    """Every pattern in one automaton, so that a block costs one pass however many there are."""
    anchored: list[str] = []
    floating: list[str] = []
    for pattern in _PATTERNS:
        if pattern is not HARMLESS:
            for branch in _branches(pattern):
                (anchored if branch.startswith("^") else floating).append(branch.removeprefix("^"))
    return re2.compile(rf"(?m)^[ \t]*(?:{'|'.join(anchored)})|{'|'.join(floating)}".encode(), _options())


def _branches(pattern: str) -> Iterator[str]:
    """Split at each `|` that is outside brackets."""
    depth = start = 0
    for token in re.finditer(r"\\.|\[(?:\\.|[^\]])*\]|[()|]", pattern):
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        if token[0] == "|" and not depth:
            yield pattern[start : token.start()]
            start = token.end()
    yield pattern[start:]


@cache
def _classifier() -> Any:
    patterns = re2.Set.SearchSet(_options())
    for pattern in _PATTERNS:
        patterns.Add(pattern.encode())
    patterns.Compile()
    return patterns
