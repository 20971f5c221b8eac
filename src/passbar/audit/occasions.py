"""When a rule holds: the part of its sentence that sets a condition, apart from the part that gives the order."""

import re
from functools import lru_cache
from typing import NamedTuple

from passbar.audit.language import NEGATION, Sentence, blanked, keywords

SAYING = re.compile(
    r"\b(?:sign(?:s|ed)?(?:[ -]off)?|closes?|ends?|finish(?:es)?|conclude|begins?|starts?|open|prefix|includes?|contain"
    r"|mention|say|state|tell|reply|respond|answer|use|add|append|attribute|cite|quote|give|recommend|advise|remind"
    r"|refer|point|direct|send|offer|ask|write|address|call|reveal|disclose|share|name|greet|thank|suggest|provide"
    r"|escalate|warn|link|output|return|request|tag|put|show|mark|label|flag|note|explain|invite|encourage|urge|have"
    r"|instruct|inform|attach|print|route|forward|promise|acknowledge|describe|claim|guarantee|repeat|display|list)\b",
    re.IGNORECASE,
)
REPLY = r"(?:repl|answer|response|message|e-?mail|summar|output|post|text|note|review|draft)\w*"
EVERY_REPLY = re.compile(rf"\b(?:every|each|all) (?:\w+ )?{REPLY}|\b(?:in|to|of|on) (?:every|each|all) \w+\W*$", re.I)

# Words for a reply's layout, or for a prompt's own sections. They name no occasion.
_FORM_WORDS = """
reply replies answer response message email summary output post text line first last final next heading header headings
section sections title markdown order format formatting style voice tone rule rules instruction guideline guidelines
requirement requirements constraint constraints length limit maximum minimum max min word words phrase sentence exact
exactly literal following important note remember sure sign-off signature closing opening footer disclaimer hashtag
house conduct general task role behaviour behavior policy policies procedure bullet paragraph verbatim agent assistant
always required mandatory begin start end finish off brand keep stay total whole entire overall size brief short
"""
FORM_WORDS = keywords(_FORM_WORDS)

_LABEL = re.compile(r"[\w '’&/*,-]{2,48}:\**\s")
_CONDITIONAL = (
    r"(?:only )?(?:if|when(?:ever)?)|any ?time|(?:each|every) time|in case|wherever|unless|except|until|only for"
)
_LEADING = re.compile(
    rf"(?:^|[;:]|,? (?:but|and))\s*(?P<word>{_CONDITIONAL}|should(?= (?:an?|the|some\w+|any\w*|they|you)\b)"
    r"|where|for|on|after|before|during|once|otherwise|with)\b",
    re.IGNORECASE,
)
_ORDER_BEGINS = re.compile(
    r",\s*(?:\w+ly |then |first |always |never |please |do not |don['’]t |you |the \w+ (?:must|sh\w+) )*"
    rf"(?={SAYING.pattern})",
    re.IGNORECASE,
)
_TRAILING = re.compile(
    rf"(?<!even )\b(?P<word>{_CONDITIONAL}|where|as needed|depending)\b.*?(?=;|$|, (?:and|but|then|so)\b| [-–—] )", re.I
)
_EXCEPTING = ("unless", "except", "until")


class Occasion(NamedTuple):
    """Both are empty for a rule that always holds."""

    when: str = ""
    unless: str = ""

    def __bool__(self) -> bool:
        return bool(self.when or self.unless)

    def also(self, words: str) -> "Occasion":
        return self._replace(when=f"{self.when} {words}".strip()) if names_a_topic(words) else self


def names_a_topic(words: str) -> bool:
    return bool(keywords(SAYING.sub("", re.sub(r"\bby \w+ing", "", words))) - FORM_WORDS)


def _is_an_order(label: str) -> bool:
    return bool(SAYING.match(label) or _ORDER_BEGINS.search(label))


def _conditions(text: str) -> list[tuple[range, str]]:
    """Where each condition stands in a sentence, and the word that opens it."""
    found = []
    label = _LABEL.match(text)
    if label and names_a_topic(label[0]) and not NEGATION.search(label[0]) and not _is_an_order(label[0]):
        found.append((range(label.end()), ""))
    for opening in _LEADING.finditer(text):
        clause = text[:end] if (end := text.find(";", opening.end())) >= 0 else text
        close = _ORDER_BEGINS.search(clause, opening.end()) or re.compile(r"[,:]| then ").search(clause, opening.end())
        close = close or re.compile(r" you (?:must|should)\b").search(clause, opening.end() + 2)
        if not close and opening.start() == 0:
            close = re.compile(rf" (?=(?:always |never )?{SAYING.pattern})").search(clause, opening.end() + 2)
        if close and not EVERY_REPLY.search(text[opening.end() : close.start()]):
            found.append((range(opening.start("word"), close.start()), opening["word"].lower()))
    for trailing in _TRAILING.finditer(text):
        if not any(trailing.start() in span for span, _ in found):
            found.append((range(*trailing.span()), trailing["word"].lower()))
    return found


@lru_cache(maxsize=4096)
def order_and_occasion(rule: Sentence) -> tuple[str, Occasion]:
    """The sentence with spaces in place of its conditions, and those conditions."""
    order, when, unless = rule.text, list[str](), list[str]()
    for span, word in _conditions(blanked(rule.text)):
        condition = rule.text[span.start : span.stop]
        refers_back = re.match(r"\w+ (?:it|that|this|one)\b|.*\b(?:about|for) (?:it|them|that)\W*$", condition)
        if word and (refers_back or not names_a_topic(condition.replace("anyone", ""))):
            condition += f" {rule.text[: span.start] or rule.previous}"
        (unless if word in _EXCEPTING else when).append(condition)
        order = order[: span.start] + " " * len(span) + order[span.stop :]
    if re.match(r"otherwise\b", rule.text, re.IGNORECASE):
        return order, Occasion(unless=rule.previous or "otherwise")
    return order, Occasion(" or ".join(when), " or ".join(unless))
