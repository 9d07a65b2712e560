"""Learn from our open issues on GitHub what a lost or older database does not know."""

import logging
from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from bot.github.client import GitHub
from bot.github.types import RemoteIssue
from bot.jobs.deciding import make_board
from bot.jobs.services import Services
from bot.logs.redact import REDACTED
from bot.publish.saved_state import Saved, SavedRow, unpack_state
from bot.render.markers import find_state
from bot.results.model import CaseKey
from bot.results.status import Verdict
from bot.store.publications import Publication, get_publication, issues_by_token, save_publication
from bot.store.runs import RunRow, StoredHistory, add_stream, streams_of
from bot.triage.failures import failure_at
from bot.triage.issue import Basis, Failure, Issue, Mark, Member, State
from bot.triage.night import Stream
from bot.triage.owners import classify, without_repeats
from bot.triage.people import REOPENED

logger = logging.getLogger(__name__)


def recover_issues(services: Services, github: GitHub, run: RunRow) -> list[int]:
    """Call it before the run is triaged. Returns the numbers of the issues that had something to tell."""
    found = list(_our_open_issues(github, run.stream.repo))
    recovery = _Recovery(services, run)
    told = [remote for remote, token, saved in found if recovery.take(remote, token, saved)]
    recovery.save()
    return [remote.number for remote in told]


def _our_open_issues(github: GitHub, repo: str) -> Iterator[tuple[RemoteIssue, str, Saved]]:
    login, seen = github.login(repo), set()
    for remote in github.open_issues(repo, login):
        # An Actions token cannot ask who it is, but no person's login ends like an App's.
        is_ours = remote.author.lower() == login.lower() if login else remote.author.endswith("[bot]")
        if not is_ours or not (marked := find_state(remote.body)) or marked[0] in seen:
            continue
        seen.add(marked[0])
        try:
            yield remote, marked[0], unpack_state(marked[1], repo)
        except ValueError as error:
            logger.warning("%s#%d: its hidden state is passed over: %s", repo, remote.number, error)


