"""Find the line of a CI log that says why the job failed."""

import io
import re
from collections.abc import Sequence
from typing import BinaryIO, NamedTuple

from bot.logs.blocks import CONTEXT, read_blocks
from bot.logs.cause import MAX_LINE
from bot.logs.choose import Chooser
from bot.logs.clean import clean
from bot.logs.redact import redact
from bot.logs.scan import Hit, compile_custom, scan

_BEFORE, _AFTER = 6, 10
_LINE_END = re.compile(rb"[\r\n]|\Z")


class Finding(NamedTuple):
    line: int  # counts line feeds from 1
    text: str  # cleaned and redacted, without its timestamp
    excerpt: str  # the lines around it, treated alike
    kind: str  # a short word, such as "compile" or "network"; docs/logs.md lists them


def explain_stream(stream: BinaryIO, patterns: Sequence[str] = ()) -> Finding | None:
    """None means "does not know". `patterns` are RE2 and win over the built-in ones."""
    custom = [compile_custom(pattern) for pattern in patterns]
    chooser = Chooser()
    block = None
    for block in read_blocks(stream):
        for hit in scan(block, custom):
            chooser.add(hit)
    best = block and chooser.result(block.line + block.data.count(b"\n", block.start, block.end))
    return _finding(best.hit, best.kind) if best else None


def explain_text(text: str, patterns: Sequence[str] = ()) -> Finding | None:
    return explain_stream(io.BytesIO(text.encode(errors="replace")), patterns)


def _finding(hit: Hit, kind: str) -> Finding:
    # Lines are cut only after redaction, which would not know half a token or key.
    rest = hit.data[hit.start : hit.start + CONTEXT]
    own = _shown(_LINE_END.split(rest, maxsplit=1)[0])
    text = own.strip().removeprefix("##[error]")
    opening = max(hit.start - CONTEXT, 0)
    before = _shown(hit.data[opening : hit.start]).split("\n")[bool(opening) : -1]
    after = _shown(rest).split("\n")[1:-1]
    excerpt = "\n".join(line[:MAX_LINE].rstrip() for line in (*before[-_BEFORE:], own, *after[:_AFTER]))
    return Finding(hit.line, text[:MAX_LINE], excerpt.strip("\n"), kind)


def _shown(data: bytes) -> str:
    return redact(clean(data.decode(errors="replace")))
