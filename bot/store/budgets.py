"""GitHub's rate budgets. Workers hear of them, and the web server, another process, shows them."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import Connection, select

from bot.store.database import upsert
from bot.store.tables import rate_budgets


def keep_budgets(connection: Connection, budgets: Iterable[Mapping[str, object]]) -> None:
    rows = [dict(budget) for budget in budgets]
    upsert(connection, rate_budgets, rows, "allowance", "remaining", "resets_at", "seen_at")


def known_budgets(connection: Connection) -> list[dict[str, Any]]:
    query = select(rate_budgets).order_by(*rate_budgets.primary_key)
    return [dict(row) for row in connection.execute(query).mappings()]
