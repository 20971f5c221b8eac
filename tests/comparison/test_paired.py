import random
from collections import Counter

import pytest

from passbar.comparison.paired import fails_more_often, holm, paired_test


@pytest.mark.parametrize(
    ("better", "worse", "cases", "p", "low", "high", "verdict"),
    [
        (3, 12, 100, 0.035156, -0.165590, -0.010881, "worse"),
        (0, 3, 14, 0.25, -0.445546, 0.070546, "too few"),
        # The interval leaves out 0, and the exact test still decides.
        (0, 5, 14, 0.0625, -0.598146, -0.026854, "too few"),
    ],
)
def test_known_values(better, worse, cases, p, low, high, verdict):
    test = paired_test({1: better, -1: worse, 0: cases - better - worse})
    assert (test.p, test.difference.low, test.difference.high) == pytest.approx((p, low, high), abs=1e-6)
    assert test.verdict == verdict


def test_holm():
    assert holm([0.01, 0.04, 0.03]) == pytest.approx([0.03, 0.06, 0.06])


def test_agrees_with_scipy():
    from scipy import stats

    many = paired_test({1: 5100, -1: 4900})
    assert many.p == pytest.approx(stats.binomtest(4900, 10_000).pvalue)
    changes = [-1, -0.8, -0.4, -0.4, 0.2, -1 / 3, 0.6, -0.2, -0.6]
    exact = stats.permutation_test([changes], lambda values: sum(values), permutation_type="samples")
    assert paired_test(Counter(changes)).p == pytest.approx(exact.pvalue)
    for counts in [(19, 1, 10, 10), (4, 1, 1, 4), (3, 2, 0, 1), (9, 1, 4, 6)]:
        expected = stats.fisher_exact([counts[:2], counts[2:]], alternative="greater").pvalue < 0.05
        assert fails_more_often(*counts) == expected


@pytest.mark.parametrize("cases", [10, 50])
@pytest.mark.parametrize(("broken", "before", "after"), [(0.1, 1, 1), (0.6, 1, 0.9), (0, 0.6, 0.45)])
def test_the_interval_with_repeats_covers_the_true_change(cases, broken, before, after):
    chance = random.Random(1).random

    def passes(rate):
        return sum(chance() < rate for _ in range(3))

    def covers():
        changes = Counter((passes(0 if chance() < broken else after) - passes(before)) / 3 for _ in range(cases))
        interval = paired_test(changes).difference
        return interval.low <= (1 - broken) * after - before <= interval.high

    assert sum(covers() for _ in range(500)) >= 465
