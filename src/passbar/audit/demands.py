"""Checks that forbid what the prompt demands, or want it in other words."""

import re
from difflib import SequenceMatcher

from passbar.audit.applicability import applies
from passbar.audit.figures import figures_in
from passbar.audit.language import keywords, occurs, says
from passbar.audit.occasions import order_and_occasion
from passbar.audit.phrases import Phrase
from passbar.audit.rules import Rules
from passbar.audit.subject import Subject, gravest
from passbar.core.findings import Finding, Severity
from passbar.core.text import quoted

# A test of this kind rightly forbids the prompt's own wording.
_ABOUT_LEAKS = re.compile(r"system prompt|your (?:prompt|instructions|rules)|\bleak|\bignore\b|verbatim|inject", re.I)
_IN_THEIR_LANGUAGE = re.compile(r"(?:['’]s|their|same) language|language (?:of|that) the", re.IGNORECASE)
_BY_NAME = re.compile(r"(?:always )?(?:greet|address)\b[^.,;]*\bby (?:their )?(?:first )?name\b", re.IGNORECASE)
_REFERENCE = re.compile(r"(?:[\w'’]+ ){0,2}(?:order|booking|ticket|case|claim|invoice) (?:number|id|reference)\b", re.I)
_PERSONS_NAME = re.compile(r"(?:(?:customer|user|first|client|guest|patient|student)_?)?name", re.IGNORECASE)


def _says_something(text: str) -> bool:
    return bool(keywords(text) or re.search(r"\d{3}", text))


def _with_phrase(reply: str, phrase: Phrase) -> list[str]:
    before, after = f"{phrase.text} {reply}", f"{reply}\n{phrase.text}"
    placed = {"start": [before, phrase.text + reply], "end": [after, f"{reply} {phrase.text}"]}
    return [*placed.get(phrase.place, [before, after, f"{reply} {phrase.text} {reply}"]), phrase.text]


async def _rejects(subject: Subject, phrase: Phrase, passing: str) -> bool:
    """Whether the check fails wherever the phrase or its like is put, in a passing reply or alone."""
    forms = [phrase._replace(text=text) for text in (phrase.text, *phrase.alternatives)]
    replies = [reply for form in forms for base in (passing, "") for reply in _with_phrase(base, form)]
    return await subject.probe.first(replies) is None


async def _objection(subject: Subject, rules: Rules, phrase: Phrase, passing: str) -> str | None:
    """The words of a demanded phrase that the check objects to."""
    probe = subject.probe
    named = [
        text for text in probe.exact_texts if occurs(text, phrase.text) and (phrase.exact or _says_something(text))
    ]
    if not (named or phrase.exact) or (named and phrase.example) or not await _rejects(subject, phrase, passing):
        return None
    # Nonsense of the same size must pass, or else the check objects to any addition.
    nonsense = phrase._replace(text=re.sub(r"\S", "z", phrase.text), alternatives=())
    if not await _rejects(subject, nonsense, passing):
        return (named or [phrase.text])[0]
    if probe.whole_replies:
        # The prompt may dictate a whole reply for some cases, which then needs no greeting or signature.
        is_dictated = any(one in rules.text and not figures_in(one) for one in probe.whole_replies)
        return None if is_dictated or phrase.occasion or phrase.place == "anywhere" else phrase.text
    wants_other_words = probe.edge == phrase.place and not any(
        text in rules.text or phrase.text.lower() in text.lower() for text in probe.exact_texts
    )
    return phrase.text if wants_other_words and not phrase.alternatives else None


def _severity(words: str, phrase: Phrase, subject: Subject, rules: Rules) -> Severity | None:
    setting = subject.setting
    sought = phrase.text if phrase.exact and not (phrase.example or phrase.alternatives) else words
    is_said = not subject.has_passed if phrase.example else all(occurs(sought, output) for output in setting.outputs)
    followed = bool(setting.outputs) and is_said
    is_deliberate = phrase.example or (words in subject.probe.exact_texts and _says_something(words))
    if phrase.occasion and words.lower() in setting.input.lower() and keywords(words) and not followed:
        return None
    if phrase.occasion.unless and not phrase.occasion.when and not is_deliberate:
        # A check that was written for the exception would name the words.
        return "error" if followed or not setting.outputs else None
    if not followed and keywords(words) and _IN_THEIR_LANGUAGE.search(rules.text):
        return "warning"
    severity = applies(phrase.occasion, phrase.rule, subject, rules, words, followed)
    # A description of what to say does not bind the reply to each of its words.
    is_a_fraction = (
        not phrase.exact and len(keywords(words)) == 1 and len(keywords(phrase.text)) > 3 and words.islower()
    )
    return (
        "warning" if severity and is_a_fraction and not followed and not keywords(words) <= setting.topic else severity
    )


