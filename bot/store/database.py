"""Open the database and bring its schema up to date."""

import sqlite3
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection, Engine, Table, create_engine, event
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import DatabaseError

from bot.errors import UserError

DATABASE_FILE = "nightlybot.db"


def connect(data: Path) -> Engine:
    url = URL.create("sqlite", database=str((data / DATABASE_FILE).resolve()))
    # Parameters hold users' logs, which may hold secrets, so errors leave them out.
    engine = create_engine(url, hide_parameters=True, max_overflow=20)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        # A transaction that began as a reader cannot wait for the write lock; it fails at once.
        connection.isolation_level = "IMMEDIATE"
        for pragma in ("busy_timeout=30000", "journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def open_database(data: Path) -> Engine:
    try:
        data.mkdir(parents=True, exist_ok=True, mode=0o700)
        engine = connect(data)
        with engine.begin() as connection:
            _migrate(connection)
    except OSError as error:
        raise UserError(f"{data}: cannot be used as the data folder: {error.strerror}") from error
    except DatabaseError as error:
        raise UserError(f"{data / DATABASE_FILE}: {error.orig}") from error
    except CommandError as error:
        raise UserError(f"{data / DATABASE_FILE}: written by a newer nightlybot ({error})") from error
    return engine


def _migrate(connection: Connection) -> None:
    # The driver opens no transaction for DDL by itself, and a kill would leave half a schema.
    connection.exec_driver_sql("BEGIN IMMEDIATE")
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "bot.store:migrations")
    command.upgrade(config, "head")


def upsert(connection: Connection, table: Table, rows: list[dict[str, object]], *changing: str) -> None:
    """Insert rows; where the primary key exists, overwrite the `changing` columns."""
    if rows:
        statement = sqlite.insert(table)
        values = {name: statement.excluded[name] for name in changing}
        connection.execute(
            statement.on_conflict_do_update(index_elements=table.primary_key, set_=values), rows
        )


def insert_if_new(connection: Connection, table: Table, **values: object) -> bool:
    return connection.execute(sqlite.insert(table).values(values).on_conflict_do_nothing()).rowcount == 1
