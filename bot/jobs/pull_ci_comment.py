"""Keep one comment on each pull request. Events only say when to look, so their order does not matter."""

from typing import Any

import msgspec
from msgspec import Struct

from bot.jobs.notes import github_of
from bot.jobs.pull_ci import assess
from bot.jobs.pull_ci_evidence import watchers_key
from bot.jobs.queue import Kind
from bot.jobs.services import Services
from bot.render.pull_ci import ci_comment
from bot.store.ci_facts import find_fact, keep_fact
from bot.store.jobs import Job
from bot.store.notes import add_part, count_parts, replace_part

# Hundreds of jobs can end within minutes, and each refresh is a write.
WRITES_BETWEEN_REFRESHES = 30

_PULL_ACTIONS = ("opened", "reopened", "synchronize", "edited", "ready_for_review")


class _Numbered(Struct):
    number: int


class _OnCommit(Struct):
    head_sha: str
    conclusion: str | None = None


class _Event(Struct):
    action: str = ""
    pull_request: _Numbered | None = None
    check_run: _OnCommit | None = None
    workflow_run: _OnCommit | None = None
    sha: str = ""  # of a status

    @property
    def commit(self) -> str:
        run = self.check_run or self.workflow_run
        return run.head_sha if run else self.sha


def wanted(services: Services, payload: dict[str, Any]) -> bool:
    repo = payload["repository"]["full_name"]
    if not services.rules_for(repo).pulls(repo).ci_comment:
        return False
    event = msgspec.convert(payload, _Event)
    return event.action in _PULL_ACTIONS if event.pull_request else bool(event.commit)


def handle(services: Services, payload: dict[str, Any]) -> None:
    repo, event = payload["repository"]["full_name"].lower(), msgspec.convert(payload, _Event)
    for number in [event.pull_request.number] if event.pull_request else _concerned(services, repo, event):
        queue_refresh(services, repo, number)


def queue_refresh(services: Services, repo: str, number: int) -> None:
    with services.engine.begin() as connection:
        last = find_fact(connection, repo, f"refreshed {number}", float) or 0
        wait = last + WRITES_BETWEEN_REFRESHES * services.settings.write_interval - services.now()
        if wait > 0:
            services.queue.schedule(connection, repo, Kind.PULL_CI, number, wait)
        else:
            services.queue.add(connection, repo, Kind.PULL_CI, number)


def refresh_comment(services: Services, job: Job) -> None:
    repo, number, rules = job.repo, job.subject, services.rules_for(job.repo).pulls(job.repo)
    if not rules.ci_comment:
        return
    pulls = github_of(services).pulls
    if (pull := pulls.get(repo, number)).state != "open":
        return
    checks = assess(services, repo, pull)
    # Reading logs takes long enough for a push to come between.
    if any(check.verdict for check in checks) and pulls.get(repo, number).head_sha != pull.head_sha:
        queue_refresh(services, repo, number)
        return
    text = ci_comment(checks, number, pull.head_sha, rules.ci_links, services.settings.handle)
    key, head = f"ci {number}", _heads_key(pull.head_sha)
    with services.engine.begin() as connection:
        numbers = {number, *(find_fact(connection, repo, head, list[int]) or [])}
        keep_fact(connection, repo, head, sorted(numbers), services.now())
        keep_fact(connection, repo, f"refreshed {number}", services.now(), services.now())
        if count_parts(connection, repo, key):
            note = replace_part(connection, repo, key, 0, text)
        else:
            note = add_part(connection, repo, key, number, text)
        if note is not None:
            services.queue.add(connection, repo, Kind.NOTE, note)


def _heads_key(sha: str) -> str:
    return f"pulls at {sha}"


def _concerned(services: Services, repo: str, event: _Event) -> list[int]:
    """By commit, since events list no pull request that comes from a fork."""
    sha, run_ended = event.commit, bool(event.workflow_run and event.action == "completed")
    with services.engine.connect() as connection:
        heads = find_fact(connection, repo, _heads_key(sha), list[int])
        watchers = find_fact(connection, repo, watchers_key(sha), list[int]) or []
    # Most events are about trunk, so GitHub is not asked again for each.
    if heads is None or (run_ended and not heads):
        heads = github_of(services).pulls.open_with_head(repo, sha)
        with services.engine.begin() as connection:
            keep_fact(connection, repo, _heads_key(sha), heads, services.now())
    # A job that passes on trunk can change a verdict too, but that can wait for the end of its run.
    failed = event.check_run is not None and event.check_run.conclusion == "failure"
    return [*heads, *(watchers if run_ended or failed else [])]
