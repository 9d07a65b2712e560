"""Plain tables: a name in each row, and a status in one column or in a column per configuration."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from bot.errors import UserError
from bot.results.checks import all_plainly_valid, check_result
from bot.results.dimensions import DTYPES, dimensions_of
from bot.results.formats import plain_columns
from bot.results.formats.plain_columns import NAMES, Measurements, is_described, is_metric
from bot.results.model import Result, Run
from bot.results.part import Part
from bot.results.source import Source, Warn
from bot.results.status import Verdict, looks_like_status, verdict_of
from bot.results.table import IsHeader, Row, is_blank, is_number, read_table

_STATUSES = ("status", "result", "outcome", "verdict", "test_status", "test_result", "state")
_SCENARIOS = {"accuracy": "accuracy", "perf": "performance", "performance": "performance"}
_DEVICES = ("cpu", "cuda", "xpu", "rocm", "mps")
_MAX_COLUMNS = 500
_DATA = (".csv", ".tsv", ".tab")
_TEXT = (".md", ".markdown", ".txt", "")
# Their tables of what is supported look just like results.
_DOCUMENT = re.compile(r"(readme|changelog|changes|contributing|roadmap|security|support|todo)\b", re.I)


def read_statuses(source: Source, warn: Warn) -> Part | None:
    """A table whose header says that it holds statuses."""
    return _read(source, _names_statuses, warn)


def read_matrix(source: Source, warn: Warn) -> Part | None:
    """Any other table, if its cells are statuses."""
    return _read(source, _names_dtypes, warn) or _read(source, _names_cases, warn)


def _names_cases(columns: Sequence[str]) -> bool:
    # A row about a case called `test` is no header.
    named = any(column in NAMES for column in columns) and sum(map(bool, columns)) > 1
    return named and not any(looks_like_status(column) for column in columns if not is_described(column))


def _names_statuses(columns: Sequence[str]) -> bool:
    reported = "accuracy" in columns and ("perf" in columns or "performance" in columns)
    stated = reported or any(column in _STATUSES for column in columns)
    return stated and any(column in NAMES for column in columns)


def _names_dtypes(columns: Sequence[str]) -> bool:
    return any(column in DTYPES for column in columns) and "name" in columns


def _read(source: Source, is_header: IsHeader, warn: Warn) -> Part | None:
    suffix = source.path.suffix.lower()
    if suffix not in (*_DATA, *_TEXT) or _DOCUMENT.match(source.path.name):
        return None
    held: list[str] = []  # until the file is known to be ours
    # A header is proof enough in a data file. In prose, `Status` may as well be `beta`.
    certain = suffix in _DATA and is_header is not _names_cases
    try:
        found = read_table(source, is_header, held.append)
        rows = list(found or ())
    except UserError:
        if suffix in _DATA:
            raise
        return None  # a log, of which one line looks like a header
    if found is None:
        return None
    if wide := next((row for row in rows if len(row.columns) > _MAX_COLUMNS), None):
        raise UserError(f"line {wide.line}: the header above has more than {_MAX_COLUMNS} columns")
    layouts: dict[Sequence[str], list[Row]] = {}
    for row in rows:
        layouts.setdefault(tuple(row.columns), []).append(row)
    statuses = {columns: _status_columns(group) for columns, group in layouts.items()}
    if not certain and not any(
        looks_like_status(row.word(column)) for row in rows for column in statuses[tuple(row.columns)]
    ):
        return None
    for warning in held:
        warn(warning)
    suite, config = dimensions_of(source.path)
    placed = [
        pair
        for columns, group in layouts.items()
        for pair in _table(group, statuses[columns], suite, config, warn)
    ]
    if not placed:
        raise UserError("has a header but no results")
    results = [result for _, result in placed]
    if not all_plainly_valid(results):
        for row, result in placed:
            check_result(result, f"line {row.line}: ")
    commit = plain_columns.commit(rows, warn)
    return Part(Run(date=plain_columns.night(placed), commit=commit, results=results))


def _status_columns(rows: list[Row]) -> dict[str, dict[str, str]]:
    """The columns that hold statuses, each with the config that it stands for."""
    columns = rows[0].columns
    if single := next((column for column in _STATUSES if column in columns), None):
        return {single: {}}
    found: dict[str, dict[str, str]] = {}
    for column, title in zip(columns, rows[0].titles, strict=True):
        if column in DTYPES:
            found[column] = {"dtype": DTYPES[column]}
        elif column in _SCENARIOS:
            found[column] = {"scenario": _SCENARIOS[column]}
        elif column and not is_described(column) and _holds_statuses(rows, column):
            found[column] = {"device" if column in _DEVICES else "config": " ".join(title.lower().split())}
    return found


def _holds_statuses(rows: list[Row], column: str) -> bool:
    cells = [row.word(column) for row in rows]
    return sum(map(looks_like_status, cells)) > sum(map(is_number, cells))


def _table(
    rows: list[Row], statuses: dict[str, dict[str, str]], suite: str, config: dict[str, str], warn: Warn
) -> Iterator[tuple[Row, Result]]:
    columns = rows[0].columns
    # Beside several statuses, a number could be any one's.
    metrics = [column for column in columns if is_metric(column) and column not in statuses]
    metrics = metrics if len(statuses) == 1 else []
    measurements = Measurements(rows, metrics)
    for index, column in enumerate(columns):
        used = column in statuses or column in metrics or is_described(column)
        filled = (row for row in rows if index < len(row.cells) and row.cells[index])
        if not used and (row := next(filled, None)):
            warn(
                f"line {row.line}: passed over the column {column or '(unnamed)'}; "
                f"if it tells cases apart, call it config.{column or 'NAME'}"
            )
    for row in rows:
        common = plain_columns.described(row, suite, config)
        if problem := _problem(row, common.name, list(statuses)):
            warn(f"line {row.line}: passed over: {problem}")
            continue
        common.metrics = measurements.of(row, warn)
        yield from ((row, result) for result in _results(row, common, statuses, warn))


def _problem(row: Row, name: str, statuses: list[str]) -> str:
    if not name:
        return "no name"
    if any(row.cells[len(row.columns) :]):
        return f"{name!r} has more cells than the header; is a {row.delimiter!r} in a cell without quotes?"
    if not any(row.get(column) for column in statuses):
        return f"{name!r} has no status"
    return ""


def _results(row: Row, common: Result, statuses: dict[str, dict[str, str]], warn: Warn) -> Iterator[Result]:
    for column, config in statuses.items():
        status = row.word(column)
        if row.columns.index(column) >= len(row.cells):
            warn(f"line {row.line}: the row of {common.name!r} ends before {column}; the rest is not run")
            return
        if is_number(status):
            warn(f"line {row.line}: passed over: {common.name!r} has the number {status} in {column}")
        elif not is_blank(status):
            result = replace(common, config=common.config | config, status=status)
            # A row's one reason is about its failures.
            if len(statuses) > 1 and verdict_of(status) is Verdict.PASSED:
                result.message = result.log = ""
            yield result
