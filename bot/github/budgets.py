"""How many requests GitHub still allows, as its replies say."""

import threading
import time
from typing import NamedTuple

from bot.github.replies import Reply


class Budget(NamedTuple):
    account: str  # an App has a budget with each owner; a token has one, and this is empty
    resource: str
    allowance: int
    remaining: int
    resets_at: float
    seen_at: float


class Budgets:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._fresh: dict[tuple[str, str], Budget] = {}

    def note(self, account: str, reply: Reply) -> None:
        """Enterprise Server sends no such headers while its limits are off."""
        figures = [reply.headers.get(f"x-ratelimit-{name}", "") for name in ("limit", "remaining", "reset")]
        if all(figure.isdecimal() and len(figure) <= 10 for figure in figures):
            resource = reply.headers.get("x-ratelimit-resource", "core")[:40]
            allowance, remaining, reset = map(int, figures)
            budget = Budget(account, resource, allowance, remaining, reset, time.time())
            with self._lock:
                self._fresh[account, resource] = budget

    def take(self) -> list[Budget]:
        """Those heard of since the last call."""
        with self._lock:
            fresh, self._fresh = self._fresh, {}
        return list(fresh.values())
