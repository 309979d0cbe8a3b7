"""`cargotray backup`: everything worth keeping, in one file."""

from pathlib import Path

import click

from device.commands._options import data_option
from device.storage.archive import write_backup


@click.command()
@data_option
@click.option(
    "--output", "-o", type=click.Path(dir_okay=False, path_type=Path), required=True, help="The file to write."
)
def backup(data: Path, output: Path) -> None:
    """Save the games and the tray's outline in one file. The tray may be running."""
    if output == Path("-") or (output.exists() and not output.is_file()):
        raise click.BadParameter("A backup must go to an ordinary file.", param_hint="--output")
    games = write_backup(data, output)
    click.echo(f"Saved {games} game{'s' * (games != 1)} in {output}.")
