"""Weigh a log's matching lines, in one pass and in bounded memory."""

import re
from dataclasses import dataclass
from math import log2

from bot.logs.patterns.rule import Rank, Rule
from bot.logs.scan import CUSTOM, Hit

# All in lines.
_BURST = 150  # errors of one kind this close together are one event, and the first is its cause
_REASON = 60  # how far below a failed test's name its reason may be
_NEAR = 25  # how far before the failure a mere hint may be
# Rank lost each time that the distance from the end of the step doubles.
_FADE = 4
# Programs catch these as a matter of course, so one that was being handled is no root cause.
_ROUTINE = re.compile(rb"(?:Key|Attribute|Index|Lookup)Error|StopIteration")
_ONLY_FAILED = re.compile(rb"(?i)\bfail")


@dataclass(slots=True)
class Candidate:
    hit: Hit
    kind: str
    rank: Rank
    last: int  # the last line of its burst


class Chooser:
    def __init__(self) -> None:
        self._step: dict[tuple[str, Rank], Candidate] = {}
        self._line = 0
        self._failed_at = 0  # where this step last showed that it failed
        self._annotated = False
        self._custom: Candidate | None = None
        self._answer: Candidate | None = None  # from the first step that failed and said why
        self._reserve: Candidate | None = None  # from a step that is not known to have failed
        self._any_failed = False
        self._cleanup = False
        self._group: dict[tuple[str, Rank], Candidate] | None = None  # the step before `##[group]Run`
        self._echo = False
        self._test_at = 0
        self._link = ""

    def add(self, hit: Hit) -> None:
        self._line = hit.line
        if isinstance(hit.meaning, str):
            self._mark(hit.meaning)
        elif not self._echo:
            self._consider(hit, hit.meaning)

    def result(self, last_line: int) -> Candidate | None:
        self._line = last_line
        self._end_step()
        reserve = self._reserve
        # What an earlier step survived explains a silent failure only if it is unmistakable.
        if reserve and self._any_failed and reserve.rank < Rank.TEST:
            reserve = None
        return self._custom or self._answer or reserve

    def _mark(self, marker: str) -> None:
        match marker:
            case "exit":
                self._failed_at = self._line
            case "failed":
                self._failed_at, self._annotated = self._line, True
                self._end_step()
            case "passed":
                self._step = {key: c for key, c in self._step.items() if c.kind == "custom"}
                self._failed_at = 0
                self._end_step()
            case "step" | "cleanup":
                self._end_step()
                self._cleanup = marker == "cleanup"
            case "success":
                self._step = {key: c for key, c in self._step.items() if _outlives_success(c)}
            case "caused" | "handling":
                self._link = marker
            case "group" | "settings" | "endgroup":
                self._mark_echo(marker)

    def _mark_echo(self, marker: str) -> None:
        """A script can open a group called `Run ...` too, so an echo is known only by its end."""
        if marker == "group":
            self._group = dict(self._step)
        elif marker == "endgroup":
            self._group, self._echo = None, False
        elif self._group is not None:
            self._step, self._group, self._echo = self._group, None, True
            self._end_step()

    def _consider(self, hit: Hit, rule: Rule) -> None:
        kind, rank = rule.kind, rule.rank
        if self._group is None and hit.raw.startswith(b"##[error]"):
            self._failed_at, self._annotated = hit.line, True
        if rank == Rank.TEST:
            self._test_at = hit.line
        elif self._is_reason(hit, rule):
            kind, rank, self._test_at = "test" if kind == "error" else kind, Rank.CAUSE, 0
        elif rank == Rank.CAUSE:
            self._test_at = 0

        held = self._step.get((kind, rank))
        if kind == "exception" and rank >= Rank.ERROR:
            held = held or self._step.get((kind, Rank.CAUSE))
            if held and hit.raw.startswith(b"Caused") and hit.line - held.last <= _BURST:
                rank, held = held.rank, None  # the JVM prints the root last
            elif held and rank == Rank.ERROR and not self._follows_from(held, hit):
                held = None
            self._link = ""
        elif rank == Rank.HINT or (held and rule is not CUSTOM and hit.line - held.last > _BURST):
            held = None
        if held:
            held.last = hit.line
        else:
            self._step[kind, rank] = Candidate(hit, kind, rank, hit.line)

    def _is_reason(self, hit: Hit, rule: Rule) -> bool:
        if not self._test_at or hit.line - self._test_at > _REASON:
            return False
        if rule.kind == "error":
            return hit.raw.startswith(b"Error: ")  # JavaScript's plain exception
        return rule.rank == Rank.ERROR and rule.kind in ("exception", "test", "network", "driver")

    def _follows_from(self, root: Candidate, hit: Hit) -> bool:
        """Python prints the root first. Of unrelated exceptions, the last ended the program."""
        if self._link == "handling":
            return not _ROUTINE.match(root.hit.raw) or bool(_ONLY_FAILED.search(hit.raw))
        return self._link == "caused" or hit.line - root.last <= 2

    def _end_step(self) -> None:
        end = self._failed_at if self._annotated else self._line
        custom = self._step.pop((CUSTOM.kind, CUSTOM.rank), None)
        if custom and (not self._custom or (self._annotated and not self._any_failed)):
            self._custom = custom
        best = max(
            (c for c in self._step.values() if c.rank > Rank.HINT or self._backs(c)),
            key=lambda c: (c.rank - _FADE * log2(1 + max(end - c.last, 0) / 50), -c.hit.line),
            default=None,
        )
        if self._annotated:
            if not (self._cleanup and self._any_failed):
                self._answer = self._answer or best
            self._any_failed = True
        elif best and not (self._cleanup or self._any_failed):
            self._reserve = best
        self._step, self._failed_at, self._annotated, self._test_at, self._link = {}, 0, False, 0, ""

    def _backs(self, hint: Candidate) -> bool:
        return bool(self._failed_at) and 0 <= self._failed_at - hint.last <= _NEAR


def _outlives_success(candidate: Candidate) -> bool:
    """One suite's success says nothing about another's failed tests or about a linter."""
    if candidate.kind in ("test", "lint", "custom"):
        return True
    return candidate.rank >= Rank.TEST and candidate.kind in ("exception", "compile", "link", "crash")