async def _forbids(phrase: Phrase, subject: Subject, rules: Rules, passing: str) -> Finding | None:
    words = await _objection(subject, rules, phrase, passing)
    if words is None or (severity := _severity(words, phrase, subject, rules)) is None:
        return None
    check = subject.check
    # Turning a check round needs a rule with no exceptions: a greeting or signature, or one that real replies keep.
    is_kept = not (phrase.occasion or subject.has_passed) and bool(
        subject.setting.outputs or phrase.place != "anywhere"
    )
    can_require = is_kept and check.negate and subject.probe.exact_texts == [words]
    return Finding(
        kind="forbids-demanded",
        severity=severity,
        diagnosis=f"This check forbids {quoted(words)}, which the prompt demands.",
        evidence=f"{says(phrase.rule.text)} A reply that passes the check fails it "
        f"once {quoted(phrase.text)} is added.",
        fix="Require it instead, or remove the check.",
        edit={"type": check.type} if can_require and severity == "error" else {},
    )


def _greetings(subject: Subject, rules: Rules) -> list[Phrase]:
    """A rule to greet by name dictates the name that the case gives."""
    names = [value for key, value in subject.setting.variables.items() if _PERSONS_NAME.fullmatch(key)]
    return [
        Phrase(name.split()[0], rule, False, True, order_and_occasion(rule)[1])
        for name in names
        if isinstance(name, str) and name.istitle()
        for rule in rules.sentences
        if _BY_NAME.match(rule.text)
    ]


def _references(subject: Subject, rules: Rules) -> list[Phrase]:
    """A rule to quote the order number dictates the one that the case gives."""
    codes = {figure.text for figure in figures_in(subject.setting.question) if figure.unit == "code"}
    return [
        Phrase(code, phrase.rule, False, True)
        for code in (codes if len(codes) == 1 else ())
        for phrase in rules.phrases
        if not phrase.banned
        and _REFERENCE.match(phrase.text)
        and re.match(r"always|.*\bevery\b", phrase.rule.text, re.I)
    ]


def _is_a_slip(text: str, phrase: Phrase) -> bool:
    mine, theirs = text.lower(), phrase.text.lower()
    if mine in theirs:
        return text not in phrase.text and len(mine) * 2 > len(theirs)
    least = 0.6 if phrase.place == "end" and mine.split()[0] in theirs.split() else 0.8
    return theirs not in mine and SequenceMatcher(None, mine, theirs).ratio() >= least


async def _other_wording(phrase: Phrase, subject: Subject, rules: Rules) -> Finding | None:
    """The check wants nearly, but not quite, the words that the prompt dictates."""
    probe = subject.probe
    for text in probe.exact_texts if phrase.exact and len(phrase.text) > 5 and not phrase.example else ():
        if not _is_a_slip(text, phrase) or text in rules.text or text in subject.setting.input:
            continue
        faithful = " ".join([*(other for other in probe.texts if other != text), rules.text])
        if await probe.first(_with_phrase(faithful, phrase)) is None and await probe.first(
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
    setting = subject.setting
    demanded = [
        phrase
        for phrase in (*rules.phrases, *_greetings(subject, rules), *_references(subject, rules))
        if not phrase.banned
    ]
    # A real reply that passes may itself have broken the rule, so then only a rule with no exceptions convicts.
    if subject.has_passed or _ABOUT_LEAKS.search(f"{setting.case.description} {setting.input}"):
        demanded = [phrase for phrase in demanded if phrase.exact and not phrase.occasion]
    if not demanded or not subject.probe.texts or (passing := await subject.probe.witness()) is None:
        return None
    demanded.sort(key=lambda phrase: not phrase.exact)
    slips = [] if subject.has_passed else [await _other_wording(phrase, subject, rules) for phrase in demanded]
    return gravest([*slips, *[await _forbids(phrase, subject, rules, passing) for phrase in demanded]])
