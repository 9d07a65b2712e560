"""The part of each limit that only commands may use, so that bulk work cannot keep a person waiting."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_is_command = ContextVar("is_command", default=False)


@contextmanager
def calling_for(*, command: bool) -> Iterator[None]:
    before = _is_command.set(command)
    try:
        yield
    finally:
        _is_command.reset(before)


def is_command() -> bool:
    return _is_command.get()


def reserve_of(allowance: int) -> int:
    return allowance // 10
