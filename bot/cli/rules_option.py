"""The `--rules DIR` option that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

DEFAULT_FOLDER = Path("rules")

_Command = TypeVar("_Command", bound=Callable[..., Any])


def rules_option(command: _Command) -> _Command:
    """Pass `rules_folder: Path | None`. The loader, not click, reports a folder that is missing."""
    return click.option(
        "--rules",
        "rules_folder",
        type=click.Path(path_type=Path),
        metavar="DIR",
        default=lambda: DEFAULT_FOLDER if DEFAULT_FOLDER.is_dir() else None,
        help="Folder of YAML rules. Default: ./rules, if it exists.",
    )(command)
