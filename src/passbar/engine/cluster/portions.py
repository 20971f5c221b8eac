"""Cutting a run into the batches that Ray schedules."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import ceil
from typing import TypeVar

T = TypeVar("T")

MOST_CELLS = 256
# A core gets at least this many batches, so that one slow batch does not leave the others idle.
SHARES = 2
# Near the end, batches shrink so that the workers finish together, but only this far: each costs a round trip.
MOST_SHRINKING = 6


def portions(groups: Iterable[Sequence[T]], cores: Callable[[], int]) -> Iterator[list[T]]:
    """A group is never split. It reads only as far ahead as it takes to see the end coming."""
    unread, ahead, waiting, largest = iter(groups), deque[Sequence[T]](), 0, 0
    while True:
        shares = SHARES * max(cores(), 1)
        while waiting < shares * MOST_CELLS and (group := next(unread, None)) is not None:
            ahead.append(group)
            waiting += len(group)
        if not waiting:
            return
        size = min(ceil(waiting / shares), MOST_CELLS)
        largest = max(largest, size)
        batch: list[T] = []
        while ahead and len(batch) < max(size, largest / MOST_SHRINKING):
            batch += ahead.popleft()
        waiting -= len(batch)
        yield batch
