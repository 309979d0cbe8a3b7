"""`cargotray backup`: everything worth keeping, in one file."""

from pathlib import Path

import click

from device.settings import default_data_dir
from device.storage import write_backup
from device.table import StorageError


@click.command()
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder that `run` keeps games in.",
)
@click.option(
    "--output", "-o", type=click.Path(dir_okay=False, path_type=Path), required=True, help="The file to write."
)
def backup(data: Path | None, output: Path) -> None:
    """Save the games and the tray's outline in one file. The tray may be running."""
    if output == Path("-") or (output.exists() and not output.is_file()):
        raise click.BadParameter("A backup must go to an ordinary file.", param_hint="--output")
    try:
        games = write_backup(data or default_data_dir(), output)
    except StorageError as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"Saved {games} game{'s' * (games != 1)} in {output}.")
