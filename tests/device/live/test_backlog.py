"""A reader slower than the camera loses no throw and does not fall behind."""

from itertools import pairwise

import numpy as np

from benchmarks.scripted.tray import ScriptedTray
from device.live.backlog import MOST_FRAMES, Backlog
from device.status import Press
from tests.device.referee.evening import Evening
from vision.frame import Frame


def drain(backlog):
    return list(iter(lambda: backlog.take(0), None))


def test_a_long_queue_is_thinned_evenly_and_keeps_every_press_in_its_place():
    backlog = Backlog()
    for number in range(45):
        backlog.put(Frame(number, np.zeros((1, 1, 3), np.uint8)))
        if number == 20:
            backlog.put(Press.STAND)
    items = drain(backlog)
    times = [item.t for item in items if isinstance(item, Frame)]
    assert (len(times), times[0], times[-1]) == (MOST_FRAMES, 0, 44)
    assert max(later - earlier for earlier, later in pairwise(times)) <= 8
    assert items.index(Press.STAND) == sum(t <= 20 for t in times)


def test_quick_play_is_followed_when_each_reading_takes_half_a_second():
    evening = Evening(ScriptedTray(seed=3, fps=15))
    tray, backlog = evening.tray, Backlog()
    tray.throw(6, 3, 3, 2, 1, quick=True)
    tray.scoop(3, 3, 2, 1)
    tray.throw(5, 2, 2, 1, quick=True)
    tray.scoop(2, 2, 1)
    tray.throw(4, 3, 3, quick=True)
    tray.wait(2)
    busy_until, seen = 0, []
    evening.observed = lambda observation, _: seen.extend([observation.moved] * (observation.detections is not None))
    for frame in tray.frames():
        backlog.put(frame)
        while busy_until <= frame.t + 1 / tray.fps and (item := backlog.take(0)):
            before = len(seen)
            evening.pipeline.see(item)
            came_to_rest = len(seen) > before and seen[-2:] == [True, False]
            busy_until = max(busy_until, item.t) + 0.025 + 0.5 * came_to_rest
    assert evening.sheet == ["Red 63321", "Red 5221", "Red 433"]
    assert drain(backlog) == []
