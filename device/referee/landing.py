"""Dice that were, or may have been, thrown together."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from vision.reading import Die, Reason
from vision.watch.follower import Follower
from vision.watch.inputs import Wanted
from vision.watch.track import Track, faces_of

SURE, FAIR, WORTH_ASKING = 0.98, 0.85, 0.15  # a chance: count the throw, count it marked `?`, ask
GUESS = 0.75  # the chance that a guess is right, when nobody objects to it
TOGETHER_S = 0.8  # dice that are thrown together land within this


@dataclass(frozen=True, eq=False)
class Landing:
    faces: tuple[int, ...]
    doubts: tuple[Reason | None, ...]
    t: float
    chance: float = 1.0
    keep: int | None = None
    tracks: tuple[Track, ...] = ()
    dice: tuple[Die, ...] = ()

    @property
    def in_view(self) -> bool:
        return all(track.in_view for track in self.tracks)

    def as_guess(self) -> "Landing":
        """Dice that lie with some thrown out of turn are seldom meant as a throw."""
        out_of_turn = max((track.out_of_turn for track in self.tracks), default=0)
        return replace(self, chance=GUESS + (1 - 2 * GUESS) * out_of_turn)


def landing_of(tracks: Sequence[Track], chance: float, wanted: Wanted, follower: Follower) -> Landing:
    tracks = sorted(tracks, key=lambda track: track.x)
    dice = _with_stack_judged(tracks, wanted.sizes)
    keep = _kept(tracks, wanted, follower) if len(dice) < len(wanted.cargo) else None
    faces, doubts = tuple(die.value for die in dice), tuple(die.doubt for die in dice)
    return Landing(faces, doubts, follower.tracker.heard, chance, keep, tuple(tracks), dice)


def _kept(thrown: Sequence[Track], wanted: Wanted, follower: Follower) -> int | None:
    """The cargo die that was not picked up, if that can be told. Another player's dice may lie there too."""
    lying = [track for track in follower.tracker.in_view if track.stopped and track not in thrown]
    others, crew = faces_of(lying), Counter(wanted.crew)
    crew = crew if crew <= others else Counter()  # it may have been taken out
    left = set(others - crew) & set(wanted.cargo)
    if len(left) > 1:
        last = follower.memory.last
        boarded = Counter(wanted.crew[::-1][: max(len(last) - len(wanted.cargo), 0)]) & crew  # in that throw
        left &= set(faces_of(track for track in lying if track in last) - boarded)
    return left.pop() if len(left) == 1 else None


def _with_stack_judged(tracks: Sequence[Track], sizes: Sequence[int]) -> tuple[Die, ...]:
    """A die is on top of another only if one is missing or half hidden. A missing one is guessed."""
    top = max(tracks, key=lambda track: track.stacked + (track.reading.doubt is Reason.STACKED))
    others, looks_it = [track.reading.die for track in tracks if track is not top], top.reading.doubt is Reason.STACKED
    if len(tracks) + 1 in sizes and (looks_it or top.stacked > WORTH_ASKING):
        return (*others, *[replace(top.reading.die, doubt=Reason.STACKED)] * 2)
    cleared = looks_it and not any(die.doubt for die in others)
    return tuple(replace(track.reading.die, doubt=None) if cleared else track.reading.die for track in tracks)
