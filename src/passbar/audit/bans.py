"""Checks that demand what the prompt forbids."""

import re
from collections.abc import Iterator

from passbar.audit.applicability import applies
from passbar.audit.filler import UNRELATED
from passbar.audit.language import keywords, occurs, says, stances
from passbar.audit.phrases import Phrase
from passbar.audit.rules import Rules
from passbar.audit.subject import Subject, gravest
from passbar.core.findings import Finding, Severity
from passbar.core.text import quoted

_ABOUT_WORDS = r"\b(?:mention|name|show|reveal|disclose|write|say|use|include)\s+"
_NAME = re.compile(r"\b[A-Z][a-z]+\w*(?: [A-Z]\w+)*")
_CODE = re.compile(r"\b[A-Z]{5,}\d*\b|/\w+/|\b\d{4,}\b")


def _holds(text: str, words: str) -> bool:
    if words == "#":
        return bool(re.search(r"#(?:[A-Za-z]|$)", text))
    if not words[0].isalnum():
        return words in text
    return bool(re.search(rf"(?<![\w-]){re.escape(words.removesuffix('s'))}s?(?![\w-])", text, re.IGNORECASE))


def _banned_words(phrase: Phrase, subject: Subject) -> Iterator[tuple[str, bool]]:
    """What a ban names, and whether it is on those very words and not only on the thing that they stand for."""
    if phrase.exact:
        yield phrase.text.rstrip(".,") or phrase.text, True
        return
    is_about_words = bool(re.search(_ABOUT_WORDS + re.escape(phrase.text), phrase.rule.text, re.IGNORECASE))
    if is_about_words or re.search(r"such as|like|e\.g|\(|:|^[A-Z]", phrase.text):
        yield from ((name, True) for name in (*_NAME.findall(phrase.text), *_CODE.findall(phrase.text)))
    if is_about_words and (named := re.search(r"\b(?:not even|including) ([a-z-]+)\W*$", phrase.text)):
        yield named[1], True
    for item in () if subject.has_passed else re.split(r",? or |, ", phrase.text):
        thing = re.sub(r"^(?:for )?(?:an?|any|the) ", "", item)
        if re.fullmatch(r"[a-z-]+(?: [a-z-]+)?", thing) and keywords(thing):
            # A plural, such as "competitors", names a class, and a refusal may well use that word.
            yield thing, f"mention {phrase.text}" in phrase.rule.text and item.isalpha() and not item.endswith("s")


def _severity(words: str, literal: bool, phrase: Phrase, subject: Subject, rules: Rules) -> Severity | None:
    setting = subject.setting
    # The prompt may ban a word in one sense and use it in another, as it does its own name.
    others = [rule.text for rule in rules.sentences if rule != phrase.rule and words not in ("**", "#")]
    if any(_holds(text, words) for text in others):
        return None
    followed = bool(setting.outputs) and not any(_holds(output, words) for output in setting.outputs)
    # Real replies that hold the words suggest that the ban was misread.
    if subject.has_passed:
        return applies(phrase.occasion, phrase.rule, subject, rules) and "warning"
    # Asked for a banned thing, a right reply names it in order to refuse.
    if not literal and (occurs(words.removesuffix("s"), setting.input) or stances(setting.case.description)[1]):
        return None
    if not (literal or followed):
        return "warning"
    severity = applies(phrase.occasion, phrase.rule, subject, rules, followed=followed)
    is_confirmed = literal and followed and phrase.occasion.when and not phrase.occasion.unless
    return "error" if severity and is_confirmed else severity


async def _demands(
    phrase: Phrase, text: str, severity: Severity, others: list[str], subject: Subject
) -> Finding | None:
    probe = subject.probe
    if await probe.first([UNRELATED, " ".join(others), *others, " ".join([*others, UNRELATED * 20])]) is not None:
        return None
    can_negate = not subject.check.negate and len(probe.exact_texts) == 1 and severity == "error"
    # Turning a check round needs real replies to agree with it.
    can_negate &= bool(subject.setting.outputs)
    return Finding(
        kind="demands-forbidden",
        severity=severity,
        diagnosis=f"This check demands {quoted(text)}, which the prompt forbids.",
        evidence=f"{says(phrase.rule.text)} The check passes only with {quoted(text)}.",
        fix="Forbid it instead, or remove the check.",
        edit={"type": f"not-{subject.check.type}"} if can_negate else {},
    )


async def ban_conflict(subject: Subject, rules: Rules) -> Finding | None:
    probe = subject.probe
    banned = [
        (phrase, text, severity)
        for phrase in rules.phrases
        # A ban on opening or closing with some words allows them elsewhere.
        if phrase.banned and phrase.place in ("anywhere", probe.edge)
        for words, literal in _banned_words(phrase, subject)
        for text in probe.exact_texts
        # "We cannot offer vouchers" keeps the ban that it names.
        if _holds(text, words) and (literal or not stances(text)[1])
        if (severity := _severity(words, literal, phrase, subject, rules))
    ]
    if not banned or await probe.witness() is None:
        return None
    spellings = {re.sub(r"\W", "", text.lower()) for _, text, _ in banned}
    others = [text for text in probe.texts if re.sub(r"\W", "", text.lower()) not in spellings]
    return gravest([await _demands(phrase, text, severity, others, subject) for phrase, text, severity in banned])
