"""The scorer alone, given far odder landings than a model would give it."""

import random
from contextlib import suppress

import pytest

from device.referee.landing import Landing
from device.referee.scorer import Scorer
from device.referee.wanted import wanted_by
from device.rules.correction import replay
from device.rules.errors import IllegalMove
from device.rules.house import HouseRules
from device.rules.moves import Skip, Stand, Throw
from device.storage.record import Source
from device.table.table import Table
from vision.reading import Reason

RULES = {
    "mate": [False, False, True],
    "shifting_cargo": [False, True, True],
    "dropping_anchor": [False, False, True],
    "first_sets_limit": [False, False, True],
    "scoring": ["target", "rounds", "points", "chips", "single_round"],
    "ties": ["roll_off", "split", "carry"],
    "starter": ["listed", "high_die"],
    "next_starter": ["same", "winner", "admirals_choice"],
}


class Track:
    out_of_turn = 0


class RandomLandings:
    def __init__(self, seed):
        self.random, self.table = random.Random(seed), Table.in_memory()
        rules = {name: self.random.choice(choices) for name, choices in RULES.items()}
        self.table.new_game(["Red", "Blue"], HouseRules.parse(rules))
        self.restart()

    def restart(self):
        self.scorer = Scorer(self.table, Source.CAMERA, self)

    def faces(self, count):
        crew = [6, 5, 4] if count == 5 and self.random.random() < 0.5 else []
        return (*crew, *self.random.choices(range(1, 7), k=count - len(crew)))

    def land(self):
        scorer, choice = self.scorer, self.random.choice
        revises = bool(scorer.last) and self.random.random() < 0.4
        wanted = wanted_by(scorer.game_before_last if revises else replay(scorer.game, scorer.guess))
        if wanted.sizes:
            count = choice([*wanted.sizes * 3, 5, 5 if revises else self.random.randint(1, 5)])
            doubts = tuple(choice([None] * 12 + [Reason.STACKED, Reason.UNCLEAR]) for _ in range(count))
            keep = choice([None, *wanted.cargo]) if count < len(wanted.cargo) else None
            tracks = scorer.last.tracks if revises and choice([0, 1]) else tuple(Track() for _ in range(count))
            landing = Landing(self.faces(count), doubts, 0, choice([1, 1, 0.9, 0.5, 0.2]), keep, tracks)
            scorer.take(landing, revises=revises)

    def answer(self):
        if question := self.scorer.question:
            self.scorer.answer(self.random.choice([None, question.faces, self.faces(len(question.faces))]))
            assert self.scorer.question is None

    def tap(self):
        scorer = self.scorer
        typed = Throw(self.faces(self.random.choice(wanted_by(scorer.game).sizes or (5,))))
        move = self.random.choice([Stand(), Stand(), Skip(), typed, None])
        with suppress(IllegalMove):
            self.table.play([move], Source.TABLET) if move else self.table.undo()
        scorer.restart(self.table.snapshot)

    def picture(self, landing, *, ringed):
        return None

    def counted(self, snapshot):
        pass


@pytest.mark.parametrize("seed", range(30))
def test_every_question_can_be_answered_even_after_a_restart(seed):
    game = RandomLandings(seed)
    for act in game.random.choices([game.land, game.answer, game.tap, game.restart], (14, 2, 2, 1), k=30):
        act()
        stored = Scorer(game.table, Source.CAMERA, game)
        assert replay(stored.game, stored.guess) == replay(game.scorer.game, game.scorer.guess)
    game.answer()
