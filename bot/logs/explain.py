"""Find the line of a CI log that says why the job failed."""

import io
import re
from collections.abc import Sequence
from os.path import commonprefix
from typing import Any, BinaryIO, NamedTuple

from bot.logs.blocks import CONTEXT, read_pieces, to_blocks, without_prefixes
from bot.logs.cause import MAX_LINE
from bot.logs.choose import Candidate, Chooser
from bot.logs.clean import clean
from bot.logs.redact import redact
from bot.logs.scan import Hit, compile_custom, scan
from bot.logs.skim import WINDOW, may_have_passed, skim

_BEFORE, _AFTER = 6, 10
_BUSY = 1000  # with fewer hits than this, scanning costs about as little as skimming
_LINE_END = re.compile(rb"[\r\n]")


class Finding(NamedTuple):
    line: int  # counts line feeds from 1
    text: str  # cleaned and redacted, without its timestamp
    excerpt: str  # the lines around it, treated alike
    kind: str  # a short word, such as "compile" or "network"; docs/logs.md lists them


def explain_stream(stream: BinaryIO, patterns: Sequence[str] = ()) -> Finding | None:
    """None means "does not know". `patterns` are RE2 and win over the built-in ones."""
    custom = [compile_custom(pattern) for pattern in patterns]
    best = _skimmed(stream) if not custom and _is_big_file(stream) else _scanned(stream, custom)
    return _finding(best.hit, best.kind) if best else None


def explain_text(text: str, patterns: Sequence[str] = ()) -> Finding | None:
    return explain_stream(io.BytesIO(text.encode(errors="replace")), patterns)


def _is_big_file(stream: BinaryIO) -> bool:
    if not stream.seekable():
        return False
    origin = stream.tell()
    size = stream.seek(0, io.SEEK_END) - origin
    stream.seek(origin)
    return size > 2 * WINDOW


def _scanned(stream: BinaryIO, custom: Sequence[Any]) -> Candidate | None:
    chooser = Chooser()
    for hit in scan(to_blocks(read_pieces(stream), bare=bool(custom)), custom):
        chooser.add(hit)
    return chooser.result()


def _skimmed(stream: BinaryIO) -> Candidate | None:
    """Scan only what is likely to win, and start again if something left out could have."""
    origin, chooser = stream.tell(), Chooser()
    pieces = skim(read_pieces(stream), worthwhile=lambda: chooser.hits > _BUSY)
    for hit in scan(to_blocks(pieces, bare=False), ()):
        chooser.add(hit)
        if chooser.settled or chooser.unsure:
            break
    stream.seek(origin)
    overturned = chooser.settled and may_have_passed(read_pieces(stream))
    best = chooser.result()
    if overturned or chooser.unsure:
        stream.seek(origin)
        return _scanned(stream, ())
    return best


def _finding(hit: Hit, kind: str) -> Finding:
    # Lines are cut only after redaction, which would not know half a token or key.
    rest = hit.data[hit.start : hit.start + CONTEXT]
    opening = max(hit.start - CONTEXT, 0)
    skipped = _LINE_END.split(hit.data[opening : hit.start])[-1]  # of a long line
    own = _shown(skipped + _LINE_END.split(rest, maxsplit=1)[0])
    own = own[len(commonprefix([own, _shown(skipped)])) :]  # noqa: RUF071
    text = own.strip().removeprefix("##[error]")
    before = _shown(without_prefixes(hit.data[opening : hit.start])).split("\n")[bool(opening) : -1]
    after = _shown(without_prefixes(rest)).split("\n")[1:-1]
    excerpt = "\n".join(line[:MAX_LINE].rstrip() for line in (*before[-_BEFORE:], own, *after[:_AFTER]))
    return Finding(hit.line, text[:MAX_LINE], excerpt.strip("\n"), kind)


def _shown(data: bytes) -> str:
    return redact(clean(data.decode(errors="replace")))
