"""Graded scores: rank correlations, and the cut-off that best matches people's passes and fails."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from statistics import StatisticsError, correlation


def _ranks(values: Sequence[float]) -> list[float]:
    rank, below = {}, 0
    for value, count in sorted(Counter(values).items()):
        rank[value], below = below + (count + 1) / 2, below + count
    return [rank[value] for value in values]


def spearman(first: Sequence[float], second: Sequence[float]) -> float | None:
    """None when either side is constant."""
    try:
        return correlation(_ranks(first), _ranks(second))
    except StatisticsError:
        return None


def kendall(first: Sequence[float], second: Sequence[float]) -> float | None:
    """Tau-b. A Fenwick tree over the side with fewer distinct values counts the pairs in n log n."""
    coarse, fine = sorted((Counter(first), Counter(second)), key=len)
    cells = Counter(zip(first, second, strict=True) if coarse == Counter(second) else zip(second, first, strict=True))
    place = {value: index for index, value in enumerate(sorted(coarse), 1)}
    tree, seen, discordant = [0] * (len(place) + 1), 0, 0
    for (_, value), count in sorted(cells.items()):
        index, above = place[value], seen
        while index:
            above, index = above - tree[index], index & (index - 1)
        discordant, seen, index = discordant + count * above, seen + count, place[value]
        while index < len(tree):
            tree[index] += count
            index += index & -index
    pairs = math.comb(seen, 2)
    coarse_ties, fine_ties, joint_ties = (sum(math.comb(n, 2) for n in c.values()) for c in (coarse, fine, cells))
    scale = math.sqrt((pairs - coarse_ties) * (pairs - fine_ties))
    return (pairs - coarse_ties - fine_ties + joint_ties - 2 * discordant) / scale if scale else None


def best_cutoff(scored: Iterable[tuple[float, bool]]) -> tuple[float, int, int] | None:
    """The lowest passing score that gives the highest TPR + TNR, with its true positives and true negatives."""
    counts = Counter(scored)
    good = sum(count for (_, passed), count in counts.items() if passed)
    bad = counts.total() - good
    if not (good and bad):
        return None
    candidates, kept, caught = [], good, 0
    for score, _ in groupby(sorted(score for score, _ in counts)):
        candidates.append((score, kept, caught))
        kept, caught = kept - counts[score, True], caught + counts[score, False]
    return max(candidates, key=lambda one: one[1] * bad + one[2] * good)
