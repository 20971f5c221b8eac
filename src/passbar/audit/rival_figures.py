"""The fact that a demanded figure goes against, if there is one."""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from passbar.audit.arithmetic import ASKS_FOR_AN_AMOUNT, is_derived
from passbar.audit.figures import UNIT_KEYWORDS, Figure, figures_in
from passbar.audit.language import keywords, occurs, sentences
from passbar.audit.rules import Fact, Rules, rules_of
from passbar.audit.setting import Setting
from passbar.audit.subject import Subject

# With no run to go by, one shared word ties a case to a rule only if it is this much of what the case asks.
_LEAST_FOCUS = 0.25
_MOST_ADDENDS = 8
_MOST_RIVALS = 16


class Conflict(NamedTuple):
    figure: Figure
    fact: Fact
    proven: bool
    # Whether no other fact fits nearly as well, so that a fix may put this one in.
    clear: bool = False


class _Fit(NamedTuple):
    """How well a fact answers a case. Earlier fields count for more."""

    alike: bool
    answered_and_related: bool
    framed: bool
    related: bool
    same_unit: bool
    answered: bool
    in_siblings: bool
    # A figure that the case itself gives is its premise, and not the answer that it looks for.
    not_given: bool
    in_label: int
    in_rule: int
    nearby: int


def _is_alike(figure: Figure, other: Figure) -> bool:
    """Whether one may be a slip for the other: a similar address, or the same digits in another order."""
    if not figure.canonical:
        mine, theirs = (sorted(re.sub(r"\D", "", one.text)) for one in (figure, other))
        return mine == theirs and len(set(mine) - {"0"}) > 1 and figure.unit in ("", other.unit)
    least = {"time of day": 2, "code": 0.7, "date": 0.7}.get(figure.unit, 0.6)
    return SequenceMatcher(None, figure.canonical, other.canonical).ratio() >= least


def _is_rival(figure: Figure, other: Figure) -> bool:
    """Whether the other measures the same kind of thing. A bare number may stand for any that is in digits."""
    if not figure.unit:
        return bool(other.numbers and re.search(r"\d", other.text)) or not other.unit
    return other.unit == figure.unit or bool(figure.dimension and other.dimension == figure.dimension)


def _heading(fact: Fact) -> str:
    """What names a fact's subject beside its own sentence. A sentence with figures has a subject of its own."""
    rule = fact.rule
    return f"{rule.heading} {'' if figures_in(rule.previous) else rule.previous}"


@lru_cache(maxsize=4096)
def _subject_of(fact: Fact) -> str:
    return f"{fact.label} {_heading(fact)}"


def _focus(fact: Fact, setting: Setting, rules: Rules) -> float:
    """The largest share of the description, or of a sentence of the question, that is about the fact."""
    rule = f"{fact.rule.text} {_heading(fact)}"
    asked = map(keywords, (setting.case.description, *(one.text for one in sentences(setting.question))))
    return max(len(rules.shared_subject(rule, words)) / max(len(words - UNIT_KEYWORDS), 1) for words in asked)


def _is_framed(figure: Figure, wording: str, fact: Fact) -> bool:
    """Whether the check's words are the prompt's own but for the number, as "LIMIT 500" is for "LIMIT 200"."""
    number = fact.figure.text if figure.unit else fact.figure.digits
    has_words = keywords(wording.replace(figure.text, " ")) - UNIT_KEYWORDS and len(wording) < 80
    return bool(has_words and number and occurs(wording.replace(figure.text, number), fact.rule.text))


def _fit(figure: Figure, wording: str, fact: Fact, topic: frozenset[str], subject: Subject, rules: Rules) -> _Fit:
    setting = subject.setting
    label, rule, nearby = (
        len(rules.shared_subject(text, topic)) for text in (fact.label, fact.rule.text, _heading(fact))
    )
    answered = any(fact.figure.is_stated_by(said) for output in setting.outputs for said in figures_in(output))
    return _Fit(
        alike=_is_alike(figure, fact.figure),
        answered_and_related=answered and rule + nearby > 0,
        framed=_is_framed(figure, wording, fact),
        related=rule + nearby > 0,
        same_unit=fact.figure.unit == figure.unit or fact.figure.numbers == figure.numbers,
        answered=answered,
        in_label=label,
        in_siblings=any(occurs(text, fact.figure.text) for text in subject.wanted_by_siblings if len(text) > 3),
        in_rule=rule,
        nearby=nearby,
        not_given=not any(fact.figure.is_stated_by(one) for one in figures_in(setting.question)),
    )


