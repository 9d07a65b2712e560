"""nightlybot demo"""

import click

from bot.cli.serve import port_option


@click.command()
@port_option
@click.option("--exit", "then_exit", is_flag=True, help="Stop after the last night instead of serving on.")
def demo(port: int, then_exit: bool) -> None:
    """Watch issues being opened, updated and closed for a week of example nights."""
    from bot.cli.demo_week import run_demo

    run_demo(port, then_exit)
