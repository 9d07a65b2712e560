"""Let old logs, results and deliveries go, a batch at a time. As a job, it never runs beside triage."""

import logging
from datetime import date

from msgspec.structs import replace

from bot.jobs.queue import Kind
from bot.jobs.services import Services
from bot.results.model import Result, Run
from bot.results.status import Verdict
from bot.rules.ruleset import Rules
from bot.store import expiry
from bot.store.jobs import Job
from bot.store.runs import StoredHistory, load_run, streams_of
from bot.triage.failures import failure_of
from bot.triage.issue import Issue, Mark, Member
from bot.triage.night import Stream
from bot.triage.standing import sightings

logger = logging.getLogger(__name__)

UPLOADS_A_BATCH = 10
NIGHTS_A_BATCH = 5
DELIVERIES_A_BATCH = 2000
SPARED_NIGHTS = 120  # of each nightly, however old: the window of step detection


def queue_expiry(services: Services) -> None:
    settings = services.settings
    with services.engine.begin() as connection:
        expiry.forget_deliveries(connection, _before(services, settings.keep_jobs_days), DELIVERIES_A_BATCH)
    limits = _before(services, settings.keep_logs_days), _before(services, settings.keep_results_days)
    with services.engine.begin() as connection:
        for repo in sorted(expiry.repos_with_old_runs(connection, *limits)):
            services.queue.schedule(connection, repo, Kind.EXPIRE, 0, 0)


def expire(services: Services, job: Job) -> None:
    open_issues = services.views().issues(job.repo).open_issues()
    with services.engine.connect() as connection:
        streams = streams_of(connection, job.repo) if services.settings.keep_results_days else []
    for stream in streams:
        _expire_nights(services, stream, open_issues)
    _expire_logs(services, job.repo, open_issues)


def _before(services: Services, days: int) -> float:
    return services.now() - days * 86400 if days else 0


def _expire_logs(services: Services, repo: str, open_issues: list[Issue]) -> None:
    needed = {mark.run for issue in open_issues for _, mark in _marks(issue)}
    with services.engine.connect() as connection:
        old = expiry.runs_with_old_logs(connection, repo, _before(services, services.settings.keep_logs_days))
    for run_id in [run_id for run_id in old if run_id not in needed][:UPLOADS_A_BATCH]:
        with services.engine.connect() as connection:
            run = load_run(connection, run_id)
        run = _without_logs(run, services.rules_for(repo))
        with services.engine.begin() as connection:
            expiry.replace_run(connection, run_id, run)
        logger.info("the logs of run %s expired", run_id)


def _without_logs(run: Run, rules: Rules) -> Run:
    def bare(result: Result) -> Result:
        # Triage compares old errors with new ones, and the log may be the only place that names one.
        is_unnamed = not result.message.strip() and rules.verdict(result.status) is not Verdict.PASSED
        return replace(
            result, log="", message=failure_of(result, rules).message if is_unnamed else result.message
        )

    return replace(
        run,
        results=[bare(result) if result.log else result for result in run.results],
        deaths=[replace(death, log="") for death in run.deaths],
        guilty_logs=[],
    )


def _expire_nights(services: Services, stream: Stream, open_issues: list[Issue]) -> None:
    """Only ever the oldest, since a gap would join failures that had passes between them."""
    if services.rules_for(stream.repo).nightly(stream.repo, stream.nightly).performance.reference:
        return  # any night may be the one that it names
    before = _before(services, services.settings.keep_results_days)
    with services.engine.connect() as connection:
        days = expiry.old_nights(connection, stream, before, SPARED_NIGHTS)[:NIGHTS_A_BATCH]
    needed = [mark.night for issue in open_issues for owner, mark in _marks(issue) if owner == stream]
    end = min(needed, default=date.max)
    if days and days[0] < end:
        end = min([end, *(row.since for row in _dismissed_and_failing(services, stream))])
    for day in (day for day in days if day < end):
        with services.engine.begin() as connection:
            expiry.drop_night(connection, stream, day)
        logger.info("the results of %s %s expired", stream.nightly, day)


def _marks(issue: Issue) -> list[tuple[Stream, Mark]]:
    """The runs that an issue shows, and that its rows are measured from."""
    onsets = [(row.stream, onset) for row in issue.members for onset in (row.onset, row.began)]
    marks = [(stream, mark) for stream, onset in onsets for mark in (onset.bad, onset.good) if mark]
    shown = (issue.evidence.bad, issue.evidence.good) if issue.evidence else ()
    return marks + [(issue.stream, Mark(run.night, run.number)) for run in shown if run]


def _dismissed_and_failing(services: Services, stream: Stream) -> list[Member]:
    """Without its first bad night, a failure that a person has accepted would look new."""
    with services.engine.connect() as connection:
        ids = expiry.dismissed_issues(connection, stream.repo)
    issues = filter(None, map(services.views().issues(stream.repo).get, ids))
    history = StoredHistory(services.engine, stream, services.rules_for(stream.repo).verdict).history
    return [
        row
        for issue in issues
        for row in issue.unrecovered
        if row.stream == stream
        and (last := next(sightings(history, row.position), None))
        and last.verdict is not Verdict.PASSED
    ]
