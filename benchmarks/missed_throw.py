"""Cuts a turn's last throw out of each film, and follows the rest: `python -m benchmarks.missed_throw FOLDER`."""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import cv2

from benchmarks._films import observations, outline_of, start_of, truth_of
from device.cameras.video import VideoFile
from device.commands._playback import play_film
from vision.watch.detection import Observation

READ_S, THROW_S = 0.5, 1.0  # the cut leaves this long after the throw before, and before the next comes to rest


def without_a_throw(truth: Any, seen: Sequence[Observation]) -> Counter[str]:
    """The cut is in the first turn of several throws that has no Stand, and ends as the tray is at its emptiest."""
    throws, presses = truth["throws"], truth["stand_at"]
    place = next(
        place
        for place, (before, cut, after) in enumerate(zip(throws, throws[1:], throws[2:], strict=False), 1)
        if before["player"] == cut["player"] != after["player"]
        and not any(cut["rest_at"] < t < after["rest_at"] for t in presses)
    )
    before, cut, after = (throw["rest_at"] for throw in throws[place - 1 : place + 2])
    in_view = [(len(found), -t) for t, found, *_ in seen if found is not None and cut < t < after - THROW_S]
    start, end = before + READ_S, -min(in_view)[1]
    film = [each._replace(t=each.t - (end - start) * (each.t >= end)) for each in seen if not start <= each.t < end]
    presses = [t - (end - start) * (t >= end) for t in presses]
    game = play_film(film, start_of(truth), presses)
    later = [(each.player, sorted(each.faces)) for each in game.throws if each.t > start]
    wanted = [(each["player"], each["faces"]) for each in throws[place + 1 :]]
    doubted = any(not each.sure and start < each.t < after - (end - start) + THROW_S for each in game.throws)
    return Counter(films=1, right=int(later == wanted), doubted=int(doubted))


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    """Counts the films in which every later throw goes to the right player, and those in which the tray doubts."""
    cv2.setNumThreads(1)
    total = Counter[str]()
    for film in sorted(folder.glob("*.mp4")):
        truth = truth_of(film)
        total.update(tally := without_a_throw(truth, observations(VideoFile(film).frames(), outline_of(truth))))
        click.echo(f"{film.stem}: {'right' if tally['right'] else 'wrong'}{', doubted' * tally['doubted']}")
    click.echo(f"{total['films']} films: {total['right']} right, and {total['doubted']} with a question or a mark")
    sys.exit(not 0 < total["films"] == total["right"])


if __name__ == "__main__":
    main()
