"""A game at the virtual tray, followed by the real reader, watcher, referee and table."""

from dataclasses import replace

from device.cameras.virtual import VirtualTray
from device.panel import Press
from device.pipeline import Pipeline
from device.rules import ChooseStarter, HouseRules, Stand, Throw, play
from device.table import Source, Table
from vision.reader import read
from vision.reading import Reading, Reason


class Evening:
    """The tray's verbs are the players' hands. Each method here lets the camera catch up before it returns."""

    def __init__(self, tray=None, *, start=True, **rules):
        self.tray = tray or VirtualTray(seed=1, fps=10)
        self.table = Table.in_memory()
        if start:
            self.table.new_game(["Red", "Blue"], HouseRules.parse(rules))
        self.blinks = self.readings = 0
        self.unclear = set()
        """Faces that the reader is made to doubt."""
        self.restart()
        self.wait()

    def restart(self):
        self.pipeline = Pipeline(self.table, outline=self.tray.outline, read=self._read, listener=self)

    def film(self, until=None):
        for frame in self.tray.frames(until):
            self.pipeline.see(frame)

    def wait(self, seconds=0.6):
        self.tray.wait(seconds)
        self.film()

    def throw(self, *faces, **how):
        dice = self.tray.throw(*faces, **how)
        self.wait()
        return dice

    def rethrow(self, picked_up, *faces, **how):
        self.tray.pick_up(*picked_up)
        return self.throw(*faces, **how)

    def press(self, press=Press.STAND, at=None):
        self.film(at)
        self.pipeline.press(press)
        if at is None:
            self.wait()

    def type_in(self, script):
        """Throws and stands on the tablet, written like "65221 433 stand"."""
        for word in script.split():
            self.table.play([Stand() if word == "stand" else Throw(tuple(map(int, word)))], Source.TABLET)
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
            else:
                lines.append(f"{move.player} starts" if isinstance(move, ChooseStarter) else f"{player} stands")
            game = play(game, move)
        return lines

    def _read(self, picture, **options):
        self.readings += 1
        reading = read(picture, **options)
        dice = (replace(die, doubt=Reason.UNCLEAR) if die.value in self.unclear else die for die in reading.dice)
        return Reading(tuple(dice), reading.doubts)

    # The pipeline's listener

    def rested(self, frame, rest):
        pass

    def counted(self, snapshot):
        pass

    def refused(self):
        self.blinks += 1
