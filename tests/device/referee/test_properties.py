"""What must hold whatever the tray shows and whatever people press."""

import json
import random
from contextlib import suppress
from dataclasses import asdict

import pytest

from device.referee.press import Press
from device.referee.wanted import wanted_by
from device.rules import BadInput, HandTurn, IllegalMove, Join, Leave, SitOut, Skip, Stand, Throw
from device.table import Source
from tests.device.referee.made_up import MadeUp
from vision.reading import Reason
from vision.watch import Activity, Arrival

RULES = [
    {},
    {"shifting_cargo": True},
    {"mate": True, "dropping_anchor": True},
    {"first_sets_limit": True, "starter": "high_die"},
    {"target": 10, "finish_round": True},
    {"next_starter": "admirals_choice"},
]
NAMES = ("Red", "Blue", "Green", "Gold")
SEEDS, STEPS = range(30), 40


class Muddle(MadeUp):
    """Random dice, presses and taps. The table is checked as each of the tray's moves reaches it."""

    def __init__(self, seed):
        super().__init__(NAMES[:3], **RULES[seed % len(RULES)])
        self.random, self.illegal, self.overwritten = random.Random(seed), [], []
        self._play, self.table.play = self.table.play, self._checked_play
        self._tapping = self._overtake = False
        self._confirmed = set()

    def _checked_play(self, moves, source, **options):
        if self._overtake and not self._tapping:
            self._overtake = False
            self.use_tablet()
        before = self.table.snapshot
        try:
            after = self._play(moves, source, **options)
        except IllegalMove as error:
            if not self._tapping and options["version"] == before.version:
                self.illegal.append((moves, error))
            raise
        last = before.record.log[-1] if options.get("amend") else None
        if last and (last.source is not Source.CAMERA or last.version in self._confirmed):
            self.overwritten.append(last)
        return after

    def faces(self, count):
        return self.random.choices(range(1, 7), weights=(1, 1, 1, 2, 2, 2), k=count)

    def some(self):
        return self.random.sample(self.dice, self.random.randint(0, len(self.dice)))

    def odd_die(self):
        pick, chance = self.random.choice, self.random.random
        return self.die(
            self.faces(1)[0],
            doubt=pick([None] * 12 + list(Reason)),
            arrival=pick([Arrival.ROLLED, *(each for each in Arrival if each is not Arrival.STAYED)]),
            ago=pick([0.1, 0.2, 0.2, 1.0]),
            at=(600 * chance(), 400 * chance()),
            suspect=chance() < 0.05,
            hand=pick([0, 0, 0, chance()]),
            raised=pick([0, 0, 0, 0.3]),
            unseen=chance() < 0.05,
        )

    def throw(self):
        """As the rules want, but often with a die in doubt."""
        sizes = wanted_by(self.game).sizes or (5,)
        self.rest(gone=self.random.choice([self.dice, self.dice, self.some()]))
        doubts = [self.random.choice([None] * 8 + [Reason.UNCLEAR, Reason.COCKED]) for _ in range(5)]
        faces = self.faces(self.random.choice(sizes))
        self.rest(*(self.die(face, doubt=doubt) for face, doubt in zip(faces, doubts, strict=False)))

    def jumble(self):
        gone, covered = self.some(), self.random.random() < 0.3
        room = max(0, 7 - len(self.dice) + len(gone))
        new = [self.odd_die() for _ in range(min(room, self.random.randint(0, 5)))]
        self.rest(*new, gone=gone, covered=covered, hidden=covered, after=self.random.choice([1.1, 2, 6]))

    def look_again(self):
        for die in self.some()[:1]:
            self.read_as(die, self.faces(1)[0], self.random.choice([None, None, Reason.UNCLEAR]))
        self.rest(after=0.4)

    def pass_time(self):
        if self.random.random() < 0.2:
            self.go_blind(5)
            self.rest(*(self.die(face, unseen=True) for face in self.faces(2)), gone=self.dice[-2:], blind=5)
        else:
            self.wait(self.random.choice([0.1, 1, 5]), self.random.choice(list(Activity)))

    def press(self):
        self.pipeline.press(self.random.choice([Press.STAND] * 6 + [Press.UNDO] * 3 + list(Press)))

    def answer(self):
        if question := self.question:
            faces = self.random.choice([None, question.faces, self.faces(len(question.faces))])
            version = self.table.snapshot.version
            self.pipeline.answer(question.id, faces)
            self._confirmed.add(version + 1 if faces and self.table.snapshot.version > version else None)
        elif self.pipeline.status.can_reread:
            self.pipeline.reread()
            self.rest(after=0.3)

    def use_tablet(self):
        table, name = self.table, self.random.choice(NAMES)
        typed = Throw(tuple(self.faces(self.random.choice(wanted_by(self.game).sizes or (5,)))))
        moves = [typed, typed, Stand(), Stand(), Skip(), Join(name), Leave(name), HandTurn(name), SitOut(name)]
        taps = [lambda move=move: self.tap(move) for move in moves]
        self._tapping = True
        with suppress(IllegalMove, BadInput):
            self.random.choice([*taps, table.undo, table.redo, self.correct, self.correct, self.resume])()
        self._tapping = False

    def correct(self):
        played = self.table.snapshot.record.played
        if throws := [(place, each.move) for place, each in enumerate(played) if isinstance(each.move, Throw)]:
            place, throw = self.random.choice(throws[-3:])
            self.table.correct(place, Throw(tuple(self.faces(len(throw.faces)))), confirm=True)

    def resume(self):
        if self.table.snapshot.paused:
            self.table.set_paused(False)

    def overtake_next_move(self):
        self._overtake = True

    def go_on(self, steps):
        acts = [self.throw, self.jumble, self.look_again, self.pass_time, self.press, self.answer, self.use_tablet]
        for act in self.random.choices([*acts, self.overtake_next_move], (5, 4, 2, 2, 2, 3, 3, 1), k=steps):
            act()
            assert self.pipeline.status.state
        self._overtake = False

    def settle(self):
        """Leaves a game that awaits dice, with no question open."""
        self.resume()
        self.rest()
        self.wait(15)
        for _ in range(4):
            if self.question:
                self.answer()
        assert not self.question
        if not wanted_by(self.game).sizes:
            self.table.new_game(NAMES[:2], self.game.rules)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_move_is_illegal_and_none_replaces_a_persons(seed):
    muddle = Muddle(seed)
    muddle.go_on(STEPS)
    assert (muddle.illegal, muddle.overwritten) == ([], [])


