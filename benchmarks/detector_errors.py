"""How the detector errs on rendered games, by what each die is doing. The training simulator copies these errors."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

import click
import cv2
import numpy as np

from benchmarks.scripted.appearance import Appearance
from benchmarks.scripted.grips import OnPalm
from benchmarks.scripted.renderer import RoomScene
from benchmarks.soak.players import film
from device.virtual.hand import draw_hand
from device.virtual.timeline import Pose
from vision.watch.detection import Detection
from vision.watch.detector import Detector

SPEEDS = (1, 3, 6, 12, 99)  # sides a second
COVERS = (0.05, 0.25, 0.5, 0.8, 1.01)
MEASURES = ("presence", "whole", "flat", "best chance", "log size", "error", "still", "checked", "doubt")

_hand = cache(draw_hand)


def _cover(scene: RoomScene, pose: Pose, appearance: Appearance) -> float:
    """The share of a die that the hand hides."""
    if not (hand := scene.hand) or isinstance(pose, OnPalm):
        return 0.0
    sprite = _hand(hand.player, hand.grip, appearance.dice.size, appearance.shadow_direction)
    x, y = np.array(pose.place) - hand.place + sprite.anchor
    half = pose.dice_set.size / 2
    left, top, right, bottom = (max(0, round(edge)) for edge in (x - half, y - half, x + half, y + half))
    return float((sprite.clear[top:bottom, left:right, 0] < 40).sum() / (2 * half) ** 2)


def _state(scene: RoomScene, pose: Pose, appearance: Appearance) -> str:
    cover, speed = _cover(scene, pose, appearance), math.hypot(*pose.velocity) / pose.dice_set.size
    if isinstance(pose, OnPalm):
        return "on a palm"
    if cover >= COVERS[0]:
        return f"hidden under {next((most for most in COVERS if cover < most), COVERS[-1]):.2f}"
    if np.abs(pose.rotation[2]).max() < 0.99 or (pose.height and not pose.moving):
        return f"tumbling under {next(most for most in SPEEDS if speed < most):2}" if pose.moving else "not flat"
    return f"sliding under {next(most for most in SPEEDS if speed < most):2}" if pose.moving else "at rest"


def _measured(seen: Detection, size: float, error: float) -> tuple[float, ...]:
    quality = (seen.presence, seen.whole, seen.flat, max(seen.chances))
    return (*quality, math.log(seen.size / size), error, seen.still, seen.checked, seen.doubt is not None)


def _sightings(seed: int) -> Iterator[tuple[str, list[tuple[float, ...]]]]:
    """For each die in each changed frame, its state and the detections of it. Those of no die are `ghost`."""
    tray, detector = film(seed, throws=12).tray(), None
    outline = np.array(tray.outline, np.float32)
    for frame in tray.frames():
        detector = detector or Detector(frame, tray.outline)
        observation = detector.see(frame)
        if not observation.moved or observation.detections is None:
            continue
        scene = tray.scene(frame.t)
        poses = [pose for pose in scene.dice if cv2.pointPolygonTest(outline, pose.place, False) > 0]
        found = defaultdict(list)
        for seen in observation.detections:
            place, size = (seen.x - scene.shift[0], seen.y - scene.shift[1]), tray.appearance.dice.size
            far, number = min(((math.dist(place, p.place) / size, n) for n, p in enumerate(poses)), default=(9, -1))
            number = number if far < 1.2 else -1
            found[number].append(_measured(seen, poses[number].dice_set.size if number >= 0 else size, far))
        yield from ((_state(scene, pose, tray.appearance), found[number]) for number, pose in enumerate(poses))
        yield "ghost", found[-1]


@click.command()
@click.option("--games", default=12)
def main(games: int) -> None:
    cv2.setNumThreads(1)
    by_state = defaultdict(list)
    for seed in range(90_000, 90_000 + games):
        for state, found in _sightings(seed):
            by_state[state].append(found)
    for state, chances in sorted(by_state.items()):
        once, twice = (np.mean([len(found) > least for found in chances]) for least in (0, 1))
        click.echo(f"{state}: {len(chances)} chances, found {once:.1%}, twice {twice:.1%}")
        for name, values in zip(MEASURES, np.array([row for found in chances for row in found]).T, strict=False):
            spread = " ".join(f"{value:6.3f}" for value in np.percentile(values, [2, 10, 50, 90, 98]))
            click.echo(f"  {name:12} mean {values.mean():6.3f}   2, 10, 50, 90, 98%: {spread}")


if __name__ == "__main__":
    main()
