"""Which column and which case of one run is which of the other, and which column a user means."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from typing import Generic, NamedTuple, TypeVar

from passbar.comparison.side import Column, Entry, Facts, Side
from passbar.core.errors import PassbarError, did_you_mean

T = TypeVar("T")

# Strictest first. A prompt's text comes before its name, because the name may be only its position.
_COLUMN_LIKENESS: tuple[Callable[[Column], Hashable], ...] = (
    lambda column: (column.provider, column.model, str(column.settings), column.prompt, column.prompt_digest),
    lambda column: (column.provider, column.model, str(column.settings), column.prompt_digest),
    lambda column: (column.provider, column.model, str(column.settings), column.prompt),
    lambda column: (column.provider, column.prompt_digest),
    lambda column: (column.provider, column.prompt),
    lambda column: (column.model, column.prompt_digest),
    lambda column: (column.model, column.prompt),
    lambda column: column.provider,
    lambda column: column.prompt_digest,
    lambda column: column.prompt,
    lambda column: None,
)
# A key changes when another case starts or stops sharing its name. Its name and inputs still tell it.
_CASE_LIKENESS: tuple[Callable[[Facts], Hashable], ...] = (
    lambda facts: facts,
    lambda facts: (facts.name, facts.inputs),
)


class Matched(NamedTuple, Generic[T]):
    pairs: list[tuple[T, T]]
    only_before: list[T]
    only_after: list[T]


def _pair_off(matched: Matched[T], before: Sequence[Hashable], after: Sequence[Hashable]) -> Matched[T]:
    """Pair what is still single where its marks are equal, in order."""
    waiting: dict[Hashable, deque[int]] = defaultdict(deque)
    for index, mark in enumerate(before):
        waiting[mark].append(index)
    pairs, taken, single = list(matched.pairs), set(), []
    for item, mark in zip(matched.only_after, after, strict=True):
        if queue := waiting.get(mark):
            taken.add(index := queue.popleft())
            pairs.append((matched.only_before[index], item))
        else:
            single.append(item)
    return Matched(pairs, [item for index, item in enumerate(matched.only_before) if index not in taken], single)


def find_column(names: Sequence[str], reference: str, owner: str) -> int:
    """The column with this name, this number from 1, or this text in its name."""
    if reference in names:
        return names.index(reference)
    if reference.isdecimal() and 1 <= int(reference) <= len(names):
        return int(reference) - 1
    ending = [index for index, name in enumerate(names) if name.lower().endswith(reference.lower())]
    holding = ending or [index for index, name in enumerate(names) if reference.lower() in name.lower()]
    if len(holding) == 1:
        return holding[0]
    trouble = "More than one column" if holding else "No column"
    listed = ", ".join(f"{number} ({name})" for number, name in enumerate(names, 1))
    hint = "" if holding else did_you_mean(reference, names)
    raise PassbarError(f'{trouble} of {owner} matches "{reference}".{hint} Its columns are {listed}.')


def match_columns(before: Sequence[Column], after: Sequence[Column]) -> Matched[int]:
    """Equal columns pair first, then those that share a model or a prompt, then the rest in order."""
    matched = Matched[int]([], list(range(len(before))), list(range(len(after))))
    for mark in _COLUMN_LIKENESS:
        marks = [mark(before[at]) for at in matched.only_before], [mark(after[at]) for at in matched.only_after]
        matched = _pair_off(matched, *marks)
    matched.pairs.sort(key=lambda pair: pair[1])
    return matched


def match_cases(before: Side, after: Side) -> Matched[Entry]:
    """By key. Cases are read from the store only if both sides have some left over."""
    by_key = {entry.key: entry for entry in before.entries}
    pairs, single = [], []
    for entry in after.entries:
        if (twin := by_key.pop(entry.key, None)) is None:
            single.append(entry)
        else:
            pairs.append((twin, entry))
    matched = Matched(pairs, list(by_key.values()), single)
    for mark in _CASE_LIKENESS:
        if matched.only_before and matched.only_after:
            before.load_facts([entry.hash for entry in matched.only_before])
            after.load_facts([entry.hash for entry in matched.only_after])
            old = [mark(before.facts[entry.hash]) for entry in matched.only_before]
            matched = _pair_off(matched, old, [mark(after.facts[entry.hash]) for entry in matched.only_after])
    return matched
