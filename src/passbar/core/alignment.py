"""Lining up two sequences of words. difflib can take cubic time on repetitive text, and misses the longest match."""

from collections import defaultdict
from collections.abc import Iterator, Sequence


def common_places(first: Sequence[str], second: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Where each word of a longest common subsequence lies in the two, last word first. Ties go as in ROUGE."""
    places: dict[str, int] = defaultdict(int)
    for at, word in enumerate(first):
        places[word] |= 1 << at
    # One row of the usual table in each integer: a clear bit is a place where the length grows.
    rows = [(1 << len(first)) - 1]
    for word in second:
        matched = rows[-1] & places[word]
        rows.append((rows[-1] + matched) | (rows[-1] - matched))
    at, row = len(first) - 1, len(second)
    while at >= 0 and row:
        if first[at] == second[row - 1]:
            yield at, row - 1
            at, row = at - 1, row - 1
        elif rows[row] >> at & 1:
            at -= 1
        else:
            row -= 1
