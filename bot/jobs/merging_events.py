"""Events that wake a waiting merge. They say only where to look, so their order does not matter."""

from datetime import datetime
from typing import Any

import msgspec

from bot.jobs.queue import Kind
from bot.jobs.services import Services
from bot.store.merges import MergeRow, active_merges, note_push


class _Run(msgspec.Struct):
    head_sha: str = ""


class _Pull(msgspec.Struct):
    number: int = 0
    updated_at: datetime | None = None


class _Event(msgspec.Struct):
    action: str = ""
    pull_request: _Pull | None = None
    check_run: _Run | None = None
    check_suite: _Run | None = None
    workflow_run: _Run | None = None
    sha: str = ""  # of a status
    state: str = ""

    @property
    def is_push(self) -> bool:
        return self.pull_request is not None and self.action in ("opened", "synchronize")


def wanted(services: Services, payload: dict[str, Any]) -> bool:
    repo, event = payload["repository"]["full_name"].lower(), msgspec.convert(payload, _Event)
    if services.rules_for(repo).pulls(repo).merge is None:
        return False
    return event.is_push or bool(_concerned(services, repo, event))


def handle(services: Services, payload: dict[str, Any]) -> None:
    repo, event = payload["repository"]["full_name"].lower(), msgspec.convert(payload, _Event)
    rows, pull = _concerned(services, repo, event), event.pull_request
    with services.engine.begin() as connection:
        if event.is_push and pull and pull.updated_at:
            note_push(connection, repo, pull.number, pull.updated_at.timestamp())
        for row in rows:
            services.queue.add(connection, repo, Kind.MERGE, row.id)


def _concerned(services: Services, repo: str, event: _Event) -> list[MergeRow]:
    run = event.check_run or event.check_suite or event.workflow_run
    with services.engine.connect() as connection:
        if event.pull_request:
            return active_merges(connection, repo=repo, number=event.pull_request.number)
        has_ended = event.action == "completed" if run else event.state != "pending"
        return (
            active_merges(connection, repo=repo, sha=run.head_sha if run else event.sha) if has_ended else []
        )
