"""Which hint to give, if any, while no dice are likely enough to be counted or asked about."""

from collections import Counter
from collections.abc import Sequence

from device.referee import hints
from device.referee.landing import WORTH_ASKING
from device.referee.lying import CLEAR, new_dice
from device.referee.pending import Pending
from device.referee.wanted import is_fourth_throw, wanted_by
from device.rules.game import Game
from vision.watch.track import faces_of
from vision.watch.tracker import Tracker

_STEADY_S, _HIDDEN_S = 0.25, 1.0  # the waits before a hint about dice that lie in view, and about hidden ones
_PATIENT_S = 2.5  # and while a throw may be under way: a die may be spinning, or the dice seem to lie on a hand
_WORTH_SAYING = 0.1  # the chance of a throw that was passed over


def hint_about(pending: Pending, tracker: Tracker, game: Game | None, last_faces: Sequence[int]) -> str | None:
    verdict, passed, steady = pending.verdict, pending.passed, tracker.t - tracker.changed
    if verdict.busy > 1 / 2:  # doubtful detections may flicker for ever, so only clear ones put the hint off
        clear = [each for each in tracker.in_view + tracker.lost if each.quality > CLEAR and each.born > tracker.mark]
        unseen = tracker.t - max([pending.busy_since, *(each.seen for each in clear)])
        wait = _HIDDEN_S if pending.calm > _HIDDEN_S else _PATIENT_S
        return hints.PARTLY_HIDDEN if steady > wait or unseen > _HIDDEN_S else None
    if verdict.revised(last_faces) > _WORTH_SAYING and steady > _STEADY_S:
        return hints.NOT_AS_TOLD
    wanted, new = wanted_by(game), new_dice(tracker)
    old = faces_of(track for track in tracker.lost if track.born <= tracker.mark <= track.seen + 1)
    strangers = faces_of(new) - old - Counter(wanted.crew)
    if tracker.woke > tracker.mark and strangers:
        return hints.COULD_NOT_SEE
    if new and steady > (_PATIENT_S if verdict.on_hand > 1 / 2 else _STEADY_S):
        legal = strangers and {len(new), strangers.total(), sum(track.rolled for track in new)} & {*wanted.sizes}
        if legal or (passed and passed.in_view):
            return hints.NOT_THROWN
        counts = (len(each.tracks) for each in verdict.candidates if each.chance >= WORTH_ASKING and not each.revises)
        if game and is_fourth_throw(count := next(counts, 0), game):
            return hints.wrong_number(count, game)  # true even if they are only the kept dice, dropped back in
    return hints.PASSED_OVER if passed and passed.chance > _WORTH_SAYING and not passed.in_view else None