def _is_stated(figure: Figure, fit: _Fit, facts: list[Fact], setting: Setting, rules: Rules) -> bool:
    """A figure that the prompt gives for something else does not count if it is a bare number, such as a section's,
    or if the check has it in another rule's very words.
    """
    is_misplaced = fit.framed and fit.in_label > 1
    known = [
        one.figure
        for one in facts
        if ((one.figure.unit or not figure.unit) and not is_misplaced) or rules.shared_subject(one.label, setting.topic)
    ]
    known += [one for one in figures_in(setting.question) if one.unit or not (figure.unit and fit.framed)]
    known += () if figure.unit else figures_in(rules.text)
    return any(figure.is_stated_by(other) for other in known)


def _is_proven(figure: Figure, fact: Fact, fit: _Fit, rivals: list[Fact], setting: Setting, rules: Rules) -> bool:
    focus = 0 if setting.outputs else _focus(fact, setting, rules)
    if fit.alike or (fit.framed and (fit.answered or not setting.outputs) and (fit.same_unit or not figure.unit)):
        return True
    if figure.canonical:
        is_spelt_out = keywords(figure.text) and keywords(figure.text) <= keywords(setting.input)
        return not is_spelt_out and (fit.answered or (fit.in_rule >= 1 and not setting.outputs))
    if figure.unit and fit.same_unit:
        # A text that is only to be retold has no question to tie a figure to, but may have just one of its kind.
        is_retold = rivals == [fact] and fact not in rules.facts and "?" not in setting.question
        return fit.in_rule >= 2 or fit.answered or focus > _LEAST_FOCUS or (is_retold and not setting.outputs)
    # Asked how much, an app is usually meant to work the answer out from the user's figures.
    has_operands = fact not in rules.facts or figures_in(setting.question)
    if has_operands and not setting.outputs and ASKS_FOR_AN_AMOUNT.search(setting.input):
        return False
    is_foretold = fit.in_siblings and not setting.outputs
    comparable = bool(figure.unit) or 0.2 <= figure.numbers[0] / (fact.figure.numbers[0] or 1) <= 5
    return comparable and (
        fit.in_rule >= 2 or (fit.in_rule >= 1 and (fit.answered or is_foretold or focus >= 2 * _LEAST_FOCUS))
    )


def conflict_of(figure: Figure, wording: str, subject: Subject, rules: Rules) -> Conflict | None:
    """None if the prompt or the input states the figure or leads to it, or if they have nothing like it."""
    setting = subject.setting
    facts = [*rules.facts, *setting.source.facts]
    # A brief gives facts as a document does. A question gives figures to work from.
    is_a_brief = "?" not in setting.question and not ASKS_FOR_AN_AMOUNT.search(setting.question)
    brief = rules_of(setting.question).facts if is_a_brief else []
    briefed = [one for one in brief if _is_framed(figure, wording, one)]
    rivals = [fact for fact in (*facts, *briefed) if _is_rival(figure, fact.figure)]
    if not rivals:
        return None
    if len(rivals) > _MOST_RIVALS:
        said = {one.numbers for output in setting.outputs for one in figures_in(output)}
        rivals.sort(
            key=lambda one: (one.figure.numbers in said, len(keywords(one.label) & setting.topic)), reverse=True
        )
        del rivals[_MOST_RIVALS:]
    topic = setting.topic | keywords(" ".join(text for text in (wording, *subject.probe.exact_texts) if len(text) < 80))
    ranked = sorted(
        ((_fit(figure, wording, one, topic, subject, rules), one) for one in rivals),
        key=lambda pair: pair[0],
        reverse=True,
    )
    fit, fact = ranked[0]
    if _is_stated(figure, fit, facts, setting, rules):
        return None
    related = [one for one in facts if rules.shared_subject(_subject_of(one), setting.topic)]
    related.sort(key=lambda one: len(keywords(one.label) & setting.topic), reverse=True)
    if is_derived(figure, setting, fact, related, facts, fit.framed):
        return None
    # Two of the prompt's figures may add up to it, and only a real reply can then settle the matter.
    addends = [number for one_fit, one in ranked if one_fit.same_unit for number in one.figure.numbers][:_MOST_ADDENDS]
    may_be_a_sum = any((a + b,) == figure.numbers for a, b in combinations(addends, 2))
    if not fit.answered and may_be_a_sum:
        return Conflict(figure, fact, proven=False) if fit.related else None
    proven = rules.is_english and _is_proven(figure, fact, fit, rivals, setting, rules)
    is_tied_down = fit.answered or fit.alike or fit.framed or fit.in_siblings or fit.in_label > 1
    is_tied_down |= sum(other.related for other, _ in ranked) == 1
    ties = [one for other, one in ranked if other[:-2] == fit[:-2] and not one.figure.is_stated_by(fact.figure)]
    return Conflict(figure, fact, proven, clear=is_tied_down and not ties) if proven or fit.related else None
