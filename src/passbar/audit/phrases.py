"""The words that a sentence of a prompt tells a reply to hold, or to leave out."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from passbar.audit.figures import NUMBER, figures_in
from passbar.audit.language import CONDITION, NEGATION, QUOTED, Sentence, clause_before, is_negated, quotations

Place = Literal["start", "end", "anywhere"]

_SAYING = re.compile(
    r"\b(?:sign(?:s|ed)?(?:[ -]off)?|closes?|ends?|finish(?:es)?|conclude|begins?|starts?|open|prefix|includes?|contain"
    r"|mention|say|state|tell|reply|respond|answer|use|add|append|attribute|cite|quote|give|recommend|advise|remind"
    r"|refer|point|direct|send|offer|ask|write|address|call|reveal|disclose|share|name|greet|thank|suggest|provide"
    r"|escalate|warn|link|output|return)\b",
    re.IGNORECASE,
)
_REPLY = r"(?:repl|answer|response|message|email|summar|output|post)\w*"
_ALWAYS = re.compile(
    rf"\b(?:always|(?:every|each|all) (?:\w+ )?{_REPLY}|(?:in|to|of) (?:every|each|all) \w+\W*$"
    rf"|(?:you|{_REPLY}) (?:must|has to|have to|needs? to))",
    re.IGNORECASE,
)
# An order that holds for every reply, unless its paragraph is about one occasion.
_STANDING_ORDER = re.compile(r"(?:(?:be sure|make sure|remember) to \w+|include|append|attribute)\b", re.IGNORECASE)
_GENERAL_HEADING = re.compile(r"rule|style|format|voice|tone|instruction|guideline|output|requirement|constraint", re.I)
_IMPERATIVE_LEAD = re.compile(
    r"(?:^|,|\b(?:always|must|should|and|then|never|not|please|(?:sure|remember|needs?|has|have) to)|n['’]t)\s*$", re.I
)
_AT_START = re.compile(r"\b(?:begin|start|open|prefix)s?\b", re.IGNORECASE)
_AT_END = re.compile(r"\b(?:sign(?:s|ed)?|closes?|ends?|finish(?:es)?|conclude)\b", re.IGNORECASE)
_EXAMPLE = re.compile(r"\b(?:such as|for example|for instance|like|e\.g)\b", re.IGNORECASE)
_ABOUT_WORDING = re.compile(r"\b(?:words?|phrases?|terms?|avoid)\b", re.IGNORECASE)
_SUBSTITUTE = re.compile(r"\binstead\b|,\s*(?:say|use|write)\b", re.IGNORECASE)
_UNQUOTED = re.compile(r"\b(?:the word |(?i:begin|start)s? with )([A-Z]\w+)\b(?! [A-Z]|,| or\b)|(?<!\S)(#[A-Za-z]\w+)")
_CLOSING_MARK = re.compile(r"\bwith an? (?:follow-up )?(question|semicolon|exclamation|full stop|period)\b")
_MARKS = {"question": "?", "semicolon": ";", "exclamation": "!", "full stop": ".", "period": "."}
# Things that a ban describes, and how they show in a reply.
_BANNED_BY_NAME = {
    r"exclamation": ("!",),
    r"hashtag": ("#",),
    r"markdown": ("**", "```"),
    r"code (?:fence|block)|backtick": ("```",),
    r"(?<!-)apologi[sz]e\W*$": ("sorry", "apologize", "apologise", "apologies", "apolog"),
}
_A_MATTER_OF_DEGREE = re.compile(rf"\b{NUMBER}|\b(?:too|excess\w*|over\w*|multiple|many|other than|outside)\b", re.I)


class Phrase(NamedTuple):
    """Text that a reply must, or must not, hold."""

    text: str
    rule: Sentence
    banned: bool
    # Whether the rule gives the very words, as a quotation or an address, and not a description of them.
    exact: bool
    always: bool
    place: Place = "anywhere"


def _blanked(text: str) -> str:
    return QUOTED.sub(lambda match: "_" * len(match[0]), text)


def _is_universal(rule: Sentence) -> bool:
    text, previous = _blanked(rule.text), _blanked(rule.previous)
    is_under_a_topic = rule.heading and not _GENERAL_HEADING.search(rule.heading)
    follows_an_occasion = CONDITION.search(previous) or ":" in previous
    has_an_occasion = is_under_a_topic or follows_an_occasion or re.search(r"\b(?:for|about)\b", text)
    return bool(_ALWAYS.search(text) or (_STANDING_ORDER.match(text) and not has_an_occasion))


def _spelt_out(text: str) -> list[tuple[str, int]]:
    """Each piece of text that the sentence gives letter for letter, and where it starts."""
    unquoted = _blanked(text)
    return [
        *quotations(text),
        *((figure.text, text.index(figure.text)) for figure in figures_in(unquoted) if figure.canonical),
        *((word[word.lastindex or 0], word.start(word.lastindex or 0)) for word in _UNQUOTED.finditer(unquoted)),
        *((_MARKS[mark[1]], mark.start(1)) for mark in _CLOSING_MARK.finditer(unquoted)),
    ]


def _place(lead: str) -> Place:
    """The nearer verb decides, as in "start with A and end with B"."""
    start, end = (max((match.end() for match in verb.finditer(lead)), default=0) for verb in (_AT_START, _AT_END))
    return "start" if start > end else "end" if end else "anywhere"


def _exact_phrases(rule: Sentence, conditional: bool, optional: bool) -> Iterator[Phrase]:
    # A colon or a bracket before the words leaves them in the clause of their verb.
    text = rule.text.replace(": ", "  ").replace("(", " ")
    for words, position in _spelt_out(rule.text):
        lead = clause_before(text, position)
        if is_negated(text, position):
            names_a_substitute = _SUBSTITUTE.search(lead[lead.rfind(",") :] + text[position:][:60])
            if not names_a_substitute and (_SAYING.search(lead) or _ABOUT_WORDING.search(lead)):
                # A ban on opening or closing with some words allows them elsewhere.
                yield Phrase(words, rule, True, True, not conditional and _place(lead) == "anywhere")
        elif _SAYING.search(lead) and not optional:
            place = _place(lead)
            always = not conditional and (place != "anywhere" or _is_universal(rule))
            yield Phrase(words, rule, False, True, always, place)


def _described_phrases(rule: Sentence, conditional: bool, optional: bool) -> Iterator[Phrase]:
    text = rule.text
    for verb in _SAYING.finditer(_blanked(text)):
        lead = clause_before(text, verb.start())
        if not _IMPERATIVE_LEAD.search(lead):
            continue
        banned = bool(NEGATION.search(lead.rpartition(",")[2]))
        start = verb.start() if verb[0].lower() in ("escalate", "thank", "warn") else verb.end()
        rest = re.split(r";|\s[-–—]\s", text[start:])[0]
        rest = (rest if banned else NEGATION.split(CONDITION.split(rest)[0])[0]).strip(" .,")
        if rest and (banned or not optional):
            # Where the rule spells the words out, the rest of it only introduces them.
            binds = banned or (_is_universal(rule) and not _spelt_out(text))
            yield Phrase(rest, rule, banned, False, binds and not conditional)


def _named_bans(rule: Sentence) -> Iterator[Phrase]:
    text = _blanked(rule.text)
    for name, forms in _BANNED_BY_NAME.items():
        match = re.search(name, text, re.IGNORECASE)
        if match and is_negated(text, match.start()) and not _A_MATTER_OF_DEGREE.search(text):
            yield from (Phrase(form, rule, True, True, True) for form in forms)


def phrases_in(rule: Sentence) -> list[Phrase]:
    unquoted = _blanked(rule.text)
    conditional = bool(CONDITION.search(unquoted))
    # One of several alternatives, or an example, need not appear.
    has_alternatives = len(_spelt_out(rule.text)) > 1 and re.search(r"\b(?:or|one of)\b", unquoted)
    optional = bool(_EXAMPLE.search(unquoted) or has_alternatives)
    return [
        *_exact_phrases(rule, conditional, optional),
        *_described_phrases(rule, conditional, optional),
        *(() if conditional else _named_bans(rule)),
    ]
