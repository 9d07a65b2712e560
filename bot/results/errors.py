"""The ways in which a run is refused. Each has an HTTP status of its own."""

from bot.errors import UserError


class MalformedRun(UserError):
    """Not JSON that can be read: 400."""


class InvalidRun(UserError):
    """JSON, but a field is missing or wrong: 422."""


class RunTooLarge(UserError):
    """Over the limit on bytes or results: 413."""


class NoResults(InvalidRun):
    """The files hold none, which is never a pass."""
