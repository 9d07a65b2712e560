"""One request to GitHub through PyGithub, sent once."""

import threading
from collections.abc import Callable, Mapping

import requests
from github import Auth, Github
from urllib3.exceptions import ConnectTimeoutError

from bot.github.errors import Unavailable
from bot.github.pacing import Pacer
from bot.github.replies import Reply

API_VERSION = "2022-11-28"  # the next one drops merge_commit_sha from pull requests
TIMEOUT = 30
MAX_REDIRECTS = 3

GRAPHQL = "/graphql"

Query = Mapping[str, str | int]


class _Bearer(Auth.Auth):
    """A token that can change between requests. PyGithub masks it in its debug log."""

    value = ""

    @property
    def token_type(self) -> str:
        return "Bearer"

    @property
    def token(self) -> str:
        return self.value


class _PerThread(threading.local):
    """PyGithub parks each request on its connection, so threads cannot share a client."""

    def __init__(self, base_url: str) -> None:
        self.auth = _Bearer()
        self.requester = Github(
            auth=self.auth,
            base_url=base_url,
            api_version=API_VERSION,
            user_agent="nightlybot",
            timeout=TIMEOUT,
            retry=None,  # the default repeats a POST after a 502, and sleeps through rate limits
            seconds_between_requests=None,
            seconds_between_writes=None,
        ).requester


class Connection:
    def __init__(self, base_url: str, pacer: Pacer) -> None:
        self._base_url = base_url.rstrip("/")
        self._pacer = pacer
        self._thread = _PerThread(self._base_url)

    def send(
        self,
        token: str,
        verb: str,
        path: str,
        query: Query | None = None,
        body: object = None,
        *,
        download: bool = False,
        heard: Callable[[Reply], None] = lambda reply: None,
    ) -> Reply:
        """With `download`, a 302 is the answer: its link is for the caller to fetch without the token."""
        call = f"{verb} {path}"
        if wait := self._pacer.limited_for():
            # Carrying on while limited risks a ban.
            raise Unavailable(f"{call}: not sent, a rate limit lasts another {wait:.0f} s", wait)
        for _ in range(MAX_REDIRECTS + 1):
            reply = self._exchange(call, token, verb, path, query, body)
            heard(reply)
            if reply.rate_limited:
                raise Unavailable(reply.describe(), self._pacer.limit(reply.retry_after))
            if download and reply.status == 302:
                return reply
            if reply.status not in (302, 307, 308):  # PyGithub follows a 301 itself
                return reply
            location = reply.headers.get("location", "")
            if not location.lower().startswith(self._base_url.lower() + "/"):
                raise Unavailable(f"{call}: redirected out of the API; check NIGHTLYBOT_GITHUB_API_URL")
            path = location[len(self._base_url) :]
        raise Unavailable(f"{call}: too many redirects")

    def _exchange(
        self, call: str, token: str, verb: str, path: str, query: Query | None, body: object
    ) -> Reply:
        is_write = verb != "GET" and path != GRAPHQL  # Transport.mutate speaks for mutations
        # On Enterprise Server, GraphQL is beside the REST API and not under it.
        url = self._thread.requester.graphql_url if path == GRAPHQL else path
        self._thread.auth.value = token
        try:
            status, headers, text = self._thread.requester.requestJson(
                verb, url, dict(query or {}), {"Accept": "application/vnd.github+json"}, body
            )
        except (requests.RequestException, RuntimeError, ValueError) as error:
            # PyGithub raises the last two for a 301 to another host and for malformed headers.
            unsent = _never_connected(error)
            problem = f"cannot connect to {self._base_url}" if unsent else f"no usable reply: {error}"
            message = f"{call}: {problem}".replace(token, "***")
            raise Unavailable(message, maybe_done=is_write and not unsent) from None
        if status >= 300:
            text = text.replace(token, "***")  # a proxy may quote the request
        return Reply(call, is_write, status, headers, text)


def _never_connected(error: Exception) -> bool:
    # urllib3 files refused connections and unknown hosts under this class too.
    return any(isinstance(getattr(cause, "reason", None), ConnectTimeoutError) for cause in error.args)
