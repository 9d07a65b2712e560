"""Rows a page at a time, so that a page costs the same however long the history is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from msgspec import json
from sqlalchemy import Connection, Row, Select, func, select

from bot.store.issues import Destination
from bot.store.jobs import Job, JobState
from bot.store.tables import deliveries, events, issues, jobs, notes
from bot.triage.issue import Event

PAGE_SIZE = 50


@dataclass(frozen=True)
class Paging:
    page: int
    pages: int
    total: int


def issue_ids(
    connection: Connection, destination: Destination, repo: str, is_open: bool | None, page: int
) -> tuple[Paging, list[tuple[str, int]]]:
    """Open ones first, then each repository's newest."""
    query = select(issues.c.repo, issues.c.id).filter_by(destination=destination)
    if repo:
        query = query.where(issues.c.repo == repo)
    if is_open is not None:
        query = query.where(issues.c.is_open == is_open)
    order = (issues.c.is_open.desc(), issues.c.repo, issues.c.id.desc())
    paging, rows = _page(connection, query.order_by(*order), page)
    return paging, [(row.repo, row.id) for row in rows]


def timeline(
    connection: Connection, repo: str, issue_id: int, page: int | None
) -> tuple[Paging, list[tuple[Event, bool]]]:
    """Events, oldest first, and whether each is published. Page 1 holds the newest."""
    query = select(events.c.record, events.c.published).filter_by(repo=repo, issue_id=issue_id)
    paging, rows = _page(connection, query.order_by(events.c.id.desc()), page or 1)
    return paging, [(json.decode(row.record, type=Event), row.published) for row in reversed(rows)]


def latest_notes(connection: Connection, repo: str, number: int) -> dict[str, list[str]]:
    """Their parts by their keys, oldest first."""
    query = select(notes.c.key, notes.c.parts).filter_by(repo=repo, number=number)
    rows = connection.execute(query.order_by(notes.c.id.desc()).limit(PAGE_SIZE)).all()
    return {row.key: json.decode(row.parts, type=list[str]) for row in reversed(rows)}


def owed_jobs(connection: Connection, page: int) -> tuple[Paging, list[Job]]:
    """Failed ones first, then those that have met an error."""
    query = select(jobs).where(jobs.c.state != JobState.SCHEDULED)
    order = (jobs.c.state != JobState.FAILED, jobs.c.error == "", jobs.c.id)
    paging, rows = _page(connection, query.order_by(*order), page)
    return paging, [Job(**row._asdict()) for row in rows]


def recent_deliveries(connection: Connection, most: int) -> list[dict[str, Any]]:
    """Without their bodies."""
    columns = deliveries.c["id", "guid", "repo", "event", "received_at"]
    query = select(*columns, deliveries.c.body.is_(None).label("handled"))
    return [
        dict(row) for row in connection.execute(query.order_by(deliveries.c.id.desc()).limit(most)).mappings()
    ]


def _page(connection: Connection, query: Select[Any], page: int) -> tuple[Paging, Sequence[Row[Any]]]:
    total = connection.scalar(select(func.count()).select_from(query.order_by(None).subquery())) or 0
    pages = max(1, -(-total // PAGE_SIZE))
    page = min(page, pages)
    rows = connection.execute(query.limit(PAGE_SIZE).offset((page - 1) * PAGE_SIZE)).all()
    return Paging(page, pages, total), rows
