"""nightlybot runner-token"""

from pathlib import Path

import click

from bot.cli.serve import data_option


@click.command("runner-token")
@click.argument("label")
@data_option
@click.option("--revoke", is_flag=True, help="Revoke all of the label's tokens instead.")
def runner_token(label: str, data: Path, revoke: bool) -> None:
    """Print a new token for the runners that the rules call LABEL."""
    from bot.settings import load_settings
    from bot.store.database import open_database
    from bot.store.runner_tokens import new_runner_token, revoke_runner_tokens

    if not label.strip():
        raise click.BadParameter("is empty", param_hint="LABEL")
    with open_database(data, load_settings().database_url).begin() as connection:
        text = (
            f"{revoke_runner_tokens(connection, label)} revoked"
            if revoke
            else new_runner_token(connection, label)
        )
    click.echo(text)
