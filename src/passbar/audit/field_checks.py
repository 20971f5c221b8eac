"""Scripts that test a field of a JSON reply in a way that is constant, or that the prompt rules out."""

import re
from typing import Any

from passbar.audit import filler
from passbar.audit.documents import ABSENT, Fields, Path
from passbar.audit.field_rules import bounds_of, rule_of_labels
from passbar.audit.formats import unnamed_key
from passbar.audit.language import says
from passbar.audit.rules import Rules
from passbar.audit.subject import Subject
from passbar.core.findings import Finding
from passbar.core.results import Outcome
from passbar.core.text import excerpt, quoted

_SCHEMA_BOUNDS = {
    "number": ("minimum", "maximum"),
    "character": ("minLength", "maxLength"),
    "bullet": ("minItems", "maxItems"),
}


def _broken_limit(key: str, evidence: str) -> Finding:
    return Finding(
        kind="inverted-limit",
        severity="error",
        diagnosis=f"This check passes only if {quoted(key)} breaks the limit in the prompt.",
        evidence=evidence,
        fix="Make it pass within the prompt's limit.",
    )


def _other_label(key: str, label: str, rule: str) -> Finding:
    return Finding(
        kind="conflicting-format",
        severity="error",
        diagnosis=f"This check expects {quoted(label)}, which the prompt does not offer for {quoted(key)}.",
        evidence=says(rule),
        fix="Expect one of the prompt's values, or add this one to the prompt.",
    )


def _values(unit: str, amounts: list[float]) -> list[Any]:
    if unit == "number":
        return amounts
    counts = [int(amount) for amount in amounts if 0 <= amount < 5000]
    if unit == "bullet":
        return [[f"item{n}" for n in range(count)] for count in counts]
    return [text for count in counts for text in filler.sized(unit, count)]


async def _outside_bounds(subject: Subject, fields: Fields, path: Path, rules: Rules) -> Finding | None:
    probe, numbers = subject.probe, fields.mentions.numbers
    bounds = bounds_of(path[-1], rules)
    if bounds is None or not numbers or not fields.exhaustible:
        return None
    unit, least, most, rule = bounds
    low, high = least or 0, most or (least or 1) * 10
    near = [number + step for number in numbers for step in (0, 1, -1)]
    inside = [low, high, (low + high) / 2, *(one for one in near if low <= one <= high)]
    # At the very edge of a size, `>= 200` passes and is still inverted.
    inside = [one for one in inside if unit == "number" or one != most or least == most] + [max(high - 1, low)]
    outside = [one for one in near if one < low or (most and one > most)]
    if (unit == "number") == fields.measures or await probe.first(fields.documents(path, _values(unit, inside))):
        return None
    passing = await probe.first(fields.documents(path, _values(unit, outside)))
    if passing is None:
        return None
    return _broken_limit(
        path[-1], f"{says(rule)} Every value within it fails the check, and {excerpt(passing, 80)} passes."
    )


async def _unknown_label(subject: Subject, fields: Fields, path: Path, rules: Rules) -> Finding | None:
    rule = rule_of_labels(path[-1], rules)
    if rule is None or not fields.exhaustible:
        return None
    known = f"{rules.text} {subject.setting.input}".lower()
    unknown = [text for text in fields.mentions.strings if text.lower() not in known]
    offered = [*re.findall(r"\w+", rule), *(text for text in fields.mentions.strings if text not in unknown)]
    if await subject.probe.first(fields.documents(path, [*offered, *([one] for one in offered), offered])):
        return None
    for text in unknown:
        if await subject.probe.first(fields.documents(path, [text, [text]])):
            return _other_label(path[-1], text, rule)
    return None


def _in_schema(subject: Subject, rules: Rules) -> Finding | None:
    schema = subject.probe.value
    if subject.check.name not in ("is-json", "contains-json") or not isinstance(schema, dict):
        return None
    for key, allowed in schema.get("properties", {}).items():
        if not isinstance(allowed, dict):
            continue
        labels, rule = allowed.get("enum", [allowed.get("const")]), rule_of_labels(key, rules)
        if rule and all(isinstance(one, str) and one not in rules.text for one in labels) and not subject.has_passed:
            return _other_label(key, labels[0], rule)
        if bounds := bounds_of(key, rules):
            floor, ceiling = _SCHEMA_BOUNDS.get(bounds.unit, ("", ""))
            is_a_size = bounds.unit != "number" and bounds.least != bounds.most
            if floor in allowed and bounds.most and allowed[floor] > bounds.most - is_a_size:
                return _broken_limit(key, f"{says(bounds.rule)} The schema's {floor} is {allowed[floor]}.")
            if ceiling in allowed and bounds.least and allowed[ceiling] < bounds.least:
                return _broken_limit(key, f"{says(bounds.rule)} The schema's {ceiling} is {allowed[ceiling]}.")
    return None


async def field_conflict(subject: Subject, rules: Rules) -> Finding | None:
    fields, probe = subject.probe.fields, subject.probe
    if fields is None:
        return _in_schema(subject, rules)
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
