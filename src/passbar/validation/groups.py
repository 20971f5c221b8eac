"""Systems that answered the same cases, compared once by people's labels and once by the judge's verdicts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations

from passbar.comparison.paired import LEVEL, holm, mcnemar
from passbar.core.errors import PassbarError
from passbar.validation.estimators import corrected_difference
from passbar.validation.records import Figures, GroupPair, Item, Paired

MOST_COMPARED = 20


def _tests(sides: Sequence[Mapping[str, bool | None]]) -> list[Paired]:
    moves = [
        Counter([(was, after.get(case)) for case, was in before.items()]) for before, after in combinations(sides, 2)
    ]
    counts = [(moved[False, True], moved[True, False]) for moved in moves]
    chances = [mcnemar(up, down) for up, down in counts]
    return [Paired(*count, p, adjusted) for count, p, adjusted in zip(counts, chances, holm(chances), strict=True)]


def compare_groups(members: Mapping[str, Sequence[Item]], figures: Mapping[str, Figures]) -> list[GroupPair]:
    paired = {name: [item for item in items if item.case] for name, items in members.items()}
    if not any(paired.values()):
        return []
    if len(paired) > MOST_COMPARED:
        raise PassbarError(f"at most {MOST_COMPARED} groups are compared case by case. Keep fewer with --where.")
    for name, items in paired.items():
        for case, count in Counter([item.case for item in items]).most_common(1):
            if count > 1:
                raise PassbarError(f'"{name}" has the case "{case}" {count} times, so its rows cannot be paired.')
    human = _tests([{item.case: item.human for item in items} for items in paired.values()])
    judge = _tests([{item.case: item.judge for item in items} for items in paired.values()])
    pairs = []
    for (before, after), said, judged in zip(combinations(paired, 2), human, judge, strict=True):
        opposite = (said.up - said.down) * (judged.up - judged.down) < 0 and max(said.p, judged.p) < LEVEL
        first, second = figures[before].corrected.rate, figures[after].corrected.rate
        difference = corrected_difference(first, second) if first and second else None
        pairs.append(GroupPair(before, after, said, judged, opposite, difference))
    return pairs
