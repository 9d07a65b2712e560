"""nightlybot show-token"""

from pathlib import Path

import click

from bot.cli.serve import data_option, existing_database


@click.command("show-token")
@click.argument("which", type=click.Choice(["admin", "upload"]))
@data_option
def show_token(which: str, data: Path) -> None:
    """Print the token that the server generated because its variable is unset."""
    from bot.jobs.own_state import generated_token

    click.echo(generated_token(existing_database(data), data, which))
