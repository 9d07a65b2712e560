"""Run a repository's due jobs, and decide what a failure means. Every job is safe to run twice."""

import logging
from collections.abc import Callable

from sqlalchemy.exc import OperationalError

from bot.errors import UserError
from bot.github.errors import Refused, Unavailable
from bot.github.reserve import calling_for
from bot.jobs.command_bisect import bisect_unasked
from bot.jobs.deliveries import handle_delivery
from bot.jobs.disabled_issues import enable, scan
from bot.jobs.log_lines import about_job
from bot.jobs.merging import advance_merge, poll_merge
from bot.jobs.notes import post_note
from bot.jobs.publishing import complete_commit_log, sync_issue
from bot.jobs.pull_ci_comment import refresh_comment
from bot.jobs.pull_labels import sync_labels
from bot.jobs.queue import Kind
from bot.jobs.redelivery import redeliver_missed
from bot.jobs.repo_rules import fetch_rules, queue_fetches
from bot.jobs.retention import expire
from bot.jobs.services import Services
from bot.jobs.summaries import sync_summary
from bot.jobs.tasks import advance_task
from bot.jobs.triaging import promote_previews, triage_run
from bot.jobs.turns import job_ahead
from bot.jobs.urgency import PRECEDENCE, serves_a_command
from bot.jobs.watching import watch_nightlies
from bot.logs.redact import redact
from bot.publish.once import Unsettled
from bot.store.budgets import keep_budgets
from bot.store.issues import Destination, repos_with_issues
from bot.store.jobs import Job, JobState, find_jobs, finish_job, next_job, update_job

logger = logging.getLogger(__name__)

HANDLERS: dict[Kind, Callable[[Services, Job], None]] = {
    Kind.TRIAGE: triage_run,
    Kind.SHARD_TIMEOUT: triage_run,
    Kind.PROMOTE: promote_previews,
    Kind.DELIVERY: handle_delivery,
    Kind.REDELIVERY: redeliver_missed,
    Kind.WATCH: watch_nightlies,
    Kind.EXPIRE: expire,
    Kind.RULES: fetch_rules,
    Kind.SYNC: sync_issue,
    Kind.TASK: advance_task,
    Kind.BISECT: bisect_unasked,
    Kind.PULL_CI: refresh_comment,
    Kind.MERGE: advance_merge,
    Kind.MERGE_POLL: poll_merge,
    Kind.ENABLE: enable,
    Kind.DISABLED_SCAN: scan,
    Kind.LABELS: sync_labels,
    Kind.NOTE: post_note,
    Kind.COMMIT_LOG: complete_commit_log,
    Kind.SUMMARY: sync_summary,
}

LONGEST_PAUSE = 60
TRIES_AFTER_A_BUG = 3


def run_due_jobs(services: Services, repo: str, stopping: Callable[[], bool] = lambda: False) -> None:
    """The caller makes sure that nobody else is working on this repository."""
    with services.engine.begin() as connection:
        queue_fetches(services, connection, again=False)
    while not stopping():
        with services.engine.connect() as connection:
            job = next_job(connection, repo, services.now(), PRECEDENCE, list(HANDLERS))
        if job is None:
            return
        with about_job(job):
            _run(services, job)
        _keep_budgets(services)


def queue_start_up_work(services: Services) -> None:
    """A restart may have brought credentials, a permission or a fix, so what failed gets another try."""
    with services.engine.begin() as connection:
        for job in find_jobs(connection, state=JobState.FAILED):
            if job.kind in HANDLERS:
                services.queue.add(connection, job.repo, Kind(job.kind), job.subject)
        for repo in [] if services.settings.preview else repos_with_issues(connection, Destination.PREVIEW):
            services.queue.add(connection, repo, Kind.PROMOTE)
        queue_fetches(services, connection, again=True)


def _run(services: Services, job: Job) -> None:
    try:
        with services.engine.connect() as connection:
            ahead = job_ahead(connection, job)
        if ahead:
            return _fall_in_behind(services, job, ahead)
        with calling_for(command=serves_a_command(services, job)):
            HANDLERS[Kind(job.kind)](services, job)
    except (Unavailable, Unsettled, OperationalError) as error:
        _retry(services, job, error)
    except (Refused, UserError) as error:
        _give_up(services, job, error)
    except Exception as error:
        logger.exception("%s %s of %s hit a bug", job.kind, job.subject, job.repo)
        (_retry if job.attempts + 1 < TRIES_AFTER_A_BUG else _give_up)(services, job, error)
    else:
        with services.engine.begin() as connection:
            finish_job(connection, job)
        if job.state == JobState.PENDING:  # an alarm clock that finds nothing to do is no news
            logger.info("%s %s of %s is done", job.kind, job.subject, job.repo)


def _fall_in_behind(services: Services, job: Job, ahead: Job) -> None:
    """It is no attempt: with a back-off of its own, each job in a line would add its pause to the others'."""
    with services.engine.begin() as connection:
        update_job(connection, job, due_at=ahead.due_at, error=f"job {ahead.id} goes first")


def _keep_budgets(services: Services) -> None:
    if services.github and (budgets := services.github.budgets.take()):
        with services.engine.begin() as connection:
            keep_budgets(connection, (budget._asdict() for budget in budgets))


def _retry(services: Services, job: Job, error: Exception) -> None:
    asked = error.retry_after if isinstance(error, Unavailable) else None
    pause = max(asked or 0, min(1.5 ** min(job.attempts, 20), LONGEST_PAUSE))
    reason = redact(str(error))
    logger.warning("%s %s of %s waits %.0f s: %s", job.kind, job.subject, job.repo, pause, reason)
    with services.engine.begin() as connection:
        due_at = services.now() + pause
        update_job(
            connection, job, state=JobState.PENDING, due_at=due_at, attempts=job.attempts + 1, error=reason
        )
        services.queue.wake(connection, job.repo, pause)


def _give_up(services: Services, job: Job, error: Exception) -> None:
    reason = redact(str(error)) or type(error).__name__
    logger.error("%s %s of %s failed: %s", job.kind, job.subject, job.repo, reason)
    with services.engine.begin() as connection:
        update_job(connection, job, state=JobState.FAILED, attempts=job.attempts + 1, error=reason)
