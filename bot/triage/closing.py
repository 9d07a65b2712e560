"""Close an issue, or say why not yet."""

from bot.results.status import Verdict
from bot.triage.board import Board
from bot.triage.issue import CloseReason, Issue, State


def consider_closing(board: Board, issue: Issue) -> None:
    if issue.unrecovered:
        issue.waiting = ""
    elif not board.nightly.auto_close:
        issue.waiting = "the rules turn automatic closing off for this nightly"
    elif reason := _close_reason(board, issue):
        issue.closed, issue.close_reason, issue.waiting = board.run.night, reason, ""
        event = board.event(
            issue, "every case passed" if reason == "completed" else "no case is left to follow"
        )
        event.action, event.close_reason = "close", reason
    else:
        issue.waiting = "the pass came in a night that arrived late; a current night has to confirm it"


def _close_reason(board: Board, issue: Issue) -> CloseReason | None:
    states = {member.state for member in issue.members}
    event = board.events.get(issue.id)
    if State.EXCUSED in states or State.FIXED not in states or (event and event.moved and not event.fixed):
        return "not_planned"
    return "completed" if not board.late and _passed_tonight(board, issue) else None


def _passed_tonight(board: Board, issue: Issue) -> bool:
    """Whether this night holds the newest result of some fixed case, and that is a pass."""
    history = board.history
    for member in board.own_members(issue):
        if member.state is State.FIXED:
            newest = next((night for night in history.newest_first() if night.outcome(member.position)), None)
            outcome = newest.outcome(member.position) if newest and newest.day == board.run.night else None
            if outcome and history.verdict(outcome.status) is Verdict.PASSED:
                return True
    return False
