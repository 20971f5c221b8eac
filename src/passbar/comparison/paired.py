"""Whether a difference between two runs of the same cases is more than chance."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from passbar.core.intervals import Rate, Z

LEVEL = 0.05
# With fewer changed cases than this, no split of them reaches the level.
FEWEST_CHANGES = 6
# Past this many, the sum of flipped signs is as good as normal.
_EXACT_CHANGES = 60
# Every pass rate over up to 10 repeats is a whole number of these parts.
_PARTS = 2520


class PairedTest(Struct):
    cases: int
    better: int
    worse: int
    # The change in pass rate, with its 95% interval.
    difference: Rate
    # Adjusted by Holm's method when several columns are tested.
    p: float

    @property
    def verdict(self) -> Literal["same", "too few", "unclear", "better", "worse"]:
        """From the exact test alone: the interval is approximate, and can disagree with it."""
        if self.better + self.worse < FEWEST_CHANGES:
            return "too few" if self.better or self.worse else "same"
        if self.p >= LEVEL:
            return "unclear"
        return "better" if self.difference.value > 0 else "worse"


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def mcnemar(better: int, worse: int) -> float:
    changed = better + worse
    tail = (math.exp(_log_choose(changed, k) - changed * math.log(2)) for k in range(min(better, worse) + 1))
    return min(1.0, 2 * math.fsum(tail))


def _sign_flip(changes: Mapping[float, int]) -> float:
    """How often changes of these sizes, each with a random sign, add up to as much as they did."""
    if len({round(abs(size), 9) for size in changes}) <= 1:
        better = sum(count for size, count in changes.items() if size > 0)
        return mcnemar(better, sum(changes.values()) - better)
    if sum(changes.values()) > _EXACT_CHANGES:
        total, squares = (sum(size**power * count for size, count in changes.items()) for power in (1, 2))
        return math.erfc(abs(total) / math.sqrt(2 * squares))
    steps = [round(size * _PARTS) for size in Counter(changes).elements()]
    ways = Counter({0: 1})
    for step in steps:
        earlier, ways = ways, Counter()
        for reached, count in earlier.items():
            ways[reached + step] += count
            ways[reached - step] += count
    observed = abs(sum(steps))
    return float(sum(count for reached, count in ways.items() if abs(reached) >= observed) / 2 ** len(steps))


def paired_test(differences: Mapping[float, int]) -> PairedTest:
    """`differences` counts cases by the change in their pass rate, and must count at least one.

    With one output a case, this is the exact McNemar test and the Bonett-Price interval. That interval adds one case
    that got better and one that got worse, which carries over to the fractions that repeats give.
    """
    cases = sum(differences.values())
    changes = {size: count for size, count in differences.items() if size and count}
    total, squares = (math.fsum(size**power * count for size, count in changes.items()) for power in (1, 2))
    centre = total / (cases + 2)
    spread = Z * math.sqrt(((squares + 2) / (cases + 2) - centre**2) / (cases + 2))
    better = sum(count for size, count in changes.items() if size > 0)
    interval = Rate(total / cases, max(centre - spread, -1), min(centre + spread, 1))
    return PairedTest(cases, better, sum(changes.values()) - better, interval, _sign_flip(changes))


def holm(p_values: Sequence[float]) -> list[float]:
    adjusted, floor = list(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[index] = floor = min(1.0, max(floor, (len(p_values) - rank) * p_values[index]))
    return adjusted


@lru_cache(maxsize=1024)
def fails_more_often(passed: int, failed: int, passed_now: int, failed_now: int) -> bool:
    """Fisher's one-sided exact test on the repeats of one case."""
    passes, fails, tries = passed + passed_now, failed + failed_now, passed_now + failed_now
    ways = sum(math.comb(passes, k) * math.comb(fails, tries - k) for k in range(passed_now + 1))
    return ways / math.comb(passes + fails, tries) < LEVEL
