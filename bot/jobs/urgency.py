"""Which jobs a person is waiting for."""

from bot.jobs.queue import Kind
from bot.jobs.services import Services
from bot.store.deliveries import get_delivery
from bot.store.jobs import Job
from bot.store.notes import find_note

# The order within a repository; other kinds come last. A merge yields to a `cancel` that has arrived.
PRECEDENCE = ((Kind.DELIVERY, Kind.NOTE, Kind.RULES), (Kind.MERGE, Kind.MERGE_POLL))

# How their keys start. Other notes, such as CI comments and mentions, come in bulk.
_ANSWERS = ("reply ", "merge ", "revert ", "end of task ")


def serves_a_command(services: Services, job: Job) -> bool:
    """Then it may use the reserve of GitHub's limits. The rules do, since they say who may give one."""
    if not services.settings.handle:  # `publish` takes no commands, and so keeps nothing back for them
        return True
    if job.kind not in (Kind.DELIVERY, Kind.NOTE):
        return job.kind in (Kind.MERGE, Kind.RULES)
    with services.engine.connect() as connection:
        if job.kind == Kind.DELIVERY:
            return get_delivery(connection, job.subject)[0] == "issue_comment"
        note = find_note(connection, id=job.subject)
    return note is not None and note.key.startswith(_ANSWERS)
