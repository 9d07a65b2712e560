"""Deliveries that GitHub could not make, and how far its record of them has been read."""

from collections.abc import Collection
from dataclasses import asdict, dataclass

from sqlalchemy import Connection, delete, select, update

from bot.store.database import insert_if_new, upsert
from bot.store.tables import deliveries, hook_scans, kept, missed_deliveries

_LISTENING_SINCE = "listening since"


@dataclass(frozen=True)
class Scan:
    repo: str
    listed_until: float = 0
    problem: str = ""  # the last one that was logged
    is_refused: bool = False


@dataclass(frozen=True)
class Missed:
    guid: str
    repo: str
    hook: int
    attempt: int
    failed_at: float
    asks: int = 0
    due_at: float | None = 0


def listening_since(connection: Connection, now: float) -> float:
    """When this was first asked of this database."""
    insert_if_new(connection, kept, name=_LISTENING_SINCE, value=repr(now))
    return float(connection.execute(select(kept.c.value).filter_by(name=_LISTENING_SINCE)).scalar_one())


def get_scan(connection: Connection, repo: str) -> Scan:
    row = connection.execute(select(hook_scans).filter_by(repo=repo)).first()
    return Scan(*row) if row else Scan(repo)


def save_scan(connection: Connection, scan: Scan) -> None:
    upsert(connection, hook_scans, [asdict(scan)], "listed_until", "problem", "is_refused")


def forget_refusals(connection: Connection) -> None:
    connection.execute(update(hook_scans).values(problem="", is_refused=False))


def add_missed(connection: Connection, missed: Missed) -> None:
    insert_if_new(connection, missed_deliveries, **asdict(missed))


def settle_missed(connection: Connection, repo: str, delivered: Collection[str]) -> None:
    """No more is asked for those that GitHub has delivered since."""
    waiting = (
        select(missed_deliveries.c.guid).filter_by(repo=repo).where(missed_deliveries.c.due_at.is_not(None))
    )
    for guid in set(connection.scalars(waiting)).intersection(delivered):
        update_missed(connection, guid, due_at=None)


def update_missed(connection: Connection, guid: str, **values: object) -> None:
    connection.execute(update(missed_deliveries).filter_by(guid=guid).values(values))


def due_missed(connection: Connection, repo: str, since: float, now: float, most: int) -> list[Missed]:
    """Oldest first, without those that are stored."""
    row = missed_deliveries.c
    is_stored = select(deliveries.c.id).where(deliveries.c.guid == row.guid).exists()
    due = (
        select(missed_deliveries)
        .filter_by(repo=repo)
        .where(row.failed_at >= since, row.due_at <= now, ~is_stored)
    )
    return [
        Missed(*found) for found in connection.execute(due.order_by(row.failed_at, row.attempt).limit(most))
    ]


def forget_missed(connection: Connection, before: float) -> None:
    connection.execute(delete(missed_deliveries).where(missed_deliveries.c.failed_at < before))


def any_missed_since(connection: Connection, moment: float) -> bool:
    """Also if it has arrived by now."""
    later = select(missed_deliveries.c.guid).where(missed_deliveries.c.failed_at >= moment)
    return connection.scalar(later.limit(1)) is not None
