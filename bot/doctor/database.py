"""Whether the database can be used. It is neither made nor migrated here."""

import os
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from alembic.script import ScriptDirectory
from sqlalchemy import Connection, inspect
from sqlalchemy.exc import DatabaseError

from bot.doctor.findings import Finding
from bot.store.database import DATABASE_FILE, connect, is_postgresql, name_of
from bot.store.jobs import JobState, find_jobs

_SUBJECT = "database"
_MOST_LISTED = 10


def check_database(data: Path, url: str) -> Iterator[Finding]:
    if not url:
        nearest = next(path for path in (data.absolute(), *data.absolute().parents) if os.path.lexists(path))
        if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
            yield Finding("fault", _SUBJECT, f"{nearest} is not a folder that can be written")
            return
        if not (data / DATABASE_FILE).exists():
            yield Finding("ok", _SUBJECT, f"there is none yet in {data}; the first run makes it")
            return
    engine = connect(data, url)
    try:
        with engine.connect() as connection:
            yield from _examine(connection, name_of(engine))
    except DatabaseError as error:
        yield Finding("fault", _SUBJECT, f"{name_of(engine)}: {error.orig}")
    finally:
        engine.dispose()


def _examine(connection: Connection, name: str) -> Iterator[Finding]:
    if not is_postgresql(connection):
        verdict = connection.exec_driver_sql("PRAGMA quick_check(1)").scalar()
        if verdict != "ok":
            yield Finding("fault", _SUBJECT, f"{name} is damaged: {verdict}")
            return
    scripts = ScriptDirectory(str(files("bot.store.migrations")))
    version = None
    if inspect(connection).has_table("alembic_version"):
        version = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if version and version not in {script.revision for script in scripts.walk_revisions()}:
        yield Finding("fault", _SUBJECT, f"{name} was written by a newer nightlybot")
    elif version not in scripts.get_heads():
        yield Finding("ok", _SUBJECT, f"{name} answers; the next start brings its tables up to date")
    else:
        yield Finding("ok", _SUBJECT, f"{name} is up to date")
        for job in find_jobs(connection, state=JobState.FAILED)[:_MOST_LISTED]:
            yield Finding("fault", job.repo, f"gave up on {job.kind} {job.subject}: {job.error}")
