"""Tables as programs, spreadsheets and people write them, reduced to rows under named columns."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from bot.errors import UserError
from bot.results.source import Source, Warn

IsHeader = Callable[[Sequence[str]], bool]

_DELIMITERS = ",;\t|"
_LINE_END = re.compile(r"\r*\n|\r")
_NUMBER = re.compile(r"[-+]?\d[\d.,]*([eE][-+]?\d+)?\s*[%x]?")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\x1a"))
_SYNONYMS = {"model": "name", "model_name": "name"}
_NO_VALUE = ("", "-", "–", "—", "n/a", "na", "#n/a")
_LINES_ABOVE_HEADER = 200
_END = "\0end of file"


@dataclass(frozen=True)
class Row:
    line: int
    columns: Sequence[str]  # in lower case, with `_` between words
    cells: Sequence[str]

    def get(self, column: str) -> str:
        """The cell in this column; empty if the table or the row has none."""
        if self.columns.count(column) > 1:
            raise UserError(f"line {self.line}: the header above has more than one column {column!r}")
        index = self.columns.index(column) if column in self.columns else len(self.cells)
        return self.cells[index] if index < len(self.cells) else ""

    def word(self, column: str) -> str:
        """A cell that holds a keyword, less a typist's full stop or full-width letters."""
        return unicodedata.normalize("NFKC", self.get(column)).rstrip(".")


def read_table(source: Source, is_header: IsHeader, warn: Warn) -> Iterator[Row] | None:
    """The rows below the first header that `is_header` knows, or None if the file has no such header."""
    for start, line in enumerate(_LINE_END.split(source.head)[:_LINES_ABOVE_HEADER]):
        for delimiter in _DELIMITERS:
            if delimiter in line and not _is_comment(line) and is_header(_columns_in(line, delimiter)):
                return _rows(_LINE_END.split(source.text(warn)), start, delimiter, is_header)
    return None


def is_blank(cell: str) -> bool:
    """Whether the cell is empty, or says that there is nothing to put in it."""
    return cell.lower() in _NO_VALUE


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def _rows(lines: list[str], start: int, delimiter: str, is_header: IsHeader) -> Iterator[Row]:
    columns: Sequence[str] = ()
    for line, cells in _records(lines, start, delimiter):
        if not "".join(cells).strip("-=:+ ") or _is_comment(cells[0]):
            continue
        # Files that were joined repeat the header, and not always with the same columns.
        if is_header(names := _columns(cells)):
            columns = names
        else:
            yield Row(line, columns, cells)


def _records(lines: list[str], start: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each record with the number of its first line. A quoted cell may span lines."""
    first = 0

    def feed() -> Iterator[str]:
        nonlocal first
        for number, line in islice(enumerate([*lines, _END], 1), start, None):
            # Comments go before parsing, since a quotation mark in one would swallow the rows below.
            if first or not _is_comment(line):
                first = first or number
                yield line + "\n"

    try:
        for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True):
            if cells == [_END]:
                return
            if cells and _END in cells[-1]:
                raise UserError(f"line {first}: a quotation mark is never closed")
            yield first, [_clean(cell) for cell in cells]
            first = 0
    except csv.Error as error:
        raise UserError(f"line {first}: {error}; is a quotation mark left open?") from None


def _columns_in(line: str, delimiter: str) -> list[str]:
    return _columns(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))


def _columns(cells: Sequence[str]) -> list[str]:
    names = ("_".join(re.findall(r"[^\W_]+", cell.lower())) for cell in cells)
    return [_SYNONYMS.get(name, name) for name in names]


def _clean(cell: str) -> str:
    return cell.translate(_INVISIBLE).strip().strip("\0")


def _is_comment(text: str) -> bool:
    return text.lstrip().startswith("#")
