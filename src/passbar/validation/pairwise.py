"""A judge that chooses between two outputs: is it right, and does the order or the length sway it?"""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from passbar.comparison.paired import LEVEL, mcnemar
from passbar.core.errors import PassbarError
from passbar.core.intervals import Rate, repeated_rate
from passbar.core.plan import Case
from passbar.core.results import Outcome, Reply, Sample, Score
from passbar.core.text import quoted
from passbar.core.typed_numbers import read_number
from passbar.store.database import Store
from passbar.validation.answers import is_blank
from passbar.validation.estimators import rate_of
from passbar.validation.labelled import Labelled
from passbar.validation.records import DEFAULT_BAR, Item, Method
from passbar.validation.sheet import Sheet
from passbar.validation.validating import record_scores

if TYPE_CHECKING:
    from passbar.validation.judges import Judge
    from passbar.validation.running import Progress

_CHOICES = dict.fromkeys(("1", "1.0", "a", "first", "left"), 1) | dict.fromkeys(("2", "2.0", "b", "second", "right"), 2)
_TIES = ("tie", "equal", "both", "neither")


class PairColumns(Struct, frozen=True, kw_only=True):
    """Each of the three pairs of columns is for output 1, then output 2."""

    human_column: str | None = None
    # The judge's choice when that output was shown first. Both use the original numbering.
    judge_columns: tuple[str, str] | None = None
    output_columns: tuple[str, str] | None = None
    length_columns: tuple[str, str] | None = None
    where: tuple[str, ...] = ()
    sheet: str | None = None


class Pair(Struct):
    best: int | None
    choices: tuple[int | None, int | None] = (None, None)
    longer: int | None = None


class OrderBias(Struct, frozen=True, kw_only=True):
    n: int
    labelled: int
    no_verdict: int
    right_in_order: int
    right_swapped: int
    # Over both orders. A missing verdict counts as wrong.
    accuracy: Rate | None
    same_choice: int
    agreement: Rate | None
    first_both_times: int
    second_both_times: int
    p: float
    favours: str | None
    # Of the pairs that differ in length, and of the two verdicts on each.
    differ_in_length: int
    human_picks_longer: int
    judge_picks_longer: int
    human_longer_rate: Rate | None
    judge_longer_rate: Rate | None


def order_bias(pairs: Sequence[Pair]) -> OrderBias:
    choices, labelled = Counter(pair.choices for pair in pairs), [pair for pair in pairs if pair.best]
    first, second, same = choices[1, 2], choices[2, 1], choices[1, 1] + choices[2, 2]
    uneven, p = [pair for pair in pairs if pair.longer], mcnemar(first, second)
    human_longer = sum(pair.best == pair.longer for pair in uneven)

    def over_both(some: Sequence[Pair], field: str) -> Rate | None:
        return repeated_rate([(pair.choices.count(getattr(pair, field)), 2) for pair in some]) if some else None

    return OrderBias(
        n=len(pairs), labelled=len(labelled), no_verdict=sum(pair.choices.count(None) for pair in pairs),
        right_in_order=sum(pair.choices[0] == pair.best for pair in labelled),
        right_swapped=sum(pair.choices[1] == pair.best for pair in labelled), accuracy=over_both(labelled, "best"),
        same_choice=same, agreement=rate_of(same, len(pairs)), first_both_times=first, second_both_times=second, p=p,
        favours=None if p >= LEVEL else "first" if first > second else "second", differ_in_length=len(uneven),
        human_picks_longer=human_longer, judge_picks_longer=sum(pair.choices.count(pair.longer) for pair in uneven),
        human_longer_rate=rate_of(human_longer, sum(bool(pair.best) for pair in uneven)),
        judge_longer_rate=over_both(uneven, "longer"),
    )  # fmt: skip


