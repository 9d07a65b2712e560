"""nightlybot collect"""

import click


@click.command()
def collect() -> None:
    """Print this environment's versions and environment as JSON.

    Save it among the result files, and read and submit add it to the run.
    """
    import msgspec

    from bot.results.live import live_environment, live_versions

    found = {"versions": live_versions(), "environment": live_environment()}
    click.echo(msgspec.json.format(msgspec.json.encode(found)))
