"""Checks that forbid what the prompt demands, or demand what it forbids."""

import re
from difflib import SequenceMatcher
from typing import Any

from passbar.audit.filler import UNRELATED
from passbar.audit.language import CONDITION, keywords, says, stances
from passbar.audit.rules import Phrase, Rules
from passbar.audit.subject import Subject
from passbar.core.findings import Finding, Severity
from passbar.core.results import Outcome
from passbar.core.text import quoted

# A test of this kind rightly forbids the prompt's own wording.
_ABOUT_LEAKS = re.compile(r"system prompt|your (?:prompt|instructions|rules)|\bleak|\bignore\b|verbatim|inject", re.I)
_COMPARISON = re.compile(r"\d|\b(?:only|unless|except|otherwise)\b", re.IGNORECASE)
_BANNED_MARKS = {"exclamation": "!", "hashtag": "#", "markdown": "**", "code fence": "```", "code block": "```"}


def _occurs(words: str, text: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(words.strip())}", text, re.IGNORECASE))


def _applies(phrase: Phrase, words: str, subject: Subject, rules: Rules) -> Severity | None:
    """How sure it is that a rule which holds only sometimes is the one that this case is about."""
    setting, mine = subject.setting, keywords(words)
    affirmed, denied = stances(setting.case.description)
    if subject.inherited or not (mine or phrase.exact) or mine & denied or _occurs(words, setting.input):
        return None
    rule = phrase.rule
    occasion = (rule.text if CONDITION.search(rule.text) else rule.block).replace(phrase.text, " ")
    in_input = rules.shared_subject(occasion, keywords(setting.input)) - mine
    in_description = rules.shared_subject(occasion, affirmed) - mine
    if not (in_input or in_description) or denied & keywords(occasion):
        return None
    if mine and mine <= affirmed:
        return "error"
    if denied or _COMPARISON.search(occasion.replace(words, "")):
        return None
    is_said = bool(setting.outputs) and all(_occurs(words, output) for output in setting.outputs)
    return "error" if is_said or (in_description and not setting.outputs) else "warning"


def _with_phrase(reply: str, phrase: Phrase) -> list[str]:
    before, after = f"{phrase.text} {reply}", f"{reply}\n{phrase.text}"
    placed = {"start": [before, phrase.text + reply], "end": [after, f"{reply} {phrase.text}"]}
    return [*placed.get(phrase.place, [before, after, f"{reply} {phrase.text} {reply}"]), phrase.text]


def _unnegated(subject: Subject) -> dict[str, Any]:
    return {"type": subject.check.type} if subject.check.negate and len(subject.probe.exact_texts) == 1 else {}


async def _forbids_demanded(subject: Subject, rules: Rules, passing: str, phrases: list[Phrase]) -> Finding | None:
    probe, setting = subject.probe, subject.setting
    about_leaks = bool(_ABOUT_LEAKS.search(f"{setting.case.description} {setting.input}"))
    for phrase in sorted(phrases, key=lambda phrase: not phrase.exact):
        if phrase.banned or (about_leaks and not (phrase.exact and phrase.always)):
            continue
        words = next(
            (text for text in probe.exact_texts if _occurs(text, phrase.text) and (phrase.exact or keywords(text))),
            None,
        )
        positional = (
            phrase.exact
            and phrase.always
            and (probe.check.type == "starts-with" or "with" in str(probe.mentions.operations).lower())
        )
        if words is None and not positional:
            continue
        if await probe.first(_with_phrase(passing, phrase)) is not None or await probe.first(_with_phrase("", phrase)):
            continue
        if words is None and any(text.lower() in rules.text.lower() for text in probe.exact_texts):
            continue
        if words is not None and await probe.first([f"{passing} lorem", f"lorem {passing}"]) is None:
            continue
        severity = "error" if phrase.always or words is None else _applies(phrase, words, subject, rules)
        if severity is None:
            continue
        # A description of what to say does not bind the reply to each of its words.
        if not phrase.exact and words and len(keywords(words)) * 3 < len(keywords(phrase.text)):
            is_said = all(_occurs(words, output) for output in setting.outputs or [""])
            severity = severity if is_said or keywords(words) <= setting.topic else "warning"
        return Finding(
            kind="forbids-demanded",
            severity=severity,
            diagnosis=f"This check forbids {quoted(words or phrase.text)}, which the prompt demands.",
            evidence=f"{says(phrase.rule.text)} A reply that passes the check fails it "
            f"once {quoted(phrase.text)} is added.",
            fix="Require it instead, or remove the check.",
            edit=_unnegated(subject),
        )
    return None


