"""Bring the rows of open issues up to date with a night."""

from copy import copy
from itertools import islice

from msgspec.structs import replace

from bot.triage.board import Board
from bot.triage.failures import failure_at, is_different
from bot.triage.issue import Basis, Failure, Issue, Mark, Member, Onset, State, facts_of
from bot.triage.standing import assess, sightings

# A case that alternates between two errors would otherwise move every night.
NIGHTS_BEFORE_MOVING_BACK = 3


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
    if latest and _is_known(board, position, failure_at(history, latest.mark, position)):
        return None  # before `assess`, which would read the whole of a long failure
    standing = assess(history, position, needed, None, board.earliest_change)
    if standing is None or standing.last_bad is None:
        return None
    failure = failure_at(history, standing.last_bad, position)
    if _is_known(board, position, failure):
        return None
    return Member(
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


def _is_known(board: Board, position: int, failure: Failure) -> bool:
    facts = facts_of(board.stream, board.history.cases[position], failure)
    return board.rules.known_failure(facts) is not None


def _update(board: Board, issue: Issue, member: Member) -> Member | None:
    member.needed = board.nightly.close_after
    standing = assess(board.history, member.position, member.needed, member, board.earliest_change)
    assert standing, "a tracked case always has a standing"
    member.state, member.state_since = standing.state, standing.state_since
    member.passes, member.onset = len(standing.passes), standing.onset
    if member.error_onset and member.error_onset.bad.night <= member.since:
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
    failure = failure_at(board.history, bad, member.position) if bad and is_news else member.failure
    if known := board.rules.known_failure(facts_of(member.stream, member.key, failure)):
        member.state, member.note = State.EXCUSED, known.reason
        board.event(issue, "the rules now list cases as known failures")
        return None
    return _follow_error(board, issue, member, failure, bad) if bad and is_news else None


def _follow_error(board: Board, issue: Issue, member: Member, failure: Failure, at: Mark) -> Member | None:
    old = member.failure
    if not is_different(old, failure):
        if failure.message and not old.message:
            member.failure = failure
        return None
    seen_before = failure.identity in member.earlier_errors
    same, before = _nights_with(board, member, failure)
    if seen_before and len(same) < NIGHTS_BEFORE_MOVING_BACK:
        return None
    earlier_errors = sorted({*member.earlier_errors, old.identity})
    if old.signature or failure.signature or issue.basis is Basis.ERROR:
        member.state, member.state_since = State.MOVED, at.night
        return replace(
            member,
            failure=failure,
            error_onset=Onset(same[-1], before),
            earlier_errors=earlier_errors,
            state=State.FAILING,
            state_since=None,
            moved_from=issue.id,
        )
    # Two generic errors say nothing about the cause, so the case stays.
    member.failure, member.earlier_errors = failure, earlier_errors
    event = board.event(issue, "cases fail in another way")
    if not seen_before:
        event.changed.append(member)
    return None


def _nights_with(board: Board, member: Member, failure: Failure) -> tuple[list[Mark], Mark | None]:
    """The latest nights in a row with this error, newest first, and the result before them."""
    same: list[Mark] = []
    failed = islice(sightings(board.history, member.position), member.passes, None)
    for mark, _ in islice(failed, NIGHTS_BEFORE_MOVING_BACK + 1):
        if failure_at(board.history, mark, member.position).identity != failure.identity:
            return same, mark
        same.append(mark)
    return same, None
