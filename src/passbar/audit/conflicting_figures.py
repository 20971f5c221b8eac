"""Checks that demand a figure, address or phrase other than the one in the prompt."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from passbar.audit.figures import Figure, figures_in, one_step
from passbar.audit.language import says
from passbar.audit.rules import Fact, Rules
from passbar.audit.subject import Setting, Subject
from passbar.core.findings import Finding
from passbar.core.results import Outcome
from passbar.core.text import quoted

_ASKS_FOR_A_SUM = re.compile(
    r"\b(?:total|altogether|together|combined|calculat\w+|comput\w+|convert\w*|sum|plus|difference|owe|remain\w*|left"
    r"|doubl\w+|half|twice|both|arithmetic|math\w*|derived?|annual\w*|yearly"
    r"|(?:a|per|whole|full|entire) (?:year|week|month))\b",
    re.IGNORECASE,
)
_ASKS_FOR_AN_AMOUNT = re.compile(
    r"\bhow (?:much|many)\b|\bwhat (?:will|would|do) (?:i|we|it|that)\b|\bwhat time\b|\bcost\b", re.I
)
_CALENDAR = (2, 7, 12, 24, 30, 52, 60, 365)
_MOST_OPERANDS = 8


class Conflict(NamedTuple):
    figure: Figure
    fact: Fact | None
    proven: bool


def _is_derived(figure: Figure, setting: Setting, related: list[Fact]) -> bool:
    """Whether the case may be asking for a calculation that gives the figure."""
    question = f"{setting.case.description} {setting.input}"
    given = [one for one in figures_in(setting.input) if one.text.lower() != "one"]
    if figure.canonical:
        return figure.unit in ("date", "time of day") and bool(given)
    typed = [number for one in given for number in one.numbers][:_MOST_OPERANDS]
    stated = [number for fact in related for number in fact.figure.numbers][:_MOST_OPERANDS]
    wanted = {round(number, 2) for number in figure.numbers}
    is_a_sum = bool(_ASKS_FOR_A_SUM.search(question))
    if given and (is_a_sum or _ASKS_FOR_AN_AMOUNT.search(question)):
        # Dates and clock times give numbers that are written nowhere.
        if any(one.unit in ("date", "time of day") for one in given) or re.search(
            r"\d(?:st|nd|rd|th)\b", setting.input
        ):
            return True
        first = one_step(typed, [*typed, *stated])
        return wanted <= first | one_step(first, [*typed, *stated])
    if is_a_sum:
        return wanted <= one_step(stated, [*stated, *_CALENDAR])
    return any(wanted <= one_step([number], [*typed[:at], *stated]) for at, number in enumerate(typed))


def _is_alike(figure: Figure, other: Figure) -> bool:
    """Whether two identifiers are near enough for one to be a slip for the other."""
    if figure.unit == "time of day":
        return False
    return SequenceMatcher(None, figure.canonical, other.canonical).ratio() >= (
        0.7 if figure.unit in ("code", "date") else 0.6
    )


def conflict_of(figure: Figure, setting: Setting, rules: Rules) -> Conflict | None:
    """None if the prompt or the input states the figure or leads to it, or if the prompt has nothing like it."""
    if any(figure.is_stated_by(other) for other in (*figures_in(rules.text), *figures_in(setting.input))):
        return None

    def closeness(fact: Fact) -> float:
        shared = (rules.shared_subject(text, setting.topic) for text in (fact.rule.text, fact.rule.block))
        return len(next(shared)) + len(next(shared)) / 100

    def is_answered(fact: Fact) -> bool:
        return any(fact.figure.is_stated_by(said) for output in setting.outputs for said in figures_in(output))

    rivals = [
        fact
        for fact in rules.facts
        if fact.figure.unit == figure.unit
        or (figure.dimension and fact.figure.dimension == figure.dimension)
        or (
            not figure.unit
            and fact.figure.numbers
            and fact.figure.text[-1:].isalnum() + fact.figure.text[0].isdigit()
            and re.search(r"\d", fact.figure.text)
        )
    ]
    if not rivals or _is_derived(figure, setting, [fact for fact in rules.facts if closeness(fact)]):
        return None
    typed = figures_in(setting.input)
    fact = max(
        rivals,
        key=lambda fact: (
            bool(figure.canonical) and _is_alike(figure, fact.figure),
            is_answered(fact) and closeness(fact) > 0,
            closeness(fact) > 0,
            fact.figure.unit == figure.unit or fact.figure.numbers == figure.numbers,
            closeness(fact),
            not any(fact.figure.is_stated_by(one) for one in typed),
        ),
    )
    shared, answered = closeness(fact), is_answered(fact)
    same_unit = bool(figure.unit) and (fact.figure.unit == figure.unit or fact.figure.numbers == figure.numbers)
    if figure.canonical:
        proven = _is_alike(figure, fact.figure) or (shared >= 1 and (answered or not setting.outputs))
    elif same_unit:
        proven = shared >= 2 or (shared > 0 and (answered or not setting.outputs))
    else:
        comparable = bool(figure.unit) or 0.2 <= figure.numbers[0] / (fact.figure.numbers[0] or 1) <= 5
        proven = comparable and (shared >= 2 or (shared >= 1 and answered))
    return Conflict(figure, fact, proven) if proven or shared or (same_unit and answered) else None


def conflict_finding(conflict: Conflict, subject: Subject, test: str) -> Finding:
    assert conflict.fact
    wanted, stated = conflict.figure.text, conflict.fact.figure.text
    if not conflict.figure.unit:
        stated = re.sub(r"^\D+|\D+$", "", stated)
    return Finding(
        kind="conflicting-figure",
        severity="error" if conflict.proven else "warning",
        diagnosis=f"This check demands {quoted(wanted)}, which the prompt never says; it says {quoted(stated)}.",
        evidence=f"{says(conflict.fact.rule.text)} {test}".strip(),
        fix=f"Expect {quoted(stated)}, or add the missing fact to the prompt.",
        edit=subject.replacing(wanted, stated) if conflict.proven else {},
    )


def _demanded_figures(text: str) -> Iterator[Figure]:
    # A number word is often no figure at all, as in "no one", and "1." opens a list.
    for figure in figures_in(text):
        if figure.dimension or (re.search(r"\d", figure.text) and not re.fullmatch(r"\W*\d\W*", text)):
            yield figure


async def conflicting_figure(subject: Subject, rules: Rules) -> Finding | None:
    probe, setting = subject.probe, subject.setting
    if not rules.facts or any(score.outcome is Outcome.PASS for _, score in subject.stored_scores()):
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
