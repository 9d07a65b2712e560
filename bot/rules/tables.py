"""Find and decode the files that a nightly's `expected` names."""

from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import NamedTuple

from bot.errors import UserError
from bot.results.source import Source
from bot.rules.problems import Problem
from bot.rules.sources import MAX_BYTES


class Found(NamedTuple):
    texts: dict[str, str]  # by path
    problems: list[Problem]


class Tables:
    """Reads each glob once and remembers it, so that the last good rules can be kept with their tables."""

    def __init__(self, folder: Path | None = None, saved: Mapping[str, dict[str, str]] | None = None) -> None:
        self._folder = folder
        self.found = {glob: Found(texts, []) for glob, texts in (saved or {}).items()}

    def matching(self, glob: str) -> Found:
        if glob not in self.found:
            self.found[glob] = _read(table_files(self._folder, glob) if self._folder else [])
        return self.found[glob]


def table_files(folder: Path, glob: str) -> list[Path]:
    """As in a shell, a wildcard stays within one folder and passes over hidden names."""
    base = folder.parent if folder.is_file() else folder
    spelt_out = PurePath(glob).parts
    try:
        return sorted(
            path
            for path in base.glob(glob)
            if not path.is_dir()
            and all(part in spelt_out or not part.startswith(".") for part in path.relative_to(base).parts)
        )
    except (OSError, ValueError, IndexError, NotImplementedError):
        return []  # not a glob that can match, which the caller reports


def _read(paths: list[Path]) -> Found:
    found = Found({}, [])
    for path in paths:
        try:
            with path.open("rb") as stream:
                content = stream.read(MAX_BYTES + 1)
            if len(content) > MAX_BYTES:
                raise UserError(f"larger than {MAX_BYTES >> 20} MB; split it")
            # The only warning is of Windows-1252, which is how spreadsheets save.
            found.texts[str(path)] = Source.in_memory(path.name, content).text(lambda _: None)
        except OSError as error:
            found.problems.append(Problem(str(path), 0, f"cannot be read: {error.strerror}"))
        except UserError as error:
            found.problems.append(Problem(str(path), 0, str(error)))
    return found