@pytest.mark.parametrize("seed", SEEDS)
def test_clearing_the_tray_and_throwing_always_counts(seed):
    muddle = Muddle(seed)
    for _ in range(6):
        muddle.go_on(muddle.random.randint(1, 8))
        muddle.settle()
        muddle.clear()
        muddle.settle()
        muddle.wait(5)
        log, faces = muddle.table.snapshot.record.log, muddle.faces(wanted_by(muddle.game).sizes[0])
        muddle.rest(*faces)
        *kept, last = muddle.table.snapshot.record.log or [None]
        assert kept == list(log), (muddle.hint, muddle.question)
        assert last
        assert sorted(last.moves[-1].faces) == sorted(faces)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_legal_number_of_rolled_dice_is_never_met_with_silence(seed):
    muddle = Muddle(seed)
    for _ in range(6):
        muddle.go_on(muddle.random.randint(1, 8))
        muddle.resume()
        if sizes := wanted_by(muddle.game).sizes:
            version = muddle.table.snapshot.version
            muddle.rest(*muddle.faces(muddle.random.choice(sizes)), gone=muddle.some())
            assert muddle.table.snapshot.version > version or muddle.question or muddle.hint


def test_evidence_is_plain_data():
    muddle = Muddle(0)
    muddle.go_on(STEPS)
    assert any(rest.dice and rest.departures for rest in muddle.rests)
    for rest in muddle.rests:
        saved = json.loads(json.dumps(asdict(rest), allow_nan=False))
        assert [each["die"]["value"] for each in saved["dice"]] == [each.die.value for each in rest.dice]
