"""Label a pull request by the paths that it changes, and remind it of the labels that it needs."""

from contextlib import suppress
from typing import Any

import msgspec

from bot.commands.help import written
from bot.github.errors import Refused
from bot.github.types import RemoteComment, RemoteIssue
from bot.jobs.notes import github_of
from bot.jobs.queue import Kind
from bot.jobs.services import Services
from bot.publish.once import Once, Unsettled
from bot.pulls.labels import known_and_unknown, labels_for, missing_groups, without
from bot.render import labels as words
from bot.render.markers import comment_marker
from bot.rules.model import PullRequests
from bot.store.jobs import Job
from bot.store.notes import add_part, count_parts
from bot.store.reminders import Reminder, add_reminder, drop_reminder, find_reminder, update_reminder

_NEW_FILES = ("opened", "reopened", "synchronize")
_NEW_LABELS = ("labeled", "unlabeled")


class _Pull(msgspec.Struct):
    number: int


class _Event(msgspec.Struct):
    pull_request: _Pull


def wanted(services: Services, payload: dict[str, Any]) -> bool:
    repo = payload["repository"]["full_name"].lower()
    rules, action = services.rules_for(repo).pulls(repo), payload.get("action")
    if action in _NEW_FILES:
        return bool(rules.path_labels or rules.required_labels)
    return action in _NEW_LABELS and bool(rules.required_labels)


def handle(services: Services, payload: dict[str, Any]) -> None:
    repo, number = (
        payload["repository"]["full_name"].lower(),
        msgspec.convert(payload, _Event).pull_request.number,
    )
    with services.engine.begin() as connection:
        services.queue.add(connection, repo, Kind.LABELS, number)


def sync_labels(services: Services, job: Job) -> None:
    """Paths come first, so that nobody is reminded of a label that is about to be added."""
    rules = services.rules_for(job.repo).pulls(job.repo)
    remote = github_of(services).get_issue(job.repo, job.subject)
    added = _add_path_labels(services, rules, remote) if rules.path_labels and remote.state == "open" else []
    missing = missing_groups(rules.required_labels, [*remote.labels, *added])
    with services.engine.connect() as connection:
        reminder = find_reminder(connection, job.repo, remote.number)
    if missing and remote.state == "open" and not remote.locked:
        command = written(services.settings.handle, "label LABELS") if rules.label_command else ""
        _remind(services, remote, reminder, words.reminder(missing, command))
    elif reminder and not missing:
        _withdraw(services, remote, reminder)


def _add_path_labels(services: Services, rules: PullRequests, remote: RemoteIssue) -> list[str]:
    github, repo, number = github_of(services), remote.repo, remote.number
    lacking = without(labels_for(rules.path_labels, github.pulls.files(repo, number)), remote.labels)
    if not (lacking and (lacking := without(lacking, github.histories.removed_labels(repo, number)))):
        return []
    existing = github.labels(repo)  # adding one that does not exist would create it
    known, unknown = known_and_unknown(lacking, existing)
    github.add_labels(repo, number, known)
    with services.engine.begin() as connection:
        if unknown and not count_parts(connection, repo, key := f"path labels {number}"):
            text = (
                f"The rules' `path_labels` could not all be added. {words.unknown_labels(unknown, existing)}"
            )
            services.queue.add(connection, repo, Kind.NOTE, add_part(connection, repo, key, number, text))
    return known


def _remind(services: Services, remote: RemoteIssue, reminder: Reminder | None, text: str) -> None:
    github, repo, number = github_of(services), remote.repo, remote.number
    if reminder is None:
        with services.engine.begin() as connection:
            reminder = add_reminder(connection, repo, number)

    def update(**values: object) -> None:
        with services.engine.begin() as connection:
            update_reminder(connection, repo, number, **values)

    text = f"{text}\n\n{comment_marker(reminder.token)}"
    comment_id, posted = reminder.comment_id, reminder.text
    if comment_id is None:
        comment = Once(services.now, services.settings.write_interval).create(
            attempted_at=reminder.attempted_at,
            note_attempt=lambda when: update(attempted_at=when),
            find=lambda: _find(services, remote, reminder),
            create=lambda: github.create_comment(repo, number, text),
        )
        comment_id, posted = comment.id, comment.body
    if posted != text:
        with suppress(Refused):  # a person may have deleted it
            github.edit_comment(repo, comment_id, text)
    update(comment_id=comment_id, text=text)


def _withdraw(services: Services, remote: RemoteIssue, reminder: Reminder) -> None:
    comment_id = reminder.comment_id
    if comment_id is None and reminder.attempted_at is not None:
        # Forgetting it too early would leave a comment that turns up late there for good.
        once = Once(services.now, services.settings.write_interval)
        is_settled, found = once.is_settled(reminder.attempted_at), _find(services, remote, reminder)
        if not (found or is_settled):
            raise Unsettled("waiting to see whether GitHub took an earlier write")
        comment_id = found.id if found else None
    if comment_id is not None:
        github_of(services).delete_comment(remote.repo, comment_id)
    with services.engine.begin() as connection:
        drop_reminder(connection, remote.repo, remote.number)


def _find(services: Services, remote: RemoteIssue, reminder: Reminder) -> RemoteComment | None:
    comments = github_of(services).list_comments(remote.repo, remote.number)
    return next((comment for comment in comments if comment_marker(reminder.token) in comment.body), None)
