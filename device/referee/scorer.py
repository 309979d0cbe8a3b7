"""Writes landings into the game, or holds one back as a question. It changes only moves that are the tray's own."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Protocol

from device.referee import hints
from device.referee.hindsight import History, Step, histories
from device.referee.landing import FAIR, GUESS, SURE, Landing
from device.referee.wanted import UNSEEN, guessed, guesses_kept, wanted_by
from device.rules.correction import replay
from device.rules.game import Game
from device.rules.house import DICE
from device.rules.moves import Move, Stand, Throw
from device.status import Question
from device.storage.failures import StorageError
from device.storage.record import Source, StoredQuestion
from device.table.snapshot import Snapshot
from device.table.table import Table
from vision.reading import Reason

_BETTER = 0.5  # how much less another history must cost, to take the place of the one played
_REPLACED = 0.1  # the chance left to a throw in question, when other dice have taken its place
_LOOKS_BACK = 7


def _are_unrelated(one: Landing, other: Landing) -> bool:
    return {*one.tracks}.isdisjoint(other.tracks) and sorted(one.faces) != sorted(other.faces)


class ScorerListener(Protocol):
    def picture(self, landing: Landing, *, ringed: bool) -> bytes | None:
        """Of the dice, when they were last all in view."""

    def counted(self, snapshot: Snapshot) -> None: ...


class Scorer:
    """Its commands raise as the table's do."""

    def __init__(self, table: Table, source: Source, listener: ScorerListener) -> None:
        self._table, self._source, self._listener = table, source, listener
        self._questions = 0
        self._before_last: Game | None = None
        self.asked: Landing | None = None
        self.picture: bytes | None = None
        """Of the dice that were last asked about."""
        self.times: dict[int, float] = {}
        """When the dice of each recent step of the table landed."""
        self.restart(table.snapshot)

    def restart(self, snapshot: Snapshot) -> None:
        """A person has changed the game, so all that went before is settled. A stored question still stands."""
        self.snapshot, self._base, self._played = snapshot, snapshot.game, tuple[Step, ...]()
        if not (stored := snapshot.record and snapshot.record.question):
            self.asked = None
        elif self.asked is None or (stored.id, stored.faces) != (self._questions, self.asked.faces):
            self.asked = Landing(
                stored.faces, tuple(Reason(each) if each else None for each in stored.doubts), 0, GUESS, stored.keep
            )
            self._questions, self.picture = stored.id, None
        self._stored = stored or None
        self.correction: str | None = None
        """The hint, if the latest landing changed throws that were on the sheet."""
        self.landings = [self.asked] if self.asked else []

    @property
    def game(self) -> Game | None:
        return None if self.snapshot.paused else self.snapshot.game

    @property
    def logo(self) -> int | None:
        return self.snapshot.record.logo if self.snapshot.record else None

    @property
    def guess(self) -> tuple[Move, ...]:
        return guessed(self._stored if self.asked else None, self.snapshot.game)

    @property
    def question(self) -> Question | None:
        if not (self.asked and self.game and (guess := self.guess)):
            return None
        before = guess[:-1] if isinstance(guess[-1], Throw | Stand) else guess
        turn, faces = replay(self.game, before).turn, self.asked.faces
        player, doubtful = turn.player if turn else "", tuple(n for n, doubt in enumerate(self.asked.doubts) if doubt)
        text = hints.question(self.asked, guess, self.game, player)
        return Question(self._questions, text, player, faces, doubtful, self.picture is not None)

    @property
    def last(self) -> Landing | None:
        """The one in question, or else the last that was counted, while the tray may still change it."""
        return self.asked or (self._played[-1].landing if self._played else None)

    @property
    def last_faces(self) -> Sequence[int]:
        """Of the dice in question, or else of the game's last throw, whoever gave it."""
        if self.last:
            return self.last.faces
        played = record.played[-2:] if (record := self.snapshot.record) else ()
        return next((each.move.faces for each in reversed(played) if isinstance(each.move, Throw)), ())

    @property
    def game_before_last(self) -> Game | None:
        return self.game if self.asked or not self._played else self._before_last

    def note(self, landing: Landing) -> None:
        """Remembers it for hindsight, in place of earlier views of the same dice."""
        counted, dice = [self.asked, *(step.landing for step in self._played)], set(landing.tracks)
        self.landings = [*(each for each in self.landings if each in counted or dice.isdisjoint(each.tracks)), landing]
        while len(self.landings) > _LOOKS_BACK and self.landings[0] is not self.asked and self._base:
            if self.landings.pop(0) in counted:
                self._base, self._played = replay(self._base, self._played[0].moves), self._played[1:]

    def has_noted(self, landing: Landing) -> bool:
        return any(set(each.tracks) == set(landing.tracks) for each in self.landings)

    def take(self, landing: Landing, *, revises: bool = False, ask: bool = False) -> tuple[Game | None, str | None]:
        """Counts it or asks about it, if any likely history has it. Gives the game before it, and a hint."""
        old, asked = self.last if revises else None, self.asked
        if not old:
            self.note(landing)
            ask |= bool(self.game and not replay(self.game, self.guess).turn)  # the game may be over
        elif old.keep and old.tracks == landing.tracks:  # the kept die may have been moved since
            landing = replace(landing, keep=old.keep)
        gone = [replace(old, chance=_REPLACED)] if old and old is asked and _are_unrelated(old, landing) else []
        if ousts := bool(gone) and not any(gone[0].doubts):  # nobody was told to throw them again
            landing = replace(landing, chance=min(landing.chance, FAIR))
        before = [each for each in self.landings if each is not old and each is not landing]
        best, likeliest = self._likeliest(before, replace(landing, chance=1.0), old)
        if not (best and self._base):
            return None, None
        earlier, moves, amends = best.steps[:-1], best.steps[-1].moves, old not in (None, asked)
        game = replay(self._base, [move for step in earlier for move in step.moves])
        withdrawn = amends and self._played[-1].moves != moves
        rewrites, looked_back = self._play_earlier(earlier, amends=amends)
        if UNSEEN in moves and amends and not rewrites:  # only a question may end a turn unseen
            self.snapshot = self._table.undo(source=self._source, version=self.snapshot.version)
            self._played = self._played[:-1]
        unsure = ask or not likeliest or rewrites or UNSEEN in moves or landing.chance < FAIR
        doubtful = unsure or (any(landing.doubts) and isinstance(moves[-1], Throw))
        if doubtful and len(self._played) <= len(earlier):  # one that takes a counted throw's place is only marked
            landing = landing.as_guess() if unsure else landing
            self._ask(landing, missed=UNSEEN in moves, again=old is not None and not amends)
        else:
            implies_stand = old is not None and amends and len(old.faces) < len(landing.faces) == DICE
            marked = doubtful or implies_stand or landing.chance < SURE or guesses_kept(moves, game)
            picture = self._listener.picture(landing, ringed=False)
            self._play(Step(landing, moves), len(earlier), unconfirmed=marked, picture=picture)
        self.landings = [*before, *gone, landing]
        if looked_back:
            hint: str | None = hints.LOOKED_BACK
        elif isinstance(moves[-1], Stand) and not self.asked:
            hint = hints.ONLY_STAND
        elif ousts or (asked and not old and all(step.landing is not asked for step in earlier)):
            hint = hints.THROWN_AGAIN
        else:
            hint = hints.amended(landing.faces) if amends else None
        self.correction = hint if looked_back or withdrawn or ousts else None
        return game, hint

    def answer(self, faces: Sequence[int] | None) -> None:
        """A person says what the dice in question are or, with None, that they were no throw."""
        asked, version = self.asked, self.snapshot.version
        if asked is None or faces is None:
            self.restart(self._table.ask(None, version=version))
            return
        agreed = sorted(faces) == sorted(asked.faces) or not any(isinstance(move, Throw) for move in self.guess)
        faces, source = (asked.faces, self._source) if agreed else (tuple(faces), Source.TABLET)
        moves = guessed(self._stored and replace(self._stored, faces=faces), self.snapshot.game)
        unasked = agreed and (UNSEEN in moves or not isinstance(moves[-1], Throw))  # the yes was not about the faces
        marked = guesses_kept(moves, self.snapshot.game) or (unasked and any(asked.doubts))
        self.restart(self._table.play(moves, source, version=version, unconfirmed=marked, picture=self.picture))
        self._listener.counted(self.snapshot)
        logos = {face for face, doubt in zip(faces, asked.doubts, strict=True) if doubt is Reason.LOGO}
        if logos in ({1}, {6}) and not unasked:  # makers replace no other face
            self.set_logo(logos.pop())

    def take_guess(self) -> None:
        """Nobody will answer."""
        if self.asked:
            self._play(Step(self.asked, self.guess), len(self._played), unconfirmed=True, picture=self.picture)

    def mark_last(self) -> None:
        """The tray is no longer sure of its last throw."""
        last = record.played[-1] if self._played and not self.asked and (record := self.snapshot.record) else None
        if last and isinstance(last.move, Throw) and not last.unconfirmed:
            self._play(
                self._played[-1], len(self._played) - 1, unconfirmed=True, picture=self._table.picture(last.step)
            )

    def set_logo(self, face: int | None) -> None:
        with suppress(StorageError):
            self.snapshot = self._table.set_logo(face, version=self.snapshot.version)

    def _likeliest(self, before: list[Landing], landing: Landing, old: Landing | None) -> tuple[History | None, bool]:
        """Of those that count the landing, and whether no other is likelier. Dice that fit always have one."""
        played = tuple(step for step in self._played if step.landing is not old)
        missed = self.asked if UNSEEN in self.guess else None
        found = histories(self._base, [*before, landing], played, missed) if self._base else []
        found.sort(key=lambda each: each.cost + _BETTER * (each.steps[: len(played)] != played))
        best = next((each for each in found if each.steps and each.steps[-1].landing is landing), None)
        fits = len(landing.faces) in wanted_by(self.game_before_last if old else self.game).sizes
        return (best, True) if best and best is found[0] else (best if fits else None, False)

    def _play_earlier(self, steps: Sequence[Step], *, amends: bool) -> tuple[bool, bool]:
        """Those that are new. Says whether any on the sheet are lost, and whether more than a guess was taken."""
        asked, played = self.asked, self._played
        same = sum(steps[: number + 1] == played[: number + 1] for number in range(len(steps)))
        for number, step in enumerate(steps[same:], same):
            self._play(step, number, unconfirmed=True, picture=self.picture if step.landing is asked else None)
        rewrites = len(played) - same > amends
        return rewrites, rewrites or any(step.landing is not asked for step in steps[same:])

    def _play(self, step: Step, number: int, *, unconfirmed: bool, picture: bytes | None) -> None:
        """As the tray's step of that `number`, in place of all from there on."""
        version, amend = self.snapshot.version, len(self._played) - number
        self.snapshot = self._table.play(
            step.moves, self._source, version=version, unconfirmed=unconfirmed, amend=amend, picture=picture
        )
        self._played, self.asked = (*self._played[:number], step), None
        self._before_last = self.snapshot.change.before
        self.times = dict([*self.times.items(), (self.snapshot.version, step.landing.t)][-_LOOKS_BACK:])
        self._listener.counted(self.snapshot)

    def _ask(self, landing: Landing, *, missed: bool, again: bool) -> None:
        number = self._questions + (not again)
        stored = StoredQuestion(number, landing.faces, landing.doubts, landing.keep, missed)
        with suppress(StorageError):  # it can still be answered
            self.snapshot = self._table.ask(stored, version=self.snapshot.version)
        self.asked, self._stored, self._questions = landing, stored, number
        self.picture = self._listener.picture(landing, ringed=True)
