"""Expected values are from scipy, statsmodels, scikit-learn, ppi_py and the papers' own formulas."""

import random
from itertools import product

import numpy
import pytest
from msgspec.structs import astuple
from scipy import stats

from passbar import judges
from passbar.core.errors import PassbarError
from passbar.judges import Confusion

T = Confusion(66, 4, 9, 21)
# One setting's share then has a standard error of about 0.3 points.
DRAWS = 5000


def near(*values):
    return pytest.approx(values, abs=1e-6)


def test_one_pass_rate():
    assert astuple(judges.wilson(12, 14))[1:] == near(0.600586, 0.959906)
    assert astuple(judges.wilson(0, 50))[1:] == near(0, 0.071348)
    assert astuple(judges.repeated_rate([(k, 5) for k in (5, 5, 4, 0, 5, 2, 5, 1)])) == near(0.675, 0.378516, 0.876276)


def test_the_confusion_matrix():
    assert (*astuple(T.tpr), *astuple(T.tnr), T.kappa) == near(
        0.942857, 0.86208, 0.977556, 0.7, 0.521242, 0.833353, 0.675
    )
    assert (Confusion(tp=5).kappa, Confusion(tp=5).tnr) == (None, None)


def test_corrected_rates():
    assert astuple(judges.stratified_wilson(T, 777, 1000)) == near(0.71944, 0.642113, 0.782205)
    assert astuple(judges.stratified_wilson(Confusion(tp=30), 120, 130))[1:] == near(0.847595, 1)
    assert astuple(judges.rogan_gladen(T, 702, 900)) == near(0.746667, 0.641544, 0.85249)
    assert astuple(judges.rogan_gladen(Confusion(180, 20, 60, 140), 400, 1000)) == near(0.166667, 0.056351, 0.262733)
    assert astuple(judges.rogan_gladen(Confusion(15, 0, 0, 15), 16, 20))[1:] == near(0.577498, 1)
    rate, weight = judges.ppi([1] * 70 + [0] * 30, [1] * 66 + [0] * 4 + [1] * 9 + [0] * 21, [1] * 702 + [0] * 198)
    assert (*astuple(rate), weight) == near(0.721015, 0.652493, 0.789538, 0.700512)


@pytest.mark.parametrize("labels", [Confusion(30, 2, 0, 0), Confusion(10, 10, 10, 10), Confusion(3, 9, 9, 3)])
def test_a_judge_that_tells_nothing_corrects_nothing(labels):
    with pytest.raises(PassbarError):
        judges.rogan_gladen(labels, 50, 100)


def test_comparisons():
    test = judges.paired_test({1: 3, -1: 12, 0: 85})
    assert (test.p, *astuple(test.difference)[1:]) == near(0.035156, -0.16559, -0.010881)
    assert (judges.cases_needed(0.15, 0.05), judges.holm([0.01, 0.04, 0.03])) == (
        464,
        pytest.approx([0.03, 0.06, 0.06]),
    )
    evidence = [judges.e_value(*counts) for counts in ((0, 7), (0, 8), (3, 12), (2, 14))]
    assert evidence == pytest.approx([16, 28.4444, 4.5011, 32.1255], abs=1e-4)
    change = judges.corrected_difference(judges.Rate(0.5, 0.44, 0.53), judges.Rate(0.6, 0.56, 0.68))
    assert astuple(change) == near(0.1, 0.05, 0.2)


@pytest.mark.parametrize("seed", range(20))
def test_rank_correlations_match_scipy(seed):
    draw = random.Random(seed)
    first = [draw.randrange(2 + seed % 5 * 30) for _ in range(80)]
    second = [value // 2 + draw.randrange(2 + seed % 3 * 40) for value in first]
    assert judges.spearman(first, second) == pytest.approx(stats.spearmanr(first, second).statistic)
    assert judges.kendall(first, second) == pytest.approx(stats.kendalltau(first, second).statistic)
    assert (judges.spearman(first, [1] * 80), judges.kendall(first, [1] * 80)) == (None, None)


def _random(draw, cells, size):
    labels, rest = draw.multinomial(size, cells).tolist(), draw.binomial(1000 - size, cells[0] + cells[2])
    return judges.stratified_wilson(Confusion(*labels), labels[0] + labels[2] + rest, 1000)


def _within_verdicts(draw, cells, size):
    tp, fn, fp, tn = draw.multinomial(1000, cells).tolist()
    fails = min(size // 2, fn + tn)
    good, missed = draw.hypergeometric(tp, fp, size - fails), draw.hypergeometric(fn, tn, fails)
    return Confusion(good, missed, size - fails - good, fails - missed), tp + fp


def _by_verdict(draw, cells, size):
    return judges.stratified_wilson(*_within_verdicts(draw, cells, size), 1000)


def _balanced(draw, cells, size):
    half = size // 2
    tp, tn = draw.binomial(half, cells[0] / sum(cells[:2])), draw.binomial(half, cells[3] / sum(cells[2:]))
    return judges.rogan_gladen(Confusion(tp, half - tp, half - tn, tn), draw.binomial(1000, cells[0] + cells[2]), 1000)


def _borrowed_at_random(draw, cells, size):
    return judges.rogan_gladen(
        Confusion(*draw.multinomial(size, cells).tolist()), draw.binomial(1000, cells[0] + cells[2]), 1000
    )


def _reweighted_tnr(draw, cells, size):
    labels, passed = _within_verdicts(draw, cells, size)
    return labels.reweighted(passed / 1000)[1]


def coverage(estimator, size):
    """In each of nine settings. Where an estimator refuses, it has claimed nothing."""
    draw, shares = numpy.random.default_rng(20270102), []
    for truth, (tpr, tnr) in product((0.5, 0.7, 0.9), ((0.95, 0.7), (0.9, 0.9), (0.8, 0.95))):
        cells, hits = (truth * tpr, truth * (1 - tpr), (1 - truth) * (1 - tnr), (1 - truth) * tnr), []
        for _ in range(DRAWS):
            try:
                rate = estimator(draw, cells, size)
            except PassbarError:
                continue
            hits += [rate.low <= (tnr if estimator is _reweighted_tnr else truth) <= rate.high] if rate else []
        shares.append(sum(hits) / len(hits))
    return shares


@pytest.mark.parametrize("size", [30, 100, 300])
@pytest.mark.parametrize("estimator", [_random, _by_verdict, _balanced, _borrowed_at_random, _reweighted_tnr])
def test_every_correction_covers_the_truth_in_every_setting(estimator, size):
    assert min(coverage(estimator, size)) >= 0.93


@pytest.mark.parametrize(("size", "lowest"), [(30, 0.9298), (100, 0.9332), (300, 0.9432)])
def test_wilson_coverage_exactly(size, lowest):
    """A count is discrete, so coverage swings with the true rate. At 30 labels and 70% it is just under 93%."""
    rates = [judges.wilson(count, size) for count in range(size + 1)]

    def exact(truth):
        return stats.binom.pmf([k for k, rate in enumerate(rates) if rate.low <= truth <= rate.high], size, truth).sum()

    shares = [exact(percent / 100) for percent in range(5, 96)]
    assert min(shares) == pytest.approx(lowest, abs=5e-5)
    assert sum(shares) / len(shares) == pytest.approx(0.95, abs=0.002)
