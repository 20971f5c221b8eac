"""Whether a figure that is written nowhere can be worked out from those that are."""

import re
from collections.abc import Collection, Iterable
from itertools import combinations, permutations

from passbar.audit.figures import Figure, figures_in
from passbar.audit.rules import Fact
from passbar.audit.setting import Setting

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
_ASKS_FOR_A_SPAN = re.compile(r"\bhow many (?:day|night|week|hour|minute|month)|\b(?:left|remain\w*|until)\b", re.I)
_TIME_ZONE = re.compile(r"\b(?:[ECMP][SD]?T|UTC|GMT|BST|CES?T|Eastern|Pacific|Central|time ?zone|local time)\b")
_ROUNDS = re.compile(r"\b(?:round(?:ed|ing)?|nearest)\b", re.IGNORECASE)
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


def _given(setting: Setting) -> list[Figure]:
    """The case's own figures. An order number or a year is nothing to calculate with."""
    counts = re.findall(r"\b(?:two|three|four|five|six|seven|eight|nine|ten) \w+", setting.case.description)
    text = " ".join([setting.question, *counts]).replace("twice", "2 times")
    return [
        one
        for one in figures_in(text)
        if one.dimension or not (one.numbers == (1,) or re.match(r"\d{5}|(?:19|20)\d\d\b", one.text))
    ]


def _in_one_step(figure: Figure, given: list[Figure], stated: list[Figure]) -> bool:
    """Like is added to like, an amount is scaled by something else, and a share or a count is a ratio."""
    results = set()
    for mine, other in permutations([one for one in (*given, *stated) if one.numbers][: 2 * _MOST_OPERANDS], 2):
        if mine not in given and other not in given:
            continue
        if not (figure.dimension and mine.dimension and other.dimension):
            results |= _one_step(mine.numbers, other.numbers) if figure.dimension in (mine.dimension, "") else set()
        elif mine.dimension == other.dimension == figure.dimension:
            results |= _summed(mine.numbers, other.numbers) | _scaled(
                mine.numbers, other.numbers if mine.unit != other.unit else ()
            )
        elif mine.dimension == figure.dimension or figure.dimension not in (mine.dimension, other.dimension):
            results |= _scaled(mine.numbers, other.numbers, other.numbers if other.dimension == "share" else ())
            results |= (
                _scaled([100 * one for one in mine.numbers], other.numbers) if figure.dimension == "share" else set()
            )
    return set(figure.numbers) <= results


def _from_the_source(figure: Figure, setting: Setting, facts: list[Fact]) -> bool:
    """A summary may add up, halve or compare the figures of its source, and apply the prompt's rates to them."""
    source = [one.figure for one in setting.source.facts]
    numbers = _numbers(source)
    changes = {round(100 * abs(a - b) / a, 2) for a in numbers if a for b in numbers}
    is_in_reach = set(figure.numbers) <= _one_step(numbers, [*numbers, 2]) | changes
    return is_in_reach or _is_a_bill(figure, source, [one.figure for one in facts])


def _from_the_prompt(figure: Figure, near: list[Figure], stated: list[float]) -> bool:
    alike, named = _numbers(one for one in near if one.unit == figure.unit or not figure.unit), _numbers(near)
    products = _scaled(named, named, _numbers(one for one in near if one.dimension == "share"))
    one_fewer = _summed(alike, [] if figure.dimension else [1])
    return set(figure.numbers) <= products | _scaled(stated, _CALENDAR_FACTORS) | _summed(alike, alike) | one_fewer


def _by_the_prompts_own_sum(figure: Figure, fact: Fact, related: list[Fact]) -> bool:
    """Two things that the case asks about, or one with a discount or a fraction that the prompt gives."""
    asked_about = {one.label: one.figure.numbers[0] for one in related if one.figure.unit == figure.unit}
    sums = {
        total for a, b in combinations(list(asked_about.values())[:_MOST_OPERANDS], 2) for total in _summed([a], [b])
    }
    shares = _numbers(one.figure for one in related if one.figure.dimension == "share" != figure.dimension)
    factors = [2] if re.search(r"\b(?:half|halved|doubled?|twice)\b", fact.rule.block) else []
    return set(figure.numbers) <= sums | _scaled(fact.figure.numbers, factors, shares)


def is_derived(
    figure: Figure, setting: Setting, fact: Fact, related: list[Fact], facts: list[Fact], framed: bool
) -> bool:
    """Whether the case may be asking for a calculation that gives the figure.

    `fact` is its nearest rival. A figure that is `framed` in that fact's own words is seldom a result.
    """
    question, given = f"{setting.case.description}\n{setting.question}", _given(setting)
    # In "annual leave" or "the Plus plan", the word is the rule's own and asks for no sum.
    is_a_sum = any(word.lower() not in fact.rule.text.lower() for word in _ASKS_FOR_A_SUM.findall(question))
    if figure.canonical:
        spans = [one for one in setting.source.facts if one.figure.dimension in ("time", "") and one.figure.numbers]
        return figure.unit in ("date", "time of day") and bool(
            given or spans or is_a_sum or _TIME_ZONE.search(f"{question} {fact.rule.text}")
        )
    listed = [one.figure for one in (fact, *related)]
    typed, stated = _numbers(given), _numbers(listed)
    asks = is_a_sum or bool(ASKS_FOR_AN_AMOUNT.search(question))
    if framed and not asks:
        # But "$12 credit" may be two of "a $6 credit each".
        counts = [number for number in typed if number % 1 == 0]
        shares = _numbers(one for one in listed if one.dimension == "share")
        is_a_rate = re.search(r"\b(?:each|per|every)\b", fact.label) or fact.figure.dimension == "money"
        return bool(is_a_rate) and set(figure.numbers) <= _scaled(fact.figure.numbers, counts, shares)
    if _in_one_step(figure, given, listed) or _is_a_bill(figure, given, [one.figure for one in (*related, *facts)]):
        return True
    rounded = {round(number / step) * step for number in typed for step in (1, 5, 10, 100)}
    if set(figure.numbers) <= rounded and any(_ROUNDS.search(one.rule.text) for one in facts):
        return True
    if figure.dimension == "share" and {100 - number for number in figure.numbers} <= {*typed, *stated}:
        return True
    if fact in setting.source.facts and "?" not in setting.question and _from_the_source(figure, setting, facts):
        return True
    # A reply with no figure of its own worked nothing out, so a long calculation was probably not asked for.
    known = [*given, *(one.figure for one in facts)]
    said = [
        one for output in setting.outputs for one in figures_in(output) if one.unit == figure.unit or not figure.unit
    ]
    may_be_long = not setting.outputs or any(not any(map(one.is_stated_by, known)) for one in said)
    if given and may_be_long and asks and not framed:
        # Dates and clock times give numbers that are written nowhere.
        moments = sum(one.unit in ("date", "time of day") for one in given) + len(_ORDINAL.findall(setting.question))
        if moments >= 2 or (moments and figure.dimension == "time" and _ASKS_FOR_A_SPAN.search(question)):
            return True
        if set(figure.numbers) <= _one_step(_one_step(typed, [*typed, *stated]), [*typed, *stated]):
            return True
    blocks = {one.rule.block for one in (fact, *related)}
    if is_a_sum and _from_the_prompt(
        figure, [*listed, *(one.figure for one in facts if one.rule.block in blocks)], stated
    ):
        return True
    return _by_the_prompts_own_sum(figure, fact, related)
