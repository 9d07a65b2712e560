"""Webhooks' deliveries as GitHub has recorded them, and sending one again."""

from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct

from bot.github.app import THE_APP
from bot.github.errors import Refused
from bot.github.transport import Transport

WEBHOOK_PATH = "/webhooks/github"


class _Config(Struct):
    url: str = ""


class Hook(Struct):
    id: int
    active: bool
    events: list[str]
    config: _Config


class Attempt(Struct):
    id: int
    guid: str  # the same for all attempts at one event
    delivered_at: datetime
    redelivery: bool
    status_code: int
    event: str

    @property
    def succeeded(self) -> bool:
        return 200 <= self.status_code < 300  # GitHub follows no redirect


class Hooks:
    """With THE_APP as the repository, the hook is the App's own, whatever its id."""

    def __init__(self, api: Transport) -> None:
        self._api = api

    def active(self, repo: str) -> list[Hook]:
        """Refused unless we administer the repository."""
        return [hook for hook in self._all(repo) if hook.active]

    def our_events(self, repo: str) -> set[str] | None:
        """Of the repository's own webhooks that end in our path; None if we can see none."""
        try:
            ours = [hook for hook in self._all(repo) if hook.config.url.rstrip("/").endswith(WEBHOOK_PATH)]
        except Refused:
            return None
        return {event for hook in ours if hook.active for event in hook.events} if ours else None

    def attempts(self, repo: str, hook: int) -> Iterator[Attempt]:
        """Newest first. Unfiltered, since GitHub's `failure` leaves out those that got no status at all."""
        return self._api.pages(repo, _deliveries(repo, hook), list[Attempt])

    def redeliver(self, repo: str, hook: int, attempt: int) -> None:
        self._api.trigger(repo, f"{_deliveries(repo, hook)}/{attempt}/attempts", None)

    def _all(self, repo: str) -> Iterator[Hook]:
        return self._api.pages(repo, "/hooks", list[Hook])


def _deliveries(repo: str, hook: int) -> str:
    return "/app/hook/deliveries" if repo == THE_APP else f"/hooks/{hook}/deliveries"
