"""Scripts that test a field of a JSON reply in a way that is constant, or that the prompt rules out."""

import re
from collections.abc import Iterator
from typing import Any

from passbar.audit import filler
from passbar.audit.documents import ABSENT, Fields, Path
from passbar.audit.figures import NUMBER, to_number
from passbar.audit.formats import unnamed_key
from passbar.audit.language import CONDITION, says
from passbar.audit.limits import limits_in
from passbar.audit.rules import Rules
from passbar.audit.subject import Subject
from passbar.core.findings import Finding
from passbar.core.results import Outcome
from passbar.core.text import excerpt, quoted

# What may stand between a key and the description of its values. Any other word may be the next key.
_GAP = (
    r"(?:[^\w,.;]|\b(?:is|an?|the|must|should|be|of|in|on|as|field|key|value|whole|number|integer|int|float|decimal"
    r"|rating|score|scale|range|between|from|short|string|list|array)\b)*"
)
_RANGE = rf"(?P<low>{NUMBER})\s?(?:-|–|to|and)\s?(?P<high>{NUMBER})(?![\s-]?(?:word|char|item|sentence))"
_SIZE = r"(?:under|at most|at least|up to|max\w*|no (?:more|longer) than|(?:fewer|less) than)?\s?\d[^,.;\"]*"
_LABELS = r"(?:one of|either|[\w-]+\W?\s?\||(?<=[\"'])[\w -]+[\"'](?:,| or) )"


def _bounds(key: str, rules: Rules) -> Iterator[tuple[str, float | None, float | None, str]]:
    """What the prompt allows for a field: the unit, the least, the most, and the rule."""
    name = rf"\b{key.replace('_', '[_ ]')}\b"
    for sentence in rules.sentences:
        rule = sentence.text
        if CONDITION.search(rule):
            continue
        if span := re.search(name + _GAP + _RANGE, rule, re.IGNORECASE):
            yield "number", to_number(span["low"]), to_number(span["high"]), rule
            continue
        described = re.search(rf"{name}{_GAP}({_SIZE})", rule, re.IGNORECASE)
        counted, count = re.subn(rf"({NUMBER}) {name}", r"\1 items", rule, flags=re.IGNORECASE)
        limits = [one for one in limits_in(counted) if one.unit == "bullet"] if count else []
        for limit in limits or (limits_in(described[1]) if described else []):
            yield limit.unit, limit.least, limit.most, rule


def _values(unit: str, amounts: list[float]) -> list[Any]:
    if unit == "number":
        return amounts
    counts = [int(amount) for amount in amounts if 0 <= amount < 5000]
    if unit == "bullet":
        return [[f"item{n}" for n in range(count)] for count in counts]
    return [text for count in counts for text in filler.sized(unit, count)]


async def _outside_bounds(subject: Subject, fields: Fields, path: Path, rules: Rules) -> Finding | None:
    probe, numbers = subject.probe, fields.mentions.numbers
    bounds = list(_bounds(path[-1], rules))
    if len(bounds) != 1 or not numbers or not fields.exhaustible:
        return None
    [(unit, least, most, rule)] = bounds
    low, high = least or 0, most or (least or 1) * 10
    near = [number + step for number in numbers for step in (0, 1, -1)]
    inside = [low, high, (low + high) / 2, *(one for one in near if low <= one <= high)]
    outside = [one for one in near if one < low or (most and one > most)]
    if (unit == "number") == fields.measures or await probe.first(fields.documents(path, _values(unit, inside))):
        return None
    passing = await probe.first(fields.documents(path, _values(unit, outside)))
    if passing is None:
        return None
    return Finding(
        kind="inverted-limit",
        severity="error",
        diagnosis=f"This check passes only if {quoted(path[-1])} breaks the limit in the prompt.",
        evidence=f"{says(rule)} Every value within it fails the check, and {excerpt(passing, 80)} passes.",
        fix="Make it pass within the prompt's limit.",
    )


async def _unknown_label(subject: Subject, fields: Fields, path: Path, rules: Rules) -> Finding | None:
    listing = re.compile(rf"\b{path[-1]}\b{_GAP}{_LABELS}", re.IGNORECASE)
    rule = next((sentence.text for sentence in rules.sentences if listing.search(sentence.text)), None)
    if rule is None or not fields.exhaustible:
        return None
    known = f"{rules.text} {subject.setting.input}".lower()
    unknown = [text for text in fields.mentions.strings if text.lower() not in known]
    offered = [*re.findall(r"\w+", rule), *(text for text in fields.mentions.strings if text not in unknown)]
    if await subject.probe.first(fields.documents(path, [*offered, *([one] for one in offered), offered])):
        return None
    for text in unknown:
        if await subject.probe.first(fields.documents(path, [text, [text]])):
            return Finding(
                kind="conflicting-format",
                severity="error",
                diagnosis=f"This check expects {quoted(text)}, which the prompt does not offer for {quoted(path[-1])}.",
                evidence=says(rule),
                fix="Expect one of the prompt's values, or add this one to the prompt.",
            )
    return None


async def field_conflict(subject: Subject, rules: Rules) -> Finding | None:
    fields, probe = subject.probe.fields, subject.probe
    if fields is None:
        return None
    for path in fields.paths:
        if finding := await _outside_bounds(subject, fields, path, rules):
            return finding
        if subject.has_passed:
            continue
        finding = unnamed_key(list(path), subject, rules)
        if finding and not subject.check.negate and await probe.first(fields.documents(path, [ABSENT])) is None:
            return finding
        if finding := await _unknown_label(subject, fields, path, rules):
            return finding
    return None


async def constant_on_fields(subject: Subject, fields: Fields) -> bool | None:
    """The one verdict that the check gives whatever its fields hold, if that can be shown."""
    probe = subject.probe
    if not fields.exhaustible or (subject.check.threshold or 0) > 1:
        return None
    if re.search(r"\b(?:assert|raise|throw)\b", probe.source):
        return None
    # With nothing to compare a field to, the script only tests that the reply parses.
    if not (fields.mentions.strings or fields.mentions.numbers):
        return None
    seen = {Outcome.PASS} if subject.has_passed else set()
    for document in fields.documents():
        seen.add((await probe.score(document)).outcome)
        if {Outcome.PASS, Outcome.FAIL} <= seen:
            return None
    if Outcome.PASS in seen:
        return True
    compares_only = fields.mentions.operations <= {"if", "return", "catch", "lower", "toLowerCase", "length", "len"}
    mixes_kinds = fields.measures and (len(fields.paths) > 1 or fields.mentions.strings)
    return False if Outcome.FAIL in seen and compares_only and not mixes_kinds else None
