"""A worker process: it runs jobs until told to stop, and adopts those of workers that died."""

import fcntl
import itertools
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bot.jobs import durable
from bot.jobs.disabled_issues import queue_scans
from bot.jobs.running import queue_start_up_work, run_due_jobs
from bot.jobs.services import Services
from bot.jobs.tasks import queue_overdue_tasks
from bot.jobs.watching import queue_watches
from bot.store.jobs import repos_with_due_jobs

logger = logging.getLogger(__name__)

ROUND_SECONDS = 5
GRACE_SECONDS = 20


def run_worker(services: Services, data: Path, stop: threading.Event) -> None:
    seats = data / "workers"
    seats.mkdir(exist_ok=True)
    for number in itertools.count(1):
        with _seat(seats / f"worker-{number}") as taken:
            if taken:
                return _work(services, seats / f"worker-{number}", stop)
    return None


@contextmanager
def _seat(path: Path) -> Iterator[bool]:
    """A lock that the system drops when its holder dies. It gives a worker its lasting name."""
    with path.open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            taken = False
        else:
            taken = True
        yield taken


def _work(services: Services, seat: Path, stop: threading.Event) -> None:
    queue_start_up_work(services)
    durable.launch(services.engine, seat.name, lambda repo: run_due_jobs(services, repo, stop.is_set))
    logger.info("%s is ready", seat.name)
    try:
        while not stop.is_set():
            try:
                _housekeeping(services, seat)
            except Exception:
                logger.exception("housekeeping failed and will be tried again")
            stop.wait(ROUND_SECONDS)
    finally:
        durable.shut_down(GRACE_SECONDS)


def _housekeeping(services: Services, own: Path) -> None:
    for seat in set(own.parent.iterdir()) - {own}:
        with _seat(seat) as vacant:
            if vacant:
                durable.adopt(seat.name)
    # A wake-up is spent without effect if its worker was stopping, or the database was failing.
    with services.engine.begin() as connection:
        for repo in repos_with_due_jobs(connection, time.time()):
            services.queue.wake(connection, repo, 0)
    queue_watches(services)
    queue_scans(services)
    queue_overdue_tasks(services)
    durable.prune()
    services.rules.current()  # reports a broken edit even when nothing arrives
