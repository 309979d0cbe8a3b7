"""The real table and server, behind a tray that is steered by hand."""

from dataclasses import replace

from benchmarks._chromium import HOST
from device.care.care import Care
from device.rules.house import HouseRules
from device.rules.moves import Stand, Throw
from device.scoreboard.server import serve
from device.settings.values import Settings
from device.storage.record import Source
from device.table.table import Table
from tests.web.fake_tray import FakeTray


class Rig:
    def __init__(self, folder, *, camera="pi", tray_type=FakeTray, **serving):
        self.folder = folder
        self.port = 0
        self._make_tray = lambda table: tray_type(table, camera)
        self._serving = serving
        self.care = Care(folder, Settings(camera=camera), start_again=lambda: None)
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop()

    def start(self):
        self.table = Table.open(self.folder)
        self.tray = self._make_tray(self.table)
        self.care.settings = replace(self.care.settings, port=self.port, host_names=(HOST,))
        self._server = serve(self.table, self.tray, self.care, **self._serving)
        self.port = self._server.port

    def stop(self):
        self._server.close()
        self.table.close()

    def restart_when_asked(self, tablet):
        tablet.page.get_by_text("The tray is restarting").wait_for()
        assert self.care.is_restarting
        self.stop()
        self.care.while_stopped()
        self.start()

    @property
    def game(self):
        return self.table.snapshot.game

    @property
    def version(self):
        return self.table.snapshot.version

    def new_game(self, *names, coach=False, **rules):
        self.table.new_game(list(names or ("Red", "Blue")), HouseRules.parse(rules), coach=coach)

    def hold_both_when_asked(self, tablet):
        tablet.page.get_by_text("Hold both buttons on the tray for").wait_for()
        self.tray.hold_both()

    def play(self, script):
        """Plays throws and stands, written like "65221 433 stand"."""
        for word in script.split():
            if word == "stand":
                self.table.play([Stand()], Source.BUTTON)
            else:
                self.table.play([Throw(tuple(map(int, word)))], Source.CAMERA)
