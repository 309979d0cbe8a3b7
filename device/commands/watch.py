"""`cargotray watch`: the dice in a video, each time they come to rest."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import click
from tqdm import tqdm

from device.commands._film import frames_of, tray_option
from vision.frame import Frame, Outline
from vision.reader import read
from vision.watch.detector import Detector
from vision.watch.follower import Follower
from vision.watch.inputs import DICE, Wanted
from vision.watch.track import Track

_STEADY_S, _RETRY_S, _MOST_READINGS = 0.2, 0.3, 4
_PLAIN = 0.9  # a patterned cloth gives fainter tracks, which come and go


@dataclass(frozen=True)
class Sighting:
    t: float
    faces: list[int]
    sure: bool


def sightings(frames: Iterable[Frame], outline: Outline | None = None) -> Iterator[Sighting]:
    """Dice are at rest when their tracks go on, as they do under a drifting camera. A hand may hide some, so dice
    that are only fewer than before are not sure."""
    follower, shape = Follower(), None
    dice: set[Track] = set()
    shown: set[Track] = set()
    said, due, readings = None, 0.0, 0
    for frame in frames:
        if frame.picture.shape != shape:
            detector, shape = Detector(frame, outline), frame.picture.shape
        observation = detector.see(frame)
        follower.see(observation)
        if observation.detections is None:
            continue
        now = {track for track in follower.tracker.in_view if track.quality > _PLAIN}
        if now != dice:
            dice, due, readings = now, frame.t + _STEADY_S, 0
        fewer = dice < shown
        if not dice or frame.t < due or readings >= _MOST_READINGS or (fewer and observation.moved):
            continue
        reading, verdict = read(frame.picture, outline=outline), follower.verdict(Wanted((DICE,)))
        thrown = sum(candidate.chance for candidate in verdict.candidates) > 1 / 2
        agreed = reading.faces == sorted(track.reading.value for track in dice)
        sure = reading.sure and agreed and not fewer and verdict.busy < 1 / 2 and (thrown or not observation.moved)
        due, readings = frame.t + _RETRY_S, _MOST_READINGS if sure or fewer else readings + 1
        new = said is None or reading.faces != said.faces or sure > said.sure or (thrown and not dice <= shown)
        if reading.faces and new:
            yield (said := Sighting(frame.t, reading.faces, sure))
        shown = shown if fewer else dice
        if sure:
            follower.count((), Wanted(), frame.t)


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
