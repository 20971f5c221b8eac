"""95% intervals for pass rates."""

import math
from collections.abc import Collection, Sequence

from msgspec import Struct

Z = 1.959964


class Rate(Struct, frozen=True):
    value: float
    low: float
    high: float


def wilson(passes: float, total: float) -> Rate:
    """Wilson's interval, which keeps its coverage on the dozen cases that suites often have. Needs `total` > 0."""
    centre = passes + Z * Z / 2
    spread = Z * math.sqrt(passes * (total - passes) / total + Z * Z / 4)
    low, high = (centre - spread) / (total + Z * Z), (centre + spread) / (total + Z * Z)
    return Rate(passes / total, low if passes > 0 else 0.0, high if passes < total else 1.0)


def repeated_rate(cases: Collection[Sequence[int]]) -> Rate:
    """The pass rate of cases given as (passes, outputs).

    Repeats of a case are not new cases, so the interval uses an effective size between the two counts.
    """
    means = [passes / outputs for passes, outputs in cases]
    count, rate = len(means), math.fsum(means) / len(means)
    variance = math.fsum((mean - rate) ** 2 for mean in means) / (count - 1) / count if count > 1 else 0
    effective = rate * (1 - rate) / variance if variance > 1e-15 else count
    size = min(max(effective, count), sum(outputs for _, outputs in cases))
    return wilson(rate * size, size)
