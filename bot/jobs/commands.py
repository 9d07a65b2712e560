"""Take a new comment's commands through acknowledgement, permission and target to their handlers."""

import logging
from collections.abc import Callable
from datetime import datetime
from functools import cache, partial
from typing import Any

import msgspec

from bot.commands.help import help_text, places
from bot.commands.lines import may_address
from bot.commands.parse import Command, Mistake, parse
from bot.commands.table import Spec, Target, suffices
from bot.github.errors import GitHubError, Gone, Refused, Unavailable
from bot.jobs import (
    command_bisect,
    command_cases,
    command_issue,
    command_merge,
    command_rerun,
    command_revert,
)
from bot.jobs.command_culprit import culprit
from bot.jobs.command_disable import disable
from bot.jobs.command_label import label
from bot.jobs.command_request import Request
from bot.jobs.notes import github_of
from bot.jobs.noticing import look_at
from bot.jobs.services import Services
from bot.store.ci_facts import find_fact, keep_fact
from bot.store.notes import count_parts

logger = logging.getLogger(__name__)


def _help(request: Request, command: Command) -> None:
    request.reply(help_text(request.services.settings.handle, partial(_needed_role, request)))


HANDLERS: dict[str, Callable[[Request, Command], None]] = {
    "status": command_issue.status,
    "accept": command_issue.accept,
    "mute": command_issue.mute,
    "unmute": command_issue.unmute,
    "split": command_cases.split,
    "track": command_cases.track,
    "rerun": command_rerun.rerun,
    "bisect": command_bisect.bisect,
    "culprit": culprit,
    "merge": command_merge.merge,
    "cancel": command_merge.cancel,
    "revert": command_revert.revert,
    "rebase": command_merge.rebase,
    "disable": disable,
    "label": label,
    "help": _help,
}


class _User(msgspec.Struct):
    login: str
    type: str = "User"


class _Comment(msgspec.Struct):
    id: int
    body: str | None = None
    user: _User | None = None
    created_at: datetime | None = None


class _Issue(msgspec.Struct):
    number: int
    pull_request: dict[str, Any] | None = None


class _Commented(msgspec.Struct):
    comment: _Comment
    issue: _Issue


def wanted(services: Services, payload: dict[str, Any]) -> bool:
    if payload.get("action") != "created":  # whoever edits a comment need not be its author
        return False
    comment = msgspec.convert(payload, _Commented).comment
    if comment.user is None or comment.user.type == "Bot" or comment.user.login.lower().endswith("[bot]"):
        return False
    return may_address(comment.body or "", services.settings.handle)


def handle(services: Services, payload: dict[str, Any]) -> None:
    repo, event = payload["repository"]["full_name"].lower(), msgspec.convert(payload, _Commented)
    comment, key = event.comment, f"reply {event.comment.id}"
    commands = parse(comment.body or "", services.settings.handle)
    with services.engine.connect() as connection:
        answered = count_parts(connection, repo, key)
    if answered >= len(commands) or comment.user is None:
        return
    _acknowledge(services, repo, comment.id)
    author, is_pull = comment.user.login, event.issue.pull_request is not None
    role = cache(partial(_role, services, repo, author))
    written_at = comment.created_at.timestamp() if comment.created_at else None
    for place, command in enumerate(commands[answered:], answered + 1):
        request = Request(
            services, repo, event.issue.number, is_pull, author, key, place == len(commands), written_at
        )
        try:
            _run(request, command, role)
        except Mistake as mistake:
            request.reply(str(mistake))
        except Gone:
            return


def _acknowledge(services: Services, repo: str, comment_id: int) -> None:
    """Once, or each new try would spend the turn to write that the command itself is waiting for."""
    key = f"reacted to {comment_id}"
    with services.engine.connect() as connection:
        if find_fact(connection, repo, key, bool):
            return
    try:
        github_of(services).react(repo, comment_id, "eyes")
    except GitHubError as error:
        logger.warning("no reaction to comment %s in %s: %s", comment_id, repo, error)
        if isinstance(error, Unavailable) and not error.maybe_done:
            return
    with services.engine.begin() as connection:
        keep_fact(connection, repo, key, True, services.now())


def _run(request: Request, command: Command | Mistake, role: Callable[[], str | None]) -> None:
    if isinstance(command, Mistake):
        raise command
    spec = command.spec
    needed = _needed_role(request, spec)
    if needed == "nobody" or not (spec.open_to_author and _is_pull_author(request)):
        _check_role(spec, needed, role)
    issue_id = None if request.is_pull else request.issue_id()
    target = Target.PULL if request.is_pull else Target.OTHER_ISSUE if issue_id is None else Target.TRACKED
    if target not in spec.targets:
        hint = " `track CASES` makes it one." if target is Target.OTHER_ISSUE else ""
        hint = hint if Target.TRACKED in spec.targets else ""
        raise Mistake(f"`{spec.name}` works on {places(spec)}, and this is {target.value}.{hint}")
    if issue_id is not None and spec.name != "help":
        look_at(request.services, request.repo, issue_id)  # the webhook of a close may be late, or lost
    HANDLERS[spec.name](request, command)


def _is_pull_author(request: Request) -> bool:
    pulls = github_of(request.services).pulls
    return (
        request.is_pull and pulls.get(request.repo, request.number).author.lower() == request.author.lower()
    )


def _needed_role(request: Request, spec: Spec) -> str:
    return request.services.rules_for(request.repo).command_role(spec.name) or spec.role


def _check_role(spec: Spec, needed: str, role: Callable[[], str | None]) -> None:
    if needed == "anyone":
        return
    if needed == "nobody":
        raise Mistake(f"The rules turn `{spec.name}` off in this repository.")
    held = role()
    if held is None or not suffices(held, needed):
        why = "GitHub refused to tell your role" if held is None else "you do not have it"
        raise Mistake(
            f"`{spec.name}` needs {needed} access to this repository, and {why}. Nothing was changed."
        )


def _role(services: Services, repo: str, login: str) -> str | None:
    """An outage is no answer: it passes through, and the job waits."""
    try:
        return github_of(services).permission(repo, login)
    except Refused as refusal:
        logger.warning("cannot tell the role of %s in %s: %s", login, repo, refusal)
        return None
