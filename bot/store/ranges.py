"""Commit ranges, kept for good: what lies between two commits never changes."""

from collections.abc import Iterable

from msgspec import json
from sqlalchemy import Connection, select

from bot.render.context import Span
from bot.results.commits import CommitRange
from bot.store.database import insert_if_new
from bot.store.packing import text
from bot.store.tables import commit_ranges


def known_ranges(connection: Connection, spans: Iterable[Span]) -> dict[Span, CommitRange]:
    records = {s: connection.scalar(select(commit_ranges.c.record).filter_by(**s._asdict())) for s in spans}
    return {span: json.decode(record, type=CommitRange) for span, record in records.items() if record}


def keep_range(connection: Connection, span: Span, commits: CommitRange) -> None:
    insert_if_new(connection, commit_ranges, record=text(commits), **span._asdict())
