"""Give each failing case exactly one issue: an open one, a recently closed one, or a new one."""

from collections.abc import Callable
from datetime import date

from bot.triage.board import Board
from bot.triage.failures import is_different
from bot.triage.grouping import Group, by_family, footprint, group_failures, grouped
from bot.triage.issue import Basis, Issue, Member, State

Past = dict[int, tuple[Issue, Member]]  # by position: the newest row that a case had


def place(board: Board, members: list[Member]) -> None:
    if not members:
        return
    board.recall(members)
    past = _past_rows(board)
    errors = _issues_by_error(board)
    homeless = _admit(board, members, lambda member: _home(board, member, past, errors))
    homeless = _take_inventory(board, homeless)
    homeless = _join_relatives(board, homeless)
    for issue in _open_within_cap(board, group_failures(homeless)):
        earlier = (errors.get(issue.signature), *(_same_failure(row, past) for row in issue.members))
        issue.follows = sorted({old.id for old in earlier if old and not old.is_open})[-3:]
    _link_moves(board, members)


def _past_rows(board: Board) -> Past:
    rows = [(issue, row) for issue in board.issues.values() for row in board.own_members(issue)]
    rows.sort(key=lambda pair: (pair[1].state_since or date.min, pair[0].id))
    return {row.position: (issue, row) for issue, row in rows if row.state is not State.MOVED}


def _issues_by_error(board: Board) -> dict[str, Issue]:
    """For each error, its open issue or else the one closed last."""
    issues = sorted(board.issues.values(), key=lambda issue: (issue.closed or date.max, issue.id))
    found = {issue.signature: issue for issue in issues}
    for issue in board.open_issues():
        for row in issue.unrecovered if issue.basis in (Basis.NIGHT, Basis.UMBRELLA) else ():
            if not (row.failure.signature in found and found[row.failure.signature].is_open):
                found[row.failure.signature] = issue
    found.pop("", None)
    return found


def _same_failure(member: Member, past: Past) -> Issue | None:
    issue, row = past.get(member.position, (None, None))
    return issue if row and not is_different(row.failure, member.failure) else None


def _home(board: Board, member: Member, past: Past, errors: dict[str, Issue]) -> Issue | None:
    def recent(day: date | None) -> bool:
        return day is None or member.began.bad.night - day <= board.nightly.reopen_within

    same_error = errors.get(member.failure.signature)
    if same_error and recent(same_error.closed):
        return same_error
    former = _same_failure(member, past)
    if (
        former is None
        or member.moved_from
        or not recent(past[member.position][1].state_since or former.closed)
    ):
        return None
    if former.basis is Basis.INVENTORY and member.onset.good and len(former.members) == 1:
        # Having passed, it is a regression now; with nothing else in the inventory, the thread can go on.
        former.signature = member.failure.signature
        former.basis = Basis.ERROR if former.signature else Basis.NIGHT
    is_collection = former.basis in (Basis.INVENTORY, Basis.UMBRELLA)
    return None if is_collection and member.since != past[member.position][1].since else former


def _admit(board: Board, members: list[Member], home: Callable[[Member], Issue | None]) -> list[Member]:
    """Admit the cases for which `home` finds an issue, and return the others."""
    homes = grouped(members, lambda member: issue.id if (issue := home(member)) else None)
    for issue_id, cases in homes.items():
        if issue_id is not None:
            board.admit(board.issues[issue_id], cases, "cases fail in the way that this issue is about")
    return homes.get(None, [])


def _own_open(board: Board, basis: Basis) -> list[Issue]:
    return [issue for issue in board.open_issues() if issue.stream == board.stream and issue.basis is basis]


def _take_inventory(board: Board, members: list[Member]) -> list[Member]:
    first_day = board.history.first_day()
    parts = grouped(members, lambda member: member.moved_from is None and member.since == first_day)
    if True in parts:
        existing = _own_open(board, Basis.INVENTORY)
        reason = "the nightly's first run has nothing to be compared with"
        board.admit(existing[0] if existing else board.open(Basis.INVENTORY, reason), parts[True])
    return parts.get(False, [])


def _join_relatives(board: Board, members: list[Member]) -> list[Member]:
    """A night may come in several uploads; its generic failures group as if it had come in one."""
    kin: dict[tuple[date, object], Issue] = {}
    for issue in _own_open(board, Basis.NIGHT):
        for name, rows in by_family(issue.members).items():
            night = rows[0].began.bad.night
            kin[night, name] = kin[night, footprint(rows)] = issue
    homes: dict[int, Issue | None] = {}
    generic = (member for member in members if not member.failure.signature)
    for night, cases in grouped(generic, lambda member: member.began.bad.night).items():
        for name, rows in by_family(cases).items():
            home = kin.get((night, name)) or kin.get((night, footprint(rows)))
            homes.update({row.position: home for row in rows})
    return _admit(board, members, lambda member: homes.get(member.position))


def _open_within_cap(board: Board, groups: list[Group]) -> list[Issue]:
    tonight = [
        issue
        for issue in board.issues.values()
        if issue.stream == board.stream and issue.opened == board.newest and issue.is_open
    ]
    room = board.nightly.max_new_issues - len(tonight)
    umbrella = next((issue for issue in tonight if issue.basis is Basis.UMBRELLA), None)
    if groups and (umbrella or len(groups) > room):
        reason = f"separate issues would exceed max_new_issues ({board.nightly.max_new_issues})"
        if umbrella is None and room < 1 and tonight:
            # Earlier uploads used up the cap, so the night's last issue has to take the rest.
            umbrella = max(tonight, key=lambda issue: issue.id)
            umbrella.basis, umbrella.signature = Basis.UMBRELLA, ""
        umbrella = umbrella or board.open(Basis.UMBRELLA, reason)
        board.admit(umbrella, [member for group in groups for member in group.members], reason)
        return []
    opened = []
    for group in groups:
        opened.append(board.open(group.basis, group.reason, group.signature))
        board.admit(opened[-1], group.members)
    return opened


def _link_moves(board: Board, members: list[Member]) -> None:
    homes = {
        row.position: issue.id
        for issue in board.open_issues()
        for row in board.own_members(issue)
        if row.unrecovered
    }
    for old_id, movers in grouped(members, lambda member: member.moved_from).items():
        if old_id is None:
            continue
        old = board.issues[old_id]
        rows = {row.position: row for row in board.own_members(old)}
        for mover in movers:
            if homes[mover.position] != old_id:
                rows[mover.position].moved_to = mover.moved_to = homes[mover.position]
                board.event(old, "cases now fail with another error").moved.append(mover)
