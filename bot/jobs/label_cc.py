"""Tell a label's subscribers when an issue or a pull request gets it."""

from typing import Any

import msgspec

from bot.github.errors import Gone
from bot.jobs.notes import github_of
from bot.jobs.queue import Kind
from bot.jobs.services import Services
from bot.render.escape import code
from bot.render.words import mentions
from bot.store.notes import add_part, mentioned_in
from bot.store.publications import issue_with_number
from bot.triage.owners import without_repeats

MENTIONS_IN_A_COMMENT = 50  # GitHub notifies no more


class _Label(msgspec.Struct):
    name: str


class _Subject(msgspec.Struct):
    number: int


class _Labeled(msgspec.Struct):
    label: _Label | None = None
    issue: _Subject | None = None
    pull_request: _Subject | None = None


def wanted(services: Services, payload: dict[str, Any]) -> bool:
    if payload.get("action") != "labeled":
        return False
    label = msgspec.convert(payload, _Labeled).label
    rules = services.rules_for(payload["repository"]["full_name"].lower())
    return bool(label and rules.subscribers(label.name))


def handle(services: Services, payload: dict[str, Any]) -> None:
    repo, event = payload["repository"]["full_name"].lower(), msgspec.convert(payload, _Labeled)
    subject = event.issue or event.pull_request
    if subject is None or event.label is None:
        return
    number, label = subject.number, event.label.name
    handles = without_repeats(services.rules_for(repo).subscribers(label), _told(services, repo, number))
    if not handles:
        return
    try:
        remote = github_of(services).get_issue(repo, number)
    except Gone:
        return
    # Events come late: a label that was added by mistake may be off again.
    if remote.locked or label.lower() not in map(str.lower, remote.labels):
        return
    handles = without_repeats(handles, [remote.author])
    with services.engine.begin() as connection:
        for start in range(0, len(handles), MENTIONS_IN_A_COMMENT):
            some = handles[start : start + MENTIONS_IN_A_COMMENT]
            text = f"cc {mentions(some)}, for the label {code(label)}."
            note = add_part(connection, repo, f"cc {number} {some[0].lower()}", number, text, some)
            services.queue.add(connection, repo, Kind.NOTE, note)


def _told(services: Services, repo: str, number: int) -> list[str]:
    with services.engine.connect() as connection:
        told = mentioned_in(connection, repo, number)
        issue_id = issue_with_number(connection, repo, number)
    issue = None if issue_id is None else services.views().issues(repo).get(issue_id)
    return told + (issue.pinged if issue else [])
