"""Lengths of time as people write them: `90m`, `6h`, `1d12h`, `2 weeks`."""

import re
from datetime import timedelta

_UNITS = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600),
    **dict.fromkeys(("d", "day", "days"), 86400),
    **dict.fromkeys(("w", "week", "weeks"), 7 * 86400),
}
_PART = re.compile(r"([0-9]{1,12}(?:\.[0-9]{1,12})?) *([a-z]+) *")
# Keeps a date plus a duration within what `datetime` can hold.
_LONGEST = timedelta(days=3650)


def parse_duration(text: str) -> timedelta:
    """Raises ValueError with the cause; the caller knows the place. A bare number has no unit to guess."""
    written = text.strip().lower()
    parts = _PART.findall(written)
    if not parts or _PART.sub("", written) or any(unit not in _UNITS for _, unit in parts):
        raise ValueError(f"{text!r} is not a duration; write a number and s, m, h, d or w, as in 6h or 21d")
    seconds = sum(float(number) * _UNITS[unit] for number, unit in parts)
    if seconds > _LONGEST.total_seconds():
        raise ValueError(f"{text!r} is longer than ten years")
    return timedelta(seconds=seconds)
