"""Why dice do not count. A legal number of new dice is never met with silence."""

from collections import Counter

from device.referee import words
from device.referee.landing import Landing
from device.referee.wanted import is_fourth_throw, wanted_by
from device.rules import Game
from vision.watch.follower import Verdict
from vision.watch.tracker import Track, Tracker, faces_of

_STEADY_S, _HIDDEN_S = 0.25, 1.0
_WORTH_SAYING = 0.1  # the chance of a throw that was passed over


def new_dice(tracker: Tracker) -> list[Track]:
    return [each for each in tracker.in_view if each.rested and each.born > tracker.mark and each.quality > 0.8]


def wrong_number(count: int, game: Game) -> str:
    if is_fourth_throw(count, game):
        return words.turn_is_over(game)
    return words.too_few(count, game) if count < max(wanted_by(game).sizes, default=0) else words.too_many(game)


def not_thrown(tracker: Tracker, game: Game | None, verdict: Verdict, passed_over: Landing | None) -> str | None:
    """`passed_over` is the likeliest legal throw since the mark."""
    wanted, new, steady = wanted_by(game), faces_of(new_dice(tracker)), tracker.t - tracker.changed
    if verdict.busy > 1 / 2:
        return words.PARTLY_HIDDEN if steady > _HIDDEN_S else None
    if verdict.revised > _WORTH_SAYING and steady > _STEADY_S:
        return words.NOT_AS_TOLD
    old = faces_of(track for track in tracker.lost if track.born <= tracker.mark <= track.seen + 1)
    strangers = new - old - Counter(wanted.crew)
    if tracker.woke > tracker.mark and strangers:
        return words.COULD_NOT_SEE
    legal = strangers and {new.total(), strangers.total()} & {*wanted.sizes}
    if new and steady > _STEADY_S and (legal or (passed_over and passed_over.in_view)):
        return words.NOT_THROWN
    return words.PASSED_OVER if passed_over and passed_over.chance > _WORTH_SAYING and not passed_over.in_view else None
