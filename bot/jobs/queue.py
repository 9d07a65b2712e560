"""Add work in the caller's transaction."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import Connection

from bot.jobs.log_lines import origin
from bot.store.jobs import JobState, add_job, has_backlog

# Asks for a worker to go through a repository's jobs after a delay, if the transaction commits.
Wake = Callable[[Connection, str, float], None]


class Kind(StrEnum):
    TRIAGE = "triage"  # subject: a run
    SHARD_TIMEOUT = "shard_timeout"  # a run
    PROMOTE = "promote"  # none
    WATCH = "watch"  # none
    EXPIRE = "expire"  # none
    RULES = "rules"  # none
    REDELIVERY = "redelivery"  # none
    DELIVERY = "delivery"  # a delivery
    SYNC = "sync"  # an issue
    TASK = "task"  # a rerun or bisection
    BISECT = "bisect"  # an issue
    ENABLE = "enable"  # a DISABLED issue
    DISABLED_SCAN = "disabled_scan"  # none
    PULL_CI = "pull_ci"  # a pull request's number
    MERGE = "merge"  # a merge command
    MERGE_POLL = "merge_poll"  # a merge command
    LABELS = "labels"  # a pull request's number
    NOTE = "note"  # a note
    COMMIT_LOG = "commit_log"  # an issue
    SUMMARY = "summary"  # a stream


@dataclass(frozen=True)
class Queue:
    wake: Wake
    clock: Callable[[], float] = time.time
    sleep: Callable[[float], None] = time.sleep

    def add(self, connection: Connection, repo: str, kind: Kind, subject: int = 0) -> None:
        now = self.clock()
        add_job(connection, repo, kind, subject, JobState.PENDING, now, origin())
        # Whoever does another due job goes on to this one; the workers' rounds cover a near miss.
        if not has_backlog(connection, repo, now):
            self.wake(connection, repo, 0)

    def schedule(self, connection: Connection, repo: str, kind: Kind, subject: int, delay: float) -> None:
        add_job(connection, repo, kind, subject, JobState.SCHEDULED, self.clock() + delay, origin())
        self.wake(connection, repo, delay)
