"""Fetch the commit ranges that an issue shows."""

import logging

from sqlalchemy import Engine

from bot.github.client import GitHub
from bot.github.errors import GitHubError
from bot.render.context import Context
from bot.render.suspects import spans_of
from bot.store.ranges import keep_range
from bot.triage.issue import Issue

logger = logging.getLogger(__name__)


def fetch_commit_logs(engine: Engine, github: GitHub, context: Context, issue: Issue) -> list[GitHubError]:
    """Returns what went wrong, since a missing log must not hold an issue back."""
    errors = []
    for span in spans_of(context, issue):
        if span in context.ranges:
            continue
        try:
            commits = github.compare(*span)
        except GitHubError as error:
            logger.warning("no commit log yet for %s %s...%s: %s", *span, error)
            errors.append(error)
        else:
            with engine.begin() as connection:
                keep_range(connection, span, commits)
    return errors
