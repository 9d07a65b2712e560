"""The files in a zip or tar archive, checked before any reader sees them. Nothing touches the disk."""

import io
import re
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import PurePosixPath
from typing import IO, NamedTuple
from xml.parsers import expat

from bot.results.decode import MAX_RUN_BYTES
from bot.results.errors import InvalidRun, MalformedRun, RunTooLarge
from bot.results.gzipped import gunzip_checked
from bot.results.source import Source, Warn

MAX_UNPACKED = MAX_RUN_BYTES
MAX_MEMBERS = 20_000
MAX_FOLDERS = 64
MAX_PATH = 4096
# One log line repeated packs about 300 to 1, one byte repeated 1,000 to 1.
MAX_RATIO = 500
ANY_RATIO_UP_TO = 16 * 2**20

GZIP = b"\x1f\x8b"
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_ARCHIVE_NAMES = (".zip", ".tar", ".tar.gz", ".tgz")
_CHUNK = 2**20
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, struct.error),
    *(EOFError, OSError, ValueError, OverflowError, NotImplementedError, RecursionError),
)


class _Member(NamedTuple):
    parts: tuple[str, ...]
    open: Callable[[], IO[bytes]]


def is_archive(content: bytes) -> bool:
    """A zip or a tar, whatever it is called. A gzipped file of another kind is not."""
    if content.startswith(_ZIP):
        return True
    with suppress(*_DAMAGE):
        block = content[: tarfile.BLOCKSIZE]
        if content.startswith(GZIP):
            block = zlib.decompressobj(31).decompress(content[:_CHUNK], tarfile.BLOCKSIZE)
        return block == bytes(tarfile.BLOCKSIZE) or bool(tarfile.TarInfo.frombuf(block, "utf-8", "replace"))
    return False


def sources_in(content: bytes, warn: Warn, top: str = "") -> list[Source]:
    """What `sources_at` would give for the archive unpacked into `top`. One bad member refuses it all."""
    above = _parts(top)
    try:
        members = sorted(_zip(content) if content.startswith(_ZIP) else _tar(content), key=lambda m: m.parts)
        return [source for member in members if (source := _checked(member, above, warn))]
    except _DAMAGE as error:
        raise MalformedRun(f"archive: damaged or cut short ({error})") from None


def loose_source(name: str, content: bytes) -> Source:
    """A file that came by itself, held to the same rules."""
    source = Source.in_memory("/".join(_parts(name)), content)
    _refuse_entities(source)
    return source


def _checked(member: _Member, above: tuple[str, ...], warn: Warn) -> Source | None:
    if not member.parts or any(part.startswith(".") or part == "__MACOSX" for part in member.parts):
        return None
    path = PurePosixPath(*above, *member.parts)
    source = Source(str(path), path, member.open, path.parts[:-1])
    if path.name.lower().endswith(_ARCHIVE_NAMES):
        _refuse_nested_bomb(source)
        warn(f"passed over {path}: an archive inside an archive is not unpacked")
        return None
    _refuse_entities(source)
    return source


def _zip(content: bytes) -> Iterator[_Member]:
    archive = _open_zip(content)
    for info in archive.infolist():
        parts = _parts(info.filename)
        if stat.S_IFMT(info.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR, stat.S_IFIFO):
            raise _not_a_file(info.filename)  # a pipe is how `zip` marks what it read from standard input
        if info.filename.endswith(("/", "\\")):
            continue
        if info.flag_bits & 1:
            raise InvalidRun(f"archive: {info.filename!r} is encrypted")
        # Python unpacks the other methods without a bound.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InvalidRun(f"archive: {info.filename!r} is neither stored nor deflated; use plain zip")
        # This stops at the declared size and checks the CRC, so that no reader meets damage halfway.
        with archive.open(info) as stream:
            while stream.read(_CHUNK):
                pass
        yield _Member(parts, partial(archive.open, info))


