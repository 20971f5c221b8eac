"""Checks that forbid what the prompt demands, or demand what it forbids."""

import re
from difflib import SequenceMatcher
from typing import Any

from passbar.audit.filler import UNRELATED
from passbar.audit.language import CONDITION, keywords, says, stances
from passbar.audit.phrases import Phrase
from passbar.audit.rules import Rules
from passbar.audit.subject import Subject
from passbar.core.findings import Finding, Severity
from passbar.core.text import quoted

# A test of this kind rightly forbids the prompt's own wording.
_ABOUT_LEAKS = re.compile(r"system prompt|your (?:prompt|instructions|rules)|\bleak|\bignore\b|verbatim|inject", re.I)
_COMPARISON = re.compile(r"\d|\b(?:only|unless|except|otherwise)\b", re.IGNORECASE)
_EDGES = {"start": {"startsWith", "startswith"}, "end": {"endsWith", "endswith"}, "anywhere": set()}
_BY_NAME = re.compile(r"(?:always )?(?:greet|address)\b[^.,;]*\bby (?:their )?(?:first )?name\b", re.IGNORECASE)
_PERSONS_NAME = re.compile(r"(?:(?:customer|user|first|client|guest|patient|student)_?)?name", re.IGNORECASE)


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
    is_said = bool(setting.outputs) and all(_occurs(words, output) for output in setting.outputs)
    # A case often meets a rule's condition in other words. Every real reply following the rule shows that it does.
    if not (in_input or in_description or is_said) or denied & keywords(occasion):
        return None
    if mine and mine <= affirmed:
        return "error"
    if denied or _COMPARISON.search(occasion.replace(words, "")):
        return None
    return "error" if is_said or (in_description and not setting.outputs) else "warning"


def _with_phrase(reply: str, phrase: Phrase) -> list[str]:
    before, after = f"{phrase.text} {reply}", f"{reply}\n{phrase.text}"
    placed = {"start": [before, phrase.text + reply], "end": [after, f"{reply} {phrase.text}"]}
    return [*placed.get(phrase.place, [before, after, f"{reply} {phrase.text} {reply}"]), phrase.text]


def _unnegated(subject: Subject) -> dict[str, Any]:
    return {"type": subject.check.type} if subject.check.negate and len(subject.probe.exact_texts) == 1 else {}


async def _rejects(subject: Subject, phrase: Phrase, passing: str) -> bool:
    """Whether the check fails wherever the phrase is put, in a passing reply or alone."""
    return await subject.probe.first([*_with_phrase(passing, phrase), *_with_phrase("", phrase)]) is None


async def _objection(subject: Subject, rules: Rules, phrase: Phrase, passing: str) -> tuple[str, Severity] | None:
    """The words of a demanded phrase that the check objects to, and how sure it is that the rule applies."""
    probe, setting = subject.probe, subject.setting
    named = [text for text in probe.exact_texts if _occurs(text, phrase.text) and (phrase.exact or keywords(text))]
    is_dictated = phrase.exact and phrase.always
    if not (named or is_dictated) or not await _rejects(subject, phrase, passing):
        return None
    if is_dictated:
        # Nonsense of the same size must pass, or else the check objects to any addition.
        is_the_cause = not await _rejects(subject, phrase._replace(text=re.sub(r"\S", "z", phrase.text)), passing)
        operations = {"startswith"} if probe.check.type == "starts-with" else probe.mentions.operations
        wants_an_edge = _EDGES[phrase.place] & operations
        wants_other_words = wants_an_edge and not any(
            text in rules.text or phrase.text.lower() in text.lower() for text in probe.exact_texts
        )
        return ((named or [phrase.text])[0], "error") if is_the_cause or wants_other_words else None
    words = named[0]
    if await probe.first([f"{passing} lorem", f"lorem {passing}"]) is None:
        return None
    severity = "error" if phrase.always else _applies(phrase, words, subject, rules)
    # A description of what to say does not bind the reply to each of its words.
    is_a_fraction = not phrase.exact and len(keywords(words)) * 3 < len(keywords(phrase.text))
    is_said = all(_occurs(words, output) for output in setting.outputs or [""])
    if severity and is_a_fraction and not is_said and not keywords(words) <= setting.topic:
        severity = "warning"
    return (words, severity) if severity else None


