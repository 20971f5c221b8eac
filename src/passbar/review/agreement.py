"""How well people agree with each other."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import combinations

from msgspec import Struct

from passbar.core.intervals import Rate, wilson
from passbar.core.kappa import cohens_kappa
from passbar.review.labels import Label

# Below this many shared items, kappa is mostly noise.
ENOUGH_SHARED = 20


class Agreement(Struct, frozen=True):
    criterion: str
    people: tuple[str, str]
    shared: int
    agreed: Rate
    # None when both gave one and the same answer throughout, so that chance explains everything.
    kappa: float | None
    # The subjects on which they differ.
    disputed: list[str]

    @property
    def too_few(self) -> bool:
        return self.shared < ENOUGH_SHARED


def agreements(labels: Mapping[str, Iterable[Label]], criterion: str) -> list[Agreement]:
    """For each two people who labelled some of the same outputs. `labels` are by subject."""
    shared: dict[tuple[str, str], dict[str, tuple[str, str]]] = {}
    for subject, given in labels.items():
        answers = sorted((label.person, label.answer) for label in given if label.criterion == criterion)
        for (one, first), (other, second) in combinations(answers, 2):
            shared.setdefault((one, other), {})[subject] = (first, second)
    found = []
    for people, pairs in sorted(shared.items()):
        disputed = [subject for subject, (first, second) in pairs.items() if first != second]
        agreed = wilson(len(pairs) - len(disputed), len(pairs))
        found.append(Agreement(criterion, people, len(pairs), agreed, cohens_kappa(Counter(pairs.values())), disputed))
    return found
