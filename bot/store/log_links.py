"""Unguessable names for the logs that issues link to."""

import secrets
from typing import NamedTuple

from msgspec import json
from sqlalchemy import Connection, Engine, select

from bot.results.model import CaseKey
from bot.store.database import insert_if_new
from bot.store.packing import text
from bot.store.tables import log_links


class LogPlace(NamedTuple):
    run: int
    key: CaseKey


def log_token(engine: Engine, place: LogPlace) -> str:
    identity = {"run_id": place.run, "key": text(place.key)}
    query = select(log_links.c.token).filter_by(**identity)
    with engine.begin() as connection:
        if connection.scalar(query) is None:
            insert_if_new(connection, log_links, token=secrets.token_hex(20), **identity)
        token: str = connection.execute(query).scalar_one()
    return token


def find_log(connection: Connection, token: str) -> LogPlace | None:
    row = connection.execute(select(log_links).filter_by(token=token)).first()
    return LogPlace(row.run_id, json.decode(row.key, type=CaseKey)) if row else None
