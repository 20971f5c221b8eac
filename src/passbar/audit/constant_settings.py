"""Checks whose threshold, schema or pattern fixes their verdict, which shows without running them."""

import re
from typing import Any

from passbar.audit.regex_samples import samples_of
from passbar.audit.subject import Subject
from passbar.core.findings import Finding
from passbar.core.plan import Check
from passbar.engine.score import CHECK_SET

# Types that pass when a score from 0 to 1 reaches the threshold.
_SCORED = re.compile(r"similar|rouge-|bleu|gleu|g-eval|answer-relevance|context-|tool-call-f1|perplexity-score")
_ANY_EDITS = 200
_SLASHED = re.compile(r"/(.*[\\^$|()\[*+?].*)/[gimsu]*|/(.+)/[gimsu]+")


def constant_finding(
    passes: bool, evidence: str, fix: str, *, proven: bool = True, edit: dict[str, Any] | None = None
) -> Finding:
    doubt = "" if proven else "probably "
    return Finding(
        kind="cannot-fail" if passes else "cannot-pass",
        severity="error" if proven else "warning",
        diagnosis=f"This check {doubt}cannot {'fail, so it tests nothing' if passes else 'pass, whatever the reply'}.",
        evidence=evidence,
        fix=fix,
        edit=edit or {},
    )


def by_threshold(check: Check) -> Finding | None:
    limit = check.threshold
    if limit is None:
        return None
    if check.type == CHECK_SET and not 0 < limit <= 1:
        evidence = f"Its score runs from 0 to 1 whatever its checks say, and its threshold is {limit:g}."
        return constant_finding(
            (limit <= 0) != check.negate, evidence, "Use a threshold above 0 and at most 1, or none."
        )
    if check.type == "levenshtein" and limit >= max(_ANY_EDITS, 2 * len(str(check.value))):
        evidence = f"An empty reply, and any text of up to {limit:,g} characters, is within {limit:,g} edits of it."
        return constant_finding(not check.negate, evidence, "Allow fewer edits than the expected text has characters.")
    scored = bool(_SCORED.match(check.type))
    if limit > 1 and (scored or check.type == "llm-rubric") and ":" not in check.type:
        edit = {"threshold": limit / (10 if limit <= 10 else 100)} if limit <= 100 else {}
        return constant_finding(
            check.negate,
            f"Scores run from 0 to 1, and its threshold is {limit:g}.",
            "Use a threshold from 0 to 1.",
            edit=edit,
        )
    if limit <= 0 and scored and ":" not in check.type:
        return constant_finding(
            not check.negate, f"Every score reaches its threshold of {limit:g}.", "Raise the threshold."
        )
    if check.type in ("latency", "cost", "levenshtein") and (limit < 0 or (limit == 0 and check.type == "latency")):
        return constant_finding(check.negate, f"No {check.type} is within {limit:g}.", "Raise the threshold.")
    return None


def _schema_flaw(schema: Any) -> str | None:
    """Why no document fits. Only parts that every document must have are looked at."""
    if not isinstance(schema, dict):
        return None
    for low, high in (("minimum", "maximum"), ("minLength", "maxLength"), ("minItems", "maxItems")):
        if low in schema and high in schema and schema[low] > schema[high]:
            return f"its {low} of {schema[low]} is above its {high} of {schema[high]}"
    kinds: Any = {"string": str, "boolean": bool, "integer": int, "number": int | float}.get(
        str(schema.get("type")), object
    )
    if "enum" in schema and not any(isinstance(choice, kinds) for choice in schema["enum"]):
        return f"none of its allowed values is of type {schema.get('type')}"
    properties = schema.get("properties", {})
    for key in schema.get("required", []):
        if key not in properties and schema.get("additionalProperties") is False and "patternProperties" not in schema:
            return f'it requires "{key}", but allows no key of that name'
        if flaw := _schema_flaw(properties.get(key)):
            return f'for "{key}", {flaw}'
    return None


def _regex_slip(pattern: str, subject: Subject) -> tuple[str, str] | None:
    """A pattern that was meant otherwise and matches no real reply: why, and the pattern that was meant."""
    if reason := samples_of(pattern).impossible:
        meant = re.sub(r"(?<!\\)\$(?=[\w\\(\[])", r"\\$", pattern.replace("\b", r"\b"))
        return reason, meant
    setting = subject.setting
    seen = "\n".join([setting.input, *setting.outputs, *(rules.text for rules in setting.rule_sets)])
    if re.search(r"(?<!\\)\\\\[dswb.$(]", pattern) and not re.search(
        r"\\|regex|regular expression|escap|latex", seen, re.I
    ):
        return "its doubled backslash asks for a real backslash in the reply", pattern.replace("\\\\", "\\")
    if (slashed := _SLASHED.fullmatch(pattern)) and not any(sample in seen for sample in samples_of(pattern).exact):
        inner = slashed[1] or slashed[2]
        is_path = slashed[1] and (re.match(r"\w+/", inner) or re.search(r"\s/\w|\w/\w", seen)) and pattern.endswith("/")
        if not is_path:
            flags = pattern.rpartition("/")[2]
            return "the slashes around it are matched as text", f"(?i:{inner})" if "i" in flags else inner
    return None


def by_shape(subject: Subject) -> Finding | None:
    check, value = subject.check, subject.probe.value
    if check.type in ("is-json", "contains-json") and (flaw := _schema_flaw(value)):
        return constant_finding(check.negate, f"No document fits the schema: {flaw}.", "Correct the schema.")
    if check.type == "regex" and isinstance(value, str) and (slip := _regex_slip(value, subject)):
        reason, meant = slip
        edit = {"value": meant} if meant != value and value == check.value else {}
        fix = f"Write the pattern as '{meant}'." if meant != value else "Move or escape the anchor."
        return constant_finding(check.negate, f"The pattern never matches: {reason}.", fix, edit=edit)
    return None
