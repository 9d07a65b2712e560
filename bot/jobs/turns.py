"""Keep a job from overtaking an earlier one that is waiting to be tried again."""

import msgspec

from bot.jobs.queue import Kind
from bot.jobs.services import Services
from bot.publish.once import Unsettled
from bot.store.deliveries import get_delivery
from bot.store.jobs import Job, pending_before
from bot.store.runs import find_run


class _Issue(msgspec.Struct):
    number: int


class _Commented(msgspec.Struct):
    issue: _Issue


def wait_for_turn(services: Services, job: Job) -> None:
    """Or `unmute` could run before its `mute`, and a night be taken for a late one."""
    if job.kind not in (Kind.TRIAGE, Kind.DELIVERY):
        return
    with services.engine.connect() as connection:

        def line_of(subject: int) -> object:
            if job.kind == Kind.TRIAGE:
                return (run := find_run(connection, subject)) and run.stream
            event, body = get_delivery(connection, subject)
            return msgspec.json.decode(body, type=_Commented) if body and event == "issue_comment" else None

        earlier = pending_before(connection, job)
        if earlier and (line := line_of(job.subject)) and line in map(line_of, earlier):
            raise Unsettled(f"an earlier {'run' if job.kind == Kind.TRIAGE else 'command'} goes first")
