"""Two checks of one case that no reply can pass together."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, combinations

from passbar.audit.probe import MOST_COMBINED, SCRIPT_TYPES, TEXT_TYPES, Probe, arrangements
from passbar.audit.subject import Subject
from passbar.core.findings import Finding
from passbar.core.results import Outcome
from passbar.core.text import excerpt, quoted

_OPENING = re.compile(r"\^(?:\((?:\?:)?([\w |:#-]+)\)(?![?*{])|([\w :#-]+)(?![?*{\w]))")


def _only_measures(probe: Probe) -> bool:
    return (
        probe.check.type in (*SCRIPT_TYPES, "word-count")
        and bool(probe.sizes)
        and not probe.texts
        and probe.mentions.plain
    )


def _only_spelt_out(probe: Probe) -> bool:
    return probe.mentions.plain and probe.texts == probe.exact_texts and max(probe.sizes, default=0) <= 1


def _openings(probe: Probe) -> list[str]:
    """Every way in which a reply that passes can begin, if the check spells them all out."""
    if probe.check.name == "starts-with":
        return probe.exact_texts
    found = _OPENING.match(str(probe.value)) if probe.check.name == "regex" else None
    return (found[1] or found[2]).split("|") if found and "|" not in re.sub(r"\(.*\)", "", str(probe.value)) else []


def _rules_out_a_pattern(probe: Probe) -> bool:
    """Whether it objects to a pattern wherever that stands, so that no other words around it can help."""
    patterns = [pattern for pattern, _ in probe.mentions.patterns]
    is_placed = any(re.search(r"(?<![\\\[])[$^]|\(\?<?[=!]", pattern) for pattern in patterns)
    counts = probe.check.script and max(probe.sizes, default=0) > 1
    return bool(patterns) and probe.mentions.plain and not is_placed and not counts


def _may_collide(first: Probe, second: Probe) -> bool:
    """Whether they speak of the same thing, simply enough that failing to satisfy both shows that nothing can."""
    checks = first.check, second.check
    if (first.check.type, first.value, first.source) == (second.check.type, second.value, second.source):
        return first.check.negate != second.check.negate and first.check.threshold == second.check.threshold
    if any(probe.check.name == "equals" and not isinstance(probe.value, dict | list) for probe in (first, second)):
        return True
    if first.whole_replies or second.whole_replies or {check.name for check in checks} == {"starts-with"}:
        return True
    if _openings(first) and _openings(second):
        return not any(a.startswith(b) or b.startswith(a) for a in _openings(first) for b in _openings(second))
    for wanting, other in ((first, second), (second, first)):
        wants_words = wanting.check.name in TEXT_TYPES and len(wanting.texts) <= MOST_COMBINED
        is_negated = other.check.negate or re.match(r"\s*(?:return )?(?:!|not )", other.source)
        if wants_words and is_negated and _rules_out_a_pattern(other):
            return True
        # A sign, such as "$", is in every match of a pattern if it is in each sample of one.
        signs = (
            other.check.negate and other.check.type in TEXT_TYPES and not re.search(r"[\w\s.]", "".join(other.texts))
        )
        if wanting.check.name == "regex" and signs and "[" not in str(wanting.value):
            return True
    if {check.name for check in checks} == {"starts-with", "is-json"}:
        return not any(text.lstrip()[:1] in '{["-0123456789' for text in (*first.exact_texts, *second.exact_texts))
    if _only_measures(first) and _only_measures(second):
        return len({text for text in (*first.loose_texts, *second.loose_texts) if text != " "}) <= 1
    shared = any(
        a.lower() in b.lower() or b.lower() in a.lower() for a in first.exact_texts for b in second.exact_texts
    )
    is_pinned = any(re.search(r"(?<![!<>])==|starts[wW]ith", probe.source) for probe in (first, second))
    return (
        (shared or is_pinned)
        and _only_spelt_out(first)
        and _only_spelt_out(second)
        and len({*first.texts, *second.texts}) <= MOST_COMBINED
    )


def _replies_for_both(first: Probe, second: Probe, context: str) -> Iterator[str]:
    texts = list(dict.fromkeys([*first.texts, *second.texts]))
    # Another letter case, or more of the word, can meet a loose check and still avoid a strict one.
    respelt = [form for text in texts for form in (text.swapcase(), text.title(), f"{text}s")]
    joined = [f"{a} {b}" for a in respelt for b in texts] + [" ".join(texts).swapcase()]
    replies = chain(first.candidates(), second.candidates(), respelt, arrangements(texts), joined)
    # But a reply that gets by on a spelling which neither the checks nor the case use proves nothing.
    written = [*first.exact_texts, *second.exact_texts]
    return (
        reply
        for reply in replies
        if all(
            used in context or used in written for text in written for used in re.findall(re.escape(text), reply, re.I)
        )
    )


def _context(subject: Subject) -> str:
    setting = subject.setting
    return " ".join([setting.case.description, setting.input, *(rules.text for rules in setting.rule_sets)])


async def _exclude_each_other(first: Subject, second: Subject) -> bool:
    one, other = first.probe.on_text, second.probe.on_text
    if one.field != other.field:
        one, other = first.probe, second.probe
    if first.check.transform != second.check.transform or not _may_collide(one, other):
        return False
    both = zip(first.stored_scores(), second.stored_scores(), strict=False)
    if any(a.outcome is b.outcome is Outcome.PASS for (_, a), (_, b) in both):
        return False
    # A check that no probe satisfies may only be asking for more than the probes have.
    if any([probe.check.name != "is-json" and await probe.witness() is None for probe in (one, other)]):
        return False
    fixed = one.whole_replies or other.whole_replies
    for reply in fixed or _replies_for_both(one, other, " ".join([_context(first), *first.setting.outputs])):
        if await one.passes(reply) and await other.passes(reply):
            return False
    return not (one.timeout or other.timeout)


async def _suspicion(subject: Subject, clashes: int) -> tuple[int, ...]:
    """Of two checks that exclude each other, the one with more of this is blamed."""
    outputs = subject.setting.outputs
    fails_real_replies = bool(outputs) and await subject.probe.first(outputs) is None
    return fails_real_replies, not subject.inherited, clashes


async def contradictions(subjects: list[Subject]) -> list[tuple[Subject, Finding]]:
    comparable = [one for one in subjects if one.decisive and one.probe.runnable and not one.in_negated_set]
    pairs = [pair for pair in combinations(comparable, 2) if await _exclude_each_other(*pair)]
    clashes = Counter(subject.path for pair in pairs for subject in pair)
    found: list[tuple[Subject, Finding]] = []
    for first, second in pairs:
        if any(one is first or one is second for one, _ in found):
            continue
        suspicions = [await _suspicion(one, clashes[one.path]) for one in (first, second)]
        # With nothing else to go by, the later check is the one that was added without a look at the other.
        culprit, other = (first, second) if suspicions[0] > suspicions[1] else (second, first)
        where = culprit.setting.case.place_of(other.path)
        example = await other.probe.on_text.witness()
        such_as = "" if example is None else f", such as {quoted(example, 60)},"
        finding = Finding(
            kind="contradiction",
            severity="error",
            diagnosis="This check contradicts another of the same test, so no reply can pass both.",
            evidence=f"The other is `{excerpt(str(other.check), 100)}` at {where}. "
            f"A reply that passes it{such_as} fails this one.",
            fix="Remove or correct one of the two.",
        )
        found.append((culprit, finding))
    return found
