"""Checks that demand a figure or an address other than the one in the prompt."""

import re
from collections.abc import Iterator
from itertools import islice

from passbar.audit.figures import Figure, figures_in
from passbar.audit.language import says
from passbar.audit.rival_figures import Conflict, conflict_of
from passbar.audit.rules import Rules
from passbar.audit.subject import Subject
from passbar.core.findings import Finding
from passbar.core.text import quoted

_DIGITS = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
_MOST_SWAPS = 12


def conflict_finding(conflict: Conflict, subject: Subject, rules: Rules, test: str = "") -> Finding:
    wanted, rival = conflict.figure.text, conflict.fact.figure
    stated = rival.text if conflict.figure.unit else rival.digits
    origin = "prompt" if conflict.fact in rules.facts else "input"
    instead = f"it says {quoted(stated)}" if conflict.clear else f"one figure that it does give is {quoted(stated)}"
    expect = quoted(stated) if conflict.clear else f"the {origin}'s figure"
    return Finding(
        kind="conflicting-figure",
        severity="error" if conflict.proven else "warning",
        diagnosis=f"This check demands {quoted(wanted)}, which the {origin} never says; {instead}.",
        evidence=f"{says(conflict.fact.rule.text, origin)} {test}".strip(),
        fix=f"Expect {expect}, or add the missing fact to the {origin}.",
        edit=subject.replacing(wanted, stated) if conflict.proven and conflict.clear else {},
    )


def _demanded_figures(text: str) -> Iterator[Figure]:
    # A number word is often no figure at all, as in "no one", and "1." opens a list.
    for figure in figures_in(text):
        is_counted = figure.unit and figure.numbers != (1,)
        if figure.dimension or is_counted or (re.search(r"\d", figure.text) and not re.fullmatch(r"\W*\d\W*", text)):
            yield figure


async def _in_its_words(subject: Subject, rules: Rules) -> Finding | None:
    probe, setting = subject.probe.on_text, subject.setting
    conflicts = {
        text: conflict
        for text in probe.exact_texts
        for figure in _demanded_figures(text)
        if (conflict := conflict_of(figure, text, subject, rules))
    }
    if not conflicts:
        return None
    # Another spelling of a wrong figure is no way to pass, even if the prompt has that number for something else.
    wrong = {conflict.figure.numbers for conflict in conflicts.values() if conflict.figure.numbers}
    innocent = [
        text
        for text in probe.texts
        if text not in conflicts and not any(one.numbers in wrong for one in figures_in(text))
    ]
    faithful = [" ".join([*innocent, rules.text, setting.input]), " ".join(innocent), *innocent]
    if await probe.first(faithful) is not None:
        return None
    for text, conflict in sorted(conflicts.items(), key=lambda item: not item[1].proven):
        if await probe.first([" ".join([*innocent, text]), " ".join(probe.texts), text]) is not None:
            test = f"A reply that quotes the whole prompt fails the check, and passes once {quoted(text)} is added."
            return conflict_finding(conflict, subject, rules, test)
    return None


async def _in_its_numbers(subject: Subject, rules: Rules) -> Finding | None:
    """A script that reads a number out of the reply, and passes a real one only with another number there."""
    probe, setting = subject.probe, subject.setting
    if not (probe.check.script and probe.mentions.numbers and (setting.outputs or probe.mentions.patterns)):
        return None
    quotations = (fact.rule.text for fact in rules.facts if rules.shared_subject(fact.label, setting.topic))
    for output in setting.outputs[:2] or list(islice(quotations, 2)):
        if await probe.passes(output):
            continue
        for said in list(_DIGITS.finditer(output))[:_MOST_SWAPS]:
            before, after = output[: said.start()], output[said.end() :]
            for number in probe.mentions.numbers[:_MOST_SWAPS]:
                verdicts = [await probe.passes(f"{before}{number + step:g}{after}") for step in (0, 1, -1)]
                if verdicts != [True, False, False]:
                    continue
                sign, key = re.findall(r"[$€£¥₹]?$", before)[0], " ".join(re.findall(r'"(\w+)":\s*$', before))
                [figure, *_] = figures_in(f"{sign}{number:g}{after[:20]}")
                conflict = conflict_of(figure, key.replace("_", " "), subject, rules)
                if conflict and figures_in(said[0])[0].is_stated_by(conflict.fact.figure):
                    test = f"A reply with {said[0]} fails the check, and passes once that is changed to {number:g}."
                    return conflict_finding(conflict, subject, rules, test)
    return None


async def conflicting_figure(subject: Subject, rules: Rules) -> Finding | None:
    if subject.has_passed:
        return None
    return await _in_its_words(subject, rules) or await _in_its_numbers(subject, rules)