def _banned_words(phrase: Phrase) -> list[str]:
    """The very words that a ban names: a quotation, proper names, or a mark of punctuation."""
    if phrase.exact:
        return [phrase.text.rstrip(".,")]
    names = (
        re.findall(r"\b[A-Z][a-z]+\w*(?: [A-Z]\w+)*", phrase.text)
        if re.search(r"such as|like|e\.g|\(|:|^[A-Z]", phrase.text)
        else []
    )
    return names + [mark for name, mark in _BANNED_MARKS.items() if name in phrase.text.lower()]


async def _demands_forbidden(subject: Subject, rules: Rules) -> Finding | None:
    probe = subject.probe
    for phrase in rules.phrases:
        for words in _banned_words(phrase) if phrase.banned and phrase.always else ():
            banned = [
                text for text in probe.exact_texts if _occurs(words, text) or (not words[0].isalnum() and words in text)
            ]
            # The prompt may ban a word in one sense and use it in another, as it does its own name.
            if not banned or rules.text.lower().count(words.lower()) > max(
                phrase.rule.text.lower().count(words.lower()), 1
            ):
                continue
            others = [text for text in probe.texts if text not in banned]
            if await probe.first([UNRELATED, " ".join(others), *others, " ".join([*others, UNRELATED * 20])]) is None:
                return Finding(
                    kind="demands-forbidden",
                    severity="error",
                    diagnosis=f"This check demands {quoted(banned[0])}, which the prompt forbids.",
                    evidence=f"{says(phrase.rule.text)} The check passes only with {quoted(banned[0])}.",
                    fix="Forbid it instead, or remove the check.",
                    edit={"type": f"not-{subject.check.type}"} if not subject.check.negate and not others else {},
                )
    return None


async def _other_wording(subject: Subject, rules: Rules) -> Finding | None:
    """The check wants nearly, but not quite, the words that the prompt dictates."""
    probe = subject.probe
    for phrase in rules.phrases:
        for text in probe.exact_texts if phrase.exact and not phrase.banned and len(phrase.text) > 5 else ():
            mine, theirs = text.lower(), phrase.text.lower()
            same_but_case = mine in theirs and text not in phrase.text and len(mine) * 2 > len(theirs)
            near = (
                mine not in theirs
                and theirs not in mine
                and SequenceMatcher(None, mine, theirs).ratio()
                >= (0.6 if phrase.place == "end" and mine.split()[0] in theirs.split() else 0.8)
            )
            if not (same_but_case or near) or text in rules.text or text in subject.setting.input:
                continue
            faithful = " ".join([*(other for other in probe.texts if other != text), rules.text])
            if await probe.first([*_with_phrase(faithful, phrase)]) is None and await probe.first(
                [text, f"{faithful} {text}"]
            ):
                return Finding(
                    kind="conflicting-phrase",
                    severity="error",
                    diagnosis=f"This check demands {quoted(text)}, but the prompt dictates {quoted(phrase.text)}.",
                    evidence=f"{says(phrase.rule.text)} A reply with those very words fails the check.",
                    fix=f"Expect {quoted(phrase.text)}.",
                    edit=subject.replacing(text, phrase.text),
                )
    return None


async def demand_conflict(subject: Subject, rules: Rules) -> Finding | None:
    if not rules.phrases or not subject.probe.exact_texts or (passing := await subject.probe.witness()) is None:
        return None
    if finding := await _demands_forbidden(subject, rules):
        return finding
    # A real reply that passes may itself have broken the rule, so then only a rule with no exceptions convicts.
    if any(score.outcome is Outcome.PASS for _, score in subject.stored_scores()):
        return await _forbids_demanded(subject, rules, passing, [p for p in rules.phrases if p.always and p.exact])
    return await _other_wording(subject, rules) or await _forbids_demanded(subject, rules, passing, rules.phrases)
