"""Which of the dice that lie in the tray a person means, when the follower has not picked them out."""

from collections import Counter
from collections.abc import Sequence

from device.referee.landing import Landing
from device.rules.house import DICE
from vision.watch.inputs import Wanted
from vision.watch.track import Track, faces_of
from vision.watch.tracker import Tracker

CLEAR = 0.8  # the quality of a track


def new_dice(tracker: Tracker) -> list[Track]:
    return [each for each in tracker.in_view if each.rested and each.born > tracker.mark and each.quality > CLEAR]


def lie_unturned(faces: Sequence[int], tracker: Tracker, wanted: Wanted) -> bool:
    """Whether these dice are in view, with none thrown since the mark and no strange ones come beside them."""
    old = [each for each in tracker.in_view if each.trail.began <= tracker.mark or not each.rolled]
    new = faces_of(each for each in tracker.in_view if each.born > tracker.mark and not each.reading.doubt)
    known = Counter([*faces, *wanted.crew, *wanted.last_crew])
    return Counter(faces) <= faces_of(track for track in old if track.stopped) and new <= known


def asked_about(asked: Landing, tracker: Tracker) -> list[Track]:
    """The dice of a question that has outlasted a restart, a pause or a throw tapped in, if they are all there."""
    found: list[Track] = []
    for track in sorted(tracker.in_view, key=lambda each: (each not in asked.tracks, not each.reading.doubt)):
        if track.born <= tracker.mark and faces_of([*found, track]) <= Counter(asked.faces):
            found.append(track)
    return found if len(found) == len(asked.faces) else []


def to_read_again(undone: Landing | None, tracker: Tracker, wanted: Wanted) -> list[Track]:
    """The new dice, or the undone ones with those, or else all but the crew: whichever first make a throw."""
    new, others = new_dice(tracker), [track for track in tracker.in_view if track.quality > 1 / 2]
    crew = {each.reading.value: each for each in others if each.reading.value in wanted.crew}.values()
    others = [each for each in others if len(others) != DICE or each not in crew]
    left = [track for track in undone.tracks if track.in_view] if undone else []
    return next((each for each in (new, left + new, others) if len(each) in wanted.sizes), [])


def are_other_dice(typed: Sequence[int], landed: Sequence[int], tracker: Tracker, then: Wanted) -> bool:
    """Whether the dice that have just landed, or are landing, are too unlike a throw that was tapped in to be it."""
    landing = sum(each.born > tracker.mark and not each.rested for each in tracker.in_view)
    strange, absent = (Counter(landed) - Counter(typed)).total(), (Counter(typed) - Counter(landed)).total()
    next_throw = (absent > 1 and len(landed) in then.sizes) or (landing < len(typed) - 1 and landing in then.sizes)
    return next_throw or strange > 1 or landing > len(typed) + 1
