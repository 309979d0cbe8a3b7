"""`cargotray code`: proof of being at the table, for a tray with no Stand button."""

from pathlib import Path

import click

from device.scoreboard.one_time_code import CODE_SECONDS, issue
from device.settings import default_data_dir
from device.storage.data_folder import JOURNAL


@click.command()
@click.option("--data", type=click.Path(file_okay=False, path_type=Path), help="The folder that `run` keeps games in.")
def code(data: Path | None) -> None:
    """Print a one-time code that lets a tablet change the set-up."""
    folder = data or default_data_dir()
    try:
        if not (folder / JOURNAL).exists():
            raise click.ClickException(f"No tray keeps its games in {folder}. Give the same --data as `run` has.")
        click.echo(issue(folder))
    except OSError as error:
        advice = " Run this as the tray's user, or with sudo." if isinstance(error, PermissionError) else ""
        raise click.ClickException(f"Cannot leave a code in {folder}: {error.strerror}.{advice}") from error
    click.echo(f"Type it into the page. It works once, within {CODE_SECONDS // 60} minutes.", err=True)
