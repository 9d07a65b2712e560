"""The commit and time that a benchmark tool notes in each file. They are hints: any other source wins."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime

from bot.results.model import Run, night_of
from bot.results.part import Part
from bot.results.source import Warn


@dataclass(frozen=True)
class StampedPart(Part):
    commit: str = ""
    moment: str = ""


def timestamp(text: str) -> str:
    """The text as a run's date, or nothing if it is not a plausible ISO timestamp."""
    try:
        return datetime.fromisoformat(text).isoformat() if night_of(text).year > 1970 else ""
    except (ValueError, OverflowError):
        return ""


def apply_stamps(run: Run, parts: Sequence[Part], named_night: date | None, warn: Warn) -> None:
    holders = [part for part in parts if part.run.results]
    stamped = [part for part in holders if isinstance(part, StampedPart)]
    # Beside other results, a benchmark file may be a stored baseline.
    if len(stamped) < len(holders):
        return
    commits = {part.commit for part in stamped if part.commit}
    if not run.commit and len(commits) > 1:
        warn(f"the benchmark files are of {len(commits)} commits; the run gets none unless you give --commit")
    elif not run.commit and commits:
        run.commit = commits.pop()
    moments = sorted((night_of(part.moment), part.moment) for part in stamped if part.moment)
    if run.date or not moments:
        return
    (first, _), (last, latest) = moments[0], moments[-1]
    if (last - first).days > 1:
        warn(f"the benchmark files are from {first} to {last}, and are read as one night")
    if named_night in (None, last):
        run.date = latest
