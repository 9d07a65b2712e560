"""What webhooks have delivered or failed to, and redelivery."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from urllib.parse import urlencode

from tests.fake_github import shapes
from tests.fake_github.messages import Refusal, Reply


@dataclass
class Attempt:
    id: int
    guid: str
    event: str
    payload: dict
    at: datetime
    status: int
    redelivery: bool


@dataclass
class Hook:
    attempts: list = field(default_factory=list)  # oldest first
    receiver: Callable = lambda attempt: 502  # takes a redelivery, and gives its status

    def record(self, state, event, payload, status, guid=None):
        """With a `guid`, as a redelivery."""
        attempt = Attempt(
            next(state.ids), guid or str(uuid.uuid4()), event, payload, state.now(), status, bool(guid)
        )
        self.attempts.append(attempt)
        return attempt


def _hook(state, repo, number):
    if repo is None:
        return state.hooks[None, 0]
    if state.repo(repo).hooks is None:
        raise Refusal(404, "Not Found", universal=True)
    return state.hooks[repo.lower(), int(number)]


def _shape(attempt):
    return {
        **dict.fromkeys(["installation_id", "repository_id"]),
        "id": attempt.id,
        "guid": attempt.guid,
        "delivered_at": shapes.timestamp(attempt.at),
        "redelivery": attempt.redelivery,
        "duration": 0.1,
        "status": "OK" if 200 <= attempt.status < 300 else "failed",
        "status_code": attempt.status,
        "event": attempt.event,
        "action": attempt.payload.get("action"),
    }


def list_attempts(state, request, repo=None, number=0):
    size, cursor = int(request.query.get("per_page", 30)), float(request.query.get("cursor", "inf"))
    rest = [attempt for attempt in reversed(_hook(state, repo, number).attempts) if attempt.id <= cursor]
    headers = {}
    if len(rest) > size:
        query = urlencode(request.query | {"cursor": rest[size].id})
        headers["link"] = f'<{state.url}{request.path}?{query}>; rel="next"'
    return Reply(200, [_shape(attempt) for attempt in rest[:size]], headers)


def redeliver(state, request, attempt, repo=None, number=0):
    hook = _hook(state, repo, number)
    [first] = (one for one in hook.attempts if one.id == int(attempt))
    hook.record(state, first.event, first.payload, hook.receiver(first), first.guid)
    return Reply(202, {})


ROUTES = [
    ("GET", "/repos/{repo}/hooks/{number}/deliveries", list_attempts),
    ("POST", "/repos/{repo}/hooks/{number}/deliveries/{attempt}/attempts", redeliver),
]
JWT_ROUTES = [
    ("GET", "/app/hook/deliveries", list_attempts),
    ("POST", "/app/hook/deliveries/{attempt}/attempts", redeliver),
]
