"""GitHub's webhook deliveries: which are kept, and what handles each."""

import logging
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

import msgspec

from bot.errors import UserError
from bot.jobs import (
    commands,
    disabled_issues,
    label_cc,
    merging_events,
    noticing,
    pull_ci_comment,
    pull_labels,
    repo_rules,
    repo_rules_check,
    workflow_runs,
)
from bot.jobs.log_lines import about
from bot.jobs.queue import Kind
from bot.jobs.services import Services
from bot.publish.once import Unsettled
from bot.store.deliveries import add_delivery, get_delivery, mark_handled
from bot.store.jobs import Job

logger = logging.getLogger(__name__)

Payload = dict[str, Any]


class Handling(NamedTuple):
    wanted: Callable[[Services, Payload], bool]  # asked during the request, so it must be quick
    handle: Callable[[Services, Payload], None]  # may run twice; events come late and in any order


_MERGING = Handling(merging_events.wanted, merging_events.handle)

EVENTS: dict[str, list[Handling]] = {
    "issues": [
        Handling(noticing.concerns_our_issue, noticing.notice_delivery),
        Handling(disabled_issues.wanted, disabled_issues.handle),
        Handling(label_cc.wanted, label_cc.handle),
    ],
    "issue_comment": [Handling(commands.wanted, commands.handle)],
    "pull_request": [
        Handling(pull_labels.wanted, pull_labels.handle),
        _MERGING,
        Handling(label_cc.wanted, label_cc.handle),
        Handling(repo_rules_check.has_new_head, repo_rules_check.check_pull_request),
        Handling(pull_ci_comment.wanted, pull_ci_comment.handle),
    ],
    "check_run": [_MERGING, Handling(pull_ci_comment.wanted, pull_ci_comment.handle)],
    "check_suite": [_MERGING],
    "status": [_MERGING, Handling(pull_ci_comment.wanted, pull_ci_comment.handle)],
    "pull_request_review": [_MERGING],
    "push": [Handling(repo_rules.is_default_branch_push, repo_rules.notice_push)],
    "workflow_run": [
        _MERGING,
        Handling(workflow_runs.wanted, workflow_runs.handle),
        Handling(pull_ci_comment.wanted, pull_ci_comment.handle),
    ],
}


class _Repository(msgspec.Struct):
    full_name: str


class _Numbered(msgspec.Struct):
    number: Annotated[int, msgspec.Meta(ge=1, lt=2**31)] | None = None  # what a column holds


class _Envelope(msgspec.Struct):
    repository: _Repository | None = None
    issue: _Numbered | None = None
    pull_request: _Numbered | None = None


def accept_delivery(services: Services, guid: str, event: str, body: bytes) -> bool:
    """Whether it is of use. A redelivery does nothing, unless the first one's job failed."""
    if event not in EVENTS or services.settings.preview:
        return False
    try:
        repository = msgspec.json.decode(body, type=_Envelope).repository
        listed = repository is not None and services.rules.current().lists(repository.full_name)
        if not (repository and listed and _wanted(services, event, msgspec.json.decode(body))):
            return False
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UserError(f"payload: {error}") from None
    repo = repository.full_name.lower()
    with about(delivery=guid, repo=repo):
        with services.engine.begin() as connection:
            if (waiting := add_delivery(connection, guid, repo, event, body, services.now())) is not None:
                services.queue.add(connection, repo, Kind.DELIVERY, waiting)
        logger.info("%s is %s", event, "a repeat" if waiting is None else "accepted")
    return True


def handle_delivery(services: Services, job: Job) -> None:
    with services.engine.connect() as connection:
        event, body = get_delivery(connection, job.subject)
    if body and event not in EVENTS:
        raise Unsettled(f"only a newer release handles {event}")
    if body:
        payload = msgspec.json.decode(body)
        for handling in _wanted(services, event, payload):
            handling.handle(services, payload)
        with services.engine.begin() as connection:
            mark_handled(connection, job.subject)


def _wanted(services: Services, event: str, payload: Payload) -> list[Handling]:
    return [handling for handling in EVENTS[event] if handling.wanted(services, payload)]
