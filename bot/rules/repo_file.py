"""A repository's own rules file, and what it may not say. Whoever can push there does not run the server."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from bot.rules.load import merge_sources
from bot.rules.model import Document
from bot.rules.problems import Place, Problem, RulesError
from bot.rules.ruleset import Rules
from bot.rules.sources import decode
from bot.rules.tree import Node, dotted
from bot.rules.validate import validate

PATH = ".github/nightlybot.yml"
MAX_BYTES = 10**6  # GitHub's contents API returns no larger file
MAX_COMPONENTS = 50  # each costs a request

SERVER_ONLY = {"repos": "it says where the bot may write"}
SERVER_ONLY_IN_NIGHTLY = {
    "rerun": "it names something to run or a URL to call",
    "bisections_a_day": "it spends the machines that the server's rules name",
    "oidc": "it says who may upload",
    "expected": "it names files on the server",
}

_SOME_REPO = "owner/name"


class RepoFile(NamedTuple):
    repo: str
    document: Document
    tree: Node

    def components(self) -> Iterator[tuple[str, Place]]:
        """The other repositories that it names, in lower case."""
        for name, nightly in self.document.nightlies.items():
            for component, repo in nightly.components.items():
                if repo.lower() != self.repo.lower():
                    yield (
                        repo.lower(),
                        self.tree.trail(("nightlies", name, "components", component))[-1].place,
                    )


def load_repo_file(path: Path, repo: str = "") -> Rules:
    """A file on disk, by itself."""
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise RulesError([Problem(str(path), 0, f"cannot be read: {error.strerror}")]) from None
    file = parse_repo_file(repo_file_text(data, str(path)), repo, str(path))
    return Rules(file.document, file.tree)


def repo_file_text(data: bytes, file: str = PATH) -> str:
    if len(data) > MAX_BYTES:
        raise RulesError([Problem(file, 0, "larger than 1 MB; keep long lists in the server's rules")])
    return decode(file, data)


def parse_repo_file(text: str, repo: str = "", file: str = PATH) -> RepoFile:
    """Raises RulesError with every problem. Without `repo`, the first that the file names is taken for it."""
    problems: list[Problem] = []
    tree, complete = merge_sources({file: text}, problems)
    repo = repo or _first_repo(tree)
    tree = _confined(tree, repo, problems)
    try:
        parsed = RepoFile(repo, validate(tree, complete=complete), tree)
    except RulesError as error:
        raise RulesError(problems + error.problems) from None
    if len(places := list(dict(parsed.components()).values())) > MAX_COMPONENTS:
        problems.append(Problem(*places[-1], f"components: more than {MAX_COMPONENTS} other repositories"))
    if problems:
        raise RulesError(problems)
    return parsed


def _entries(node: Node | None) -> dict[str, Node]:
    """Empty for what is no mapping, which validation then reports."""
    return node.value if node and isinstance(node.value, dict) else {}


def _first_repo(tree: Node) -> str:
    nodes = (nightly.child("repo") for nightly in _entries(tree.child("nightlies")).values())
    named = [node.value for node in nodes if node and isinstance(node.value, str) and not node.null]
    return next(iter([*named, *_entries(tree.child("pull_requests"))]), _SOME_REPO)


def _confined(tree: Node, repo: str, problems: list[Problem]) -> Node:
    """The tree without what is not allowed, and with `repo` filled in."""
    sections = _without(tree, SERVER_ONLY, (), problems)
    for name, node in _entries(sections.get("pull_requests")).items():
        if name.lower() != repo.lower():
            problems.append(Problem(*node.place, f"pull_requests: {_elsewhere(name, repo)}"))
    if nightlies := _entries(sections.get("nightlies")):
        confined = {name: _nightly(name, node, repo, problems) for name, node in nightlies.items()}
        sections["nightlies"] = replace(sections["nightlies"], value=confined)
    return replace(tree, value=sections)


def _nightly(name: str, node: Node, repo: str, problems: list[Problem]) -> Node:
    if not (node.null or isinstance(node.value, dict)):
        return node
    keys = _without(node, SERVER_ONLY_IN_NIGHTLY, ("nightlies", name), problems)
    named = keys.get("repo")
    if named is None or named.null:
        keys["repo"] = Node(repo, node.place)
    elif isinstance(named.value, str) and named.value.lower() != repo.lower():
        problems.append(Problem(*named.place, f"nightlies.{name}.repo: {_elsewhere(named.value, repo)}"))
    return Node(keys, node.place)


def _without(
    node: Node, reasons: dict[str, str], steps: tuple[str, ...], problems: list[Problem]
) -> dict[str, Node]:
    kept = dict(_entries(node))
    for key, reason in reasons.items():
        if dropped := kept.pop(key, None):
            cause = f"{dotted((*steps, key))}: only the server's rules may set this, as {reason}"
            problems.append(Problem(*dropped.place, cause))
    return kept


def _elsewhere(named: str, repo: str) -> str:
    return f"{named[:140]!r} is another repository; this file applies to {repo} alone"
