"""`cargotray export`: every stored game as CSV or JSON."""

import itertools
import sys
from collections.abc import Iterable
from pathlib import Path

import click

from device.commands._options import data_option
from device.host.files import write_whole
from device.logbook.export import export_csv, export_json
from device.scoreboard.games import stored_games
from device.storage.archive import refuse_own_file
from device.storage.failures import DamageError

_WRITERS = {"csv": export_csv, "json": export_json}


@click.command()
@data_option
@click.option("--format", "form", type=click.Choice(list(_WRITERS)), help="Default: the output's ending, or else csv.")
@click.option("--json", "form", flag_value="json", help="The same as --format json.")
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    default="-",
    help="A file to write, instead of standard output.",
)
def export(data: Path, form: str | None, output: Path) -> None:
    """Write out every game, throw by throw. The tray may be running."""
    if not data.is_dir():
        raise click.BadParameter(f"The folder {data} does not exist.", param_hint="--data")
    write = _WRITERS[form or ("json" if output.suffix.lower() == ".json" else "csv")]
    damaged: list[DamageError] = []
    try:
        refuse_own_file(data, output)
        games = stored_games(data, damaged.append)
        # Reading starts before writing, so that unreadable data gives an error and no half of a file.
        first = list(itertools.islice(games, 1))
        chunks = (chunk.encode() for chunk in write(itertools.chain(first, games)))
        _save(chunks, output)
    except BrokenPipeError:
        raise  # click ends quietly when a reader such as `head` has had enough
    except OSError as error:
        place = "the export" if output == Path("-") else output
        raise click.ClickException(f"Cannot write {place}: {error.strerror}.") from error
    if damaged:
        raise click.ClickException(f"{' '.join(map(str, damaged))} The rest have been written.")
    if not first:
        click.echo(f"There are no games in {data}. If the tray keeps them elsewhere, give --data.", err=True)


def _save(chunks: Iterable[bytes], output: Path) -> None:
    if output == Path("-"):
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()
    elif output.exists() and not output.is_file():
        with output.open("wb") as pipe:
            pipe.writelines(chunks)
    else:
        write_whole(output.resolve(), chunks)