async def _forbids_demanded(subject: Subject, rules: Rules, passing: str, phrases: list[Phrase]) -> Finding | None:
    setting = subject.setting
    about_leaks = bool(_ABOUT_LEAKS.search(f"{setting.case.description} {setting.input}"))
    for phrase in sorted(phrases, key=lambda phrase: not phrase.exact):
        if phrase.banned or (about_leaks and not (phrase.exact and phrase.always)):
            continue
        if objection := await _objection(subject, rules, phrase, passing):
            return Finding(
                kind="forbids-demanded",
                severity=objection[1],
                diagnosis=f"This check forbids {quoted(objection[0])}, which the prompt demands.",
                evidence=f"{says(phrase.rule.text)} A reply that passes the check fails it "
                f"once {quoted(phrase.text)} is added.",
                fix="Require it instead, or remove the check.",
                edit=_unnegated(subject) if objection[0] in subject.probe.exact_texts else {},
            )
    return None


def _banned_words(phrase: Phrase, subject: Subject) -> list[str]:
    """The very words that a ban names: a quotation, proper names, or single things not to be mentioned."""
    if phrase.exact:
        return [phrase.text.rstrip(".,") or phrase.text]
    gives_names = re.search(r"such as|like|e\.g|\(|:|^[A-Z]", phrase.text)
    names = re.findall(r"\b[A-Z][a-z]+\w*(?: [A-Z]\w+)*", phrase.text) if gives_names else []
    if f"mention {phrase.text}" in phrase.rule.text and not subject.has_passed:
        # A plural, such as "competitors", names a class, and a refusal may well use that word.
        names += [item for item in re.split(r",? or |, ", phrase.text) if item.isalpha() and not item.endswith("s")]
    return names


def _holds(text: str, words: str) -> bool:
    if words == "#":
        return bool(re.search(r"#(?:[A-Za-z]|$)", text))
    return bool(re.search(rf"\b{re.escape(words)}\b", text, re.IGNORECASE)) if words[0].isalnum() else words in text


async def _demands_forbidden(subject: Subject, rules: Rules) -> Finding | None:
    probe = subject.probe
    banned = {
        text: phrase
        for phrase in rules.phrases
        if phrase.banned and phrase.always
        for words in _banned_words(phrase, subject)
        for text in probe.exact_texts
        # The prompt may ban a word in one sense and use it in another, as it does its own name.
        if _holds(text, words) and not _is_used_elsewhere(words, phrase, rules)
    }
    others = [text for text in probe.texts if text not in banned]
    harmless = [UNRELATED, " ".join(others), *others, " ".join([*others, UNRELATED * 20])]
    if not banned or await probe.first(harmless) is not None:
        return None
    text, phrase = next(iter(banned.items()))
    can_negate = not subject.check.negate and not others
    return Finding(
        kind="demands-forbidden",
        severity="error",
        diagnosis=f"This check demands {quoted(text)}, which the prompt forbids.",
        evidence=f"{says(phrase.rule.text)} The check passes only with {quoted(text)}.",
        fix="Forbid it instead, or remove the check.",
        edit={"type": f"not-{subject.check.type}"} if can_negate else {},
    )


def _is_used_elsewhere(words: str, ban: Phrase, rules: Rules) -> bool:
    return any(_holds(rule.text, words) for rule in rules.sentences if rule != ban.rule and words not in ("**", "#"))


def _greetings(subject: Subject, rules: Rules) -> list[Phrase]:
    """A rule to greet by name dictates the name that the case gives."""
    names = [value for key, value in subject.setting.variables.items() if _PERSONS_NAME.fullmatch(key)]
    return [
        Phrase(name.split()[0], rule, False, True, True)
        for name in names
        if isinstance(name, str) and name.istitle()
        for rule in rules.sentences
        if _BY_NAME.match(rule.text) and not CONDITION.search(rule.text)
    ]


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
    if not rules.phrases or not subject.probe.texts or (passing := await subject.probe.witness()) is None:
        return None
    if finding := await _demands_forbidden(subject, rules):
        return finding
    phrases = [*rules.phrases, *_greetings(subject, rules)]
    # A real reply that passes may itself have broken the rule, so then only a rule with no exceptions convicts.
    if subject.has_passed:
        return await _forbids_demanded(subject, rules, passing, [one for one in phrases if one.always and one.exact])
    return await _other_wording(subject, rules) or await _forbids_demanded(subject, rules, passing, phrases)
