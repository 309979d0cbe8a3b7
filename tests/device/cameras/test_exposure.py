import numpy as np
import pytest

from device.cameras.exposure import ExposureControl, flicker_safe

FELT = np.full((9, 16), 110, np.uint8)


@pytest.mark.parametrize(
    ("metered", "locked"),
    [
        ((14_000, 1.0), (10_000, 1.4)),
        ((33_000, 2.0), (30_000, 2.2)),
        ((66_000, 10.0), (60_000, 11.0)),
        ((8_000, 1.0), (10_000, 1.0)),
        ((2_000, 1.0), (2_000, 1.0)),
    ],
    ids=["a bright lamp", "a living room", "a pub", "a little too bright", "daylight"],
)
def test_exposure_becomes_whole_flickers_unless_that_would_burn_out_the_picture(metered, locked):
    assert flicker_safe(*metered, period=10_000, least_gain=1.0) == pytest.approx(locked)


def time_of_lock(exposure_at):
    keeper = ExposureControl(50, 1.0)
    frames = (n / 10 for n in range(100))
    return next(t for t in frames if keeper.see(t, FELT, {"ExposureTime": exposure_at(t), "AnalogueGain": 2.0}))


def test_the_lock_waits_for_metering_to_settle_but_not_for_ever():
    assert time_of_lock(lambda t: 20_000) == 1.5
    assert time_of_lock(lambda t: 20_000 if t < 1.4 else 40_000) == pytest.approx(1.9, abs=0.11)
    assert time_of_lock(lambda t: 20_000 + 10_000 * (round(t * 10) % 2)) == 6.0


@pytest.mark.parametrize(
    ("brightness", "meters_again"),
    [
        (np.where(np.arange(16) < 11, 1.8, 1.0), False),
        (np.where(np.arange(16) < 11, 0.3, 1.0), False),
        (np.where(np.arange(16) < 10, 1.8, 0.6), False),
        (0.6, True),
        (np.linspace(1.15, 2.0, 16), True),
    ],
    ids=["a bare arm", "a dark sleeve", "an arm and its shadow", "a lamp off", "a lamp on at one side"],
)
def test_only_a_change_over_the_whole_picture_is_a_change_of_light(brightness, meters_again):
    keeper, metadata = ExposureControl(50, 1.0), {"ExposureTime": 20_000, "AnalogueGain": 2.0}
    for t in range(3):
        keeper.see(t, FELT, metadata)
    assert keeper.locked
    changed = (FELT * brightness).astype(np.uint8)
    assert any(keeper.see(t, changed, metadata) for t in range(3, 30)) == meters_again
