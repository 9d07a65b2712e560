"""When the next request may go out."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

FIRST_BACKOFF = 60.0  # GitHub's advice for a limit that names no time
LONGEST_BACKOFF = 3600.0


class Pacer:
    """Shared by all threads; PyGithub's own throttle sees only one."""

    def __init__(
        self,
        write_interval: float,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._interval = write_interval
        self._clock = clock
        self._sleep = sleep
        self._writing = threading.Lock()
        self._next_write = self._limited_until = clock()
        self._backoff = FIRST_BACKOFF

    @contextmanager
    def write(self) -> Iterator[None]:
        """One write at a time, an interval after the end of the last."""
        if not self._interval:
            yield
            return
        with self._writing:
            if (wait := self._next_write - self._clock()) > 0:
                self._sleep(wait)
            try:
                yield
            finally:
                self._next_write = self._clock() + self._interval

    def limit(self, seconds: float | None) -> float:
        """Note a rate limit, and say how long it lasts."""
        if seconds is None:
            seconds = self._backoff
            self._backoff = min(2 * seconds, LONGEST_BACKOFF)
        self._limited_until = max(self._limited_until, self._clock() + seconds)
        return seconds

    def limited_for(self) -> float:
        return max(0.0, self._limited_until - self._clock())

    def reset_backoff(self) -> None:
        self._backoff = FIRST_BACKOFF
