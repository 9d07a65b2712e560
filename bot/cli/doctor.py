"""nightlybot doctor"""

from collections import Counter
from pathlib import Path

import click

from bot.cli.rules_option import rules_option
from bot.cli.run_options import printable
from bot.cli.serve import data_option
from bot.errors import UserError


@click.command()
@rules_option
@data_option
@click.option(
    "--repo", "repos", metavar="OWNER/NAME", multiple=True, help="Default: all that the rules list."
)
@click.option("--no-server", is_flag=True, help="Check only what `publish` needs.")
def doctor(rules_folder: Path | None, data: Path, repos: tuple[str, ...], no_server: bool) -> None:
    """Check credentials, permissions, events, labels, handles and the database.

    It writes nothing to GitHub, and exits with 1 if it finds a fault.
    """
    from bot.doctor.examination import examine
    from bot.settings import load_settings

    levels: Counter[str] = Counter()
    for finding in examine(load_settings(), rules_folder, data, repos, server=not no_server):
        levels[finding.level] += 1
        click.echo(printable(f"{finding.level:<8}{finding.subject}: {finding.text}"))
    if faults := levels["fault"]:
        raise UserError(f"{faults} fault{'' if faults == 1 else 's'} found")
    click.echo("No fault found" + (f"; {levels['unknown']} left unknown" if levels["unknown"] else ""))
