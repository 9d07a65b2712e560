"""A verdict on a commit: a check run, or a commit status where we may not make one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import Struct

from bot.github import wire
from bot.github.errors import Refused
from bot.github.paths import segment
from bot.github.transport import Transport

MAX_ANNOTATIONS = 50  # in one request
MAX_MESSAGE = 2000
MAX_DESCRIPTION = 140

# Anyone's workflow can make a check run with the name of ours, but not with this id.
_OURS = "nightlybot"


@dataclass(frozen=True)
class Annotation:
    path: str
    line: int
    level: str  # notice, warning or failure
    message: str  # plain text


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool
    title: str
    summary: str  # Markdown
    annotations: Sequence[Annotation] = ()

    @property
    def conclusion(self) -> str:
        return "success" if self.passed else "failure"


class _CheckRun(Struct):
    external_id: str | None = None


class _CheckRuns(Struct):
    check_runs: list[_CheckRun]


class _Status(Struct):
    context: str


class Checks:
    def __init__(self, api: Transport) -> None:
        self._api = api

    def report_once(self, repo: str, sha: str, check: Check) -> None:
        """Does nothing if the commit has this check already, so it is safe to repeat."""
        try:
            self._check_run(repo, sha, check)
        except Refused as error:
            if error.status not in (403, 404):
                raise
            self._status(repo, sha, check)  # only Apps can make check runs

    def _check_run(self, repo: str, sha: str, check: Check) -> None:
        path = f"/commits/{segment(sha)}/check-runs"
        pages = self._api.each_page(repo, path, _CheckRuns, {"check_name": check.name, "filter": "all"})
        if any(run.external_id == _OURS for page in pages for run in page.check_runs):
            return
        annotations = [
            {
                "path": note.path,
                "start_line": note.line,
                "end_line": note.line,
                "annotation_level": note.level,
                "message": note.message[:MAX_MESSAGE],
            }
            for note in check.annotations[:MAX_ANNOTATIONS]
        ]
        fields = {
            "name": check.name,
            "head_sha": sha,
            "external_id": _OURS,
            "status": "completed",
            "conclusion": check.conclusion,
            "output": {"title": check.title, "summary": check.summary, "annotations": annotations},
        }
        self._api.write(repo, "POST", "/check-runs", fields, wire.Created)

    def _status(self, repo: str, sha: str, check: Check) -> None:
        statuses = self._api.pages(repo, f"/commits/{segment(sha)}/statuses", list[_Status])
        if any(status.context == check.name for status in statuses):
            return
        fields = {"context": check.name, "state": check.conclusion, "description": _description(check)}
        self._api.write(repo, "POST", f"/statuses/{segment(sha)}", fields, wire.Created)


def _description(check: Check) -> str:
    """One short line, which GitHub refuses if it holds a character of four bytes."""
    first = [f"line {note.line}: {note.message}" for note in check.annotations[:1]]
    text = re.sub("[\U00010000-\U0010ffff]", "?", " ".join("; ".join([check.title, *first]).split()))
    return text if len(text) <= MAX_DESCRIPTION else text[: MAX_DESCRIPTION - 1] + "…"
