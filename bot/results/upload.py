"""Fill in what an upload needs and result files seldom say."""

import hashlib
from collections.abc import Sequence
from datetime import date
from pathlib import Path

import msgspec

from bot.errors import UserError
from bot.results.checks import check_upload
from bot.results.dates import date_of
from bot.results.model import Run


def ready_to_upload(run: Run, paths: Sequence[Path], today: date) -> Run:
    """The run that was read from these paths, with a date and a shard, checked as the server will."""
    if missing := [f"--{field}" for field in ("repo", "nightly") if not getattr(run, field)]:
        raise UserError(f"the files do not say where this run belongs: give {' and '.join(missing)}")
    run = msgspec.structs.replace(
        run, date=run.date or _night(paths, today).isoformat(), shard=run.shard or _shard(run)
    )
    check_upload(run, today)
    return run


def _night(paths: Sequence[Path], today: date) -> date:
    named = {day: path for path in paths if (day := date_of(path))}
    if len(named) > 1:
        first, second, *_ = named.values()
        raise UserError(f"{first} and {second} name different nights: submit one at a time, or give --date")
    return next(iter(named), today)


def _shard(run: Run) -> str:
    """The same for a retried job, which has the same cases, and different for its matrix siblings."""
    cases = sorted({result.key(run.config) for result in run.results})
    return "cases-" + hashlib.sha256(msgspec.json.encode(cases)).hexdigest()[:16]
