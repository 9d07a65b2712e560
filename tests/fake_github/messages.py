"""Requests and replies, and what all endpoints do alike: errors and paging."""

from dataclasses import dataclass, field
from urllib.parse import urlencode


@dataclass
class Reply:
    status: int
    body: object = None  # JSON, or bytes to send as they are
    headers: dict = field(default_factory=dict)
    # Any endpoint can give a 401, a rate limit or a redirect, though few list them.
    universal: bool = False
    items: str = ""  # the schema of a listing's items, where the endpoint's is incomplete


@dataclass
class Request:
    method: str
    path: str  # without the query and the Enterprise prefix
    query: dict
    headers: dict = field(repr=False)  # names in lower case
    body: object
    actor: str = ""
    account: str = ""  # whose rate limit it uses
    at: float = 0  # when it arrived, by the fake's clock
    reply: Reply | None = field(default=None, repr=False)  # the endpoint's own, never an injected one


class Refusal(Exception):
    """Ends a handler early with an error reply."""

    def __init__(self, status, message, headers=None, universal=False, **more):
        body = {"message": message, "documentation_url": "https://docs.github.com/rest", **more}
        self.reply = Reply(status, body, headers or {}, universal)


def invalid(resource, name, message):
    error = {"resource": resource, "field": name, "code": "custom", "message": f"{name} {message}"}
    return Refusal(422, "Validation Failed", errors=[error])


def paged(state, request, items):
    """The page that was asked for, and its Link header."""
    size = min(int(request.query.get("per_page", 30)), 100)
    page = int(request.query.get("page", 1))
    last = max(1, -(-len(items) // size))
    links = {"prev": page - 1, "first": 1} if page > 1 else {}
    if page < last:
        links |= {"next": page + 1, "last": last}
    link = ", ".join(
        f'<{state.url}{request.path}?{urlencode(request.query | {"page": number})}>; rel="{rel}"'
        for rel, number in links.items()
    )
    return items[(page - 1) * size : page * size], {"link": link} if link else {}
