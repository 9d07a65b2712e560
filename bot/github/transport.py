"""Authenticated, paced and paged calls about one repository. Endpoints are built on this."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TypeVar

from bot.errors import UserError
from bot.github import wire
from bot.github.app import App
from bot.github.budgets import Budgets
from bot.github.connection import GRAPHQL, Connection, Query
from bot.github.downloads import fetch
from bot.github.errors import Refused, Unavailable
from bot.github.pacing import Pacer
from bot.github.paths import repo_path
from bot.github.replies import Reply
from bot.settings import Settings

T = TypeVar("T")

PAGE_SIZE = 100  # GitHub's largest


class Transport:
    """Paths are relative to the repository: "/issues/7". Those under "/orgs/" only use its credentials."""

    def __init__(self, settings: Settings) -> None:
        self._pacer = Pacer(settings.write_interval)
        self._connection = Connection(settings.github_api_url, self._pacer)
        self.budgets = Budgets()
        self._token = settings.github_token
        self._plain_http = settings.github_api_url.startswith("http://")
        self._app = None
        if settings.github_app_id:
            self._app = App(settings.github_app_id, settings.github_app_key_file, self._connection)
        elif not re.fullmatch(r"[!-~]+", self._token):
            raise UserError("NIGHTLYBOT_GITHUB_TOKEN must be one word of ASCII characters")

    def login(self, repo: str) -> str | None:
        return self._app.grant(repo).login if self._app else self._token_owner

    def get(
        self, repo: str, path: str, shape: type[T], query: Query | None = None, *, public: bool = False
    ) -> T:
        """`public` lets an App try a repository that it is not installed on."""
        return self._send(repo, "GET", path, query, public=public).parse(shape)

    def get_absolute(self, repo: str, path: str, query: Query | None = None) -> Reply:
        """A path from the API's root, asked with this repository's credentials."""
        token = self._app.grant(repo).token if self._app else self._token
        return self._connection.send(token, "GET", path, query)

    def installation(self, repo: str) -> Reply | None:
        return self._app.installation(repo) if self._app else None

    def pages(self, repo: str, path: str, shape: type[list[T]], query: Query | None = None) -> Iterator[T]:
        for page in self.each_page(repo, path, shape, query):
            yield from page

    def each_page(self, repo: str, path: str, shape: type[T], query: Query | None = None) -> Iterator[T]:
        """For listings that wrap their items in an object."""
        page: Query | None = {**(query or {}), "per_page": PAGE_SIZE}
        seen = []
        while page is not None:
            if page in seen:
                raise Unavailable(f"GET {repo_path(repo)}{path}: the pages run in a circle")
            seen.append(page)
            reply = self._send(repo, "GET", path, page)
            yield reply.parse(shape)
            page = reply.next_page()

    def download(self, repo: str, path: str, limit: int) -> Iterator[bytes]:
        """The file that this endpoint redirects to, in pieces."""
        reply = self._send(repo, "GET", path, download=True)
        return fetch(reply.call, reply.link(), limit, allow_http=self._plain_http)

    def write(self, repo: str, verb: str, path: str, body: object, shape: type[T]) -> T:
        with self._pacer.write():
            result = self._send(repo, verb, path, body=body).parse(shape)
        self._pacer.reset_backoff()
        return result

    def trigger(self, repo: str, path: str, body: object, verb: str = "POST") -> None:
        """A write whose reply can be empty."""
        with self._pacer.write():
            self._send(repo, verb, path, body=body).check()
        self._pacer.reset_backoff()

    def delete(self, repo: str, path: str) -> None:
        with self._pacer.write():
            self._send(repo, "DELETE", path).check()
        self._pacer.reset_backoff()

    def graphql(self, repo: str, query: str, variables: dict[str, str | int]) -> Reply:
        return self._send(repo, "POST", GRAPHQL, body={"query": query, "variables": variables})

    def mutate(self, repo: str, query: str, variables: dict[str, str | int], shape: type[T]) -> T:
        with self._pacer.write():
            try:
                return self.graphql(repo, query, variables).parse(shape)
            except Unavailable as error:
                error.maybe_done = True
                raise

    def _send(
        self,
        repo: str,
        verb: str,
        path: str,
        query: Query | None = None,
        body: object = None,
        public: bool = False,
        download: bool = False,
    ) -> Reply:
        if path != GRAPHQL and not path.startswith("/orgs/"):
            path = repo_path(repo) + path

        def heard(reply: Reply) -> None:
            if not (self._app and public):  # that token may be borrowed from another owner
                self.budgets.note(repo.partition("/")[0].lower() if self._app else "", reply)

        def attempt() -> Reply:
            token = self._app.grant(repo, borrow=public).token if self._app else self._token
            return self._connection.send(token, verb, path, query, body, download=download, heard=heard)

        reply = attempt()
        if reply.status == 401 and self._app:
            # The token was revoked early. A 401 has no effect, so even a write can be repeated.
            self._app.forget(repo)
            reply = attempt()
        return reply

    @cached_property
    def _token_owner(self) -> str | None:
        try:
            return self._connection.send(self._token, "GET", "/user").parse(wire.User).login
        except Refused:
            return None  # an Actions token belongs to no user
