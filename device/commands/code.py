"""`cargotray code`: proof of being at the table, for a tray with no Stand button."""

from pathlib import Path

import click

from device.commands._options import data_option
from device.scoreboard.one_time_code import CODE_SECONDS, issue
from device.storage.data_folder import JOURNAL


@click.command()
@data_option
def code(data: Path) -> None:
    """Print a one-time code that lets a tablet change the set-up."""
    try:
        if not (data / JOURNAL).exists():
            raise click.ClickException(f"No tray keeps its games in {data}. Give the same --data as `run` has.")
        click.echo(issue(data))
    except OSError as error:
        advice = " Run this as the tray's user, or with sudo." if isinstance(error, PermissionError) else ""
        raise click.ClickException(f"Cannot leave a code in {data}: {error.strerror}.{advice}") from error
    click.echo(f"Type it into the page. It works once, within {CODE_SECONDS // 60} minutes.", err=True)
