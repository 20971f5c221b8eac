"""A judge's confusion matrix, and pass rates that are corrected with it."""

import math
from collections.abc import Iterable, Sequence
from statistics import covariance, fmean, pvariance, variance

from msgspec import Struct

from passbar.core.errors import PassbarError
from passbar.core.intervals import Rate, Z, wilson
from passbar.core.kappa import cohens_kappa

UNKNOWN = Rate(0.5, 0.0, 1.0)


def rate_of(count: float, total: int) -> Rate | None:
    return wilson(count, total) if total else None


def _clipped(value: float, low: float, high: float) -> Rate:
    return Rate(*(min(max(figure, 0.0), 1.0) for figure in (value, low, high)))


class Confusion(Struct, frozen=True):
    """Positive is a pass: `fn` are good outputs that the judge failed, and `fp` bad ones that it passed."""

    tp: int = 0
    fn: int = 0
    fp: int = 0
    tn: int = 0

    @property
    def n(self) -> int:
        return self.tp + self.fn + self.fp + self.tn

    @property
    def tpr(self) -> Rate | None:
        return rate_of(self.tp, self.tp + self.fn)

    @property
    def tnr(self) -> Rate | None:
        return rate_of(self.tn, self.tn + self.fp)

    @property
    def kappa(self) -> float | None:
        return cohens_kappa({(1, 1): self.tp, (1, 0): self.fn, (0, 1): self.fp, (0, 0): self.tn})

    def good_by_verdict(self) -> tuple[Rate, Rate]:
        """The share that people pass among the judge's passes, and among its fails."""
        return rate_of(self.tp, self.tp + self.fp) or UNKNOWN, rate_of(self.fn, self.fn + self.tn) or UNKNOWN

    def reweighted(self, pass_share: float) -> tuple[Rate | None, Rate | None]:
        """TPR and TNR from labels that were drawn within each verdict, where the raw counts overstate the rare one."""
        passed, failed = self.good_by_verdict()

        def share(weight: float, right: Rate, wrong: Rate) -> Rate | None:
            pairs = ((right.value, wrong.value), (right.low, wrong.high), (right.high, wrong.low))
            parts = [(weight * hit, weight * hit + (1 - weight) * miss) for hit, miss in pairs]
            return Rate(*(hit / whole if whole else 0.0 for hit, whole in parts)) if parts[0][1] else None

        def opposite(rate: Rate) -> Rate:
            return Rate(1 - rate.value, 1 - rate.high, 1 - rate.low)

        return share(pass_share, passed, failed), share(1 - pass_share, opposite(failed), opposite(passed))


def combine_strata(strata: Iterable[tuple[int, Rate]], cases: int | None = None) -> Rate:
    """Each stratum is its size and its true pass rate. `cases` is for repeats, which are not new cases."""
    sized = list(strata)
    total = sum(size for size, _ in sized)
    shares = [(size / total, rate) for size, rate in sized]
    value = sum(share * rate.value for share, rate in shares)
    between = Z * Z * sum(share * (rate.value - value) ** 2 for share, rate in shares) / (cases or total)
    below = sum((share * (rate.value - rate.low)) ** 2 for share, rate in shares)
    above = sum((share * (rate.high - rate.value)) ** 2 for share, rate in shares)
    return _clipped(value, value - math.sqrt(below + between), value + math.sqrt(above + between))


def stratified_wilson(labels: Confusion, passed: int, total: int) -> Rate:
    """For labels drawn at random from the outputs, or within each verdict. `total` includes the labelled ones."""
    return combine_strata(zip((passed, total - passed), labels.good_by_verdict(), strict=True))


def rogan_gladen(labels: Confusion, passed: float, total: float) -> Rate:
    """For a separate set of labels, with the adjusted interval of Lee et al. (arXiv 2511.21140)."""
    if not (labels.tpr and labels.tnr):
        raise PassbarError("the labels need both passes and fails.")
    good, bad = labels.tp + labels.fn + 2, labels.tn + labels.fp + 2
    tpr, tnr = (labels.tp + 1) / good, (labels.tn + 1) / bad
    if labels.tp * labels.tn <= labels.fp * labels.fn or tpr + tnr <= 1:
        raise PassbarError("the judge does no better than chance, so its pass rate says nothing about the true one.")
    size = total + Z * Z
    judged = (passed + Z * Z / 2) / size
    tpr_variance, tnr_variance = tpr * (1 - tpr) / good, tnr * (1 - tnr) / bad
    smooth = (judged + tnr - 1) / (tpr + tnr - 1)
    centre = smooth + 2 * Z * Z * (smooth * tpr_variance - (1 - smooth) * tnr_variance)
    variances = judged * (1 - judged) / size + (1 - smooth) ** 2 * tnr_variance + smooth**2 * tpr_variance
    spread = Z * math.sqrt(variances) / (tpr + tnr - 1)
    value = (passed / total + labels.tnr.value - 1) / (labels.tpr.value + labels.tnr.value - 1)
    return _clipped(value, centre - spread, centre + spread)


def ppi(human: Sequence[float], judge: Sequence[float], unlabelled: Sequence[float]) -> tuple[Rate, float]:
    """The PPI++ mean (arXiv 2311.01453), and the weight that it gave the judge.

    It is here to check figures against other tools. No report uses it, since it covers under 90% at 30 labels.
    """
    count, spread = len(human), variance([*judge, *unlabelled])
    shared = covariance(human, judge) * (count - 1) / count
    weight = min(max(shared / ((1 + count / len(unlabelled)) * spread), 0.0), 1.0) if spread else 0.0
    value = fmean(human) + weight * (fmean(unlabelled) - fmean(judge))
    residuals = [label - weight * verdict for label, verdict in zip(human, judge, strict=True)]
    margin = Z * math.sqrt(weight**2 * pvariance(unlabelled) / len(unlabelled) + pvariance(residuals) / count)
    return Rate(value, value - margin, value + margin), weight


def corrected_difference(before: Rate, after: Rate) -> Rate:
    """Each rate must come from its own labels. Pairing is ignored, so the interval is wide."""
    change = after.value - before.value
    return Rate(
        change,
        change - math.hypot(after.value - after.low, before.high - before.value),
        change + math.hypot(after.high - after.value, before.value - before.low),
    )