class _Recovery:
    def __init__(self, services: Services, run: RunRow) -> None:
        self._services, self._run, self._repo = services, run, run.stream.repo
        self._store = services.views().issues(self._repo)
        self._issues = {issue.id: issue for issue in self._store.open_issues()}
        self._next_id = self._store.next_id()
        self._changed: set[int] = set()
        self._publications: dict[int, Publication] = {}
        self._incomplete: list[tuple[Issue, Saved]] = []
        self._histories: dict[Stream, StoredHistory] = {}
        with services.engine.connect() as connection:
            self._known = issues_by_token(connection, self._repo)
            self._streams = {run.stream, *streams_of(connection, self._repo)}

    def take(self, remote: RemoteIssue, token: str, saved: Saved) -> bool:
        if token in self._known:
            return self._catch_up(self._known[token], remote, saved)
        own = [row.stream for row in saved.rows if row.stream in self._streams]
        if not own:
            return False  # another nightly's, which may have a database of its own
        issue = Issue(
            id=self._next_id,
            stream=saved.stream if saved.stream in self._streams else own[0],
            basis=saved.basis,
            signature=saved.signature,
            opened=saved.opened,
            checked=saved.opened,
            cc=saved.cc,
            keep_open=REOPENED if saved.keep_open else "",
            moved_together=saved.moved_together,
            locked=remote.locked,
        )
        self._next_id += 1
        self._issues[issue.id] = issue
        self._learn(issue, remote, saved, Publication(token=token, decided_at=self._services.now()))
        self._put(issue, [self._member(row) for row in saved.rows])
        if saved.unnamed:
            self._incomplete.append((issue, saved))
        return True

    def save(self) -> None:
        for issue, saved in self._incomplete:  # last, so that every named case has its home
            self._put(issue, list(self._guess_unnamed(issue, saved)))
        with self._services.engine.begin() as connection:
            for stored in self._histories.values():
                stored.save(connection)
            self._store.save(connection, [self._issues[id] for id in sorted(self._changed)])
            for issue_id, publication in self._publications.items():
                save_publication(connection, self._repo, issue_id, publication)

    def _catch_up(self, issue_id: int, remote: RemoteIssue, saved: Saved) -> bool:
        """The database may as well be ahead of GitHub, so only what must be later is taken."""
        issue = self._issues.get(issue_id) or self._store.get(issue_id)
        if issue is None:
            return False
        with self._services.engine.connect() as connection:
            publication = get_publication(connection, self._repo, issue_id)
        ours = {row.case: row for row in issue.members}
        # A name that was redacted would otherwise look like a new case each night.
        named = (row for row in saved.rows if REDACTED not in str(row.key))
        later = [row for row in map(self._member, named) if _is_later(row, ours.get(row.case))]
        if not later and publication.number is not None:
            return False
        self._issues[issue_id] = issue
        if any(row.unrecovered for row in later):
            issue.closed = issue.close_reason = issue.closure = issue.duplicate_of = None
        self._learn(issue, remote, saved, publication)
        self._put(issue, later)
        return True

    def _learn(self, issue: Issue, remote: RemoteIssue, saved: Saved, publication: Publication) -> None:
        issue.evidence = saved.evidence or issue.evidence
        issue.pinged = without_repeats([*issue.pinged, *saved.pinged])
        issue.labels = without_repeats([*issue.labels, *saved.labels])
        seen = publication.as_seen(remote.repo, remote.number, remote.url, remote.state, remote.state_reason)
        labels = without_repeats([*publication.labels, *saved.labels])
        self._publications[issue.id] = replace(seen, title=saved.title, labels=labels)

    def _put(self, issue: Issue, rows: list[Member]) -> None:
        issue.members = list({row.case: row for row in [*issue.members, *rows]}.values())
        classify(issue)
        self._changed.add(issue.id)
        arrived = {row.case: row for row in rows if row.unrecovered}
        for other in self._issues.values():
            for row in other.unrecovered if other is not issue and other.is_open else []:
                if row.case in arrived:  # a case has one home
                    row.state, row.state_since, row.moved_to = State.MOVED, self._run.night, issue.id
                    self._changed.add(other.id)

    def _member(self, row: SavedRow) -> Member:
        if row.stream not in self._histories:
            with self._services.engine.begin() as connection:
                add_stream(connection, row.stream)
            self._histories[row.stream] = self._read_history(row.stream)
        history = self._histories[row.stream].history
        case = history.position_of(row.key)
        if row.slowdown is None:
            return row.member(case)
        row = replace(row, slowdown=replace(row.slowdown, case=case))
        assert row.slowdown
        return row.member(history.series_position(case, row.slowdown.measure.name))

    def _guess_unnamed(self, issue: Issue, saved: Saved) -> Iterator[Member]:
        """Tonight's failures that no issue names, and that fail as the unnamed ones did."""
        taken = {
            row.key
            for other in self._issues.values()
            for row in other.unrecovered
            if row.stream == self._run.stream and not row.slowdown
        }
        for group in (group for group in saved.unnamed if group.stream == self._run.stream):
            alike = [
                (key, failure)
                for key, failure in self._failures.items()
                if key not in taken
                and failure.status == group.status
                and (issue.basis is not Basis.ERROR or failure.signature == issue.signature)
            ]
            for key, failure in alike[: group.count]:
                taken.add(key)
                yield self._member(
                    SavedRow(group.stream, key, failure, group.since, group.good, None, None, None)
                )

    @cached_property
    def _failures(self) -> dict[CaseKey, Failure]:
        """Tonight's, from a history that is never saved: recording the run is left to its triage."""
        scratch = self._read_history(self._run.stream)
        history = scratch.history
        if not self._run.triaged:
            history.record(self._run.id, scratch.run(self._run.id))
        board = make_board(self._services, history, self._store, history.newest_run())
        night = history.night(self._run.night)
        return {
            history.cases[at]: failure_at(board, Mark(night.day, outcome.run), at)
            for at in night.positions(lambda one: history.verdict(one.status) is Verdict.FAILED)
            if (outcome := night.outcome(at))
        }

    def _read_history(self, stream: Stream) -> StoredHistory:
        return StoredHistory(self._services.engine, stream, self._services.rules_for(self._repo).verdict)


def _is_later(theirs: Member, ours: Member | None) -> bool:
    if ours is None:
        return True
    if ours.unrecovered:
        return theirs.since >= ours.since and not theirs.unrecovered
    return theirs.since > (ours.state_since or ours.since)
