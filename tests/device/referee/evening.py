"""A game at the virtual tray, followed from its rendered pictures."""

from benchmarks.scripted.tray import ScriptedTray
from device.status import Press
from tests.device.referee.followed import Followed


class Evening(Followed):
    """The tray's verbs are the players' hands. Each method here lets the camera catch up before it returns."""

    def __init__(self, tray=None, *, start=True, **rules):
        self.tray = tray or ScriptedTray(seed=1, fps=10)
        self.outline = self.tray.outline
        super().__init__(["Red", "Blue"] if start else (), rules)
        self.wait()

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

    def pick_up(self, *faces):
        self.tray.pick_up(*faces)

    def press(self, press=Press.STAND, at=None):
        self.film(at)
        self.pipeline.press(press)
        if at is None:
            self.wait()
