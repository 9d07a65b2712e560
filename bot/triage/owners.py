"""Whom an issue mentions, and which labels it gets."""

from collections.abc import Iterable

from bot.rules.model import Owner
from bot.rules.ruleset import Rules
from bot.triage.board import Board
from bot.triage.issue import Basis, Event, Issue, Member


def without_repeats(names: Iterable[str], known: Iterable[str] = ()) -> list[str]:
    """GitHub ignores letter case in handles and labels."""
    seen = {name.lower() for name in known}
    fresh = []
    for name in names:
        if name.lower() not in seen:
            seen.add(name.lower())
            fresh.append(name)
    return fresh


def owners_of_any(rules: Rules, members: Iterable[Member]) -> list[Owner]:
    matched = {id(owner) for member in members for owner in rules.owners_of(member.facts)}
    return [owner for owner in rules.owners if id(owner) in matched]


def _owners_of_all(rules: Rules, members: Iterable[Member]) -> list[Owner]:
    common = list(rules.owners)
    for member in members:
        if not common:
            break
        matched = {id(owner) for owner in rules.owners_of(member.facts)}
        common = [owner for owner in common if id(owner) in matched]
    return common


def assign_owners(board: Board, issue: Issue, event: Event) -> None:
    if not (event.joined or event.relapsed or event.changed):
        return
    maintainers: list[str] = []
    if issue.basis in (Basis.INVENTORY, Basis.UMBRELLA):
        owners = _owners_of_all(board.rules, issue.members)
        if issue.basis is Basis.UMBRELLA:
            maintainers = list(board.nightly.maintainers)
    else:
        owners = owners_of_any(board.rules, event.joined + event.relapsed + event.changed)
    handles = without_repeats([*maintainers, *(name for owner in owners for name in owner.cc)], issue.pinged)
    issue.pinged = issue.pinged + handles
    if event.action == "open":
        issue.cc = handles
    else:
        event.cc = handles  # a mention that an edit adds may notify nobody, so it goes in the comment
    labels = [*board.nightly.labels, *(label for owner in owners for label in owner.labels)]
    issue.labels = issue.labels + without_repeats(labels, issue.labels)
