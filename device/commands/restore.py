"""`cargotray restore`: puts a backup into the data folder."""

from pathlib import Path

import click

from device.commands._options import data_option
from device.storage.archive import restore_backup


@click.command()
@data_option
@click.argument("file", type=click.Path(exists=True, path_type=Path))
def restore(data: Path, file: Path) -> None:
    """Check a file made by `backup`, or a data folder, and use its games. Stop the tray first."""
    games, kept = restore_backup(data, file)
    click.echo(f"Restored {games} game{'s' * (games != 1)} into {data}.")
    if kept:
        click.echo(f"What was there before is in {kept}. To go back, restore that folder.")
