"""`cargotray watch`: the dice in a video, each time they come to rest."""

import json

import click
from tqdm import tqdm

from device.commands._film import frames_of, tray_option
from device.commands._sightings import sightings
from vision.frame import Outline


@click.command()
@click.argument("video")
@tray_option
@click.option("--json", "as_json", is_flag=True, help="Write one JSON object a line.")
def watch(video: str, tray: Outline | None, as_json: bool) -> None:
    """List the dice in a video each time they come to rest."""
    for seen in sightings(frames_of(video), tray):
        if as_json:
            line = json.dumps({"t": round(seen.t, 3), "faces": seen.faces, "sure": seen.sure})
        else:
            line = f"{seen.t:7.2f} s  {' '.join(map(str, seen.faces))}{'' if seen.sure else '  (not sure)'}"
        with tqdm.external_write_mode():
            click.echo(line)
