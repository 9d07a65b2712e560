"""Pass over the stretches of a big log that are unlikely to hold the answer."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

import re2

from bot.logs.blocks import BLOCK, Piece
from bot.logs.patterns.structure import MARKERS

_KEPT = 8  # pieces read before each step marker and before the end of the log
WINDOW = _KEPT * BLOCK
_BOUNDS = ("failed", "passed", "group", "endgroup", "step", "cleanup", "after_script", "job_passed")


def skim(pieces: Iterable[Piece], worthwhile: Callable[[], bool]) -> Iterator[Piece]:
    """Every piece that may begin, end or fail a step, and the few before it."""
    held: deque[Piece] = deque()
    skipped = None
    for piece in pieces:
        held.append(piece)
        if not worthwhile() or _cue(r"##\[error\]", *map(MARKERS.__getitem__, _BOUNDS)).search(piece.data):
            yield held.popleft()._replace(skipped=skipped)
            yield from held
            held.clear()
            skipped = None
        elif len(held) > _KEPT:
            skipped = (skipped or 0) + held.popleft().data.count(b"\n")
    if held:
        yield held.popleft()._replace(skipped=skipped)
        yield from held


def may_have_passed(pieces: Iterable[Piece]) -> bool:
    return any(_cue(MARKERS["job_passed"]).search(piece.data) for piece in pieces)


@cache
def _cue(*patterns: str) -> Any:
    """The patterns loosened to match raw output: anywhere in a line, with colours between words."""
    loose = "|".join(patterns).replace("^", "").replace("$", "").replace(" ", r"(?: |\x1b\[[\d;]*[mK])+")
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1
    options.never_capture = True
    return re2.compile(loose.encode(), options)
