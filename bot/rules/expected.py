"""Known failures from expected-accuracy tables: `name,accuracy`, or a column per dtype."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePath

from bot.errors import UserError
from bot.results.dimensions import DTYPES, dimensions_in, dimensions_of
from bot.results.source import Source
from bot.results.table import Row, is_blank, is_number, read_table
from bot.rules.fields import Match
from bot.rules.globs import escape
from bot.rules.model import Document, KnownFailure
from bot.rules.problems import Place, Problem, RulesError
from bot.rules.tables import Tables
from bot.rules.tree import Node

Expected = list[tuple[KnownFailure, Place]]

_LINE_END = re.compile(r"\r*\n|\r")
_LINK = re.compile(r"https?://[^\s/<>`\"',;|()\[\]]+[^\s<>`\"',;|()\[\]]*")
_PADDING = " \t,;|\"'"  # what a spreadsheet puts around a line that it took for a cell
_NO_HEADER = "not a table of expected results: no header has name and accuracy, or name and dtypes"


def expected_failures(
    document: Document, tree: Node, tables: Tables, fails: Callable[[str], bool]
) -> Expected:
    """Raises RulesError with every problem."""
    expected: Expected = []
    problems: list[Problem] = []
    for name, nightly in document.nightlies.items():
        texts: dict[str, str] = {}
        for index, glob in enumerate(nightly.expected):
            found = tables.matching(glob)
            texts |= found.texts
            problems += found.problems
            if not found.texts and not found.problems:
                place = tree.trail(("nightlies", name, "expected", index))[-1].place
                cause = f"{glob!r} matches no file; paths start from the rules folder"
                problems.append(Problem(*place, f"nightlies.{name}.expected: {cause}"))
        for file, scope in _scopes(list(texts)).items():
            scope |= {"nightly": [escape(name)], "scenario": ["accuracy", ""]}
            try:
                expected += _failures(file, texts[file], scope, fails, problems)
            except UserError as error:
                problems.append(Problem(file, 0, str(error)))
    if problems:
        raise RulesError(problems)
    return expected


def _scopes(files: list[str]) -> dict[str, Match]:
    """What each file's name says. Results need not repeat what all the names say, but may not differ."""
    named = {}
    for file in files:
        suite, config = dimensions_of(PurePath(file))
        named[file] = config | ({"suite": suite} if suite else {})
    return {
        file: {
            key: [escape(value), *([""] if all(other.get(key) == value for other in named.values()) else [])]
            for key, value in dimensions.items()
        }
        for file, dimensions in named.items()
    }


def _failures(
    file: str, text: str, scope: Match, fails: Callable[[str], bool], problems: list[Problem]
) -> Iterator[tuple[KnownFailure, Place]]:
    rows = read_table(Source.in_memory(file, text.encode()), _is_header, lambda _: None)
    if rows is None:
        raise UserError(_NO_HEADER)
    lines = _LINE_END.split(text)
    for row in rows:
        if row.cells[0].startswith("```"):  # pasted from an issue
            continue
        if cause := _problem(row):
            problems.append(Problem(file, row.line, cause))
            continue
        own = dimensions_in(row) | {key: row.get(key) for key in ("suite", "name") if row.get(key)}
        for column in _status_columns(row.columns):
            if is_blank(status := row.word(column)) or not fails(status):
                continue
            cell = own | {"status": status} | ({"dtype": DTYPES[column]} if column in DTYPES else {})
            known = KnownFailure.model_construct(
                match=scope | {field: [escape(value)] for field, value in cell.items()},
                reason=f"Expected in {PurePath(file).name}",
                issue=_link_above(lines, row.line),
            )
            yield known, Place(file, row.line)


def _status_columns(columns: Sequence[str]) -> list[str]:
    return ["accuracy"] if "accuracy" in columns else [column for column in columns if column in DTYPES]


def _is_header(columns: Sequence[str]) -> bool:
    return "name" in columns and bool(_status_columns(columns))


def _problem(row: Row) -> str:
    name, columns = row.get("name"), _status_columns(row.columns)
    if is_blank(name):
        return "the row has no model name"
    if any(row.cells[len(row.columns) :]):
        return f"{name!r} has more cells than the header, so its statuses cannot be placed"
    if not any(map(row.get, columns)):
        return f"{name!r} has no status"
    # The oldest harness wrote 0.0000 for a failure.
    if number := next((cell for cell in map(row.word, columns) if is_number(cell) and cell.strip("0.,")), ""):
        return f"{name!r} has the number {number} where a status should be"
    return ""


def _link_above(lines: list[str], row_line: int) -> str:
    """From the `#` lines between this row and the one before. An issue's link beats any other."""
    links: list[str] = []
    for index in range(row_line - 2, -1, -1):
        line = lines[index].strip(_PADDING)
        if line and not line.startswith("#"):
            break
        links += (link.rstrip(".:!?") for link in _LINK.findall(line))
    return next((link for link in links if "/issues/" in link), links[0] if links else "")
