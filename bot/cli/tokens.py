"""nightlybot tokens"""

import time
from pathlib import Path

import click

from bot.cli.run_options import printable
from bot.cli.serve import data_option, existing_database
from bot.errors import UserError


@click.group()
def tokens() -> None:
    """Upload tokens that are limited to a repository or a nightly."""


@tokens.command()
@click.option("--repo", metavar="OWNER/NAME", required=True, help="The only repository that it reports on.")
@click.option("--nightly", metavar="NAME", help="The only nightly. Default: any of the repository's.")
@click.option("--note", default="", help="What it is for, shown by `tokens list`.")
@data_option
def create(repo: str, nightly: str | None, note: str, data: Path) -> None:
    """Print a new token. It cannot be shown again."""
    from pydantic import TypeAdapter, ValidationError

    from bot.rules.fields import Repo
    from bot.store.upload_tokens import Scope, new_upload_token

    try:
        TypeAdapter(Repo).validate_python(repo)
    except ValidationError:
        raise click.BadParameter("write owner/name, as in acme/torch", param_hint="--repo") from None
    if nightly is not None and not nightly.strip():  # an unset shell variable must not widen the scope
        raise click.BadParameter("is empty", param_hint="--nightly")
    scope = Scope(repo.lower(), (nightly or "").strip())
    with existing_database(data).begin() as connection:
        token_id, token = new_upload_token(connection, scope, note, time.time())
    click.echo(printable(f"Token {token_id}, for {scope}. It cannot be shown again."), err=True)
    click.echo(token)


@tokens.command("list")
@data_option
def list_tokens(data: Path) -> None:
    """Show each token's id, scope, dates and note."""
    from bot.store.upload_tokens import all_upload_tokens

    with existing_database(data).connect() as connection:
        rows = all_upload_tokens(connection)
    for row in rows:
        revoked = "" if row.revoked_at is None else f", revoked {_day(row.revoked_at)}"
        line = f"{row.id}  {row.scope}  created {_day(row.created_at)}{revoked}  {row.note}"
        click.echo(printable(line.rstrip()))
    if not rows:
        click.echo("There are none; make one with `nightlybot tokens create`.", err=True)


@tokens.command()
@click.argument("token_id", metavar="ID", type=click.IntRange(1, 2**31 - 1))
@data_option
def revoke(token_id: int, data: Path) -> None:
    """Refuse this token from the next request on."""
    from bot.store.upload_tokens import revoke_upload_token

    with existing_database(data).begin() as connection:
        if not revoke_upload_token(connection, token_id, time.time()):
            raise UserError(f"no token in use has the id {token_id}; see `nightlybot tokens list`")
    click.echo(f"Token {token_id} revoked")


def _day(moment: float) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(moment))
