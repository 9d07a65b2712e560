"""The issues that one triage works on, and the record of what it did to them."""

from collections.abc import Collection, Iterable
from datetime import date
from typing import Protocol

from bot.rules.ruleset import Rules
from bot.triage.history import History
from bot.triage.issue import Basis, Event, Issue, Member
from bot.triage.night import RunInfo, Stream


class Archive(Protocol):
    """A repository's issues: a database for the server, memory for `replay`."""

    def open_issues(self) -> list[Issue]: ...
    def next_id(self) -> int: ...

    def closed_issues(
        self, signatures: Collection[str], stream: Stream, positions: Collection[int]
    ) -> list[Issue]:
        """Those about one of these errors, or with one of these cases."""


class Board:
    def __init__(self, history: History, archive: Archive, rules: Rules, run: RunInfo) -> None:
        self.history = history
        self.stream = history.stream
        self.rules = rules
        self.nightly = rules.nightly(self.stream.repo, self.stream.nightly)
        self.run = run
        self.earliest_change = min(history.changed_nights, default=date.min)
        self.late = history.is_late(run)
        self.issues = {issue.id: issue for issue in archive.open_issues()}
        self.events: dict[int, Event] = {}
        self._archive = archive
        self._next_id = archive.next_id()

    @property
    def newest(self) -> date:
        return self.history.days[-1]

    def open_issues(self) -> list[Issue]:
        return [issue for issue in self.issues.values() if issue.is_open]

    def own_members(self, issue: Issue) -> list[Member]:
        """The rows that belong to the stream being triaged."""
        return [member for member in issue.members if member.stream == self.stream]

    def recall(self, members: Collection[Member]) -> None:
        """Bring in the closed issues that these failures may belong to."""
        signatures = {member.failure.signature for member in members} - {""}
        positions = {member.position for member in members}
        for issue in self._archive.closed_issues(signatures, self.stream, positions):
            self.issues.setdefault(issue.id, issue)

    def event(self, issue: Issue, reason: str = "") -> Event:
        if issue.id not in self.events:
            self.events[issue.id] = Event(issue=issue.id, stream=self.stream, run=self.run)
        event = self.events[issue.id]
        if reason and reason not in event.reasons:
            event.reasons.append(reason)
        return event

    def open(self, basis: Basis, reason: str, signature: str = "") -> Issue:
        issue = Issue(
            id=self._next_id,
            stream=self.stream,
            basis=basis,
            signature=signature,
            opened=self.newest,
            checked=self.newest,
        )
        self._next_id += 1
        self.issues[issue.id] = issue
        self.event(issue, reason).action = "open"
        return issue

    def admit(self, issue: Issue, members: Iterable[Member], reason: str = "") -> None:
        """Put cases in an issue, reopening it if need be."""
        event = self.event(issue, reason)
        if not issue.is_open:
            issue.closed = issue.close_reason = None
            event.action = "reopen"
        rows = {row.case: row for row in issue.members}
        for member in members:
            (event.relapsed if member.case in rows else event.joined).append(member)
            rows[member.case] = member
        issue.members = list(rows.values())
