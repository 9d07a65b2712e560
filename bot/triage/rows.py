"""Bring the rows of open issues up to date with a night."""

from copy import copy

from bot.results.status import Verdict
from bot.triage.board import Board
from bot.triage.error_changes import error_onset, follow_error
from bot.triage.failures import failure_at
from bot.triage.issue import Failure, Issue, Member, State, facts_of
from bot.triage.standing import assess, sightings


def update_rows(board: Board, issue: Issue) -> list[Member]:
    """Returns the cases whose error is now another one, and which need another issue."""
    leaving = []
    for member in board.own_members(issue):
        if not member.unrecovered:
            continue
        before = copy(member)
        if successor := _update(board, issue, member):
            leaving.append(successor)
        if member != before:
            board.event(issue)
    return leaving


def new_row(board: Board, position: int) -> Member | None:
    """A row for a case that no open issue tracks, unless it has recovered or is a known failure."""
    history, needed = board.history, board.nightly.close_after
    latest = next(sightings(history, position), None)
    if (
        latest
        and latest.verdict is Verdict.FAILED
        and _is_known(board, position, failure_at(board, latest.mark, position))
    ):
        return None  # before `assess`, which would read the whole of a long failure
    standing = assess(history, position, needed, None, board.earliest_change)
    if standing is None or standing.last_bad is None:
        return None
    failure = failure_at(board, standing.last_bad, position)
    if _is_known(board, position, failure):
        return None
    member = Member(
        stream=board.stream,
        position=position,
        key=history.cases[position],
        failure=failure,
        onset=standing.onset,
        state=standing.state,
        state_since=standing.state_since,
        passes=len(standing.passes),
        needed=needed,
    )
    member.known_issue = board.rules.known_issue(member.facts)
    member.error_onset = error_onset(board, member, standing.last_bad)
    return member


def _is_known(board: Board, position: int, failure: Failure) -> bool:
    facts = facts_of(board.stream, board.history.cases[position], failure)
    return board.rules.known_failure(facts) is not None


def _update(board: Board, issue: Issue, member: Member) -> Member | None:
    member.needed = board.nightly.close_after
    standing = assess(board.history, member.position, member.needed, member, board.earliest_change)
    assert standing, "a tracked case always has a standing"
    member.state, member.state_since = standing.state, standing.state_since
    member.passes, member.onset = len(standing.passes), standing.onset
    if member.error_onset and board.earliest_change < member.error_onset.bad.night:
        member.error_onset = error_onset(board, member, member.error_onset.bad)
    elif member.error_onset and member.error_onset.bad.night <= member.since:
        member.error_onset = None
    if member.state is State.FIXED:
        event = board.event(issue, "cases passed")
        event.fixed.append(member)
        event.first_good = board.history.run_info(standing.passes[0].night, standing.passes[0].run)
        if standing.last_bad:
            event.last_bad = board.history.run_info(standing.last_bad.night, standing.last_bad.run)
        return None
    bad = standing.last_bad
    is_news = bad is not None and bad.night == board.run.night
    failure = failure_at(board, bad, member.position) if bad and is_news else member.failure
    if known := board.rules.known_failure(facts_of(member.stream, member.key, failure)):
        member.state, member.note, member.known_issue = State.EXCUSED, known.reason, known.issue
        board.event(issue, "the rules now list cases as known failures")
        return None
    return follow_error(board, issue, member, failure, bad) if bad and is_news else None
