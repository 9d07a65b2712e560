"""Copy a whole database into an empty one, of either kind."""

from sqlalchemy import Connection, Engine, func, insert, select

from bot.errors import UserError
from bot.store.database import is_postgresql, name_of
from bot.store.tables import issues, metadata, payloads, runs

_BATCH = 2000


def copy_database(source: Engine, target: Engine) -> int:
    """Returns the number of runs. The source may be in use; the queue is rebuilt from `jobs` at start-up."""
    with source.connect() as reading, target.begin() as writing:
        if any(writing.scalar(select(func.count()).select_from(table)) for table in (runs, issues)):
            raise UserError(f"{name_of(target)}: already holds runs or issues, so nothing was changed")
        _begin_snapshot(reading)
        for table in reversed(metadata.sorted_tables):
            writing.execute(table.delete())  # what a server leaves behind merely by starting
        for table in metadata.sorted_tables:
            rows = reading.execute(
                select(table), execution_options={"yield_per": 20 if table is payloads else _BATCH}
            )
            for batch in rows.mappings().partitions():
                writing.execute(insert(table), [dict(row) for row in batch])
            if is_postgresql(writing) and (serial := table.autoincrement_column) is not None:
                sequence = func.pg_get_serial_sequence(table.name, serial.name)
                writing.execute(select(func.setval(sequence, func.coalesce(func.max(serial), 0) + 1, False)))
        return writing.scalar(select(func.count()).select_from(runs)) or 0


def _begin_snapshot(connection: Connection) -> None:
    if is_postgresql(connection):
        connection.execution_options(isolation_level="REPEATABLE READ")
    else:
        connection.exec_driver_sql("BEGIN")
