"""Numbers and dates as spreadsheets and people spell them. What could mean two things is refused."""

import math
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from bot.errors import UserError
from bot.results.model import night_of
from bot.results.stamps import timestamp

_QUANTITY = re.compile(r"([-+]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?)\s*([^\W\d_]+(?:/[^\W\d_]+)?|%)?")
_GROUPING = re.compile(r"(?<=\d)[ '’_](?=\d{3})")
_TWO_WAYS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_CLOCK = re.compile(r"[ T,]+(?:at )?\d\d?:\d\d(?::\d\d(?:\.\d+)?)?\s*(?:[ap]m)?\s*(?:z|utc|gmt)?$", re.I)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*", re.I)
_SPELT = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%Y %m %d", "%Y %b %d", "%d %b %y")
_NUMERIC = ("%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y")
_SPREADSHEET_EPOCH = date(1899, 12, 30)


def quantity(cell: str) -> tuple[str, str] | None:
    """The digits and the unit of a cell such as `1 234,5 ms`."""
    plain = unicodedata.normalize("NFKC", cell).replace("−", "-").lstrip("'")
    match = _QUANTITY.fullmatch(_GROUPING.sub("", plain))
    return (match[1], match[2] or "") if match else None


def decimal_mark(numbers: Iterable[str]) -> str:
    """The mark that these numbers show to be the decimal one, if they agree on any."""
    marks = {mark for digits in numbers if (mark := _evident_mark(digits))}
    return marks.pop() if len(marks) == 1 else ""


def number(digits: str, mark: str, delimiter: str) -> float:
    """`mark` is the decimal mark of the table's other numbers, or empty."""
    # Semicolons are the sign of a locale in which a point may group thousands.
    mark = _evident_mark(digits) or mark or ("." if "," not in digits and delimiter != ";" else "")
    if not mark and _TWO_WAYS.fullmatch(digits):
        decimal, whole = digits.replace(",", "."), re.sub("[.,]", "", digits)
        raise UserError(f"{digits} may be a fraction or thousands: write {decimal}0 or {whole}")
    mark = mark or "."
    whole, _, fraction = digits.partition(mark)
    first, *groups = whole.split("," if mark == "." else ".")
    with suppress(ValueError):
        value = float(f"{first}{''.join(groups)}.{fraction}" if fraction else first + "".join(groups))
        if math.isfinite(value) and (not groups or len(groups[-1]) == 3):
            return value
    raise UserError(f"{digits} is not a number")


def _evident_mark(digits: str) -> str:
    marks = re.findall("[.,]", digits)
    if not marks or _TWO_WAYS.fullmatch(digits):
        return ""
    last = str(marks[-1])
    # A mark that comes twice groups thousands.
    return last if marks.count(last) == 1 else ".,".replace(last, "")


def day(cell: str) -> date:
    text = unicodedata.normalize("NFKC", cell).strip("'. ")
    if moment := timestamp(text):
        return night_of(moment)
    if re.fullmatch(r"[3-6]\d{4}([.,]\d+)?", text):
        return _SPREADSHEET_EPOCH + timedelta(days=int(text[:5]))
    text = re.sub(r"(?<=\d)(st|nd|rd|th)\b|\bof\b", "", _WEEKDAY.sub("", _CLOCK.sub("", text)))
    words = " ".join(re.findall(r"\d+|[a-z]+", text.lower())).replace("sept ", "sep ")
    days = set()
    for form in (*_SPELT, *_NUMERIC):
        with suppress(ValueError):
            days.add(datetime.strptime(words, form).replace(tzinfo=UTC).date())
    if len(days) > 1:
        raise UserError(f"{cell} may be {' or '.join(map(str, sorted(days)))}: write the one that is meant")
    if not days or min(days).year <= 1970:
        raise UserError(f"{cell!r} is not a date such as 2025-03-24")
    return days.pop()
