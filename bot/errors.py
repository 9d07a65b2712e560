"""The one kind of error that is shown to users without a traceback."""


class UserError(Exception):
    """Bad input or set-up. The message names the place and the cause."""
