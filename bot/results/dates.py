"""Which night a file or folder belongs to, where its content does not say."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path

from bot.errors import UserError
from bot.results.model import Run, night_of
from bot.results.source import full_path

# Year first only: 03-04-2025 is two different days. Without separators it must not be part of a SHA.
_DATE = re.compile(
    r"(?<!\d)(20\d\d)[-_.](\d\d?)[-_.](\d\d?)(?!\d)"
    r"|(?<![0-9a-f])(20\d\d)(\d\d)(\d\d)(?![0-9a-f])"
)
_DAY = timedelta(days=1)


def date_in(name: str) -> date | None:
    for match in _DATE.finditer(name):
        with suppress(ValueError):
            return date(*(int(number) for number in match.groups() if number))
    return None


def date_of(path: Path) -> date | None:
    """The date in the path's name, or else in its folder's, as in `2025_03_24/inductor_log`."""
    path = full_path(path)
    return date_in(path.name) or date_in(path.parent.name)


def fill_dates(runs: Iterable[Run], first: date | None, today: date) -> Iterator[Run]:
    """Date each undated run the day after the run before it.

    Those at the start begin on `first`, or else lead up to the first dated run, or else to today.
    """
    waiting: list[Run] = []
    previous = first - _DAY if first else None
    for run in runs:
        if not run.date and previous is None:
            waiting.append(run)
            continue
        if not run.date and previous is not None:
            if previous == date.max:
                raise UserError(f"no night can follow {previous}")
            run.date = (previous + _DAY).isoformat()
        previous = night_of(run.date)
        yield from _ending_on(previous - _DAY, waiting)
        waiting = []
        yield run
    yield from _ending_on(today, waiting)


def _ending_on(last: date, runs: list[Run]) -> Iterator[Run]:
    for index, run in enumerate(runs, 1):
        run.date = (last - (len(runs) - index) * _DAY).isoformat()
        yield run
