"""The bot's own log: one line a record, with the ids of whatever is being worked on."""

import json
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime

from bot.logs.redact import redact
from bot.store.jobs import Job

_ids: ContextVar[dict[str, object]] = ContextVar("ids")
_CARRIED = ("run", "delivery")
_BARE = re.compile(r"[\w./:+@-]+", re.ASCII)


@contextmanager
def about(**ids: object) -> Iterator[None]:
    before = _ids.set(_ids.get({}) | ids)
    try:
        yield
    finally:
        _ids.reset(before)


@contextmanager
def about_job(job: Job) -> Iterator[None]:
    with about(**json.loads(job.origin or "{}"), repo=job.repo, job=job.id, kind=job.kind):
        yield


def origin() -> str | None:
    """What a job that is queued now inherits."""
    carried = {name: value for name, value in _ids.get({}).items() if name in _CARRIED}
    return json.dumps(carried) if carried else None


class Lines(logging.Formatter):
    def __init__(self, log_format: str) -> None:
        super().__init__()
        self._is_json = log_format == "json"

    def format(self, record: logging.LogRecord) -> str:
        fields: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": redact(record.getMessage()),
            **_ids.get({}),
        }
        if record.exc_info:
            fields["exception"] = redact(self.formatException(record.exc_info))
        if self._is_json:
            return json.dumps(fields)
        return " ".join(f"{name}={_quoted(str(value))}" for name, value in fields.items())


def _quoted(text: str) -> str:
    return text if _BARE.fullmatch(text) else json.dumps(text)


def write_lines(log_format: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Lines(log_format))
    logging.basicConfig(handlers=[handler])
    logging.getLogger("bot").setLevel(logging.INFO)
    for name in ("dbos", "gunicorn.error"):  # each would otherwise use a format of its own
        library = logging.getLogger(name)
        library.handlers, library.propagate = [handler], False
