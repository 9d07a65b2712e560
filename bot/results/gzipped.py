"""Unpack gzip so that a bomb costs little memory."""

import gzip
import io
from collections.abc import Callable

HELD_UNMEASURED = 32 * 2**20
_CHUNK = 2**20


def gunzip_checked(content: bytes, check_size: Callable[[int], None]) -> bytes:
    """`check_size` raises when it is too much. What is large is measured first, and unpacked again."""
    held, size = io.BytesIO(), 0
    with gzip.GzipFile(fileobj=io.BytesIO(content)) as stream:
        while chunk := stream.read(_CHUNK):
            check_size(size := size + len(chunk))
            if size <= HELD_UNMEASURED:
                held.write(chunk)
        if size <= HELD_UNMEASURED:
            return held.getvalue()
        stream.seek(0)
        return stream.read(size)
