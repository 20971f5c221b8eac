"""Slips in a script that fix its verdict, in code too involved for probing alone to show that."""

import re
from typing import Any, NamedTuple

from passbar.audit.subject import Subject
from passbar.core.errors import near_miss
from passbar.core.text import quoted

_CASE_CHANGE = r"\.(?P<change>lower|casefold|toLowerCase|upper|toUpperCase)\(\)(?:\.(?:trim|strip)\(\))?"
_TEXT = r"""(?P<quote>['"])(?P<text>[^'"\\\n]+)(?P=quote)"""
_AFTER_A_CASE_CHANGE = (
    re.compile(
        rf"{_CASE_CHANGE}(?:\s*[=!]==?\s*|\.(?:includes|starts[wW]ith|ends[wW]ith|indexOf|find|count)\(){_TEXT}"
    ),
    re.compile(rf"""{_TEXT} (?:not )?in [\w.\[\]'"()]+?{_CASE_CHANGE}"""),
)
_PROPERTY = re.compile(r"(?P<owner>\boutput|\))\.(?P<name>[A-Za-z_]\w*)\b(?!\s*\()")
_VARIABLE = re.compile(r"""\bcontext(?:\.vars\.(\w+)\b(?!\()|(?:\.vars|\[['"]vars['"]\])\[['"](\w+)['"]\])""")
_UNLIKE_COLLECTIONS = re.compile(r"\b(?:list|sorted)\(.*\) *[=!]= *\{[^:{}]*\}|\bset\(.*\) *[=!]= *\[")
_NEW_OBJECT = re.compile(r"[=!]==\s*(?:\[[^\]]*\](?!\s*[.\[])|\{\s*\}|NaN\b)")
_NOT_IN_JAVASCRIPT = re.compile(
    r"\boutput(?:\.\w+\(\))*\.(contains|include|lower|upper|strip|startswith|endswith|count)\("
)
_BELOW_ZERO = re.compile(r"(?:\.length|\blen\((?:[^()]|\([^()]*\))*\))\s*<\s*0(?![.\d])")
_WORDS = r"""\.split\((?:/\\s\+?/|['"] ['"])?\)"""
_PHRASE_IN_WORDS = re.compile(
    rf"""{_WORDS}\.includes\(['"](?P<text>\w+ [\w ]+)|['"](?P<first>\w+ [\w ]+)['"] (?:not )?in [\w.()]+?{_WORDS}"""
)


class Slip(NamedTuple):
    evidence: str
    fix: str
    edit: dict[str, Any] | None = None


def _wrong_case(subject: Subject) -> Slip | None:
    for found in (match for pattern in _AFTER_A_CASE_CHANGE for match in pattern.finditer(subject.probe.source)):
        text, case = found["text"], "upper" if "pper" in found["change"] else "lower"
        if (meant := text.upper() if case == "upper" else text.lower()) != text:
            evidence = f"It puts the reply in {case} case and then looks for {quoted(text)}, which is not."
            return Slip(evidence, f"Look for {quoted(meant)}.", subject.replacing(text, meant))
    return None


def _missing_property(subject: Subject) -> Slip | None:
    cells = subject.setting.cells
    is_text = (
        subject.sees_the_reply and bool(cells) and all(isinstance(cell.sample.reply.output, str) for cell in cells)
    )
    for found in _PROPERTY.finditer(subject.probe.source):
        name = found["name"]
        if name != "length" and near_miss(name, ["length"], cutoff=0.8):
            return Slip(
                f"It reads `.{name}`, which is undefined.", "Write `.length`.", subject.replacing(name, "length")
            )
        if name != "length" and found["owner"] == "output" and is_text and "JSON.parse" not in subject.probe.source:
            fix = "Call it, if it is a method, or read the field from `JSON.parse(output)`."
            return Slip(f"The output is text, so `output.{name}` is the same for every reply.", fix)
    return None


def _missing_variable(subject: Subject) -> Slip | None:
    case, source = subject.setting.case, subject.probe.source
    is_guarded = re.search(r"\|\||\?|\bif\b|\bor\b|undefined", source)
    if is_guarded or subject.inherited or case.setup.transform_vars or subject.setting.plan.extensions:
        return None
    for name in map("".join, _VARIABLE.findall(source)):
        if name not in case.vars and (meant := near_miss(name, list(case.vars), cutoff=0.7)):
            return Slip(f"It reads the variable {quoted(name)}, which the test does not set.", f"Read {quoted(meant)}.")
    return None


def slip_in(subject: Subject) -> Slip | None:
    source = subject.probe.source
    if any("\b" in pattern for pattern, _ in subject.probe.mentions.patterns):
        evidence = r"In a plain string, \b is a backspace character and not a word boundary."
        return Slip(evidence, "Use a raw string or a regex literal, or double the backslash.")
    if subject.check.type == "javascript" and (foreign := _NOT_IN_JAVASCRIPT.search(source)):
        return Slip(f"JavaScript strings have no method `{foreign[1]}`, so calling it throws.", "Correct its name.")
    if negative := _BELOW_ZERO.search(source):
        return Slip(f"A length is never below zero, so `{negative[0]}` is always false.", "Correct the comparison.")
    if split := _PHRASE_IN_WORDS.search(source):
        phrase = quoted(split["text"] or split["first"])
        return Slip(f"It looks for {phrase} among single words.", "Look for it in the whole reply.")
    if subject.check.type == "python" and _UNLIKE_COLLECTIONS.search(source):
        return Slip("It compares a list with a set, and they are never equal.", "Make both sides sets.")
    if subject.check.type == "javascript" and (new := _NEW_OBJECT.search(source)):
        return Slip(f"Nothing is ever identical to a new value, as in `{new[0]}`.", "Compare lengths or contents.")
    missing = _missing_property(subject) if subject.check.type == "javascript" else None
    return missing or _wrong_case(subject) or _missing_variable(subject)
