"""Stand on the page waits for dice that are landing, as the button does."""

from threading import Thread

from device.live import live_tray
from device.live.status import TrayState
from device.rules import Stand, Throw
from tests.device.live.test_live_tray import Rig
from tests.web import site


def test_stand_tapped_as_cargo_lands_stands_on_that_cargo(tmp_path, monkeypatch):
    rig = Rig(tmp_path)
    rig.table.play([Throw((6, 5, 4, 2, 1))])
    monkeypatch.setattr(site.Table, "in_memory", lambda: rig.table)
    monkeypatch.setattr(site, "FakeTray", lambda *_: rig.live)
    monkeypatch.setattr(live_tray, "_LONGEST_LANDING_S", 120)  # it is real time, and the computer may be busy
    page = site.Site(tmp_path)

    rig.scene.throw(6, 3)
    rig.scene.wait(0.6)
    frames = iter(list(rig.scene.frames()))
    while rig.live.status.state is not TrayState.ROLLING:
        rig.live.work(next(frames))
    camera, wait_for_dice = Thread(target=lambda: [*map(rig.live.work, frames)]), rig.live.wait_for_dice

    def land_while_waiting():
        camera.start()
        wait_for_dice()

    monkeypatch.setattr(rig.live, "wait_for_dice", land_while_waiting)
    page.visitor().post("stand", version=rig.table.snapshot.version)
    camera.join()
    _, cargo, stand = (played.move for played in rig.table.snapshot.record.played)
    page.close()
    assert (sorted(cargo.faces), stand) == ([3, 6], Stand())
