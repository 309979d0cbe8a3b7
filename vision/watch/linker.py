"""Links tracks that have just ended to those that have just begun, which gives a moving die's last track its trail.

A tiny network gives each link's chance. They stay guesses: it is for the follower's network to weigh them.
"""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from vision.watch.detection import Detection
from vision.watch.track import Track, Trail

MODEL = Path(__file__).with_name("linker.npz")
WEIGHTS = {name: each.astype(np.float32) for name, each in np.load(MODEL).items()}
LAYERS = 2
LEAST_CHANCE = 0.2


def link_chances(ended: Sequence[Track], new: Sequence[Track], interval: float) -> list[list[float]]:
    """For each ended track, that each new one is its die. `interval` is the time between frames."""
    logits = forward(WEIGHTS, np.array(pair_rows(ended, new, interval), np.float32))
    chances: list[list[float]] = ((1 + np.tanh(logits / 2)) / 2).tolist()
    return chances


def link(ended: Sequence[Track], new: Sequence[Track], interval: float) -> None:
    """A trail takes the likeliest link. A track's chances are summed over all its links."""
    chances = link_chances(ended, new, interval)
    links = [(row[n], old, track) for old, row in zip(ended, chances, strict=True) for n, track in enumerate(new)]
    for chance, old, track in sorted(links, key=lambda each: -each[0]):
        if chance > LEAST_CHANCE and not old.followed and not track.trail.steps:
            old.followed, wait = True, track.born - old.seen
            track.vx, track.vy = (track.x - old.x) / wait, (track.y - old.y) / wait
            track.trail = _extended(old, track, wait)
        share = min(chance, 1 - track.came_on)
        track.came_on, old.went_on = track.came_on + share, min(old.went_on + share, 1.0)
        track.from_rest += share * (1.0 if old.rested else old.from_rest)
        track.turned += share * (1 - old.likeness(track) * (1.0 if old.rested else 1 - old.turned))


def forward(weights: Mapping[str, Any], pairs: Any, xp: Any = np) -> Any:
    """The logit that each pair is one die. In each layer it hears of its rivals. Training gives torch as `xp`."""

    def layer(name: str, x: Any) -> Any:
        return x @ weights[name].T + weights[f"{name}.bias"]

    x = layer("pairs", xp.arcsinh(2 * pairs)).clip(min=0)
    for n in range(LAYERS):
        same_new, same_old = xp.amax(x, -3, keepdims=True), xp.amax(x, -2, keepdims=True)
        x = x + (layer(f"{n}.own", x) + layer(f"{n}.new", same_new) + layer(f"{n}.old", same_old)).clip(min=0)
    return layer("link", x)[..., 0]


def pair_rows(ended: Sequence[Track], new: Sequence[Track], interval: float) -> list[list[list[float]]]:
    """The network's inputs: for each ended track, a row for each new one."""
    looks = [[10 * interval, len(ended) / 3, len(new) / 3, *_look(each.latest), each.latest.checked] for each in new]
    rows = []
    for old in ended:
        wait, trail = new[0].born - old.seen, old.trail
        past = [10 * wait, *_look(old.latest), old.quality, old.rested, old.stopped, old.came_on, old.went_on]
        past += [old.from_rest, old.turned, min(trail.steps, 6) / 2, trail.last_turn, trail.step_before]
        rows.append([[*past, *look, *_step(old, track, wait)] for track, look in zip(new, looks, strict=True)])
    return rows


def _look(seen: Detection) -> list[float]:
    return [1 - seen.presence, 1 - seen.whole, 1 - seen.flat, 1 - max(seen.chances)]


def _step(old: Track, track: Track, wait: float) -> list[float]:
    moved = complex(track.x - old.x, track.y - old.y) / old.size
    expected = 0j if old.rested else complex(old.vx, old.vy) * wait / old.size
    step, ahead, misses = abs(moved), abs(expected), (abs(moved - expected / 2), abs(moved - expected))
    heading = (moved * expected.conjugate()).real / (step * ahead + 0.01)
    unlike = 2 * math.dist(old.latest.colour, track.latest.colour), 4 * math.log(track.size / old.size)
    return [step, step / wait / 10, ahead, *misses, heading, old.likeness(track), *unlike]


def _extended(old: Track, track: Track, wait: float) -> Trail:
    step, turn = old.distance(track), 1 - old.likeness(track)
    was = Trail(old.x, old.y, old.size, old.seen, old.trail.face_since) if old.rested else old.trail
    blur, since = 1 - old.latest.presence * old.latest.flat, track.born if turn > 1 / 2 else was.face_since
    sums = was.steps + 1, was.length + step, was.turns + turn, was.blur + blur, max(was.top_speed, step / wait)
    return Trail(was.x, was.y, was.size, was.began, since, *sums, step, turn, was.last_step)
