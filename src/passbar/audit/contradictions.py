"""Two checks of one case that no reply can pass together."""

import re
from collections.abc import Iterator
from itertools import chain, combinations

from passbar.audit.probe import SCRIPT_TYPES, Probe, arrangements
from passbar.audit.subject import Subject
from passbar.core.findings import Finding
from passbar.core.results import Outcome
from passbar.core.text import excerpt, quoted


def _only_measures(probe: Probe) -> bool:
    return (
        probe.check.type in (*SCRIPT_TYPES, "word-count")
        and bool(probe.sizes)
        and not probe.texts
        and probe.mentions.plain
    )


def _only_spelt_out(probe: Probe) -> bool:
    return probe.mentions.plain and probe.texts == probe.exact_texts and max(probe.sizes, default=0) <= 1


def _whole_replies(probe: Probe) -> list[str]:
    """Every reply that passes, if the check spells them all out."""
    if probe.check.name == "equals" and isinstance(probe.value, str):
        return probe.exact_texts
    is_a_choice = probe.check.name == "regex" and re.fullmatch(r"\^\((?:\?:)?[\w |-]+\)\$", str(probe.value))
    return probe.exact_texts if is_a_choice and len(probe.exact_texts) == str(probe.value).count("|") + 1 else []


def _may_collide(first: Probe, second: Probe) -> bool:
    """Whether they speak of the same thing, simply enough that failing to satisfy both shows that nothing can."""
    checks = first.check, second.check
    if (first.check.type, first.value, first.source) == (second.check.type, second.value, second.source):
        return first.check.negate != second.check.negate and first.check.threshold == second.check.threshold
    if any(probe.check.name == "equals" and not isinstance(probe.value, dict | list) for probe in (first, second)):
        return True
    if _whole_replies(first) or _whole_replies(second) or {check.name for check in checks} == {"starts-with"}:
        return True
    if {check.name for check in checks} == {"starts-with", "is-json"}:
        return not any(text.lstrip()[:1] in '{["-0123456789' for text in (*first.exact_texts, *second.exact_texts))
    if _only_measures(first) and _only_measures(second):
        return len({text for text in (*first.loose_texts, *second.loose_texts) if text != " "}) <= 1
    shared = any(
        a.lower() in b.lower() or b.lower() in a.lower() for a in first.exact_texts for b in second.exact_texts
    )
    return shared and _only_spelt_out(first) and _only_spelt_out(second) and len({*first.texts, *second.texts}) <= 8


def _replies_for_both(first: Probe, second: Probe) -> Iterator[str]:
    texts = list(dict.fromkeys([*first.texts, *second.texts]))
    # Another letter case, or more of the word, can meet a loose check and still avoid a strict one.
    respelt = [form for text in texts for form in (text.swapcase(), text.title(), f"{text}s")]
    joined = [f"{a} {b}" for a in respelt for b in texts] + [" ".join(texts).swapcase()]
    return chain(first.candidates(), second.candidates(), respelt, arrangements(texts), joined)


def _blame(first: Subject, second: Subject) -> tuple[Subject, Subject]:
    """The likelier culprit, then the other."""

    def suspicion(subject: Subject) -> tuple[bool, ...]:
        fails = [score.outcome is Outcome.FAIL for _, score in subject.stored_scores()]
        setting = subject.setting
        known = " ".join(
            [setting.case.description, setting.input, *(rules.text for rules in setting.rule_sets)]
        ).lower()
        is_known = any(text.lower() in known for text in subject.probe.exact_texts)
        return not subject.inherited, bool(fails) and all(fails), subject.check.negate == is_known

    return (first, second) if suspicion(first) > suspicion(second) else (second, first)


async def contradictions(subjects: list[Subject]) -> list[tuple[Subject, Finding]]:
    found: list[tuple[Subject, Finding]] = []
    comparable = [one for one in subjects if one.decisive and one.probe.runnable and "." not in one.path]
    for first, second in combinations(comparable, 2):
        if first.check.transform != second.check.transform or any(one in (first, second) for one, _ in found):
            continue
        if not _may_collide(first.probe, second.probe):
            continue
        both = zip(first.stored_scores(), second.stored_scores(), strict=False)
        if any(a.outcome is b.outcome is Outcome.PASS for (_, a), (_, b) in both):
            continue
        if await first.probe.witness() is None or await second.probe.witness() is None:
            continue
        fixed = _whole_replies(first.probe) or _whole_replies(second.probe)
        for reply in fixed or _replies_for_both(first.probe, second.probe):
            if await first.probe.passes(reply) and await second.probe.passes(reply):
                break
        else:
            if first.probe.timeout or second.probe.timeout:
                continue
            culprit, other = _blame(first, second)
            where = culprit.setting.case.place_of(other.path)
            finding = Finding(
                kind="contradiction",
                severity="error",
                diagnosis="This check contradicts another of the same test, so no reply can pass both.",
                evidence=f"The other is `{excerpt(str(other.check), 100)}` at {where}. "
                f"A reply that passes it, such as {quoted(await other.probe.witness(), 60)}, fails this one.",
                fix="Remove or correct one of the two.",
            )
            found.append((culprit, finding))
    return found
