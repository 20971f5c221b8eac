"""Checks that demand a figure, address or phrase other than the one in the prompt."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import combinations
from typing import NamedTuple

from passbar.audit.figures import UNIT_KEYWORDS, Figure, figures_in, one_step
from passbar.audit.language import keywords, says, sentences
from passbar.audit.rules import Fact, Rules
from passbar.audit.subject import Setting, Subject
from passbar.core.findings import Finding
from passbar.core.text import quoted

_ASKS_FOR_A_SUM = re.compile(
    r"\b(?:total|altogether|together|combined|calculat\w+|comput\w+|convert\w*|sum|plus|difference|owe|remain\w*|left"
    r"|doubl\w+|half|twice|both|arithmetic|math\w*|derived?|as often|longest|annual\w*|yearly"
    r"|whole|entire|overall|in all|(?:a|per|full) (?:year|week|month))\b",
    re.IGNORECASE,
)
_ASKS_FOR_AN_AMOUNT = re.compile(
    r"\bhow (?:much|many)\b|\bwhat (?:will|would|do) (?:i|we|it|that)\b|\bwhat time\b|\bcost\b", re.I
)
_ORDINAL = re.compile(r"\d(?:st|nd|rd|th)\b")
_SMALL_FACTORS = (2, 3, 7, 12, 24, 30, 52, 60, 365)
_MOST_OPERANDS = 8
# With no run to go by, one shared word ties a case to a rule only if it is this much of what the case asks.
_LEAST_FOCUS = 0.25


class Conflict(NamedTuple):
    figure: Figure
    fact: Fact | None
    proven: bool


def _is_derived(figure: Figure, setting: Setting, fact: Fact, related: list[Fact]) -> bool:
    """Whether the case may be asking for a calculation that gives the figure."""
    question = f"{setting.case.description}\n{setting.question}"
    given = [one for one in figures_in(setting.question) if one.text.lower() != "one"]
    if figure.canonical:
        return figure.unit in ("date", "time of day") and bool(given)
    typed = [number for one in given for number in one.numbers][:_MOST_OPERANDS]
    stated = [number for one in (fact, *related) for number in one.figure.numbers][:_MOST_OPERANDS]
    wanted = {round(number, 2) for number in figure.numbers}
    # In "annual leave" or "the Plus plan", the word is the rule's own and asks for no sum.
    is_a_sum = any(word.lower() not in fact.rule.text.lower() for word in _ASKS_FOR_A_SUM.findall(question))
    if given and (is_a_sum or _ASKS_FOR_AN_AMOUNT.search(question)):
        # Dates and clock times give numbers that are written nowhere.
        if any(one.unit in ("date", "time of day") for one in given) or _ORDINAL.search(setting.question):
            return True
        first = one_step(typed, [*typed, *stated])
        return wanted <= first | one_step(first, [*typed, *stated])
    if is_a_sum:
        return wanted <= one_step(stated, [*stated, *_SMALL_FACTORS])
    if fact in setting.source.facts and not setting.question:
        # A summary may add up, halve or compare the figures of its source.
        numbers = [number for one in setting.source.facts for number in one.figure.numbers][: _MOST_OPERANDS * 2]
        first = one_step(numbers, [*numbers, 2])
        return wanted <= first | {round(100 * abs(a - b) / a, 2) for a in numbers if a for b in numbers}
    return any(wanted <= one_step([number], [*typed[:at], *stated]) for at, number in enumerate(typed))


def _is_alike(figure: Figure, other: Figure) -> bool:
    """Whether two identifiers are near enough for one to be a slip for the other."""
    if figure.unit == "time of day":
        return False
    return SequenceMatcher(None, figure.canonical, other.canonical).ratio() >= (
        0.7 if figure.unit in ("code", "date") else 0.6
    )


def _is_rival(figure: Figure, other: Figure) -> bool:
    """Whether the other measures the same kind of thing. A bare number may stand for any that is in digits."""
    if not figure.unit:
        return bool(other.numbers and re.search(r"\d", other.text)) or not other.unit
    return other.unit == figure.unit or bool(figure.dimension and other.dimension == figure.dimension)


def _heading(fact: Fact) -> str:
    """What names a fact's subject beside its own sentence. A sentence with figures has a subject of its own."""
    rule = fact.rule
    return f"{rule.heading} {'' if figures_in(rule.previous) else rule.previous}"


def _focus(fact: Fact, setting: Setting, rules: Rules) -> float:
    """The largest share of the description, or of a sentence of the question, that is about the fact."""
    rule = f"{fact.rule.text} {_heading(fact)}"
    asked = map(keywords, (setting.case.description, *(one.text for one in sentences(setting.question))))
    return max(len(rules.shared_subject(rule, words)) / max(len(words - UNIT_KEYWORDS), 1) for words in asked)


