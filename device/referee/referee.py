"""Decides when the follower's verdict is to be acted on."""

import math
from collections.abc import Sequence
from dataclasses import replace

from device.referee import hints
from device.referee.landing import FAIR, SURE, WORTH_ASKING, Landing, landing_of
from device.referee.lying import are_other_dice, asked_about, lie_unturned, to_read_again
from device.referee.scorer import Scorer
from device.referee.wanted import UNSEEN, afterwards, wanted_by
from device.rules.correction import replay
from device.rules.game import Game
from device.rules.house import DICE
from device.rules.moves import Throw
from device.table.snapshot import ChangeKind, Snapshot
from vision.reading import Reason
from vision.watch.detection import Observation
from vision.watch.follower import Follower, Verdict
from vision.watch.inputs import Wanted
from vision.watch.track import Track

_POSSIBLE, _CERTAIN = 0.01, 0.995  # the least chance worth a thought, and that needs no second verdict in a still tray
_SECOND_THOUGHTS = 0.05  # the chance left to a throw that was likely for a time
_CALM_S, _BUSY_WAIT_S, _LONGEST_WAIT_S = 0.25, 4.0, 2.5  # the second is multiplied by the chance of more dice
_TOGETHER_S = 0.8
_AMENDABLE_S = 5.0  # in which the throw that ended a game may be read better, or joined by a late die
_LATE_DIE_S = 3.0  # after the first, in which that die must land
_TOLD_S = 4.0  # in which dice that were tapped in may come to light. Later, the same faces are a question


def _only_joining(verdict: Verdict, last: Landing) -> Verdict:
    """Once the game is over, people play with the dice. Only a second cargo die may still belong to it."""
    pairs = (each for each in verdict.candidates if each.revises and len(each.tracks) == 2)
    prompt = (each for each in pairs if abs(each.tracks[0].born - each.tracks[1].born) < _LATE_DIE_S)
    return verdict._replace(candidates=[each for each in prompt if {*last.tracks} < {*each.tracks}])


