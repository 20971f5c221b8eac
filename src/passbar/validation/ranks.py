"""Graded scores: rank correlations, and the cut-off that best matches people's passes and fails."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import count
from statistics import StatisticsError, correlation
from typing import Any


def _ranks(values: Sequence[float]) -> list[float]:
    """Ties share their mean rank."""
    ordered = sorted(values)
    last, first = dict(zip(ordered, count())), dict(zip(reversed(ordered), count(len(ordered) - 1, -1)))
    return [(first[value] + last[value]) / 2 for value in values]


def spearman(first: Sequence[float], second: Sequence[float]) -> float | None:
    """None when either side is constant."""
    try:
        return correlation(_ranks(first), _ranks(second))
    except StatisticsError:
        return None


def _tied_pairs(counts: Counter[Any]) -> int:
    return sum([n * (n - 1) for n in counts.values() if n > 1]) // 2


def kendall(first: Sequence[float], second: Sequence[float]) -> float | None:
    """Tau-b. A Fenwick tree over the side with fewer distinct values counts the pairs in n log n."""
    (coarse_counts, coarse), (fine_counts, fine) = sorted(
        ((Counter(s), s) for s in (first, second)), key=lambda s: len(s[0])
    )
    place = {value: index for index, value in enumerate(sorted(coarse_counts), 1)}
    # Two stable sorts of plain numbers are several times faster than one of pairs.
    order = sorted(sorted(range(len(fine)), key=coarse.__getitem__), key=fine.__getitem__)
    tree, discordant = [0] * (len(place) + 1), 0
    for seen, at in enumerate(order):
        below = above = place[coarse[at]]
        discordant += seen
        while below:
            discordant -= tree[below]
            below &= below - 1
        while above < len(tree):
            tree[above] += 1
            above += above & -above
    pairs, ties = math.comb(len(order), 2), (_tied_pairs(coarse_counts), _tied_pairs(fine_counts))
    untied = pairs - sum(ties) + _tied_pairs(Counter(zip(first, second, strict=True)))
    scale = math.sqrt((pairs - ties[0]) * (pairs - ties[1]))
    return (untied - 2 * discordant) / scale if scale else None


def best_cutoff(good: Sequence[float], bad: Sequence[float]) -> tuple[float, int, int] | None:
    """The lowest passing score that gives the highest TPR + TNR, with its true positives and true negatives."""
    if not (good and bad):
        return None
    good, bad = sorted(good), sorted(bad)
    # Only a good output's score can be best, and of equal scores the first counts the most passes.
    merits = [bisect_left(bad, score) * len(good) - at * len(bad) for at, score in enumerate(good)]
    best = merits.index(max(merits))
    return good[best], len(good) - best, bisect_left(bad, good[best])
