"""A table with a row per model, a column per dtype and a status in each cell."""

from collections.abc import Iterator, Sequence

from bot.errors import UserError
from bot.results.checks import check_result
from bot.results.dimensions import DIMENSION_COLUMNS, DTYPES, dimensions_in, dimensions_of
from bot.results.model import Result, Run
from bot.results.part import Part
from bot.results.source import Source, Warn
from bot.results.table import Row, is_blank, is_number, read_table


def read(source: Source, warn: Warn) -> Part | None:
    rows = read_table(source, _is_header, warn)
    if rows is None:
        return None
    suite, config = dimensions_of(source.path)
    results: list[Result] = []
    unread: dict[str, int] = {}
    for row in rows:
        for column, cell in zip(row.columns, row.cells, strict=False):
            if cell and column not in DTYPES and column not in ("name", "suite", *DIMENSION_COLUMNS):
                unread.setdefault(column, row.line)
        if problem := _problem(row):
            warn(f"line {row.line}: passed over: {problem}")
        else:
            results.extend(_results(row, suite, config, warn))
    for column, line in unread.items():
        warn(f"line {line}: passed over the column {column or '(unnamed)'}: not a dtype that is known")
    if not results:
        raise UserError("has a header but no results")
    return Part(Run(results=results))


def _is_header(columns: Sequence[str]) -> bool:
    return "name" in columns and any(column in DTYPES for column in columns)


def _problem(row: Row) -> str:
    name = row.get("name")
    if is_blank(name):
        return "no model name"
    if any(row.cells[len(row.columns) :]):
        return f"{name!r} has more cells than the header, so its statuses cannot be placed"
    if not any(row.get(column) for column in row.columns if column in DTYPES):
        return f"{name!r} has no statuses"
    return ""


def _results(row: Row, suite: str, named: dict[str, str], warn: Warn) -> Iterator[Result]:
    name = row.get("name")
    config = named | dimensions_in(row)
    for index, column in enumerate(row.columns):
        if column not in DTYPES:
            continue
        status = row.word(column)
        if index >= len(row.cells):
            warn(f"line {row.line}: the row of {name!r} ends before {column}; the rest counts as not run")
            return
        if is_number(status):
            warn(f"line {row.line}: passed over: {name!r} has the number {status} as its {column} status")
        elif not is_blank(status):
            result = Result(
                suite=row.get("suite") or suite,
                name=name,
                config=config | {"dtype": DTYPES[column]},
                status=status,
            )
            check_result(result, f"line {row.line}: ")
            yield result