class Referee:
    def __init__(self, scorer: Scorer) -> None:
        self.scorer, self.follower, self.verdict = scorer, Follower(), Verdict()
        self.last_verdict: tuple[Verdict, tuple[int, ...]] = self.verdict, ()
        """With the sizes of throw that were wanted. Unlike `verdict`, it outlasts being acted on."""
        self.t = self._waiting_since = self._busy_since = -math.inf
        self.dice_due_at = -math.inf
        """When dice that are known to be on their way will have stopped."""
        self.landing: Landing | None = None
        """The likeliest dice to have been thrown since the last that counted."""
        self._passed: Landing | None = None
        """The likeliest legal throw at any time since then."""
        self.undone: Landing | None = None
        self._counted: Sequence[Track] = ()
        """The dice of the game's last throw, if the camera saw it."""
        self._notice: str | None = None
        """A hint that stays until dice are thrown."""
        self._hint: str | None = None
        self._revises = self._steady = self.rereading = False
        self._suspect: Sequence[Track] = ()
        """Dice that did not count when they landed. If they come to make a throw, that is a question."""
        self._overtaken_at = -math.inf
        """When a throw was tapped in as other dice landed. Those are a question too."""
        self._told: Sequence[int] = ()
        """A throw that was tapped in before the camera had seen it."""
        self._expect()

    @property
    def hint(self) -> str | None:
        """A game that is over wants no dice, but a change to its last throws may have changed the winner."""
        if self.scorer.asked:
            return None
        return self._notice or self._hint if self.wanted.sizes else self.scorer.correction

    @property
    def can_reread(self) -> bool:
        return self.undone is not None or self.hint == hints.NOT_THROWN

    @property
    def is_waiting(self) -> bool:
        """For dice that will be counted or asked about in a moment."""
        return self._waiting_since > -math.inf

    def see(self, observation: Observation) -> None:
        self.t, tracker = observation.t, self.follower.tracker
        if (logo := self.scorer.logo) and (seen := observation.detections):
            observation = observation._replace(detections=tuple(each.with_logo_as(logo) for each in seen))
        due = self.follower.see(observation)
        asked = None if self.follower.memory.last or not self.wanted.sizes else self.scorer.asked
        if asked and (dice := asked_about(asked, tracker)):
            self.follower.count(dice, wanted_by(self.scorer.game), tracker.mark, in_question=True)
            self._counted = dice
        told = self._told if self.t - max(tracker.mark, tracker.woke) < _TOLD_S else ()
        if told and lie_unturned(told, tracker, self.wanted):
            if all(each.rested for each in tracker.in_view if not each.reading.doubt):  # no more are coming into view
                self._tell(())
        elif due and self.wanted.sizes:
            self._weigh(self.follower.verdict(self.wanted))
        elif due and self.scorer.game and (last := self.scorer.last) and self.t - last.t < _AMENDABLE_S:
            self._weigh(_only_joining(self.follower.verdict(afterwards(self.scorer.game)), last))
        gone = self.undone and self.t - tracker.moved > _CALM_S and not any(each.in_view for each in self.undone.tracks)
        if gone or (self.undone and observation.blind):
            self.undone = self._notice = None
        if self.rereading and observation.detections is not None:
            self._read_again()
        elif self.landing and self.is_waiting and (observation.blind or self._has_waited(self.landing)):
            self._take(self.landing)

    def answer(self, faces: Sequence[int] | None) -> None:
        guess, asked = self.scorer.guess, self.scorer.asked
        more = self.is_waiting or self.verdict.busy > 1 / 2
        self.scorer.answer(faces)
        if faces is None:
            self._mark(self.follower.tracker.mark)
            if UNSEEN in guess:
                self._none_missed(self._counted)
            self._counted = ()
        elif asked and sorted(faces) != sorted(asked.faces) and (more or not asked.in_view):
            self._tell(faces)  # dice have been thrown again
        self._expect()
        self.follower.memory.last_sizes = ()

    def take_guess(self) -> None:
        self.scorer.take_guess()
        self._expect()

    def refuse(self, reason: str) -> None:
        """The table would not take a move."""
        self.undone = self.landing
        self._mark(self.t, notice=hints.NOT_COUNTED if self.undone else reason)

    def changed(self, snapshot: Snapshot) -> None:
        """A person has changed the game."""
        scorer, change, lying, wanted = self.scorer, snapshot.change, self.landing, self.wanted
        asked, missed, counted = scorer.asked, UNSEEN in scorer.guess, self._counted
        lying = lying if lying and lying.chance > 1 / 2 and not self._revises else None
        scorer.restart(snapshot)
        settled = asked and not scorer.asked
        typed = [move.faces for move in change.moves if isinstance(move, Throw) and change.kind is ChangeKind.MOVE]
        if scorer.logo in change.faces_taken_back:
            scorer.set_logo(None)  # the answer about the logo may have been the mistake
        landed = lying.faces if lying else ()
        earlier = bool(typed) and are_other_dice(typed[-1], landed, self.follower.tracker, wanted_by(scorer.game))
        if (typed and not earlier) or change.kind in (ChangeKind.NEW_GAME, ChangeKind.PAUSE, ChangeKind.RESUME):
            cut_short = change.kind is not ChangeKind.NEW_GAME and (self.is_waiting or self._notice == hints.OVERTAKEN)
            self._tell(typed[-1] if typed else ())
            self._notice = hints.OVERTAKEN if cut_short and not typed else None
        elif earlier or change.kind is ChangeKind.UNDO or settled:
            undone = counted if change.camera_step is not None else ()
            self._mark(self.follower.tracker.mark, notice=hints.TAKEN_BACK if undone else None)
            self.undone = self._landing(undone, 1, Wanted()) if undone else None
        if any(isinstance(move, Throw) for move in change.moves) or settled or change.kind is ChangeKind.NEW_GAME:
            self._counted = ()
        if scorer.asked and not scorer.guess:
            self.answer(None)
            self._notice = hints.OVERTAKEN
        self._expect()
        self.follower.memory.last_sizes = ()
        if self.undone and change.kind is not ChangeKind.UNDO and self.wanted.sizes != wanted.sizes:
            self.undone = self._notice = None
        if earlier:
            self._overtaken_at = self.t
        elif lying and self.wanted.sizes != wanted.sizes and change.kind is not ChangeKind.MOVE:
            self._suspect = lying.tracks
        if missed and settled and change.kind is ChangeKind.OTHER:
            self._none_missed(counted)

    def _none_missed(self, five: Sequence[Track]) -> None:
        """So those dice are too many, or else the throw of the player whose turn it is."""
        if (game := self.scorer.game) and DICE not in wanted_by(game).sizes:
            self._notice = hints.too_many(game)
        elif five:
            self.undone, self._notice = self._landing(five, 1, Wanted()), hints.TAKEN_BACK

    def _expect(self) -> None:
        """While a question is open, its guess is taken to be right."""
        scorer, guess = self.scorer, self.scorer.guess
        self._game: Game | None = scorer.game and replay(scorer.game, guess)
        self.wanted = wanted_by(self._game)
        if guess and self._game and not self.wanted.sizes:
            self.wanted = afterwards(self._game) if isinstance(guess[-1], Throw) else wanted_by(scorer.game)
        self.follower.memory.in_question = scorer.asked is not None
        self.follower.look_again()

    def _mark(
        self, t: float, landing: Landing | None = None, game: Game | None = None, notice: str | None = None
    ) -> None:
        self.follower.count(landing.tracks if landing else (), wanted_by(game), t)
        self.verdict, self.landing, self._waiting_since = Verdict(), None, -math.inf
        self._hint, self._notice, self._passed = None, notice, None

    def _landing(self, tracks: Sequence[Track], chance: float, wanted: Wanted) -> Landing:
        return landing_of(tracks, chance, self.t, wanted, self.follower)

    def _weigh(self, verdict: Verdict) -> None:
        before, complete = self.landing, 1 - self.verdict.busy
        self.verdict, self.last_verdict = verdict, (verdict, self.wanted.sizes)
        landing, due = self._likeliest(verdict)
        self.landing, passed = landing, self._passed
        self._steady = bool(before and landing and before.faces == landing.faces)
        if passed and verdict.busy > 1 / 2 and self.t - max(track.seen for track in passed.tracks) > _TOGETHER_S:
            # The next dice are on their way, and may show that these were a throw.
            lasted = before and before.faces == passed.faces
            chance = before.chance * complete if before and lasted else min(passed.chance, _SECOND_THOUGHTS)
            self.scorer.note(replace(passed, chance=chance))
            self._passed = passed = None
        self._busy_since = self._busy_since if verdict.busy > 1 / 2 else self.t
        if verdict.busy > 1 / 2 or due:
            self.undone = self._notice = None
        sizes = wanted_by(self.scorer.game_before_last).sizes if self._revises else self.wanted.sizes
        fits = landing and len(landing.faces) in (*sizes, DICE)
        if landing and fits and self._steady and not self._revises and (not passed or landing.chance > passed.chance):
            self._passed = landing
        if due and fits:
            self._waiting_since = self._waiting_since if self.is_waiting else self.t
            return
        self._hint = None
        waited, self._waiting_since = self.is_waiting and self.t - self._waiting_since > 2 * _CALM_S, -math.inf
        lying = landing and landing.chance > 1 / 2 and all(each.rested or not each.in_view for each in landing.tracks)
        if waited and passed and passed.chance >= FAIR and not passed.in_view:  # taken away while a doubt was waited on
            self._revises = False
            self._take(replace(passed, t=self.t))
        elif self._revises or not (landing and lying):
            self._hint = hints.not_thrown(self.follower.tracker, self._game, verdict, self._passed, self._busy_since)
            if self._hint == hints.NOT_AS_TOLD and verdict.revised >= WORTH_ASKING:
                self.scorer.mark_last()
        elif game := self._game_in_play():
            self._wrong_number(landing, game)

    def _game_in_play(self) -> Game | None:
        """With the guess taken or, if that would end it, without. A throw doubted only for its faces does end it."""
        if self._game and self._game.turn:
            return self._game
        asked, guess = self.scorer.asked, self.scorer.guess
        if not (asked and guess) or (any(asked.doubts) and isinstance(guess[-1], Throw)):
            return None
        return self.scorer.game

    def _likeliest(self, verdict: Verdict) -> tuple[Landing | None, bool]:
        """And whether it is likely enough to be counted or asked about."""
        last, was_wanted = self.scorer.last, self.scorer.game_before_last
        may_revise = verdict.revised >= 1 / 2 and (self.scorer.asked or verdict.candidates[0].chance >= 1 / 2)
        candidates = [each for each in verdict.candidates if may_revise or not each.revises]
        legal = [each for each in candidates if each.revises or len(each.tracks) in (*self.wanted.sizes, DICE)]
        if sum(each.chance for each in legal) >= WORTH_ASKING and candidates[0].chance <= 1 / 2:
            candidates = legal  # a wrong number of dice is not likely enough for a hint
        best = next(iter(candidates), None)
        due = sum(each.chance for each in candidates if best and len(each.tracks) == len(best.tracks)) >= WORTH_ASKING
        self._revises = bool(best and best.revises)
        lifted = last and Reason.COCKED in last.doubts and self.t - self.follower.tracker.moved < _CALM_S
        if last and last.tracks and not due and last.in_view and not lifted:  # its dice may be seen better by now
            again = self._landing(last.tracks, last.chance, wanted_by(was_wanted))
            if not any(again.doubts) and (any(last.doubts) or again.faces != last.faces):
                self._revises = True
                return again, True
        if not best or best.chance < _POSSIBLE:
            return None, False
        settled = best.chance / max(1 - verdict.busy, 1 / 2)  # the doubt that more dice are coming is waited out
        chance = min(settled, 1 if verdict.busy < WORTH_ASKING else FAIR)
        landing = self._landing(best.tracks, chance, wanted_by(was_wanted) if best.revises else self.wanted)
        same = best.revises and last and any(last.doubts) and sorted(last.faces) == sorted(landing.faces)
        if last and same and not all(map(self.follower.tracker.rolled_in, best.tracks)):  # a die was laid flat
            landing = replace(landing, chance=max(last.chance, FAIR))
        return landing, due

    def _has_waited(self, landing: Landing) -> bool:
        """A sure throw counts at once. A doubt gets time to clear, which passes half as fast while something moves."""
        waited, calm, busy = self.t - self._waiting_since, self.t - self.follower.tracker.moved, self.verdict.busy
        read = not any(landing.doubts) and all(track.reading.checked or not track.in_view for track in landing.tracks)
        steady = self._steady or (calm > 0 and landing.chance >= _CERTAIN)
        if waited >= _LONGEST_WAIT_S or (read and steady and landing.chance >= SURE and busy < 1 - SURE):
            return True
        if landing.in_view:  # dice that have gone get no clearer
            waited = 0 if Reason.HIDDEN in landing.doubts else max(min(waited, calm), waited / 2)
        elif landing.chance >= FAIR and not any(track.in_view for track in landing.tracks):
            busy = 0  # they have all been picked up, so none is still to come
        unsure = 4 * _CALM_S if landing.in_view and calm > _CALM_S else 2 * _CALM_S  # lying untouched tells for a throw
        enough = _CALM_S if landing.chance >= FAIR or any(landing.doubts) else unsure
        return waited >= max(enough, _BUSY_WAIT_S * busy)

    def _take(self, landing: Landing, *, asked_for: bool = False) -> None:
        tracks, revises, hint = landing.tracks, self._revises and not asked_for, None
        game, apart = self._game, max(each.born for each in tracks) - min(each.born for each in tracks)
        last = self.scorer.last
        if revises and last and not self.scorer.asked and sorted(last.faces) == sorted(landing.faces):
            game = self.scorer.game_before_last
        elif revises and last is None:
            record = self.scorer.snapshot.record
            said = [sorted(move.faces) for move in (record.moves[-2:] if record else ()) if isinstance(move, Throw)]
            hint = None if sorted(landing.faces) in said else hints.NOT_AS_TOLD
            new = [track for track in tracks if self.follower.tracker.rolled_in(track)]
            if len(new) in self.wanted.sizes:  # a person has settled that throw, so these may be the next
                self._revises, self._suspect = False, new
                self._take(self._landing(new, 1, self.wanted))
                return
        elif not revises and game and not game.turn and len(tracks) == DICE and UNSEEN not in self.scorer.guess:
            self.scorer.take_guess()  # it ends the game, so these dice only show that nobody will answer
            tracks = ()
        else:
            suspect = [track in self._suspect for track in tracks]
            odd = all(suspect) or (any(suspect) and apart > _TOGETHER_S)
            odd |= bool(self._told) and lie_unturned(self._told, self.follower.tracker, self.wanted)
            odd |= any(self.follower.tracker.mark < each.trail.began <= self._overtaken_at for each in tracks)
            odd |= any(each.after_blind or each.out_of_turn >= WORTH_ASKING for each in tracks)
            game, hint = self.scorer.take(landing, revises=revises, ask=odd and not asked_for)
            hint = hint or (hints.too_many(self._game) if game is None and self._game and self._game.turn else None)
        self._mark(landing.t, landing, game, hint)
        self._told, self._suspect, self.undone, self._counted = (), (), None, tracks
        self._expect()

    def _wrong_number(self, landing: Landing, game: Game) -> None:
        """Hindsight may find that it is the right one, unless more dice are likely to come."""
        self._hint = hints.wrong_number(len(landing.faces), game)
        if self.verdict.busy <= 1 / 2 and not self.scorer.has_noted(landing):
            before, notice = self.scorer.take(landing)
            if before:
                self._mark(landing.t, landing, before, notice)
                self._counted = landing.tracks
                self._expect()

    def _tell(self, faces: Sequence[int]) -> None:
        """A person has given the faces of all that was thrown until now."""
        seen = self._passed and sorted(self._passed.faces) == sorted(faces)  # though they may have gone by now
        self._mark(self.t)
        self._told, self.undone = () if seen or lie_unturned(faces, self.follower.tracker, self.wanted) else faces, None

    def _read_again(self) -> None:
        self.rereading = False
        if tracks := to_read_again(self.undone, self.follower.tracker, self.wanted):
            self._take(self._landing(tracks, 1, self.wanted), asked_for=True)
        else:
            self.undone, self._notice = None, hints.CANNOT_REREAD
