"""nightlybot read"""

from pathlib import Path

import click

from bot.cli.run_options import run_options, warn
from bot.results.options import RunOptions


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path))
@run_options
def read(paths: tuple[Path, ...], options: RunOptions) -> None:
    """Print the run that these files or folders make up, as JSON."""
    import msgspec

    from bot.results.reading import read_run

    click.echo(msgspec.json.format(msgspec.json.encode(read_run(paths, options, warn))))
