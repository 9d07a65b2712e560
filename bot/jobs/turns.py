"""Keep a job from overtaking an earlier one that is waiting to be tried again."""

import msgspec
from sqlalchemy import Connection

from bot.jobs.queue import Kind
from bot.store.deliveries import get_delivery
from bot.store.jobs import Job, pending_before
from bot.store.notes import find_note
from bot.store.runs import find_run


class _Issue(msgspec.Struct):
    number: int


class _Commented(msgspec.Struct):
    issue: _Issue


def job_ahead(connection: Connection, job: Job) -> Job | None:
    """Or `unmute` could run before its `mute`, and a night be taken for a late one."""
    if job.kind not in (Kind.TRIAGE, Kind.DELIVERY, Kind.NOTE):
        return None
    earlier = pending_before(connection, job)
    if not earlier or (line := _line_of(connection, job)) is None:
        return None
    return next((other for other in earlier if _line_of(connection, other) == line), None)


def _line_of(connection: Connection, job: Job) -> object:
    """A nightly's runs stand in one line, and so do an issue's commands, and its replies."""
    if job.kind == Kind.TRIAGE:
        return (run := find_run(connection, job.subject)) and run.stream
    if job.kind == Kind.NOTE:
        return (note := find_note(connection, id=job.subject)) and note.number
    event, body = get_delivery(connection, job.subject)
    return msgspec.json.decode(body, type=_Commented) if body and event == "issue_comment" else None
