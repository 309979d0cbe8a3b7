"""What each network should answer, for many places at once. `library` is numpy or torch."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from training.labels import Label
from vision.frame import Image
from vision.reader import finder, inspector
from vision.reading import Reason

IGNORED = -1  # a label that is neither rewarded nor punished
FINDER_SIZES = (8.5, 26.5)
FINDER_TOO_LARGE = 38
ENOUGH_SHOWING = 0.38  # less of a face than this need not be noticed
BARELY_COVERED = 0.87  # from here up a die may be called hidden or not, unless a pip may be lost
NEARBY = 0.7  # sides; from this near the inspector is taught the way to a die, though it is not yet looking at it
MOST_DICE = 24  # the most crowded scene has 22

# The columns of a table of dice. A place has the first three.
X, Y, SIZE, SHOWING, VALUE, POSE, RISE_X, RISE_Y = range(8)


def table(dice: Sequence[Label]) -> Image:
    """A row for each die, filled up with dice of which nothing shows."""
    rows = [(die.x, die.y, die.size, die.showing, die.value - 1, _pose(die), *die.rise) for die in dice]
    return np.array(rows + [(0, 0, 1, 0, 0, 0, 0, 0)] * (MOST_DICE - len(rows)), np.float32)


def _pose(die: Label) -> int:
    arguable = die.pose is Reason.HIDDEN and die.showing > BARELY_COVERED and not die.unreadable
    return IGNORED if arguable else inspector.POSES.index(die.pose)


def die_at(library: Any, dice: Any, places: Any) -> tuple[Any, Any]:
    """Whether each place is a view of a die (1, 0, or IGNORED where that is arguable), and that die's row."""
    places = places[..., None, :]
    offset = library.hypot(dice[..., X] - places[..., X], dice[..., Y] - places[..., Y]) / dice[..., SIZE]
    misfit, showing = abs(library.log(dice[..., SIZE] / places[..., SIZE])), dice[..., SHOWING]
    arguable = (offset < library.where(dice[..., POSE] != 0, 0.7, 0.48)) & (misfit < 0.7) & (showing > 0)
    viewed = (offset < 0.36) & (misfit < 0.45) & (showing >= ENOUGH_SHOWING)
    return library.where(viewed.any(-1), 1, arguable.any(-1) * IGNORED), _nearest(library, dice, offset, viewed)


def for_inspector(library: Any, dice: Any, places: Any, directions: Any) -> Any:
    """For each place: presence, value, pose, shift (2), growth and rise (2), along the crop's `directions`."""
    here, die = die_at(library, dice, places)
    ways = _way_to(library, dice, places[:, None], directions[:, None])
    lengths = (ways**2).sum(-1) ** 0.5
    way = _nearest(library, ways, lengths, (lengths < NEARBY) & (dice[..., SHOWING] >= ENOUGH_SHOWING))
    found = (here == 1)[:, None]
    way = library.where(found, _way_to(library, library.where(found, die, dice[:, 0]), places, directions), way)
    measures = library.concatenate([way, (die[:, RISE_X:, None] * directions).sum(-2)], -1) / inspector.SHIFT_UNIT
    return library.concatenate([here[:, None], library.where(found, die[:, VALUE:RISE_X], IGNORED), measures], -1)


def for_finder(library: Any, dice: Any, cells: Any, scale: float) -> Any:
    """Maps of whether a die is in a cell, its shift (2) and growth, and whether those count.

    `cells` numbers the rows of a square picture that has been shrunk by `scale`.
    """
    dice = dice[:, None, None]
    across = (dice[..., X] + 0.5) * scale / finder.STRIDE - (cells[:, None] + 0.5)
    down = (dice[..., Y] + 0.5) * scale / finder.STRIDE - (cells[:, None, None] + 0.5)
    size, showing, distance = dice[..., SIZE] * scale, dice[..., SHOWING], library.hypot(across, down)
    near = (distance < (0.45 * size / finder.STRIDE).clip(min=0.9)) & (size <= FINDER_TOO_LARGE) & (showing > 0)
    wanted = near & (size > FINDER_SIZES[0]) & (size < FINDER_SIZES[1]) & (showing >= ENOUGH_SHOWING)
    here = library.where((wanted & (abs(across) <= 0.5) & (abs(down) <= 0.5)).any(-1), 1, near.any(-1) * IGNORED)
    own = _is_nearest(library, distance, wanted)
    measures = ((each * own).sum(-1) for each in (across, down, library.log(size / finder.BEST_SIZE)))
    return library.stack([here, *measures, wanted.any(-1)], 1)


def _way_to(library: Any, dice: Any, places: Any, directions: Any) -> Any:
    """The shift and growth that would put each place on its die."""
    shift, size = ((dice[..., :SIZE] - places[..., :SIZE])[..., None] * directions).sum(-2), places[..., SIZE:]
    return library.concatenate([shift / size, library.log(dice[..., SIZE, None] / size)], -1)


def _is_nearest(library: Any, distances: Any, among: Any) -> Any:
    least = among & (distances == library.amin(library.where(among, distances, np.inf), -1)[..., None])
    return least & (least.cumsum(-1) == 1)


def _nearest(library: Any, rows: Any, distances: Any, among: Any) -> Any:
    """The row of the nearest, or zeros if there is none."""
    return (rows * _is_nearest(library, distances, among)[..., None]).sum(-2)