def conflict_of(figure: Figure, setting: Setting, rules: Rules) -> Conflict | None:
    """None if the prompt or the input states the figure or leads to it, or if they have nothing like it."""
    facts = [*rules.facts, *setting.source.facts]
    typed = figures_in(setting.question)
    known = (*(fact.figure for fact in facts), *typed, *(() if figure.unit else figures_in(rules.text)))
    rivals = [fact for fact in facts if _is_rival(figure, fact.figure)]
    if not rivals or any(figure.is_stated_by(other) for other in known):
        return None

    def closeness(fact: Fact) -> float:
        in_rule, nearby = (len(rules.shared_subject(text, setting.topic)) for text in (fact.rule.text, _heading(fact)))
        return in_rule + nearby / 100

    def is_answered(fact: Fact) -> bool:
        return any(fact.figure.is_stated_by(said) for output in setting.outputs for said in figures_in(output))

    def has_same_unit(fact: Fact) -> bool:
        return fact.figure.unit == figure.unit or fact.figure.numbers == figure.numbers

    fact = max(
        rivals,
        key=lambda fact: (
            bool(figure.canonical) and _is_alike(figure, fact.figure),
            is_answered(fact) and closeness(fact) > 0,
            closeness(fact) > 0,
            has_same_unit(fact),
            closeness(fact),
            not any(fact.figure.is_stated_by(one) for one in typed),
        ),
    )
    if _is_derived(figure, setting, fact, [one for one in facts if closeness(one)]):
        return None
    shared, answered, same_unit = closeness(fact), is_answered(fact), bool(figure.unit) and has_same_unit(fact)
    # Two of the prompt's figures may add up to it, and only a real reply can then settle the matter.
    addends = [number for one in rivals if has_same_unit(one) for number in one.figure.numbers][:_MOST_OPERANDS]
    if not answered and any((a + b,) == figure.numbers for a, b in combinations(addends, 2)):
        return Conflict(figure, fact, proven=False) if shared else None
    focus = 0 if setting.outputs else _focus(fact, setting, rules)
    if figure.canonical:
        proven = _is_alike(figure, fact.figure) or (shared >= 1 and (answered or not setting.outputs))
    elif same_unit:
        # A text that is only to be retold has no question to tie a figure to, but may have just one of its kind.
        is_retold = rivals == [fact] and fact in setting.source.facts and not setting.question.endswith("?")
        proven = shared >= 2 or (shared > 0 and answered) or focus >= _LEAST_FOCUS or (is_retold and answered)
    else:
        comparable = bool(figure.unit) or 0.2 <= figure.numbers[0] / (fact.figure.numbers[0] or 1) <= 5
        proven = comparable and (shared >= 2 or (shared >= 1 and (answered or focus >= 2 * _LEAST_FOCUS)))
    # Asked how much, an app is usually meant to work the answer out from the user's figures.
    if (
        fact in setting.source.facts
        and not setting.outputs
        and not same_unit
        and _ASKS_FOR_AN_AMOUNT.search(setting.input)
    ):
        proven = False
    return Conflict(figure, fact, proven) if proven or shared or (same_unit and answered) else None


def conflict_finding(conflict: Conflict, subject: Subject, test: str) -> Finding:
    assert conflict.fact
    wanted, stated = conflict.figure.text, conflict.fact.figure.text
    origin = "input" if conflict.fact in subject.setting.source.facts else "prompt"
    if not conflict.figure.unit:
        stated = re.sub(r"^\D+|\D+$", "", stated)
    return Finding(
        kind="conflicting-figure",
        severity="error" if conflict.proven else "warning",
        diagnosis=f"This check demands {quoted(wanted)}, which the {origin} never says; it says {quoted(stated)}.",
        evidence=f"{says(conflict.fact.rule.text, origin)} {test}".strip(),
        fix=f"Expect {quoted(stated)}, or add the missing fact to the {origin}.",
        edit=subject.replacing(wanted, stated) if conflict.proven else {},
    )


def _demanded_figures(text: str) -> Iterator[Figure]:
    # A number word is often no figure at all, as in "no one", and "1." opens a list.
    for figure in figures_in(text):
        is_counted = figure.unit and figure.numbers != (1,)
        if figure.dimension or is_counted or (re.search(r"\d", figure.text) and not re.fullmatch(r"\W*\d\W*", text)):
            yield figure


async def conflicting_figure(subject: Subject, rules: Rules) -> Finding | None:
    probe, setting = subject.probe, subject.setting
    if not (rules.facts or setting.source.facts) or subject.has_passed:
        return None
    conflicts = {
        text: conflict
        for text in probe.exact_texts
        for figure in _demanded_figures(text)
        if (conflict := conflict_of(figure, setting, rules))
    }
    if not conflicts:
        return None
    innocent = [text for text in probe.texts if text not in conflicts]
    # In a list of spellings, "thirty days" may stand beside a figure that is wrong for another reason.
    faithful = [" ".join([*innocent, rules.text, setting.input]), " ".join(innocent), *innocent]
    if await probe.first(faithful) is not None:
        return None
    for text, conflict in sorted(conflicts.items(), key=lambda item: not item[1].proven):
        if await probe.first([" ".join([*innocent, text]), " ".join(probe.texts), text]) is not None:
            test = f"A reply that quotes the whole prompt fails the check, and passes once {quoted(text)} is added."
            return conflict_finding(conflict, subject, test)
    return None
