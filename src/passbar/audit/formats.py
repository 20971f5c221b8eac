"""Checks that expect another form of reply than the prompt asks for: other labels, other keys, or no JSON."""

import re

from passbar.audit.language import CONDITION, NEGATION, is_negated, says
from passbar.audit.rules import ORDERS_A_REPLY, Rules
from passbar.audit.subject import Subject
from passbar.core.errors import near_miss
from passbar.core.findings import Finding
from passbar.core.text import as_text, quoted

_JSON = re.compile(r"\bJSON\b", re.IGNORECASE)
_KEY_LISTING = re.compile(r'\b(?:keys?|fields?)\b|\{\s*"\w+"\s*:')
_ALL_KEYS = re.compile(
    r"\b(?:all|every|each|always)\b[^.\n]{0,24}\b(?:required|include|present|of them)|must have", re.IGNORECASE
)
_PROSE = re.compile(r"\b(?:in|as|use|write|only) plain (?:text|prose)\b", re.IGNORECASE)


def _finding(diagnosis: str, rule: str, fix: str, edit: dict[str, str] | None = None) -> Finding:
    evidence = says(rule)
    return Finding(
        kind="conflicting-format", severity="error", diagnosis=diagnosis, evidence=evidence, fix=fix, edit=edit or {}
    )


async def _label(subject: Subject, rules: Rules) -> Finding | None:
    probe = subject.probe
    if not rules.choices or subject.check.negate or len(probe.exact_texts) != 1 or _JSON.search(rules.text):
        return None
    (labels, rule), wanted = rules.choices, probe.exact_texts[0].strip()
    whole_reply = subject.check.type == "equals" or re.search(
        r"\b(?:only|nothing else|single word|one word)\b", rules.text
    )
    if (
        not whole_reply
        or len(wanted.split()) > 2
        or not wanted[0].isalpha()
        or re.search(rf"\b{re.escape(wanted)}\b", rules.text)
    ):
        return None
    if await probe.first([*labels, rules.text]) is not None or not await probe.passes(probe.exact_texts[0]):
        return None
    meant = near_miss(wanted, labels, cutoff=0.6)
    finding = _finding(
        f"This check expects {quoted(wanted)}, which is not one of the prompt's labels.",
        rule,
        f"Expect {quoted(meant)}." if meant else f"Expect one of {', '.join(labels)}, or add the label to the prompt.",
        subject.replacing(wanted, meant) if meant else None,
    )
    # Models often capitalise a label on their own, so another letter case may be what the target really gives.
    if (
        meant
        and meant.lower() == wanted.lower()
        and not subject.setting.outputs
        and not re.search(r"case\b|exactly", rules.text)
    ):
        finding.severity = "warning"
    return finding


def _json_or_not(subject: Subject, rules: Rules) -> Finding | None:
    if subject.check.type != "is-json" or (subject.check.negate and subject.check.value is not None):
        return None
    mentions = [(rule.text, match) for rule in rules.sentences for match in _JSON.finditer(rule.text)]
    if any(CONDITION.search(text) for text, _ in mentions):
        return None
    demanding = [text for text, match in mentions if not is_negated(text, match.start())]
    if subject.check.negate:
        has_exceptions = any(
            CONDITION.search(rule.text) and ORDERS_A_REPLY.search(rule.text) for rule in rules.sentences
        )
        if (
            demanding
            and not has_exceptions
            and re.search(r"\b(?:only|always|must|return|respond|reply|output|answer)\b", demanding[0], re.I)
        ):
            return _finding(
                "This check forbids JSON, which the prompt demands.", demanding[0], "Use is-json.", {"type": "is-json"}
            )
        return None
    prose = [rule.text for rule in rules.sentences if _PROSE.search(rule.text) and not CONDITION.search(rule.text)]
    forbidding = [text for text, _ in mentions if NEGATION.search(text)] + prose
    if forbidding and not demanding and not _JSON.search(subject.setting.input):
        return _finding("This check demands JSON, which the prompt rules out.", forbidding[0], "Remove the check.")
    return None


def unnamed_key(needed: list[str], subject: Subject, rules: Rules) -> Finding | None:
    listing = next((rule.block for rule in rules.sentences if _KEY_LISTING.search(rule.text)), None)
    if not listing or not _JSON.search(rules.text):
        return None
    configs = as_text([(target.provider.config, target.prompt.config) for target in subject.setting.plan.targets])
    known = set(re.findall(r"\w+", f"{rules.text} {subject.setting.input} {configs}"))
    if ban := next((one for one in rules.phrases if one.banned and not one.occasion and one.text in needed), None):
        diagnosis = f"This check needs the key {quoted(ban.text)}, which the prompt forbids."
        return _finding(diagnosis, ban.rule.text, "Stop requiring it.")
    for key in needed:
        if not set(re.findall(r"\w+", key)) <= known:
            meant = near_miss(key, re.findall(r"\w+", listing), cutoff=0.6)
            fix = (
                f"Expect {quoted(meant)}."
                if meant
                else "Expect one of the prompt's keys, or add this one to the prompt."
            )
            return _finding(f"This check needs the key {quoted(key)}, which the prompt never names.", listing, fix)
    return None


def _key_in_schema(subject: Subject, rules: Rules) -> Finding | None:
    value = subject.probe.value
    if subject.check.negate or not isinstance(value, dict):
        return None
    return unnamed_key(list(value if subject.check.type == "equals" else value.get("required", [])), subject, rules)


def _forbids_key(subject: Subject, rules: Rules) -> Finding | None:
    if not subject.check.negate or subject.check.type not in ("contains", "icontains", "contains-any", "icontains-any"):
        return None
    # Where the prompt allows other forms, only real replies show which form is meant.
    if rules.has_other_forms and not (subject.setting.outputs and _ALL_KEYS.search(rules.text)):
        return None
    for text in subject.probe.exact_texts:
        if rule := next(iter(rules.keys.values()), None) if text in ("{", "}") else rules.keys.get(text.strip('":')):
            diagnosis = f"This check forbids {quoted(text)}, which the JSON that the prompt demands must hold."
            return _finding(diagnosis, rule.text, "Test the field's value instead, or remove the check.")
    return None


async def format_conflict(subject: Subject, rules: Rules) -> Finding | None:
    if finding := _json_or_not(subject, rules):
        return finding
    if subject.has_passed:
        return None
    return _key_in_schema(subject, rules) or _forbids_key(subject, rules) or await _label(subject, rules)
