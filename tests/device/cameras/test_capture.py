from unittest.mock import Mock

import pytest

from device.cameras import CameraError
from device.cameras.capture import capture
from vision.frame import Frame


class StopAfter:
    """A stop event whose waits take no time, and that is set once they add up to `seconds`."""

    def __init__(self, seconds):
        self.seconds, self.waits = seconds, []

    def is_set(self):
        return sum(self.waits) >= self.seconds

    def wait(self, seconds):
        self.waits.append(seconds)
        return self.is_set()


def camera(*items):
    def frames():
        for item in items:
            if isinstance(item, Exception):
                raise item
            yield Frame(item, None)

    return Mock(frames=frames)


def film(openings, seconds, on_stuck=bool):
    seen, stop = [], StopAfter(seconds)
    openings = [*openings, *[CameraError("absent")] * 100]
    capture(Mock(side_effect=openings), lambda item: seen.append(getattr(item, "t", str(item))), stop, on_stuck)
    return seen, stop.waits


def test_a_camera_plugged_in_late_and_unplugged_again_is_followed():
    cameras = [camera(1, 2, CameraError("unplugged")), camera(3, CameraError("stalled"))]
    seen, waits = film([CameraError("absent"), CameraError("absent"), *cameras], seconds=2.5)
    assert seen == ["absent", "absent", 1, 2, "unplugged", 3, "stalled"]
    assert waits == [0.5, 1, 0.5, 0.5]
    assert [each.close.call_count for each in cameras] == [1, 1]


def test_a_lasting_fault_is_delivered_every_few_seconds_and_logged_once(caplog):
    on_stuck = Mock()
    seen, waits = film([], seconds=120, on_stuck=on_stuck)
    assert len(seen) == len(waits)
    assert max(waits) == 4
    assert caplog.messages == ["absent"]
    on_stuck.assert_called_once_with(False)


def test_a_camera_that_worked_and_will_not_come_back_asks_once_for_a_restart():
    on_stuck = Mock()
    film([camera(1, CameraError("stalled"))], seconds=10, on_stuck=on_stuck)
    on_stuck.assert_not_called()
    film([camera(1, CameraError("stalled"))], seconds=120, on_stuck=on_stuck)
    on_stuck.assert_called_once_with(True)


def test_a_video_is_never_scored_twice():
    seen, _ = film([camera(1, 2), camera(1, 2)], seconds=10)
    assert seen == [1, 2, *["The video has ended."] * 5]


def test_a_bug_in_a_camera_library_is_a_fault_and_not_a_dead_thread():
    broken = camera(KeyError("ExposureTime"))
    broken.close.side_effect = OSError("gone")
    seen, _ = film([broken, camera(1, CameraError("stalled"))], seconds=1)
    assert seen == ["The camera failed: 'ExposureTime'", 1, "stalled"]


def test_a_failure_in_the_caller_is_not_blamed_on_the_camera():
    working = camera(1, 2)
    with pytest.raises(ZeroDivisionError):
        capture(lambda: working, lambda item: 1 / 0, StopAfter(10))
    working.close.assert_called_once()
