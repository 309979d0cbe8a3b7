"""Stand on the page waits for dice that are landing, as the button does."""

from threading import Thread

import pytest

from device.live import live_tray
from device.rules.errors import IllegalMove
from device.rules.moves import Stand, Throw
from device.status import Press, TrayState
from tests.device.live.test_live_tray import Rig
from tests.web import site


def tap_stand_as_cargo_lands(tmp_path, monkeypatch, *, late=False, **how):
    rig = Rig(tmp_path)
    rig.table.play([Throw((6, 5, 4, 2, 1))])
    monkeypatch.setattr(site.Table, "in_memory", lambda: rig.table)
    monkeypatch.setattr(site, "FakeTray", lambda *_: rig.live)
    monkeypatch.setattr(live_tray, "_LONGEST_LANDING_S", 120)  # it is real time, and the computer may be busy
    page = site.Site(tmp_path)

    if late:
        rig.scene.throw(6)
        rig.scene.wait(1)
        rig.scene.throw(3)
    else:
        rig.scene.throw(6, 3, **how)
    rig.scene.wait(3)
    frames = iter(list(rig.scene.frames()))
    while rig.live.status.state is not TrayState.ROLLING:
        rig.live.work(next(frames))
    camera, wait_for_dice = Thread(target=lambda: [*map(rig.live.work, frames)]), rig.live.wait_for_dice

    def land_while_waiting():
        camera.start()
        wait_for_dice()

    monkeypatch.setattr(rig.live, "wait_for_dice", land_while_waiting)
    response = page.visitor().client.post("/api/stand", json={"version": rig.table.snapshot.version})
    camera.join()
    page.close()
    return response, [played.move for played in rig.table.snapshot.record.played], rig.live.status.question


@pytest.mark.parametrize("late", [False, True], ids=["together", "one die late"])
def test_stand_tapped_as_cargo_lands_stands_on_that_cargo(tmp_path, monkeypatch, late):
    _, (_, cargo, stand), _ = tap_stand_as_cargo_lands(tmp_path, monkeypatch, late=late)
    assert (sorted(cargo.faces), stand) == ([3, 6], Stand())


def test_it_is_refused_if_that_cargo_needs_a_question(tmp_path, monkeypatch):
    response, moves, question = tap_stand_as_cargo_lands(tmp_path, monkeypatch, lands="cocked")
    assert "has a question about those dice" in response.json["error"]
    assert (len(moves), len(question.faces)) == (1, 2)


def test_it_waits_as_long_as_the_button_for_a_die_that_spins(tmp_path, monkeypatch):
    rig = Rig(tmp_path)
    rig.table.play([Throw((6, 5, 4, 2, 1))])
    rig.scene.throw(6, 3, spins=8)
    rig.scene.wait(3)
    frames = iter(list(rig.scene.frames()))
    while rig.live.status.state is not TrayState.ROLLING:
        rig.live.work(pressed := next(frames))

    def wait_by_the_films_clock(have_landed, seconds):
        while not have_landed() and (frame := next(frames)).t < pressed.t + seconds:
            rig.live.work(frame)

    monkeypatch.setattr(rig.live._lock, "wait_for", wait_by_the_films_clock)
    rig.live.wait_for_dice()
    last = rig.table.snapshot.record.played[-1].move
    assert sorted(last.faces) == [3, 6]


def test_the_undo_button_cancels_it_and_takes_nothing_back(tmp_path, monkeypatch):
    rig = Rig(tmp_path)
    rig.table.play([Throw((6, 5, 4, 2, 1))])
    rig.scene.throw(6, 3)
    rig.scene.wait(3)
    frames = iter(list(rig.scene.frames()))
    while rig.live.status.state is not TrayState.ROLLING:
        rig.live.work(next(frames))

    def press_undo_while_waiting(is_over, _):
        assert not is_over()
        rig.live.work(Press.UNDO)
        assert is_over()

    monkeypatch.setattr(rig.live._lock, "wait_for", press_undo_while_waiting)
    with pytest.raises(IllegalMove, match="cancelled"):
        rig.live.wait_for_dice()
    assert (rig.table.snapshot.record.moves, rig.live.status.stand_waits) == ([Throw((6, 5, 4, 2, 1))], False)


def test_it_is_refused_if_all_the_dice_were_thrown_well_after_it(tmp_path, monkeypatch):
    rig = Rig(tmp_path)
    rig.scene.throw(2, 3, 2)
    rig.scene.wait(0.5)
    rig.scene.pick_up()
    rig.scene.throw(6, 5, 4, 1, 1)
    rig.scene.wait(3)
    frames = iter(list(rig.scene.frames()))
    while rig.live.status.state is not TrayState.ROLLING:
        rig.live.work(next(frames))
    monkeypatch.setattr(rig.live._lock, "wait_for", lambda *_: [*map(rig.live.work, frames)])
    with pytest.raises(IllegalMove, match="thrown after"):
        rig.live.wait_for_dice()
    assert [sorted(move.faces) for move in rig.table.snapshot.record.moves] == [[1, 1, 4, 5, 6]]
    assert not rig.live.status.stand_waits
