"""Keep a job's lease alive while it is worked on."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from bot.errors import UserError
from bot.results.source import Warn
from bot.runner.job import Job, Refused, Server

_LONGEST_PAUSE = 30  # also how long a cancelled job may go on


@contextmanager
def holding(server: Server, job: Job, warn: Warn) -> Iterator[threading.Event]:
    """Yields an event that is set once the job is gone. An outage is not that: the server may be back."""
    gone, done = threading.Event(), threading.Event()

    def beat() -> None:
        while not done.wait(min(max(job.lease_seconds / 4, 0.05), _LONGEST_PAUSE)):
            try:
                server.heartbeat(job.job)
            except UserError as error:
                if isinstance(error, Refused) and error.status in (401, 410):
                    gone.set()
                    return
                warn(str(error))

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield gone
    finally:
        done.set()
