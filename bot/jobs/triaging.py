"""The jobs that run triage on stored facts and keep what it decides."""

import logging

from sqlalchemy import Connection

from bot.jobs.queue import Kind
from bot.jobs.services import Services
from bot.store.issues import Destination, StoredIssues
from bot.store.jobs import Job
from bot.store.publications import add_events
from bot.store.runs import StoredHistory, find_run, mark_triaged, untriaged_of_night
from bot.triage.decide import Decisions, triage
from bot.triage.night import RunInfo

logger = logging.getLogger(__name__)


def triage_run(services: Services, job: Job) -> None:
    rules = services.rules.current()
    with services.engine.connect() as connection:
        row = find_run(connection, job.subject)
        if row is None or row.triaged:
            return
        nightly = rules.nightly(row.stream.repo, row.stream.nightly)
        numbers = untriaged_of_night(connection, row) if nightly.shards > 1 else [row.id]
    stored = StoredHistory(services.engine, row.stream, rules.verdict)
    runs = {number: stored.run(number) for number in numbers}
    waiting = [RunInfo.of(number, run) for number, run in runs.items()]
    if job.kind == Kind.TRIAGE and not stored.history.has_all_shards(waiting, nightly.shards):
        with services.engine.begin() as connection:
            timeout = nightly.shard_timeout.total_seconds()
            services.queue.schedule(connection, job.repo, Kind.SHARD_TIMEOUT, row.id, timeout)
        return
    recorded = [stored.history.record(number, run) for number, run in runs.items()]
    issues = services.views().issues(job.repo)
    decisions = triage(stored.history, issues, rules, recorded[-1])
    with services.engine.begin() as connection:
        stored.save(connection)
        keep_decisions(services, connection, issues, decisions)
        mark_triaged(connection, numbers)
    logger.info(
        "run %s triaged: %s %s, %d issues changed",
        row.id,
        row.stream.nightly,
        row.night,
        len(decisions.events),
    )


def promote_previews(services: Services, job: Job) -> None:
    """File what still fails afresh, so that GitHub gets the usual grouping and cap, and no old comments."""
    rules = services.rules.current()
    previews = StoredIssues(services.engine, job.repo, Destination.PREVIEW)
    still_open = previews.open_issues()
    members = [member for issue in still_open for member in issue.unrecovered]
    for stream in dict.fromkeys(member.stream for member in members):
        history = StoredHistory(services.engine, stream, rules.verdict).history
        newest = next(night.runs[-1] for night in history.newest_first() if night.runs)
        positions = [member.position for member in members if member.stream == stream]
        issues = services.views().issues(job.repo)
        decisions = triage(history, issues, rules, newest, also=positions)
        with services.engine.begin() as connection:
            keep_decisions(services, connection, issues, decisions)
    with services.engine.begin() as connection:
        previews.supersede(connection, [issue.id for issue in still_open])


def keep_decisions(
    services: Services, connection: Connection, issues: StoredIssues, decisions: Decisions
) -> None:
    issues.save(connection, decisions.issues)
    add_events(connection, decisions.events, published=services.settings.preview)
    if not services.settings.preview:
        with_news = {
            event.issue for event in decisions.events if event.action != "update" or event.needs_comment
        }
        for issue in sorted(decisions.issues, key=lambda issue: (issue.id not in with_news, issue.id)):
            services.queue.add(connection, issue.stream.repo, Kind.SYNC, issue.id)
