"""Fill in what an upload needs and result files seldom say."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import msgspec

from bot.errors import UserError
from bot.results.checks import check_upload
from bot.results.dates import date_of
from bot.results.model import Run, night_of


@dataclass(frozen=True)
class Build:
    """The CI job that is uploading. Options and files outrank it."""

    system: str = ""
    repo: str = ""
    nightly: str = ""
    commit: str = ""
    id: str = ""
    url: str = ""
    step: tuple[str, ...] = ()  # tells the job from its siblings, and is the same when it is retried
    pull_request: bool = False

    def additions(self, run: Run) -> dict[str, str]:
        # A rerun or bisect job tests another commit than the one that started its workflow.
        fields = ("repo", "nightly", "id", "url", *(() if run.job else ("commit",)))
        return {name: value for name in fields if (value := getattr(self, name)) and not getattr(run, name)}


_NO_BUILD = Build()


def ready_to_upload(run: Run, paths: Sequence[Path], today: date, build: Build = _NO_BUILD) -> Run:
    """The run that was read from these paths, with a date and a shard, checked as the server will."""
    additions = build.additions(run)
    run = msgspec.structs.replace(run, **additions)
    if missing := [f"--{field}" for field in ("repo", "nightly") if not getattr(run, field)]:
        raise UserError(f"the files do not say where this run belongs: give {' and '.join(missing)}")
    stated = run.date or _named_night(paths)
    run.date = stated or today.isoformat()
    check_upload(run, today)
    # One CI job may send several past nights, which are not retries of each other.
    night = (night_of(stated).isoformat(),) if stated and "id" in additions else ()
    run.shard = run.shard or _shard(run, (*build.step, *night))
    return run


def _named_night(paths: Sequence[Path]) -> str:
    named = {day: path for path in paths if (day := date_of(path))}
    if len(named) > 1:
        first, second, *_ = named.values()
        raise UserError(f"{first} and {second} name different nights: submit one at a time, or give --date")
    return next((day.isoformat() for day in named), "")


def _shard(run: Run, step: tuple[str, ...]) -> str:
    """The same for a retried job, which has the same cases, and different for its matrix siblings."""
    cases = sorted({result.key(run.config) for result in run.results})
    return "cases-" + hashlib.sha256(msgspec.json.encode([*cases, *step])).hexdigest()[:16]
