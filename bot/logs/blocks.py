"""Read a log in blocks of bounded size, without colours."""

import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO, NamedTuple

BLOCK = 1 << 17
CONTEXT = 1 << 13

# GitHub Actions echoes a step's script in this colour.
_ECHO = re.compile(rb"\x1b\[36;1m[^\n\x1b]*+\x1b\[0m(?=\r?\n)")
_COLOURS = re.compile(rb"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|[_\]][^\x07\x1b\n]*+(?:\x07|\x1b\\)|\(B)")
_TIME = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[\d.,:+Z]*"
# What CI services put before each line. RE2 reads this too.
PREFIX = (
    rf"(?:[^\t\n]+\t[^\t\n]+\t(?:\xef\xbb\xbf)?{_TIME} ?)?"  # `gh run view --log`
    rf"(?:{_TIME}(?: \d\d[OE][ +]| ?)"  # GitHub Actions, Azure, GitLab
    rf"|\[(?:{_TIME}|\d\d:\d\d:\d\d[\d.]*)\] ?|\d\d:\d\d:\d\d "  # Jenkins
    r"|#\d+ \d+\.\d+ "  # docker build
    r"|\[rank\d+\]: ?|\xef\xbb\xbf)*"
)
# Python's engine would backtrack through each line in search of a tab.
ATOMIC_PREFIX = f"(?>{PREFIX})".replace(r"[^\t\n]+", r"[^\t\n]++").encode()
LINE_PREFIX = re.compile(ATOMIC_PREFIX)
_NEXT_PREFIX = re.compile(rb"\n" + ATOMIC_PREFIX)


class Piece(NamedTuple):
    data: bytes
    skipped: int | None = None  # line feeds in the stretch that was left out before it, if one was


class Block(NamedTuple):
    data: bytes  # `data[start:end]` is the block, and the rest is context for excerpts
    start: int
    end: int
    skipped: int | None


def to_blocks(pieces: Iterable[Piece], bare: bool) -> Iterator[Block]:
    """`bare` takes the prefix off every line, which costs more than all the rest of a scan."""
    plain = (Piece(_without_colours(data), skipped) for data, skipped in pieces)
    if bare:
        plain = (Piece(without_prefixes(data), skipped) for data, skipped in plain)
    before, piece = b"", next(plain, None)
    while piece:
        body, following = piece.data, next(plain, None)
        after = following.data[:CONTEXT] if following else b""
        yield Block(before + body + after, len(before), len(before) + len(body), piece.skipped)
        before, piece = (before + body[-CONTEXT:])[-CONTEXT:], following


def read_pieces(stream: BinaryIO) -> Iterator[Piece]:
    """Whole lines, except that one longer than a block comes in parts."""
    rest = b""
    while chunk := stream.read(BLOCK):
        rest += chunk
        cut = rest.rfind(b"\n") + 1
        if not cut and len(rest) > BLOCK:
            cut = rest.rfind(b"\r") + 1 or rest.rfind(b"  ") + 1 or rest.rfind(b" ") + 1 or len(rest)
        if cut:
            yield Piece(rest[:cut])
            rest = rest[cut:]
    if rest:
        yield Piece(rest + b"\n")


def _without_colours(piece: bytes) -> bytes:
    """Line feeds are neither added nor removed, so lines keep their numbers."""
    if b"\x1b" not in piece:
        return piece
    if b"\x1b[36;1m" in piece and b"##[endgroup]" in piece:
        piece = _ECHO.sub(b"", piece)
    # A log uses few colours many times, and `split` is faster than `sub`.
    at = 0
    for _ in range(6):
        at = piece.find(b"\x1b", at)
        if at < 0:
            return piece
        if not (colour := _COLOURS.match(piece, at)):
            break
        piece = b"".join(piece.split(colour[0]))
    return _COLOURS.sub(b"", piece)


def without_prefixes(data: bytes) -> bytes:
    return _NEXT_PREFIX.sub(b"\n", b"\n" + data)[1:]