def _open_zip(content: bytes) -> zipfile.ZipFile:
    # Counted first, because opening builds an object for every entry.
    _check_count(content.count(b"PK\x01\x02"))
    archive = zipfile.ZipFile(io.BytesIO(content))
    _check_size(sum(info.file_size for info in archive.infolist()), len(content))
    return archive


def _tar(content: bytes) -> Iterator[_Member]:
    check_size = partial(_check_size, packed=len(content))
    plain = gunzip_checked(content, check_size) if content.startswith(GZIP) else content
    with tarfile.open(fileobj=io.BytesIO(plain), mode="r:", encoding="utf-8", errors="replace") as archive:
        for count, info in enumerate(archive, 1):
            _check_count(count)
            parts = _parts(info.name)
            if info.isdir():
                continue
            if not info.isreg() or info.issparse():
                raise _not_a_file(info.name)
            data = plain[info.offset_data : info.offset_data + info.size]
            if len(data) != info.size:
                raise EOFError(f"{info.name!r} is incomplete")
            yield _Member(parts, partial(io.BytesIO, data))
        # tarfile takes a damaged header for the end.
        if plain.count(0, archive.offset) < len(plain) - archive.offset:
            raise tarfile.ReadError(f"no valid header at byte {archive.offset:,}")


def _parts(name: str) -> tuple[str, ...]:
    """Windows tools write backslashes."""
    parts = tuple(part for part in re.split(r"[/\\]", name[: MAX_PATH + 1]) if part not in ("", "."))
    if len(name) > MAX_PATH or len(parts) > MAX_FOLDERS:
        limits = f"{MAX_PATH:,} characters or {MAX_FOLDERS} folders"
        raise InvalidRun(f"archive: the path {name[:80]!r}... has more than {limits}")
    if ".." in parts or re.match(r"[/\\]|[A-Za-z]:[/\\]", name):
        raise InvalidRun(f"archive: the path {name!r} leads out of it; pack with relative paths")
    return parts


def _not_a_file(name: str) -> InvalidRun:
    return InvalidRun(f"archive: {name!r} is a link or a special file; pack only plain files and folders")


def _check_count(members: int) -> None:
    if members > MAX_MEMBERS:
        raise RunTooLarge(f"archive: has more than {MAX_MEMBERS:,} members; pack only results and logs")


def _check_size(unpacked: int, packed: int) -> None:
    if unpacked > MAX_UNPACKED:
        raise RunTooLarge(f"archive: unpacks to more than {MAX_UNPACKED >> 20} MiB; send it in parts")
    if unpacked > max(ANY_RATIO_UP_TO, MAX_RATIO * packed):
        raise RunTooLarge(f"archive: unpacks to more than {MAX_RATIO} times its size, as only a bomb does")


def _refuse_nested_bomb(source: Source) -> None:
    """By its list of members alone. One zip among the results, such as a browser's trace, does no harm."""
    with source.open() as stream:
        content = stream.read(ANY_RATIO_UP_TO)
    with suppress(*_DAMAGE):
        if any(name.lower().endswith(_ARCHIVE_NAMES) for name in _open_zip(content).namelist()):
            raise RunTooLarge(f"archive: {source.label!r} holds yet more archives; pack the files themselves")


class _PastProlog(Exception):
    pass


def _refuse_entities(source: Source) -> None:
    """Only the prolog can declare one, so a test's output that quotes `<!ENTITY` is safe."""
    if source.path.suffix.lower() != ".xml":
        return

    def declared(*_: object) -> None:
        raise InvalidRun(f"archive: {source.label!r} declares an XML entity, which is not allowed")

    def started(*_: object) -> None:
        raise _PastProlog

    parser = expat.ParserCreate()
    parser.EntityDeclHandler, parser.StartElementHandler = declared, started
    # What is wrong with other XML is for its reader to say.
    with suppress(_PastProlog, expat.ExpatError, ValueError, LookupError), source.open() as stream:
        parser.Parse(stream.read(_CHUNK), False)
