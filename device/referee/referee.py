"""Acts on the follower's verdicts, and keeps it in step with what people do to the game."""

import math
from collections.abc import Sequence
from dataclasses import replace

from device.referee import hints
from device.referee.landing import FAIR, SURE, TOGETHER_S, WORTH_ASKING, Landing, landing_of
from device.referee.lying import are_other_dice, asked_about, lie_unturned, to_read_again
from device.referee.pending import CALM_S, Pending
from device.referee.scorer import Scorer
from device.referee.uncounted import hint_about
from device.referee.wanted import UNSEEN, afterwards, wanted_by
from device.rules.correction import replay
from device.rules.game import Game
from device.rules.house import DICE
from device.rules.moves import Throw
from device.table.snapshot import ChangeKind, Snapshot
from vision.watch.detection import Observation
from vision.watch.follower import Follower, Verdict
from vision.watch.inputs import Wanted
from vision.watch.track import Track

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
        self.scorer, self.follower = scorer, Follower()
        self.pending = Pending(self.follower, scorer)
        self.last_verdict: tuple[Verdict, tuple[int, ...]] = Verdict(), ()
        """With the sizes of throw that were wanted. It outlasts being acted on."""
        self.dice_due_at = -math.inf
        """When dice that are known to be on their way will have stopped."""
        self.undone: Landing | None = None
        self._counted: Sequence[Track] = ()
        """The dice of the game's last throw, if the camera saw it."""
        self._notice: str | None = None
        """A hint that stays until dice are thrown."""
        self._hint: str | None = None
        self.rereading = False
        self._suspect: Sequence[Track] = ()
        """Dice that did not count when they landed. If they come to make a throw, that is a question."""
        self._overtaken_at = -math.inf
        """When a throw was tapped in as other dice landed. Those are a question too."""
        self._told: Sequence[int] = ()
        """A throw that was tapped in before the camera had seen it."""
        self._expect()

    @property
    def t(self) -> float:
        return self.follower.tracker.heard

    @property
    def hint(self) -> str | None:
        """A game that is over wants no dice, but a change to its last throws may have changed the winner."""
        if self.scorer.asked:
            return None
        return self._notice or self._hint if self.wanted.sizes else self.scorer.correction

    @property
    def can_reread(self) -> bool:
        return self.undone is not None or self.hint == hints.NOT_THROWN

    def go_on_with(self, follower: Follower) -> None:
        """One that a recording has stored."""
        self.follower, self.pending = follower, Pending(follower, self.scorer)

    def see(self, observation: Observation) -> None:
        tracker = self.follower.tracker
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
        pending, undone = self.pending, self.undone
        if undone and (
            observation.blind or (pending.calm > CALM_S and not any(each.in_view for each in undone.tracks))
        ):
            self.undone = self._notice = None
        outdated = self.wanted.sizes not in ((), self.last_verdict[1])  # the dice are about to be judged again
        if self.rereading and observation.detections is not None:
            self._read_again()
        elif pending.landing and pending.is_waiting and (observation.blind or (pending.is_ripe and not outdated)):
            self._take(pending.landing, revises=pending.revises)

    def answer(self, faces: Sequence[int] | None) -> None:
        guess, asked = self.scorer.guess, self.scorer.asked
        more = self.pending.is_waiting or self.pending.verdict.busy > 1 / 2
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
        self.undone = self.pending.landing
        self._mark(self.t, notice=hints.NOT_COUNTED if self.undone else reason)

    def changed(self, snapshot: Snapshot) -> None:
        """A person has changed the game."""
        scorer, change, pending, sizes = self.scorer, snapshot.change, self.pending, self.wanted.sizes
        asked, missed, counted, lying = scorer.asked, UNSEEN in scorer.guess, self._counted, pending.likely
        scorer.restart(snapshot)
        settled, throws = asked and not scorer.asked, [move for move in change.moves if isinstance(move, Throw)]
        if scorer.logo in change.faces_taken_back:
            scorer.set_logo(None)  # the answer about the logo may have been the mistake
        if throws and change.kind is ChangeKind.MOVE:
            self._typed_in(throws[-1].faces, lying)
        elif change.kind in (ChangeKind.NEW_GAME, ChangeKind.PAUSE, ChangeKind.RESUME):
            cut_short = pending.is_waiting or self._notice == hints.OVERTAKEN
            self._tell(())
            self._notice = hints.OVERTAKEN if cut_short and change.kind is not ChangeKind.NEW_GAME else None
        elif change.kind is ChangeKind.UNDO or settled:
            self._mark(self.follower.tracker.mark)
            self._offer_again(counted if change.camera_step is not None else ())
        if throws or settled or change.kind is ChangeKind.NEW_GAME:
            self._counted = ()
        if scorer.asked and not scorer.guess:
            self.answer(None)
            self._notice = hints.OVERTAKEN
        self._expect()
        self.follower.memory.last_sizes = ()
        if self.wanted.sizes != sizes:
            if self.undone and change.kind is not ChangeKind.UNDO:
                self.undone = self._notice = None
            if lying and change.kind is not ChangeKind.MOVE:
                self._suspect = lying.tracks
        if missed and settled and change.kind is ChangeKind.OTHER:
            self._none_missed(counted)

    def _typed_in(self, faces: Sequence[int], lying: Landing | None) -> None:
        tracker = self.follower.tracker
        if are_other_dice(faces, lying.faces if lying else (), tracker, wanted_by(self.scorer.game)):
            self._mark(tracker.mark)
            self.undone, self._overtaken_at = None, self.t
        else:
            self._tell(faces)

    def _offer_again(self, taken_back: Sequence[Track]) -> None:
        self.undone = landing_of(taken_back, 1, Wanted(), self.follower) if taken_back else None
        self._notice = hints.TAKEN_BACK if taken_back else None

    def _none_missed(self, five: Sequence[Track]) -> None:
        """So those dice are too many, or else the throw of the player whose turn it is."""
        if (game := self.scorer.game) and DICE not in wanted_by(game).sizes:
            self._notice = hints.too_many(game)
        elif five:
            self._offer_again(five)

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
        self.pending, self._hint, self._notice = Pending(self.follower, self.scorer), None, notice

    def _weigh(self, verdict: Verdict) -> None:
        pending, waited, self.last_verdict = self.pending, self.pending.waited, (verdict, self.wanted.sizes)
        if pending.weigh(verdict, self.wanted) or verdict.busy > 1 / 2:
            self.undone = self._notice = None
        if pending.is_waiting:
            return
        passed, self._hint = pending.passed, None
        new = pending.likely  # too few or too many: their hint is warning enough of a slight doubt
        if verdict.revised(self.scorer.last_faces) >= (WORTH_ASKING if new else 1 - SURE):
            self.scorer.mark_last()
        if waited > 2 * CALM_S and passed and passed.chance >= FAIR and not passed.in_view:
            self._take(replace(passed, t=self.t))  # they were taken away while a doubt was waited on
        elif not (new and all(each.rested or not each.in_view for each in new.tracks)):
            self._hint = hint_about(pending, self.follower.tracker, self._game, self.scorer.last_faces)
        elif game := self._game_in_play():
            self._wrong_number(new, game)

    def _game_in_play(self) -> Game | None:
        """With the guess taken or, if that would end it, without. A throw doubted only for its faces does end it."""
        if self._game and self._game.turn:
            return self._game
        asked, guess = self.scorer.asked, self.scorer.guess
        if not (asked and guess) or (any(asked.doubts) and isinstance(guess[-1], Throw)):
            return None
        return self.scorer.game

    def _take(self, landing: Landing, *, revises: bool = False, ask: bool | None = None) -> None:
        """Unless `ask` says, the way that the dice came decides whether they are a question."""
        scorer, game, tracks, hint = self.scorer, self._game, landing.tracks, None
        if revises and scorer.last and not scorer.asked and sorted(scorer.last.faces) == sorted(landing.faces):
            game = scorer.game_before_last
        elif revises and scorer.last is None:  # a person has settled that throw
            new = [track for track in tracks if self.follower.tracker.rolled_in(track)]
            if len(new) in self.wanted.sizes:  # so these may be the next
                self._take(landing_of(new, 1, self.wanted, self.follower), ask=True)
                return
            hint = None if sorted(landing.faces) == sorted(scorer.last_faces) else hints.NOT_AS_TOLD
        elif not revises and game and not game.turn and len(tracks) == DICE and UNSEEN not in scorer.guess:
            scorer.take_guess()  # it ends the game, so these dice only show that nobody will answer
            tracks = ()
        else:
            game, hint = scorer.take(landing, revises=revises, ask=self._came_oddly(tracks) if ask is None else ask)
            hint = hint or (hints.too_many(self._game) if game is None and self._game and self._game.turn else None)
        self._mark(landing.t, landing, game, hint)
        self._told, self._suspect, self.undone, self._counted = (), (), None, tracks
        self._expect()

    def _came_oddly(self, tracks: Sequence[Track]) -> bool:
        tracker, suspect = self.follower.tracker, [track in self._suspect for track in tracks]
        apart = max(each.born for each in tracks) - min(each.born for each in tracks)
        return (
            all(suspect)
            or (any(suspect) and apart > TOGETHER_S)
            or (bool(self._told) and lie_unturned(self._told, tracker, self.wanted))
            or any(tracker.mark < each.trail.began <= self._overtaken_at for each in tracks)
            or any(each.after_blind or each.out_of_turn >= WORTH_ASKING for each in tracks)
        )

    def _wrong_number(self, landing: Landing, game: Game) -> None:
        """Hindsight may find that it is the right one, unless more dice are likely to come."""
        self._hint = hints.wrong_number(len(landing.faces), game)
        if self.pending.verdict.busy <= 1 / 2 and not self.scorer.has_noted(landing):
            before, notice = self.scorer.take(landing)
            if before:
                self._mark(landing.t, landing, before, notice)
                self._counted = landing.tracks
                self._expect()

    def _tell(self, faces: Sequence[int]) -> None:
        """A person has given the faces of all that was thrown until now."""
        seen = (passed := self.pending.passed) and sorted(passed.faces) == sorted(faces)  # they may have gone by now
        self._mark(self.t)
        self._told, self.undone = () if seen or lie_unturned(faces, self.follower.tracker, self.wanted) else faces, None

    def _read_again(self) -> None:
        self.rereading = False
        if tracks := to_read_again(self.undone, self.follower.tracker, self.wanted):
            self._take(landing_of(tracks, 1, self.wanted, self.follower), ask=False)
        else:
            self.undone, self._notice = None, hints.CANNOT_REREAD
