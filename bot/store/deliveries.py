"""GitHub's deliveries. A body is kept until it is handled, and its GUID until it expires."""

from sqlalchemy import Connection, bindparam, select, update

from bot.store.database import insert_if_new
from bot.store.tables import deliveries

_WAITING = select(deliveries.c.id).filter_by(guid=bindparam("guid")).where(deliveries.c.body.is_not(None))


def add_delivery(
    connection: Connection, guid: str, repo: str, event: str, body: bytes, now: float
) -> int | None:
    """Its id, or None if it has been handled before."""
    insert_if_new(connection, deliveries, guid=guid, repo=repo, event=event, body=body, received_at=now)
    waiting: int | None = connection.scalar(_WAITING, {"guid": guid})
    return waiting


def get_delivery(connection: Connection, delivery_id: int) -> tuple[str, bytes | None]:
    row = connection.execute(select(deliveries.c.event, deliveries.c.body).filter_by(id=delivery_id)).one()
    return row.event, row.body


def mark_handled(connection: Connection, delivery_id: int) -> None:
    connection.execute(update(deliveries).filter_by(id=delivery_id).values(body=None))