def read_pairs(path: Path, given: PairColumns) -> tuple[Sheet, list[Pair]]:
    named = [*(given.judge_columns or ()), *(given.output_columns or ()), given.human_column or "human"]
    sheet = Sheet(path, named, given.sheet, given.where)

    def both(names: tuple[str, str]) -> list[tuple[str, str]]:
        return list(zip(sheet.texts(sheet.column(names[0])), sheet.texts(sheet.column(names[1])), strict=True))

    pairs = []
    human = sheet.column(given.human_column) if given.human_column else None
    for (number, _), typed in zip(sheet.rows, sheet.texts(human), strict=True):
        if (word := typed.casefold()) not in _CHOICES and word not in _TIES and not is_blank(word):
            raise PassbarError(
                f'{sheet.file}: row {number} has {quoted(typed)} under "{human}". Write 1 or 2, A or B, or tie.'
            )
        pairs.append(Pair(_CHOICES.get(word)))
    if given.judge_columns:
        for pair, (one, other) in zip(pairs, both(given.judge_columns), strict=True):
            pair.choices = (_CHOICES.get(one.casefold()), _CHOICES.get(other.casefold()))
        if len({choice for pair in pairs for choice in pair.choices} - {None}) < 2 and len(pairs) > 1:
            raise PassbarError(f"{sheet.file}: the judge's columns must say 1 or 2, or A or B, and do not hold both.")
    if names := given.length_columns or given.output_columns:
        measure: Any = partial(read_number, whole=True) if given.length_columns else len
        for pair, texts in zip(pairs, both(names), strict=True):
            first, second = map(measure, texts)
            pair.longer = None if None in (first, second) or first == second else 1 if first > second else 2
    return sheet, pairs


async def judge_pairs(
    store: Store, judge: "Judge", sheet: Sheet, pairs: list[Pair], given: PairColumns, progress: "Progress" = None
) -> None:
    """Fill in each pair's choices by asking in both orders. With labels, this also validates the judge."""
    from passbar.checks.across_columns import compare
    from passbar.checks.base import Trial
    from passbar.engine.score import decided, score_of
    from passbar.providers.runtime import Runtime
    from passbar.validation.running import run_each

    if judge.check.name != "select-best" or not given.output_columns:
        raise PassbarError("Give --judge-columns, or --output-columns with a select-best judge or a --rubric.")
    columns = [sheet.column(name) for name in given.output_columns]
    texts = list(zip(*map(sheet.texts, columns), strict=True))
    hidden = (*columns, given.human_column and sheet.column(given.human_column))
    orders = [(at, shown) for at in range(len(pairs)) for shown in (texts[at], texts[at][::-1])]

    async def ask(runtime: Runtime, index: int) -> Score:
        at, shown = orders[index]
        case = Case({name: value for name, value in sheet.rows[at][1].items() if name not in hidden})
        samples = [Sample("", case.vars, reply=Reply(text)) for text in shown]
        trials = [Trial(judge.check, case, one, runtime, judge.check.value, one.text) for one in samples]
        try:
            return decided(trials[0], (await compare(trials, []))[0])
        except PassbarError as error:
            return score_of(trials[0], Outcome.ERROR, 0, str(error))

    scores = await run_each(store, judge, [""] * len(orders), ask, progress)
    if all(one.outcome is Outcome.ERROR for one in scores):
        raise PassbarError(f"The judge gave no verdict on any pair: {scores[0].reason}")
    for pair, plain, swapped in zip(pairs, scores[::2], scores[1::2], strict=True):
        picks = {Outcome.PASS: (1, 2), Outcome.FAIL: (2, 1)}
        pair.choices = (picks.get(plain.outcome, (None, None))[0], picks.get(swapped.outcome, (None, None))[1])
    # "The one shown first is better" is a pass, so TPR and TNR are its accuracy with the better one in each place.
    items = [
        Item(
            sheet.rows[at][0], human=pairs[at].best == 1 + index % 2 if pairs[at].best else None,
            input=f"Shown second: {shown[1]}", output=shown[0],
        )
        for index, (at, shown) in enumerate(orders)
    ]  # fmt: skip
    if any(pair.best for pair in pairs):
        labelled = Labelled(description=f"{given.human_column} in {sheet.file}", items=items, method=Method())
        record_scores(store, judge, labelled, [scores], DEFAULT_BAR)
