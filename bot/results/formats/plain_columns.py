"""What the columns of a plain table mean, other than those that hold statuses."""

import re
from collections.abc import Sequence
from typing import Literal

from bot.errors import UserError
from bot.results.cells import day, decimal_mark, number, quantity
from bot.results.dimensions import DIMENSION_COLUMNS, dimensions_in
from bot.results.model import Metric, Result
from bot.results.source import Warn
from bot.results.table import Row, is_blank

NAMES = ("name", "test_name", "testname", "test", "test_case", "testcase", "case", "benchmark")
DATES = ("date", "night", "day", "timestamp", "run_date")

_SUITES = ("suite", "test_suite", "testsuite", "classname")
_MESSAGES = ("message", "reason", "reason_reference_only", "error", "error_message", "details")
_NOTES = ("note", "notes", "comment", "comments")
_DIMENSIONS = (
    "os",
    "platform",
    "arch",
    "python",
    "compiler",
    "config",
    "configuration",
    "variant",
    "hardware",
)
_CONTEXT = ("machine", "host", "hostname", "runner", "batch_size", "tag", "owner", "url", "link")
_KNOWN = {*NAMES, *DATES, *_SUITES, *_MESSAGES, *_NOTES, *_DIMENSIONS, *DIMENSION_COLUMNS, *_CONTEXT}
_KNOWN |= {"log", "commit", "dev"}
_HIGHER = {"throughput", "speedup", "score", "accuracy", "fps", "qps", "ops", "bandwidth", "higher"}
_LOWER = {"time", "duration", "latency", "elapsed", "runtime", "seconds", "memory", "mem", "loss", "lower"}
_SECONDS = {"ns": 1e-9, "us": 1e-6, "μs": 1e-6, "ms": 1e-3, "s": 1.0, "sec": 1.0, "seconds": 1.0, "min": 60.0}
_UNITS = {*_SECONDS, "kb", "mb", "gb", "kib", "mib", "gib", "bytes"}
_SHA = re.compile(r"[0-9a-fA-F]{7,64}")


def is_described(column: str) -> bool:
    """Whether the column says something about a row's results, rather than holding one."""
    return column in _KNOWN or column.startswith("config_")


def first(row: Row, columns: Sequence[str]) -> str:
    """The cell in the first of these columns that the table has."""
    for column in columns:
        if column in row.columns:
            return "" if is_blank(cell := row.get(column)) else cell
    return ""


def described(row: Row, suite: str, config: dict[str, str]) -> Result:
    """What the row's results have in common. `suite` and `config` are what the file's name implies."""
    name = first(row, NAMES)
    own = {
        column.removeprefix("config_"): row.word(column).lower()
        for column in row.columns
        if (column in _DIMENSIONS or column.startswith("config_")) and not is_blank(row.word(column))
    }
    if device := first(row, ["dev"]):
        own["device"] = device.lower()
    return Result(
        suite=first(row, _SUITES) or suite,
        name=name,
        config=config | own | dimensions_in(row),
        context={column: cell for column in _CONTEXT if (cell := first(row, [column]))},
        status="",
        # Intel's reports begin the reason with the model, which would keep equal errors apart.
        message=(first(row, _MESSAGES) or first(row, _NOTES)).removeprefix(f"{name}, "),
        log=first(row, ["log"]),
    )


def is_metric(column: str) -> bool:
    """Only where the name says which way is better: a row number must not regress."""
    return not is_described(column) and bool(set(column.split("_")) & (_HIGHER | _LOWER))


class Measurements:
    """A table's metric columns. Its numbers are read together, since one can show how another is meant."""

    def __init__(self, rows: Sequence[Row], columns: Sequence[str]) -> None:
        self._columns = columns
        pairs = (quantity(row.get(column)) for row in rows for column in columns)
        self._mark = decimal_mark(pair[0] for pair in pairs if pair)

    def of(self, row: Row, warn: Warn) -> dict[str, Metric]:
        metrics = {}
        for column in self._columns:
            cell = row.get(column)
            if pair := quantity(cell):
                try:
                    name, metric = _metric(column, number(pair[0], self._mark, row.delimiter), pair[1])
                except UserError as error:
                    raise UserError(f"line {row.line}: {column}: {error}") from None
                metrics[name] = metric
            elif not is_blank(cell):
                warn(f"line {row.line}: passed over {cell!r} in {column}: not a number")
        return metrics


def _metric(column: str, value: float, written: str) -> tuple[str, Metric]:
    words = column.replace("µ", "μ").split("_")
    better: Literal["lower", "higher"] = (
        "higher" if set(words) & _HIGHER and "lower" not in words else "lower"
    )
    words = [word for word in words if word not in ("higher", "lower", "is", "better")] or words
    # In `throughput (img/s)` the last word is only part of the unit.
    unit = words.pop() if len(words) > 1 and words[-1] in _UNITS and better == "lower" else ""
    written = written.lower()
    if written in _SECONDS:  # a column may mix 900 ms with 1.2 s
        unit = unit or "s"
    if written in _SECONDS and unit in _SECONDS:
        value *= _SECONDS[written] / _SECONDS[unit]
    elif written and unit and written != unit:
        raise UserError(f"the cell is in {written}, but the column in {unit}")
    return "_".join(words), Metric(value, unit or written, better)


def night(dated: Sequence[tuple[Row, Result]]) -> str:
    """The table's date. A run may pass midnight, but a case on two days makes the table a history."""
    days = {}
    seen: dict[object, str] = {}
    for row, result in dated:
        if not (cell := first(row, DATES)):
            continue
        if cell not in days:
            try:
                days[cell] = day(cell).isoformat()
            except UserError as error:
                raise UserError(f"line {row.line}: {error}") from None
        if (earlier := seen.setdefault(result.key({}), days[cell])) != days[cell]:
            raise UserError(
                f"line {row.line}: {result.name!r} has results for both {earlier} and {days[cell]}; "
                "give each night a file of its own"
            )
    return max(days.values(), default="")


def commit(rows: Sequence[Row], warn: Warn) -> str:
    commits = {first(row, ["commit"]) for row in rows} - {""}
    if len(commits) > 1 or not all(map(_SHA.fullmatch, commits)):
        warn("passed over the column commit: it does not hold one SHA")
        return ""
    return next(iter(commits), "")
