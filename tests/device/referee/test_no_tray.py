import numpy as np

from benchmarks.scripted.tray import ScriptedTray
from device.pipeline import NO_TRAY, Pipeline
from device.status import TrayState
from device.table.table import Table
from vision.frame import Frame


def test_a_camera_that_shows_no_tray_says_so_until_it_is_pointed_at_one():
    table, tray, noise = Table.in_memory(), ScriptedTray(1, fps=5), np.random.default_rng(0)
    pipeline = Pipeline(table)
    for tick in range(-10, 0):
        pipeline.see(Frame(tick / 5, noise.integers(140, 146, tray.picture().shape, np.uint8)))
    assert (pipeline.status.state, pipeline.status.faults) == (TrayState.NO_TRAY, (NO_TRAY,))
    tray.wait(7)
    for frame in tray.frames():
        pipeline.see(frame)
    assert (pipeline.status.state, pipeline.status.faults) == (TrayState.READY, ())
    table.close()
