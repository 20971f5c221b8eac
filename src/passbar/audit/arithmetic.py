"""Whether a figure that is written nowhere can be worked out from those that are."""

import re
from collections.abc import Collection, Iterable
from itertools import combinations

from passbar.audit.figures import Figure, figures_in
from passbar.audit.rules import Fact
from passbar.audit.subject import Setting

_ASKS_FOR_A_SUM = re.compile(
    r"\b(?:total|altogether|together|combined|calculat\w+|comput\w+|convert\w*|sum|plus|difference|owe|remain\w*|left"
    r"|doubl\w+|half|twice|both|arithmetic|math\w*|derived?|as often|longest|annual\w*|yearly|cheaper"
    r"|much (?:more|less)|gap|in (?:dollars|euros|pounds)"
    r"|sav(?:e|ings?)|whole|entire|overall|in all|(?:a|per|full) (?:year|week|month))\b",
    re.IGNORECASE,
)
ASKS_FOR_AN_AMOUNT = re.compile(
    r"\bhow (?:much|many)\b|\bwhat (?:will|would|might|do|can) (?:i|we|it|that)\b|\bwhat time\b"
    r"|\b(?:cost|price|payout)\b",
    re.I,
)
_ORDINAL = re.compile(r"\d(?:st|nd|rd|th)\b")
_CALENDAR_FACTORS = (2, 3, 4, 7, 12, 24, 30, 52, 60, 365)
_MOST_OPERANDS = 8


def _one_step(left: Iterable[float], right: Collection[float]) -> set[float]:
    """Everything that one sum, product, ratio or percentage of a left and a right number gives."""
    results = set()
    for a in left:
        for b in right:
            steps = [a + b, abs(a - b), a * b, a * b / 100, a * (1 + b / 100), a * (1 - b / 100)]
            results |= {round(value, 2) for value in (*steps, *([a / b, b / a] if a and b else []))}
    return results


def _numbers(figures: Iterable[Figure]) -> list[float]:
    return list(dict.fromkeys(number for figure in figures for number in figure.numbers))[:_MOST_OPERANDS]


def _scaled(amounts: Collection[float], factors: Collection[float], shares: Collection[float] = ()) -> set[float]:
    ratios = [1, *factors, *(1 / one for one in factors if one)]
    ratios += [ratio for share in shares for ratio in (share / 100, 1 + share / 100, 1 - share / 100)]
    return {round(amount * ratio, 2) for amount in amounts for ratio in ratios}


def _summed(amounts: Collection[float], others: Collection[float]) -> set[float]:
    return {*amounts, *(round(value, 2) for a in amounts for b in others for value in (a + b, abs(a - b)))}


def _is_a_bill(figure: Figure, given: list[Figure], stated: list[Figure]) -> bool:
    """Amounts times the user's counts, added up, with a percentage taken. Only like is added to like."""
    own, listed = (_numbers(one for one in side if one.dimension == figure.dimension) for side in (given, stated))
    counts = _numbers(one for one in given if one.dimension not in (figure.dimension, "share"))
    shares = _numbers(one for one in (*given, *stated) if one.dimension == "share")
    if figure.dimension != "money" or not (own or counts):
        return False
    items = _scaled([*own, *listed], counts)
    totals = _summed(items if counts else own, items)
    return set(figure.numbers) <= _summed(_scaled(own or items, (), shares), listed) | _scaled(totals, (), shares)


def is_derived(figure: Figure, setting: Setting, fact: Fact, related: list[Fact], facts: list[Fact]) -> bool:
    """Whether the case may be asking for a calculation that gives the figure. `fact` is its nearest rival."""
    question = f"{setting.case.description}\n{setting.question}"
    given = [one for one in figures_in(setting.question) if one.dimension or one.numbers != (1,)]
    if figure.canonical:
        spans = [one for one in setting.source.facts if one.figure.dimension in ("time", "") and one.figure.numbers]
        return figure.unit in ("date", "time of day") and bool(given or spans or _ASKS_FOR_A_SUM.search(question))
    typed, stated = _numbers(given), _numbers(one.figure for one in (fact, *related))
    wanted = {round(number, 2) for number in figure.numbers}
    if _is_a_bill(figure, given, [one.figure for one in (*related, *facts)]):
        return True
    if figure.dimension == "share" and {100 - number for number in wanted} <= {*typed, *stated}:
        return True
    if fact in setting.source.facts and "?" not in setting.question:
        # A summary may add up, halve or compare the figures of its source, and apply the prompt's rates to them.
        source = [one.figure for one in setting.source.facts]
        numbers = _numbers(source)
        changes = {round(100 * abs(a - b) / a, 2) for a in numbers if a for b in numbers}
        if wanted <= _one_step(numbers, [*numbers, 2]) | changes or _is_a_bill(
            figure, source, [one.figure for one in facts]
        ):
            return True
    # In "annual leave" or "the Plus plan", the word is the rule's own and asks for no sum.
    is_a_sum = any(word.lower() not in fact.rule.text.lower() for word in _ASKS_FOR_A_SUM.findall(question))
    if given and (is_a_sum or ASKS_FOR_AN_AMOUNT.search(question)):
        # Dates and clock times give numbers that are written nowhere.
        if any(one.unit in ("date", "time of day") for one in given) or _ORDINAL.search(setting.question):
            return True
        first = _one_step(typed, [*typed, *stated])
        return wanted <= first | _one_step(first, [*typed, *stated])
    blocks = {one.rule.block for one in related}
    near = [one.figure for one in (fact, *related, *(one for one in facts if one.rule.block in blocks))]
    if is_a_sum:
        alike, named = _numbers(one for one in near if one.unit == figure.unit or not figure.unit), _numbers(near)
        products = _scaled(named, named, _numbers(one for one in near if one.dimension == "share"))
        return wanted <= products | _scaled(stated, _CALENDAR_FACTORS) | _summed(alike, alike)
    asked_about = {one.label: one.figure.numbers[0] for one in related if one.figure.unit == figure.unit}
    if not setting.outputs and any(wanted <= _summed([a], [b]) for a, b in combinations(asked_about.values(), 2)):
        return True
    return any(wanted <= _one_step([number], [*typed[:at], *stated]) for at, number in enumerate(typed))
