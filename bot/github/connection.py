"""One request to GitHub through PyGithub, sent once."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field

import requests
from github import Auth, Github
from urllib3.exceptions import ConnectTimeoutError

from bot.github.budgets import Budgets
from bot.github.errors import Unavailable
from bot.github.holds import Holds
from bot.github.replies import Reply

API_VERSION = "2022-11-28"  # the next one drops merge_commit_sha from pull requests
TIMEOUT = 30
MAX_REDIRECTS = 3

GRAPHQL = "/graphql"

Query = Mapping[str, str | int]


@dataclass(frozen=True)
class Credential:
    token: str = field(repr=False)
    account: str  # whose rate limits it uses


@dataclass(frozen=True)
class Request:
    verb: str
    path: str
    query: Query = field(default_factory=dict)
    body: object = None
    is_write: bool = False  # the verb does not tell: GraphQL reads with a POST
    download: bool = False  # a 302 is then the answer: its link is to be fetched without the token
    etag: str = ""

    @property
    def call(self) -> str:
        return f"{self.verb} {self.path}"

    @property
    def resource(self) -> str:
        return "graphql" if self.path == GRAPHQL else "core"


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
    def __init__(self, base_url: str, holds: Holds, budgets: Budgets) -> None:
        self._base_url = base_url.rstrip("/")
        self._holds = holds
        self._budgets = budgets
        self._thread = _PerThread(self._base_url)

    def send(self, credential: Credential, request: Request) -> Reply:
        call, path = request.call, request.path
        self._holds.check(call, credential.account, request.resource)
        for _ in range(MAX_REDIRECTS + 1):
            reply = self._exchange(credential.token, request, path)
            self._budgets.note(credential.account, reply)
            self._holds.hear(credential.account, request.resource, reply)
            if request.download and reply.status == 302:
                return reply
            if reply.status not in (302, 307, 308):  # PyGithub follows a 301 itself
                return reply
            location = reply.headers.get("location", "")
            if not location.lower().startswith(self._base_url.lower() + "/"):
                raise Unavailable(f"{call}: redirected out of the API; check NIGHTLYBOT_GITHUB_API_URL")
            path = location[len(self._base_url) :]
        raise Unavailable(f"{call}: too many redirects")

    def _exchange(self, token: str, request: Request, path: str) -> Reply:
        call, is_write = request.call, request.is_write
        # On Enterprise Server, GraphQL is beside the REST API and not under it.
        url = self._thread.requester.graphql_url if path == GRAPHQL else path
        asked = {"Accept": "application/vnd.github+json"}
        asked |= {"If-None-Match": request.etag} if request.etag else {}
        self._thread.auth.value = token
        try:
            status, headers, text = self._thread.requester.requestJson(
                request.verb, url, dict(request.query), asked, request.body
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
