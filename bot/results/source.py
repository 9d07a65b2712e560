"""A file as the readers see it, whether it lies on disk or in memory."""

import codecs
import io
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePath, PurePosixPath
from typing import IO

from bot.errors import UserError
from bot.results.decode import MAX_RUN_BYTES

Warn = Callable[[str], None]

_HEAD_BYTES = 64 * 1024
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # begins like UTF-16's, so it comes first
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


@dataclass
class Source:
    label: str  # how messages name it
    path: PurePath  # in full, so that dimensions do not depend on the working folder
    open: Callable[[], IO[bytes]]
    below: tuple[str, ...] = ()  # the folders between the one that the user named and this file

    @classmethod
    def in_memory(cls, name: str, content: bytes) -> "Source":
        path = PurePosixPath(name)
        return cls(name, path, partial(io.BytesIO, content), path.parts[:-1])

    @property
    def named(self) -> str:
        """The path as the user or the archive gave it, with forward slashes."""
        return PurePath(self.label).as_posix()

    @cached_property
    def head(self) -> str:
        """Enough of the text to tell its format, so that a huge log is never loaded."""
        with self.open() as stream:
            start = stream.read(_HEAD_BYTES)
        return start.decode(encoding_of(start), "replace").lstrip("\ufeff")

    def text(self, warn: Warn) -> str:
        with self.open() as stream:
            content = stream.read(MAX_RUN_BYTES + 1)
        if len(content) > MAX_RUN_BYTES:
            raise UserError(f"larger than {MAX_RUN_BYTES // 2**20} MiB")
        encoding = encoding_of(content)
        try:
            return content.decode(encoding).lstrip("\ufeff")
        except UnicodeDecodeError as error:
            if encoding != "utf-8":
                name = encoding.removesuffix("-sig").upper()
                raise UserError(f"not valid {name} at byte {error.start:,}") from None
            line = content.count(b"\n", 0, error.start) + 1
        warn(f"line {line}: not UTF-8, so the file is read as Windows-1252")
        return content.decode("cp1252", "replace")


def encoding_of(content: bytes) -> str:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    # UTF-16 without a mark: every other byte of Latin text is zero.
    even, odd = content[0:200:2].count(0), content[1:200:2].count(0)
    if abs(even - odd) > len(content[:200]) // 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def full_path(path: Path) -> Path:
    """Absolute and without `..`, but with links as they were named."""
    return Path(os.path.normpath(path.absolute()))


def sources_at(path: Path, warn: Warn) -> Iterator[Source]:
    """The file at this path, or the files under it that are not hidden, in a fixed order."""
    try:
        if path.is_dir():
            yield from _walk(path, (), frozenset(), warn)
        elif path.is_file():
            yield _on_disk(path, ())
        else:
            # A pipe can be read only once.
            with path.open("rb") as stream:
                yield Source.in_memory(str(path), stream.read(MAX_RUN_BYTES + 1))
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}") from None


def _on_disk(path: Path, below: tuple[str, ...]) -> Source:
    return Source(str(path), full_path(path), lambda: path.open("rb"), below)


def _walk(folder: Path, below: tuple[str, ...], above: frozenset[Path], warn: Warn) -> Iterator[Source]:
    real = folder.resolve()
    if real in above:  # a link that leads back up
        return
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        try:
            if path.is_dir():
                yield from _walk(path, (*below, path.name), above | {real}, warn)
            elif path.is_file():
                yield _on_disk(path, below)
            else:
                warn(f"{path}: passed over: a broken link, or not a regular file")
        except OSError as error:
            warn(f"{path}: passed over: {error.strerror}")
