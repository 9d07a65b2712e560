"""The outbox of comments that are not a night's news. A row stays, to show that its cause was handled."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import json
from sqlalchemy import Connection, select, update

from bot.store.database import insert_if_new
from bot.store.packing import text
from bot.store.tables import notes


@dataclass(frozen=True)
class Note:
    id: int
    key: str
    number: int  # of the issue or pull request, on GitHub
    parts: list[str]  # a reply has one for each command that has run
    token: str
    attempted_at: float | None
    done: bool
    comment_id: int | None


def find_note(connection: Connection, **columns: object) -> Note | None:
    row = connection.execute(select(notes).filter_by(**columns)).first()
    if row is None:
        return None
    parts = json.decode(row.parts, type=list[str])
    return Note(row.id, row.key, row.number, parts, row.token, row.attempted_at, row.done, row.comment_id)


def add_part(
    connection: Connection, repo: str, key: str, number: int, part: str, mentions: Sequence[str] = ()
) -> int:
    """Start the note with this key, or add to it. Returns its id."""
    fresh = {"parts": "[]", "mentions": " ".join(mentions), "token": secrets.token_hex(16), "done": False}
    insert_if_new(connection, notes, repo=repo, key=key, number=number, **fresh)
    note = find_note(connection, repo=repo, key=key)
    assert note
    update_note(connection, note.id, parts=text([*note.parts, part]), done=False)
    return note.id


def count_parts(connection: Connection, repo: str, key: str) -> int:
    note = find_note(connection, repo=repo, key=key)
    return len(note.parts) if note else 0


def replace_part(connection: Connection, repo: str, key: str, at: int, part: str) -> int | None:
    """The note's id, if that changed it and its comment now has to be edited."""
    note = find_note(connection, repo=repo, key=key)
    if note is None or note.parts[at] == part:
        return None
    update_note(connection, note.id, parts=text([*note.parts[:at], part, *note.parts[at + 1 :]]), done=False)
    return note.id


def update_note(connection: Connection, note_id: int, **values: object) -> None:
    connection.execute(update(notes).filter_by(id=note_id).values(values))


def mentioned_in(connection: Connection, repo: str, number: int) -> list[str]:
    rows = connection.scalars(select(notes.c.mentions).filter_by(repo=repo, number=number))
    return [handle for row in rows for handle in row.split()]
