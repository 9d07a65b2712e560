"""Create something on GitHub exactly once, although GitHub has no idempotency keys."""

import time
from collections.abc import Callable
from typing import TypeVar

from bot.github.errors import Refused, Unavailable

Made = TypeVar("Made")


class Unsettled(Exception):
    """An earlier write may still turn up, so it is too soon to send it again."""


def settling_time(write_interval: float) -> float:
    """A minute, since listings lag. With pacing turned off for a test server, a few seconds."""
    return 5 + 55 * min(write_interval, 1)


def create_once(
    *,
    attempted_at: float | None,
    note_attempt: Callable[[float | None], None],
    find: Callable[[], Made | None],
    create: Callable[[], Made],
    settling: float,
) -> Made:
    if attempted_at is not None:
        settled = time.time() >= attempted_at + settling
        if (found := find()) is not None:
            return found
        if not settled:
            raise Unsettled("waiting to see whether GitHub took an earlier write")
    note_attempt(time.time())  # durable before the write, so that a kill leaves a trace
    try:
        return create()
    except (Unavailable, Refused) as error:
        note_attempt(time.time() if isinstance(error, Unavailable) and error.maybe_done else attempted_at)
        raise
