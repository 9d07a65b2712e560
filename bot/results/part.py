"""What a reader hands back."""

from collections.abc import Callable
from dataclasses import dataclass, field

from bot.results.model import Run
from bot.results.source import Source, Warn


@dataclass(frozen=True)
class Part:
    """What one file adds to a run."""

    run: Run = field(default_factory=lambda: Run(results=[]))
    # The file says that it is a run. It may then be empty, and its fields outrank what other files imply.
    explicit: bool = False


# None means "not my format"; a UserError, "mine, but unreadable". The caller puts the file's name
# before errors and warnings.
Reader = Callable[[Source, Warn], Part | None]
