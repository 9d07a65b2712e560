"""The triage of one night: from history, issues and rules to changed issues and events."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass

from bot.results.status import Verdict
from bot.rules.ruleset import Rules
from bot.triage.board import Archive, Board
from bot.triage.closing import consider_closing
from bot.triage.evidence import refresh_evidence, refresh_siblings
from bot.triage.history import History
from bot.triage.issue import Basis, Event, Issue, Member
from bot.triage.night import RunInfo
from bot.triage.owners import assign_owners
from bot.triage.placement import place
from bot.triage.rows import new_row, update_rows


@dataclass(frozen=True)
class Decisions:
    issues: list[Issue]  # every issue that may now read differently
    events: list[Event]


def triage(
    history: History, archive: Archive, rules: Rules, run: RunInfo, also: Iterable[int] = ()
) -> Decisions:
    """Decide on the night of `run`, which is already recorded. `also` names more cases to look at."""
    board = Board(history, archive, rules, run)
    watched = [issue for issue in board.open_issues() if board.own_members(issue)]
    tracked = {row.position for issue in watched for row in board.own_members(issue) if row.unrecovered}
    leaving = [member for issue in watched for member in update_rows(board, issue)]
    place(board, leaving + _new_failures(board, tracked, also))
    touched = list(
        {issue.id: issue for issue in watched + [board.issues[id] for id in board.events]}.values()
    )
    for issue in touched:
        issue.checked = max(issue.checked, board.newest)
        refresh_evidence(board, issue)
        consider_closing(board, issue)
        if event := board.events.get(issue.id):
            assign_owners(board, issue, event)
            _freeze(event, issue)
    refresh_siblings(board, touched)
    return Decisions(touched, sorted(board.events.values(), key=lambda event: event.issue))


def _new_failures(board: Board, tracked: set[int], also: Iterable[int]) -> list[Member]:
    history = board.history
    night = history.night(board.run.night)
    failed = night.positions(lambda outcome: history.verdict(outcome.status) is Verdict.FAILED)
    rows = (new_row(board, position) for position in sorted({*failed, *also, *history.withdrawn} - tracked))
    return [row for row in rows if row]


def _freeze(event: Event, issue: Issue) -> None:
    """A comment tells of its own night, however much later it is posted."""
    event.remaining = len(issue.unrecovered)
    if issue.basis is Basis.INVENTORY and event.run.night <= issue.opened and not event.cc:
        event.joined = []  # more of the same first night is no news
    for rows in (event.joined, event.relapsed, event.changed, event.moved, event.fixed):
        rows[:] = map(copy, rows)
