"""What each feature needs of GitHub. A new one gets a row here, and in examples/app-manifest.json."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from bot.rules.globs import Globs
from bot.rules.model import Nightly, Owner, PullRequests
from bot.rules.ruleset import Rules

LEVELS = ("none", "read", "write", "admin")  # each includes those before it


@dataclass(frozen=True)
class Uses:
    """The part of the rules that concerns one repository."""

    rules: Rules
    repo: str

    @property
    def nightlies(self) -> dict[str, Nightly]:
        return {name: one for name, one in self.rules.nightlies.items() if one.repo.lower() == self.repo}

    @property
    def pulls(self) -> PullRequests:
        own = (one for repo, one in self.rules.pull_requests.items() if repo.lower() == self.repo)
        return next(own, PullRequests())

    def labels(self) -> Iterator[str]:
        for nightly in self.nightlies.values():
            yield from nightly.labels
        for owner in self._owners():
            yield from owner.labels
        yield from self.pulls.path_labels
        yield from self.pulls.disable.labels if self.pulls.disable else ()

    def handles(self) -> Iterator[str]:
        for nightly in self.nightlies.values():
            yield from nightly.maintainers
        for owner in self._owners():
            yield from owner.cc
        for handles in self.rules.document.subscribers.values():
            yield from handles

    def _owners(self) -> Iterator[Owner]:
        for owner in self.rules.owners:
            nightlies = Globs(owner.match.get("nightly", ["*"]))
            named = [name for name in self.rules.nightlies if nightlies.matches(name)]
            # A nightly that the rules do not name may report for any repository.
            is_here = (
                "nightly" not in owner.match or not named or any(name in self.nightlies for name in named)
            )
            if is_here and Globs(owner.match.get("repo", ["*"])).matches(self.repo):
                yield owner


@dataclass(frozen=True)
class Feature:
    name: str
    is_on: Callable[[Uses], bool]
    permissions: Mapping[str, str]
    events: tuple[str, ...] = ()
    needs_server: bool = True
    optional: bool = False  # nothing in the rules asks for it, and the bot carries on without


FEATURES = (
    Feature("issues", lambda _: True, {"issues": "write", "metadata": "read"}, needs_server=False),
    Feature("suspected commits", lambda _: True, {"contents": "read"}, needs_server=False),
    Feature("commands", lambda _: True, {"issues": "write"}, ("issues", "issue_comment")),
    Feature(
        "checking and reloading .github/nightlybot.yml",
        lambda _: True,
        {"checks": "write", "pull_requests": "read"},
        ("pull_request", "push"),
        optional=True,
    ),
    Feature(
        "`subscribers`",
        lambda uses: bool(uses.rules.document.subscribers),
        {"pull_requests": "write"},
        ("issues", "pull_request"),
    ),
    Feature(
        "`workflow`",
        lambda uses: any(one.workflow for one in uses.nightlies.values()),
        {"actions": "read"},
        ("workflow_run",),
    ),
    Feature(
        "`rerun.workflow`",
        lambda uses: any(one.rerun and one.rerun.workflow for one in uses.nightlies.values()),
        {"actions": "write"},
    ),
    Feature(
        "`ci_comment`",
        lambda uses: uses.pulls.ci_comment,
        {"checks": "read", "statuses": "read", "actions": "read", "pull_requests": "write"},
        ("check_run", "status", "workflow_run", "pull_request"),
    ),
    Feature(
        "`merge`",
        lambda uses: uses.pulls.merge is not None,
        {"contents": "write", "pull_requests": "write"},
        ("pull_request_review",),
    ),
    Feature(
        "mentioning teams",
        lambda uses: any("/" in handle for handle in uses.handles()),
        {"members": "read"},
        needs_server=False,
        optional=True,
    ),
)


def features_on(uses: Uses, server: bool) -> list[Feature]:
    return [one for one in FEATURES if one.is_on(uses) and (server or not one.needs_server)]


def covers(granted: Mapping[str, str], name: str, level: str) -> bool:
    have = granted.get(name, "none")
    return have in LEVELS and LEVELS.index(have) >= LEVELS.index(level)
