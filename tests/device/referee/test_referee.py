"""The referee alone, told of rests that the virtual tray seldom makes."""

from itertools import count

import pytest

from device.referee import Referee, step
from device.referee.events import Play, Played, Tick
from device.rules import HouseRules, Throw
from device.table import Table
from vision.reading import Die
from vision.watch import Activity, Arrival, Lying, Rest

ROLLED, UNCOVERED = Arrival.ROLLED, Arrival.UNCOVERED


class Told:
    def __init__(self):
        self.table = Table.in_memory()
        self.referee = Referee(self.table.new_game(["Red", "Blue"], HouseRules.parse({})))
        self.t, self.dice, self.plays, self._ids = 0, [], [], count(1)

    def rest(self, *new, gone=(), covered=False, after=2.0, **options):
        """`new` are faces that rolled, or (face, arrival, seconds ago). `gone` are the faces taken away."""
        self.t += after
        self.dice = [Lying(each.id, each.die, Arrival.STAYED, each.since) for each in self.dice]
        for face in gone:
            self.dice.remove(next(each for each in reversed(self.dice) if each.die.value == face))
        for face, arrival, ago in (each if isinstance(each, tuple) else (each, ROLLED, 0.2) for each in new):
            number = next(self._ids)
            self.dice.append(Lying(number, Die(face, 200 * number, 100, 50, 1), arrival, self.t - ago, **options))
        self._tell(Rest(self.t, tuple(self.dice), covered))
        self._tell(Tick(self.t, Activity.HAND if covered else Activity.STILL))

    @property
    def throws(self):
        return [sorted(move.faces) for play in self.plays for move in play.moves if isinstance(move, Throw)]

    def _tell(self, event):
        self.referee, action = step(self.referee, event)
        if isinstance(action, Play):
            self.plays.append(action)
            self._tell(Played(self.table.play(action.moves)))


@pytest.fixture
def cargo_in_hand():
    told = Told()
    told.rest(6, 5, 4, 2, 1)
    told.rest(gone=[2, 1])
    return told


def test_cargo_scooped_up_by_a_hand_that_never_left_still_counts(cargo_in_hand):
    cargo_in_hand.rest(3, 4, covered=True)
    assert len(cargo_in_hand.throws) == 1
    cargo_in_hand.rest(gone=[4], covered=True, after=0.3)
    assert cargo_in_hand.throws[1:] == [[3, 4]]


def test_two_dice_beside_a_hand_may_be_the_first_of_the_next_players_five(cargo_in_hand):
    cargo_in_hand.rest(3, 4, gone=[6, 5, 4], covered=True)
    cargo_in_hand.rest(*[(face, UNCOVERED, 0.1) for face in (1, 1, 2)], after=0.3, hidden=1.0)
    assert cargo_in_hand.throws[1:] == [[1, 1, 2, 3, 4]]


def test_a_late_die_that_stops_under_the_hand_completes_the_throw(cargo_in_hand):
    cargo_in_hand.rest(3)
    cargo_in_hand.rest((2, UNCOVERED, 0.2))
    assert cargo_in_hand.throws[1:] == [[2, 3]]


def test_a_die_laid_down_and_one_thrown_make_a_question(cargo_in_hand):
    cargo_in_hand.rest((2, UNCOVERED, 0.2))
    cargo_in_hand.rest(3)
    assert sorted(cargo_in_hand.referee.question.faces) == [2, 3]


def test_a_crew_die_dropped_into_the_corner_is_not_thrown(cargo_in_hand):
    cargo_in_hand.rest((6, UNCOVERED, 1.2), (5, UNCOVERED, 0.7), 4, gone=[6, 5, 4])
    cargo_in_hand.rest(3, 3)
    assert cargo_in_hand.throws[1:] == [[3, 3]]


def test_a_throw_that_a_knock_may_have_muddled_is_marked(cargo_in_hand):
    cargo_in_hand.rest(3, 3, mistakable=True)
    assert [play.unconfirmed for play in cargo_in_hand.plays] == [False, True]


def test_the_same_five_faces_arriving_one_by_one_make_a_question():
    told = Told()
    told.rest(3, 3, 2, 2, 1)
    told.rest(gone=[3, 3, 2, 2, 1])
    told.rest(*[(face, ROLLED, 0.3 * place) for place, face in enumerate((3, 3, 2, 2, 1))])
    assert (len(told.throws), told.referee.question.text) == (1, "Is this Red's throw?")
