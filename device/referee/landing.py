"""Dice that were, or may have been, thrown together."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

from vision.reading import Die, Reason
from vision.watch.inputs import Wanted
from vision.watch.tracker import Track, faces_of

_FLAT, _RAISED = 0.9, 1.05


@dataclass(frozen=True, eq=False)
class Landing:
    faces: tuple[int, ...]
    doubts: tuple[Reason | None, ...]
    t: float
    chance: float = 1.0
    keep: int | None = None
    tracks: tuple[Track, ...] = ()
    dice: tuple[Die, ...] = ()

    def overlaps(self, other: "Landing") -> bool:
        return any(track in other.tracks for track in self.tracks)

    @property
    def in_view(self) -> bool:
        return all(track.in_view for track in self.tracks)


def landing_of(tracks: Sequence[Track], chance: float, t: float, wanted: Wanted, in_view: Sequence[Track]) -> Landing:
    """Under Shifting Cargo it keeps the die that was not picked up, or else leaves that to the rules."""
    tracks = sorted(tracks, key=lambda track: track.x)
    dice = tuple(track.reading.die for track in tracks)
    rest = [track for track in in_view if track not in tracks]
    dice = _with_stack_judged(dice, wanted.sizes, [track.size for track in rest])
    others = faces_of(track for track in rest if track.rested)
    left = set(others - Counter(wanted.crew) if Counter(wanted.crew) <= others else others) & set(wanted.cargo)
    keep = left.pop() if len(left) == 1 and len(dice) < len(wanted.cargo) else None
    faces, doubts = tuple(die.value for die in dice), tuple(die.doubt for die in dice)
    return Landing(faces, doubts, t, chance, keep, tuple(tracks), dice)


def _with_stack_judged(dice: tuple[Die, ...], sizes: Sequence[int], other_sides: Sequence[float]) -> tuple[Die, ...]:
    """A die is on top of another only if one is missing or half hidden. A missing one is guessed."""
    top = min(dice, key=lambda die: die.flat)
    others = tuple(die for die in dice if die is not top)
    large = top.size > _RAISED * median([*(die.size for die in others), *other_sides] or [0])
    if len(dice) + 1 in sizes and (
        top.doubt is Reason.STACKED or (large and top.flat < _FLAT and len(dice) not in sizes)
    ):
        return (*others, *[replace(top, doubt=Reason.STACKED)] * 2)
    if top.doubt is Reason.STACKED and not any(die.doubt for die in others):
        return tuple(replace(die, doubt=None) for die in dice)
    return dice
