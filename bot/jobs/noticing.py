"""Notice what people have done to our issues. A webhook only says when to look; GitHub says what is so."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection

from bot.github.client import GitHub
from bot.github.errors import Refused
from bot.github.types import RemoteIssue
from bot.jobs.deciding import amend, keep_decisions
from bot.jobs.services import Services
from bot.store.publications import (
    Publication,
    drop_unpublished,
    get_publication,
    issue_with_number,
    save_publication,
)
from bot.triage import people
from bot.triage.board import Board, Decisions
from bot.triage.issue import Closure, Issue

Act = Callable[[Board, Issue], None]

_HOW: dict[str, Literal["not_planned", "duplicate"]] = {
    "not_planned": "not_planned",
    "duplicate": "duplicate",
}


class Look(NamedTuple):
    remote: RemoteIssue | None  # None if it is not on GitHub yet, or no longer
    changed: bool


def concerns_our_issue(services: Services, payload: dict[str, Any]) -> bool:
    return _our_issue(services, payload) is not None


def notice_delivery(services: Services, payload: dict[str, Any]) -> None:
    if (issue_id := _our_issue(services, payload)) is not None:
        look_at(services, payload["repository"]["full_name"].lower(), issue_id)


def _our_issue(services: Services, payload: dict[str, Any]) -> int | None:
    actions = ("closed", "reopened", "deleted", "transferred", "locked", "unlocked")
    number = payload["issue"].get("number") if isinstance(payload.get("issue"), dict) else None
    if payload.get("action") not in actions or not isinstance(number, int):
        return None
    with services.engine.connect() as connection:
        return issue_with_number(connection, payload["repository"]["full_name"].lower(), number)


def look_at(services: Services, repo: str, issue_id: int) -> Look:
    with services.engine.connect() as connection:
        known = get_publication(connection, repo, issue_id)
    if services.github is None or known.number is None or known.gone:
        return Look(None, False)
    remote = fetch_issue(services.github, known.repo, known.number)
    issue = services.views().issues(repo).get(issue_id)
    assert issue, "issues are never deleted"
    now = datetime.fromtimestamp(services.now(), UTC)
    if remote is None:
        known.gone = True
        _apply(services, issue, known, lambda board, ours: people.close(board, ours, Closure("deleted", now)))
        return Look(None, True)
    act = _what_happened(services, services.github, issue, known, remote, now)
    seen = known.as_seen(remote.repo, remote.number, remote.url, remote.state, remote.state_reason)
    if act or issue.locked != remote.locked:
        _apply(services, issue, seen, act, remote.locked)
        return Look(remote, True)
    if seen != known:
        with services.engine.begin() as connection:
            save_publication(connection, repo, issue_id, seen)
    return Look(remote, False)


def fetch_issue(github: GitHub, repo: str, number: int) -> RemoteIssue | None:
    try:
        return github.get_issue(repo, number)
    except Refused as refusal:
        if refusal.status not in (404, 410):
            raise
    # Lost access and issues turned off look the same, so this has to work before the issue counts as gone.
    github.list_issues(repo, datetime.now(UTC))
    return None


def _what_happened(
    services: Services, github: GitHub, issue: Issue, known: Publication, remote: RemoteIssue, now: datetime
) -> Act | None:
    is_ours = known.intent == [remote.state, remote.state_reason] or (
        known.intent[:1] == ["open"] == [remote.state]
    )
    is_new = not is_ours and (remote.state, remote.state_reason) != (known.state, known.state_reason)
    if remote.state == "open":
        return (
            people.reopen
            if is_new and (known.state == "closed" or remote.state_reason == "reopened")
            else None
        )
    closure = Closure(_HOW.get(remote.state_reason, "completed"), remote.closed_at or now)
    # Asked again at each look, since the comment that names the other issue may follow the close.
    is_settled = issue.duplicate_of is not None or (
        issue.closure and issue.closure.how != "duplicate" and not is_new
    )
    # After a transfer, the other issue is in a repository that our rules do not let us take over.
    can_follow = closure.how == "duplicate" and remote.repo.lower() == issue.stream.repo and issue.unrecovered
    if can_follow and not is_settled and (number := github.duplicate_of(remote.repo, remote.number)):
        return _follow_duplicate(services, issue, number, closure)
    if is_new:
        commit = ""
        with suppress(Refused):
            commit = github.closing_commit(remote.repo, remote.number) if closure.how == "completed" else ""
        return lambda board, ours: people.close(board, ours, closure, commit)
    return people.give_up_reopening if remote.locked and issue.is_open else None


def _follow_duplicate(services: Services, issue: Issue, number: int, closure: Closure) -> Act:
    with services.engine.connect() as connection:
        original = issue_with_number(connection, issue.stream.repo, number)

    def act(board: Board, ours: Issue) -> None:
        people.close(board, ours, closure)
        if original is not None:
            people.merge(board, ours, board.fetch(original))
        else:
            people.merge(board, ours, people.adopt(board, number, keep_open="a person wrote it"))

    return act


def _apply(
    services: Services, issue: Issue, seen: Publication, act: Act | None, locked: bool = False
) -> None:
    repo = issue.stream.repo

    def record(connection: Connection) -> None:
        save_publication(connection, repo, issue.id, seen)
        if act:
            drop_unpublished(connection, repo, issue.id)  # decided before we knew

    def change(board: Board) -> list[int]:
        ours = board.fetch(issue.id)
        ours.locked = locked
        if act:
            act(board, ours)
        return [row.position for row in board.own_members(ours) if row.unrecovered]

    if issue.members:
        amend(services, issue.stream, change, record)
        return
    # A silent nightly's issue has no cases, and perhaps no night to triage.
    issue.locked = locked
    if act:
        people.settle_without_cases(issue, is_open=seen.state == "open" and not seen.gone)
    with services.engine.begin() as connection:
        record(connection)
        keep_decisions(services, connection, services.views().issues(repo), Decisions([issue], []))
