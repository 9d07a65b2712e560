"""The primary rate limit, and conditional requests, which cost nothing of it."""

import hashlib
import json
from collections import Counter
from dataclasses import dataclass, field

from tests.fake_github import graphql
from tests.fake_github.messages import Refusal, Reply


@dataclass
class Quota:
    allowance: int
    resets_at: int
    used: Counter = field(default_factory=Counter)  # by account and resource


def metered(state, request, answer):
    """The reply that `answer()` gives, unless the limit is used up or the client has it already."""
    quota = state.quota
    if quota is None:
        return _conditional(request, answer())
    if state.now().timestamp() >= quota.resets_at:
        quota.resets_at = int(state.now().timestamp()) + 3600
        quota.used.clear()
    key = request.account, "graphql" if request.path == graphql.PATH else "core"
    if quota.used[key] >= quota.allowance:
        reply = Refusal(403, "API rate limit exceeded", universal=True).reply
        if key[1] == "graphql":
            reply = Reply(200, {"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]})
    else:
        reply = _conditional(request, answer())
        quota.used[key] += reply.status != 304
    figures = {"limit": quota.allowance, "remaining": quota.allowance - quota.used[key]}
    figures |= {"reset": quota.resets_at, "resource": key[1]}
    reply.headers = reply.headers | {f"x-ratelimit-{name}": value for name, value in figures.items()}
    return reply


def _conditional(request, reply):
    """The tag covers the body alone, and a 304 has no Link: the least that a client can count on."""
    if request.method != "GET" or reply.status != 200:
        return reply
    etag = f'W/"{hashlib.sha256(json.dumps(reply.body).encode()).hexdigest()}"'
    if request.headers.get("if-none-match") == etag:
        return Reply(304, b"", {"etag": etag})
    reply.headers = reply.headers | {"etag": etag}
    return reply
