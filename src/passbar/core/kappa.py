"""Agreement between two raters, beyond what chance would give."""

from collections import Counter
from collections.abc import Mapping
from typing import TypeVar

Answer = TypeVar("Answer")


def cohens_kappa(counts: Mapping[tuple[Answer, Answer], int]) -> float | None:
    """From how often they gave each pair of answers. None when both gave one and the same answer throughout."""
    firsts, seconds, same = Counter[Answer](), Counter[Answer](), 0
    for (first, second), count in counts.items():
        firsts[first] += count
        seconds[second] += count
        same += count * (first == second)
    chance, total = sum(count * seconds[answer] for answer, count in firsts.items()), firsts.total()
    return None if chance == total * total else (same * total - chance) / (total * total - chance)
