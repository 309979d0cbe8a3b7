"""What must hold whatever the tray shows and whatever people press."""

import random
from contextlib import suppress

import pytest

from device.referee.wanted import wanted_by
from device.rules.errors import BadInput, IllegalMove
from device.rules.moves import HandTurn, Join, Leave, SitOut, Skip, Stand, Throw
from device.status import Press
from device.storage.record import Source
from tests.device.referee.simulated import Simulated
from training.following.styles import STYLES
from training.following.world import Die

RULES = [
    {},
    {"shifting_cargo": True},
    {"mate": True, "dropping_anchor": True},
    {"first_sets_limit": True, "starter": "high_die"},
    {"target": 10, "finish_round": True},
    {"next_starter": "admirals_choice"},
]
NAMES = ("Red", "Blue", "Green", "Gold")
SEEDS, STEPS = range(18), 40


class RandomPlay(Simulated):
    """Random dice, presses and taps. The table is checked as each of the tray's moves reaches it."""

    def __init__(self, seed):
        super().__init__(NAMES[:3], seed, **RULES[seed % len(RULES)])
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
        replaced = before.record.log[len(before.record.log) - options.get("amend", 0) :]
        self.overwritten += [
            each for each in replaced if each.source is not Source.CAMERA or each.version in self._confirmed
        ]
        return after

    def faces(self, count):
        return self.random.choices(range(1, 7), weights=(1, 1, 1, 2, 2, 2), k=count)

    def make_room(self, count):
        """Picks up that many dice, or more."""
        least = max(0, len(self.dice) + count - 5)
        if taken := self.random.sample(self.dice, self.random.randint(least, len(self.dice))):
            self.pick_up(*taken)

    def throw_as_wanted(self):
        """Often with a die in doubt."""
        self.make_room(count := self.random.choice(wanted_by(self.game).sizes or (5,)))
        self.throw(*self.faces(count), unclear=self.faces(self.random.random() < 0.4))

    def jumble(self):
        """Any number of dice arrive in any way. What comes next may not wait for them."""
        self.make_room(count := self.random.randint(1, 5))
        self.let_go(*self.faces(count), style=self.random.choice(list(STYLES)))
        self.wait(self.random.choice([0.3, 1.1, 2, 6]))

    def turn_over(self):
        if self.dice:
            self.pick_up(self.random.choice(self.dice))
            self.hands.put_down([Die(*self.faces(1))], *self.world.free_spot(*self.world.spot(), 0.1))
            self.hands.leave()

    def pass_time(self):
        if self.random.random() < 0.2:
            with self.in_the_dark():
                self.jumble()
        else:
            self.wait(self.random.choice([0.1, 1, 5]))

    def press_stand(self):
        self.pipeline.press(Press.STAND)

    def press(self):
        self.pipeline.press(self.random.choice([Press.STAND] * 6 + [Press.UNDO] * 3 + list(Press)))

    def answer(self):
        if question := self.question:
            faces = self.random.choice([None, question.faces, self.faces(len(question.faces))])
            version = self.table.snapshot.version
            self._overtake = False
            self.pipeline.answer(question.id, faces)
            self._confirmed.add(version + 1 if faces and self.table.snapshot.version > version else None)
        elif self.pipeline.status.can_reread:
            self.pipeline.reread()
            self.wait()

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
        acts = [
            self.throw_as_wanted,
            self.jumble,
            self.turn_over,
            self.pass_time,
            self.press,
            self.answer,
            self.use_tablet,
        ]
        for act in self.random.choices([*acts, self.overtake_next_move], (5, 4, 2, 2, 2, 3, 3, 1), k=steps):
            act()
            assert self.pipeline.status.state
        self._overtake = False

    def calm_down(self):
        """Leaves a game that awaits dice, with no question open."""
        self.resume()
        self.wait(15)
        for _ in range(4):
            if self.question:
                self.answer()
        assert not self.question
        if not wanted_by(self.game).sizes:
            self.table.new_game(NAMES[:2], self.game.rules)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_move_is_illegal_and_none_replaces_a_persons(seed):
    muddle = RandomPlay(seed)
    muddle.go_on(STEPS)
    assert (muddle.illegal, muddle.overwritten) == ([], [])


ASKS = pytest.mark.xfail(reason="after many uncounted dice the model is unsure, so the tray asks", strict=True)


@pytest.mark.parametrize("seed", [pytest.param(seed, marks=[ASKS] * (seed == 7)) for seed in SEEDS])
def test_clearing_the_tray_and_throwing_always_counts(seed):
    muddle = RandomPlay(seed)
    for _ in range(6):
        muddle.go_on(muddle.random.randint(1, 8))
        muddle.calm_down()
        muddle.pick_up()
        muddle.calm_down()
        muddle.wait(5)
        log, faces = muddle.table.snapshot.record.log, muddle.faces(wanted_by(muddle.game).sizes[0])
        muddle.throw(*faces)
        if muddle.question and muddle.question.text.startswith("Did I miss a throw?"):  # the muddle looked like a turn
            muddle.press_stand()
        *kept, last = muddle.table.snapshot.record.log or [None]
        assert kept == list(log), (muddle.hint, muddle.question)
        assert last
        assert sorted(last.moves[-1].faces) == sorted(faces)


@pytest.mark.parametrize("seed", [*SEEDS, 67, 109, 114])  # in these three, the dice seem to join the last throw
def test_a_legal_number_of_rolled_dice_is_never_met_with_silence(seed):
    muddle = RandomPlay(seed)
    for _ in range(6):
        muddle.go_on(muddle.random.randint(1, 8))
        muddle.resume()
        if sizes := wanted_by(muddle.game).sizes:
            muddle.make_room(count := muddle.random.choice(sizes))
            version = muddle.table.snapshot.version
            muddle.throw(*muddle.faces(count))
            while muddle.pipeline.referee.pending.is_waiting:  # a doubt is given its time to clear
                muddle.wait(0.1)
            assert muddle.table.snapshot.version > version or muddle.question or muddle.hint
