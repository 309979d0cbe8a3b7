import random
from collections import Counter

import pytest

from device.logbook.statistics import DICE_NEEDED, fairness, statistics
from device.logbook.tally import Tally


def verdicts(weights, tables=400):
    rng = random.Random(0)
    counts = (Counter(rng.choices(range(6), weights, k=DICE_NEEDED)) for _ in range(tables))
    return Counter(fairness([each[face] for face in range(6)])["verdict"] for each in counts)


def test_an_empty_logbook_has_too_few_throws():
    assert statistics([])["fairness"]["verdict"] == "too_few"


def test_even_nothing_but_sixes_is_too_few_until_there_are_enough():
    result = fairness([0, 0, 0, 0, 0, DICE_NEEDED - 1])
    assert (result["verdict"], result["p"]) == ("too_few", None)


def test_everybodys_dice_are_counted_together_and_the_odd_face_is_named():
    result = statistics(
        [Tally("Ann", face_1=90, face_2=90, face_6=100), Tally("Bob", 0, face_3=90, face_4=90, face_5=90, face_6=50)]
    )
    assert result["fairness"]["counts"] == [90, 90, 90, 90, 90, 150]
    assert "6 came up 150 times" in result["fairness"]["text"]


@pytest.mark.parametrize("counts", [[100] * 6, [110, 90, 105, 95, 100, 100], [125, 75, 100, 100, 110, 90]])
def test_p_is_the_area_under_the_chi_squared_density(counts):
    statistic, step = sum((count - 100) ** 2 / 100 for count in counts), 0.005
    density = [x**1.5 * 2.718281828459045 ** (-x / 2) for x in ((n + 0.5) * step for n in range(20_000))]
    assert fairness(counts)["p"] == pytest.approx(sum(density[round(statistic / step) :]) / sum(density), abs=1e-6)


def test_honest_dice_are_seldom_accused_and_loaded_ones_nearly_always():
    assert verdicts([1] * 6)["suspect"] <= 12
    assert verdicts([3, 3, 3, 3, 3, 5])["suspect"] > 360
