"""The comment that reminds a pull request of its labels, while there is one."""

import secrets
from typing import NamedTuple

from sqlalchemy import Connection, delete, select, update

from bot.store.database import insert_if_new
from bot.store.tables import label_reminders


class Reminder(NamedTuple):
    token: str
    attempted_at: float | None
    comment_id: int | None
    text: str


def find_reminder(connection: Connection, repo: str, number: int) -> Reminder | None:
    row = connection.execute(select(label_reminders).filter_by(repo=repo, number=number)).first()
    return Reminder(row.token, row.attempted_at, row.comment_id, row.text) if row else None


def add_reminder(connection: Connection, repo: str, number: int) -> Reminder:
    reminder = Reminder(secrets.token_hex(16), None, None, "")
    insert_if_new(connection, label_reminders, repo=repo, number=number, **reminder._asdict())
    return reminder


def update_reminder(connection: Connection, repo: str, number: int, **values: object) -> None:
    connection.execute(update(label_reminders).filter_by(repo=repo, number=number).values(values))


def drop_reminder(connection: Connection, repo: str, number: int) -> None:
    connection.execute(delete(label_reminders).filter_by(repo=repo, number=number))
