"""`cargotray restore`: puts a backup into the data folder."""

from pathlib import Path

import click

from device.settings import default_data_dir
from device.storage import restore_backup
from device.table import StorageError


@click.command()
@click.option("--data", type=click.Path(file_okay=False, path_type=Path), help="The folder that `run` keeps games in.")
@click.argument("file", type=click.Path(exists=True, path_type=Path))
def restore(data: Path | None, file: Path) -> None:
    """Check a file made by `backup`, or a data folder, and use its games. Stop the tray first."""
    folder = data or default_data_dir()
    try:
        games, kept = restore_backup(folder, file)
    except StorageError as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"Restored {games} game{'s' * (games != 1)} into {folder}.")
    if kept:
        click.echo(f"What was there before is in {kept}. To go back, restore that folder.")
