"""Find and decode the files of a rules folder."""

import codecs
import os
from pathlib import Path

from bot.rules.problems import Problem, RulesError

MAX_BYTES = 20 * 2**20

# UTF-32's little-endian mark starts with UTF-16's, so it goes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def rule_files(folder: Path) -> list[Path]:
    """In name order, subfolders included. Hidden names are editors' lock files and Kubernetes' `..data`."""
    if os.path.isfile(folder):  # noqa: PTH113 (Path.is_file raises without permission)
        return [folder]

    def refuse(error: OSError) -> None:
        cause = "no such rules folder" if isinstance(error, FileNotFoundError) else _unreadable(error)
        raise RulesError([Problem(str(error.filename), 0, cause)])

    files: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        files += (
            Path(parent, name)
            for name in names
            if name.lower().endswith((".yml", ".yaml")) and not name.startswith(".")
        )
    return sorted(files)


def read_sources(folder: Path) -> tuple[dict[str, str], list[Problem]]:
    """The text of each file by its path, and why the others have none."""
    sources: dict[str, str] = {}
    problems: list[Problem] = []
    for path in rule_files(folder):
        try:
            with path.open("rb") as stream:
                sources[str(path)] = decode(str(path), stream.read(MAX_BYTES + 1))
        except OSError as error:
            problems.append(Problem(str(path), 0, _unreadable(error)))
        except RulesError as error:
            problems += error.problems
    return sources, problems


def decode(file: str, data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise RulesError([Problem(file, 0, f"larger than {MAX_BYTES >> 20} MB; split it")])
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8")
    if encoding == "utf-8" and data[:2].count(0) == 1:
        encoding = "utf-16-le" if data[0] else "utf-16-be"
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        cause = f"byte 0x{data[error.start]:02X} is not valid {encoding.upper()}; save the file as UTF-8"
        raise RulesError([Problem(file, line, cause)]) from None


def _unreadable(error: OSError) -> str:
    return f"cannot be read: {error.strerror}"
