"""Write a file that other processes may be reading."""

import os
import uuid
from pathlib import Path


def write_atomically(path: Path, text: str) -> None:
    """Readers see the old text or the new, never a part. The draft is hidden, so it is not read as rules."""
    draft = path.parent / f".{path.name}.{uuid.uuid4().hex}"
    try:
        with draft.open("x", encoding="utf-8") as stream:
            stream.write(text)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
