"""A game followed from made-up evidence, with no pictures. It is much quicker than an `Evening`."""

from dataclasses import replace
from itertools import count

from device.pipeline import Pipeline
from device.referee.events import Blind, Tick
from device.rules import HouseRules
from device.table import Source, Table
from tests.device.referee.evening import Evening
from vision.reading import Die
from vision.watch import Activity, Arrival, Lying, Rest
from vision.watch.evidence import Departure


class MadeUp:
    game, hint, question, sheet = Evening.game, Evening.hint, Evening.question, Evening.sheet

    def __init__(self, names=("Red", "Blue"), **rules):
        self.table = Table.in_memory()
        self.table.new_game(names, HouseRules.parse(rules))
        self.pipeline = Pipeline(self.table)
        self.t, self.dice, self.rests, self._ids = 0.0, [], [], count(1)

    def die(self, face, *, doubt=None, arrival=Arrival.ROLLED, ago=0.2, at=None, **options):
        """A die for the next rest, far from every other unless `at` says where."""
        number = next(self._ids)
        x, y = at or (200 * number, 100)
        return Lying(number, Die(face, x, y, 50, 0.6 if doubt else 1, doubt=doubt), arrival, -ago, **options)

    def rest(self, *new, gone=(), covered=False, hidden=False, after=2.0, blind=0.0):
        """`new` are faces that rolled, or come from `die`. Returns them as they lie."""
        before, self.t = self.t, self.t + after
        new = [each if isinstance(each, Lying) else self.die(each) for each in new]
        new = [replace(each, since=self.t + each.since) if each.since <= 0 else each for each in new]
        went = [each.id for each in gone]
        left = before + after / 4
        departures = tuple(Departure(number, left, None if hidden else left) for number in went)
        self.dice = [*(replace(each, arrival=Arrival.STAYED) for each in self.dice if each.id not in went), *new]
        self.rests.append(Rest(self.t, tuple(self.dice), covered, departures, blind))
        self.pipeline.hear(self.rests[-1])
        self.wait(0, Activity.HAND if covered else Activity.STILL)
        return new

    def clear(self):
        self.rest(gone=self.dice)

    def read_as(self, lying, face, doubt=None):
        """The next rest shows this die in its place, with another face."""
        die = Die(face, lying.die.x, lying.die.y, 50, 0.6 if doubt else 1, doubt=doubt)
        self.dice = [replace(each, die=die) if each.id == lying.id else each for each in self.dice]

    def wait(self, seconds, activity=Activity.STILL):
        self.t += seconds
        self.pipeline.hear(Tick(self.t, activity))

    def go_blind(self, seconds):
        self.t += seconds
        self.pipeline.hear(Blind(self.t))

    def tap(self, *moves):
        self.table.play(moves, Source.TABLET)
