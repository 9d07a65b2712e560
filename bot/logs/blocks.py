"""Read a log in blocks of bounded size, without colours or the prefixes that CI services add."""

import re
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

BLOCK = 1 << 17
CONTEXT = 1 << 13

# GitHub Actions echoes a step's script in this colour.
_ECHO = re.compile(rb"\x1b\[36;1m[^\n\x1b]*+\x1b\[0m(?=\r?\n)")
_COLOURS = re.compile(rb"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|[_\]][^\x07\x1b\n]*+(?:\x07|\x1b\\)|\(B)")
_TIME = rb"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[\d.,:+Z]*+"
_PREFIX = re.compile(
    rb"\n(?:" + _TIME + rb"(?: \d\d[OE][ +]| ?)"  # GitHub Actions, Azure, GitLab
    rb"|\[(?:" + _TIME + rb"|\d\d:\d\d:\d\d[\d.]*+)\] ?|\d\d:\d\d:\d\d "  # Jenkins
    rb"|#\d++ \d++\.\d++ "  # docker build
    rb"|\[rank\d++\]: ?|\xef\xbb\xbf)++"
)
# `gh run view --log` puts the job and the step before the time.
_JOB_AND_STEP = re.compile(rb"\n[^\t\n]{1,200}+\t[^\t\n]{1,200}+\t(?:\xef\xbb\xbf)?(?=\d{4}-\d\d-\d\dT)")


class Block(NamedTuple):
    data: bytes  # `data[start:end]` is the block, and the rest is context for excerpts
    start: int
    end: int
    line: int  # the number of the line at `start`


def read_blocks(stream: BinaryIO) -> Iterator[Block]:
    pieces = map(_undecorated, _pieces(stream))
    before, body, line = b"", next(pieces, None), 1
    while body is not None:
        following = next(pieces, None)
        yield Block(before + body + (following or b"")[:CONTEXT], len(before), len(before) + len(body), line)
        line += body.count(b"\n")
        before, body = (before + body[-CONTEXT:])[-CONTEXT:], following


def _pieces(stream: BinaryIO) -> Iterator[bytes]:
    """Whole lines, except that one longer than a block comes in parts."""
    rest = b""
    while chunk := stream.read(BLOCK):
        rest += chunk
        cut = rest.rfind(b"\n") + 1
        if not cut and len(rest) > BLOCK:
            cut = rest.rfind(b"\r") + 1 or rest.rfind(b"  ") + 1 or rest.rfind(b" ") + 1 or len(rest)
        if cut:
            yield rest[:cut]
            rest = rest[cut:]
    if rest:
        yield rest + b"\n"


def _undecorated(piece: bytes) -> bytes:
    """Line feeds are neither added nor removed, so lines keep their numbers."""
    if b"\x1b" in piece:
        if b"##[endgroup]" in piece:
            piece = _ECHO.sub(b"", piece)
        piece = _COLOURS.sub(b"", piece)
    # A literal first byte lets the search skip from one line to the next.
    piece = b"\n" + piece
    if b"\t" in piece:
        piece = _JOB_AND_STEP.sub(b"\n", piece)
    return _PREFIX.sub(b"\n", piece)[1:]
