"""Show an issue's Markdown in the terminal."""

import re
import sys

import click

_FOLD = re.compile(r"^<details><summary>(.*)</summary>$", re.MULTILINE)
_TAGS = re.compile(r"^</details>$|^<sub>|</sub>$", re.MULTILINE)


def show_markdown(text: str) -> None:
    """Laid out for a person, and left as Markdown for a pipe."""
    if not sys.stdout.isatty():
        click.echo(text)
        return
    from rich.console import Console
    from rich.markdown import Markdown

    Console().print(Markdown(_TAGS.sub("", _FOLD.sub(r"**\1**", text))))
