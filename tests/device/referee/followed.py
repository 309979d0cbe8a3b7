"""A game with the real follower, referee and table behind it. Subclasses bring the dice."""

import math

import pytest

from device.pipeline import Pipeline
from device.rules.engine import play
from device.rules.house import HouseRules
from device.rules.moves import ChooseStarter, Skip, Stand, Throw
from device.storage.record import Source
from device.table.table import Table
from vision.reading import Reason

MARKED = pytest.mark.xfail(reason="the model is not quite sure of these dice, so the throw is marked", strict=True)
"""Apply it once the faces have been checked."""


def doubting(observation, is_doubted, reason=Reason.UNCLEAR):
    """As if the reader doubted those dice."""
    found = observation.detections
    doubted = found and tuple(each._replace(doubt=reason) if is_doubted(each) else each for each in found)
    return observation._replace(detections=doubted)


class Followed:
    outline, reason = None, Reason.UNCLEAR

    def __init__(self, names, rules):
        self.table = Table.in_memory()
        if names:
            self.table.new_game(names, HouseRules.parse(rules))
        self.blinks, self._doubted = 0, []
        self.unclear = set()
        """Faces that the reader is made to doubt."""
        self.restart()

    def restart(self):
        self.pipeline = Pipeline(self.table, outline=self.outline, listener=self)
        observe = self.pipeline.observe
        self.pipeline.observe = lambda observation, frame=None: observe(self._doubting(observation), frame)

    def _doubting(self, observation):
        """A die stays in doubt for as long as it lies there."""
        found = observation.detections or ()
        self._doubted += [each for each in found if each.value in self.unclear and each.still]

        def lay_there(seen):
            return any(seen.value == each.value and math.dist(seen[:2], each[:2]) < 5 for each in self._doubted[-20:])

        return doubting(observation, lambda seen: seen.value in self.unclear or lay_there(seen), self.reason)

    def rethrow(self, picked_up, *faces, **how):
        self.pick_up(*picked_up)
        return self.throw(*faces, **how)

    def tap(self, *moves):
        self.table.play(moves, Source.TABLET)

    def type_in(self, script):
        """Throws and stands on the tablet, written like "65221 433 stand"."""
        for word in script.split():
            self.tap(Stand() if word == "stand" else Throw(tuple(map(int, word))))
        self.wait()

    @property
    def game(self):
        return self.table.snapshot.game

    @property
    def hint(self):
        return self.pipeline.status.hint

    @property
    def question(self):
        return self.pipeline.status.question

    @property
    def sheet(self):
        """Every move so far, like "Red 65221", "Red stands". A throw that nobody confirmed ends in "?"."""
        record, lines = self.table.snapshot.record, []
        game = record.opening()
        for played in record.played:
            move, player = played.move, game.turn.player
            if isinstance(move, Throw):
                faces = "".join(map(str, sorted(move.faces, reverse=True)))
                lines.append(f"{player} {faces}{'?' if played.unconfirmed else ''}")
            elif isinstance(move, ChooseStarter):
                lines.append(f"{move.player} starts")
            else:
                lines.append(f"{player} {'ends unseen' if move == Skip(unseen=True) else 'stands'}")
            game = play(game, move)
        return lines

    @property
    def unmarked(self):
        return [line.rstrip("?") for line in self.sheet]

    # The pipeline's listener

    def observed(self, observation, frame):
        pass

    def counted(self, snapshot):
        pass

    def refused(self):
        self.blinks += 1
