"""Bisections' whole logs under unguessable names, and the uploads whose logs still await an issue."""

import hashlib
import secrets
import zlib

from msgspec import json
from sqlalchemy import Connection, Engine, select, update

from bot.store.database import insert_if_new
from bot.store.packing import text
from bot.store.tables import guilty_logs, guilty_uploads, runs


def keep_guilty_log(engine: Engine, log: str) -> str:
    """Its token, which is the same for the same log."""
    content = log.encode(errors="replace")
    digest, packed = hashlib.sha256(content).hexdigest(), zlib.compress(content)
    with engine.begin() as connection:
        insert_if_new(connection, guilty_logs, token=secrets.token_hex(20), digest=digest, content=packed)
        token: str = connection.execute(select(guilty_logs.c.token).filter_by(digest=digest)).scalar_one()
    return token


def find_guilty_log(connection: Connection, token: str) -> str | None:
    content = connection.scalar(select(guilty_logs.c.content).filter_by(token=token))
    return None if content is None else zlib.decompress(content).decode()


def add_guilty_upload(connection: Connection, repo: str, run_id: int, *, is_night: bool) -> None:
    insert_if_new(connection, guilty_uploads, run_id=run_id, repo=repo)
    if not is_night:
        connection.execute(update(runs).filter_by(id=run_id).values(triaged=True, is_answer=True))


def waiting_uploads(connection: Connection, repo: str) -> list[int]:
    """An upload with results waits for their triage, which may open the issue that its logs are about."""
    waiting = select(guilty_uploads.c.run_id).filter_by(repo=repo, outcomes=None)
    return list(connection.scalars(waiting.join(runs).where(runs.c.triaged).order_by(runs.c.id)))


def settle_upload(connection: Connection, run_id: int, outcomes: list[str]) -> None:
    connection.execute(update(guilty_uploads).filter_by(run_id=run_id).values(outcomes=text(outcomes)))


def upload_outcomes(connection: Connection, run_id: int) -> list[str]:
    record = connection.scalar(select(guilty_uploads.c.outcomes).filter_by(run_id=run_id))
    return json.decode(record or "[]", type=list[str])
