"""What a prompt demands, as far as that can be read without a model."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from passbar.audit.figures import NUMBER, UNIT_KEYWORDS, Figure, figures_in, to_number
from passbar.audit.language import (
    CONDITION,
    NEGATION,
    QUOTED,
    Sentence,
    clause_before,
    is_negated,
    keywords,
    quotations,
    sentences,
    stem,
)

_SIZE_UNITS = {"word": "word", "character": "character", "char": "character", "sentence": "sentence", "line": "line"}
_SIZE_UNITS |= {"paragraph": "paragraph", "bullet": "bullet", "item": "bullet", "step": "bullet", "hashtag": "hashtag"}
_SIZE_UNITS |= {"exclamation": "exclamation mark", "emoji": "emoji"}
_SIZE = re.compile(
    rf"(?<![\w$.])(?P<low>{NUMBER}|single)(?:\s?(?:-|–|to|and|or)\s?(?P<high>{NUMBER}))?[\s-]?"
    rf"(?:(?:short|brief|plain|full|complete|concise|numbered)\s)?(?P<unit>{'|'.join(_SIZE_UNITS)})s?\b",
    re.IGNORECASE,
)
_SIZE_AFTER_UNIT = re.compile(
    rf"\b(?P<unit>word|character)s?[ -](?:limit|count|cap|max\w*|min\w*)\b[^\d.]{{0,25}}(?P<low>{NUMBER})(?P<high>)",
    re.I,
)
_UPPER = re.compile(
    r"\b(?:at most|max\w*|up to|within|limit\w*|cap(?:ped)?|or (?:fewer|less)|tops|keep\b.*\bto\s*$)\b", re.I
)
_LOWER = re.compile(r"\b(?:at least|min(?:imum)?|or (?:more|longer))\b", re.IGNORECASE)
_BELOW = re.compile(r"\b(?:under|below|(?:fewer|less|shorter) than)\s*$", re.IGNORECASE)
_ABOVE = re.compile(r"\b(?:over|above|beyond|past|exceed\w*|(?:more|longer) than)\s*$", re.IGNORECASE)
_EXACT = re.compile(r"\b(?:exactly|in|with|as|write|use|give)(?: an?)?\s*$", re.IGNORECASE)
# A limit on each part of a reply says nothing of the whole.
_PER_PART = re.compile(
    r"\b(?:each|every|per)\s+(?:line|bullet|item|step|sentence|paragraph|point)|\b(?:words|characters) each\b"
    r"|\b(?:sentences|lines|bullets|paragraphs) (?:to|under|of|short|must|should)\b", re.IGNORECASE,
)  # fmt: skip

_SAYING = re.compile(
    r"\b(?:sign(?:s|ed)?(?:[ -]off)?|clos(?:e|es)|end(?:s)?|finish|begin|start|open|prefix|includ(?:e|es)"
    r"|contain|mention|say"
    r"|state|tell|reply|respond|answer|use|add|append|cite|quote|give|recommend|advise|remind|refer|point|direct|send"
    r"|offer|ask|write|address|call|reveal|disclose|share|name|greet|thank|suggest|provide|escalate|warn|link|output|return)\b",
    re.IGNORECASE,
)
_ALWAYS = re.compile(
    r"\b(?:always|(?:every|each|all) (?:\w+ )?(?:repl|answer|response|message|email|summar|output|post))", re.I
)
_AT_START = re.compile(r"\b(?:begin|start|open|prefix)s?\b", re.IGNORECASE)
_AT_END = re.compile(r"\b(?:sign(?:s|ed)?|clos(?:e|es)|ends?|finish)\b", re.IGNORECASE)
_EXAMPLE = re.compile(r"\b(?:such as|for example|for instance|like|e\.g)\b", re.IGNORECASE)
_CHOICE = re.compile(
    r"\b(?:one of(?: (?:the following|these|the)(?: \w+)?)?"
    r"|(?:labels?|categor(?:y|ies)|options|word|classes)(?: are| from)?\s*:"
    r"|(?:only|either)(?: with)?|classify\b[^.:]{0,60}?\b(?:as|into))\s*:?\s*"
    r"(?P<list>\W?[\w/-]+(?: [\w-]+)?\W?(?:\s*(?:,\s*(?:or |and )?|\||\bor )\s*\W?[\w/-]+(?: [\w-]+)?\W?)+)",
    re.IGNORECASE,
)


class Limit(NamedTuple):
    unit: str
    least: int | None
    most: int | None
    rule: str
    conditional: bool


class Fact(NamedTuple):
    figure: Figure
    rule: Sentence


class Phrase(NamedTuple):
    """Text that a reply must, or must not, hold."""

    text: str
    rule: Sentence
    banned: bool
    # Whether the rule gives the very words, as a quotation or an address, and not a description of them.
    exact: bool
    always: bool
    place: Literal["start", "end", "anywhere"] = "anywhere"


def limits_in(sentence: str) -> list[Limit]:
    if _PER_PART.search(sentence):
        return []
    found, previous_end = [], 0
    for match in list(_SIZE.finditer(sentence)) or list(_SIZE_AFTER_UNIT.finditer(sentence)):
        lead = clause_before(sentence[previous_end:], match.start() - previous_end)[-70:]
        around = f"{lead[-32:]} {match[0] if match.re is _SIZE_AFTER_UNIT else ''}{sentence[match.end() :][:10]}"
        previous_end = match.end()
        low = 1 if match["low"].lower() == "single" else int(to_number(match["low"]))
        negated, unit = bool(NEGATION.search(lead)), _SIZE_UNITS[match["unit"].lower()]
        least: int | None = None
        most: int | None = None
        if match["high"]:
            least, most = low, int(to_number(match["high"]))
        elif _BELOW.search(lead) or _ABOVE.search(lead):
            least, most = (None, low) if bool(_BELOW.search(lead)) != negated else (low, None)
        elif _LOWER.search(around):
            least = low
        elif _UPPER.search(around) or _UPPER.search(lead):
            most = low
        elif _EXACT.search(lead):
            least = most = low
        else:
            continue
        found.append(Limit(unit, least, most, sentence, bool(CONDITION.search(sentence))))
    return found


def _phrases_in(rule: Sentence) -> list[Phrase]:
    text = rule.text
    unquoted = QUOTED.sub(lambda match: "_" * len(match[0]), text)
    conditional = bool(CONDITION.search(unquoted))
    exact = [*quotations(text), *((f.text, text.index(f.text)) for f in figures_in(unquoted) if f.canonical)]
    # One of several alternatives, or an example, need not appear.
    optional = bool(_EXAMPLE.search(unquoted)) or (len(exact) > 1 and bool(re.search(r"\b(?:or|one of)\b", unquoted)))
    found = []
    for words, position in exact:
        lead, banned = clause_before(text.replace(": ", "  "), position), is_negated(text.replace(": ", "  "), position)
        if banned and re.search(
            r"\binstead\b|,\s*(?:say|use|write)\b", lead[lead.rfind(",") :] + text[position:][:60], re.I
        ):
            continue
        if (_SAYING.search(lead) or (banned and re.search(r"\b(?:words?|phrases?|terms?|avoid)\b", lead, re.I))) and (
            banned or not optional
        ):
            place: Literal["start", "end", "anywhere"] = "anywhere"
            if not banned:
                place = "start" if _AT_START.search(lead) else "end" if _AT_END.search(lead) else "anywhere"
            always = not conditional and (banned or place != "anywhere" or bool(_ALWAYS.search(unquoted)))
            found.append(Phrase(words, rule, banned, True, always, place))
    for verb in _SAYING.finditer(unquoted):
        lead = clause_before(text, verb.start())
        # An imperative: the verb opens its clause, or follows the condition or a word of obligation.
        if re.search(r"(?:^|,|\b(?:always|must|should|and|then|never|not|n't|please))\s*$", lead, re.IGNORECASE):
            banned = bool(NEGATION.search(lead.rpartition(",")[2]))
            start = verb.start() if verb[0].lower() in ("escalate", "thank", "warn") else verb.end()
            rest = re.split(r";|\s[-–—]\s", text[start:])[0]
            rest = (rest if banned else NEGATION.split(CONDITION.split(rest)[0])[0]).strip(" .,")
            always = not conditional and (banned or bool(_ALWAYS.search(unquoted)))
            if rest and (banned or not optional):
                found.append(Phrase(rest, rule, banned, False, always))
    return found


@dataclass(frozen=True)
class Rules:
    text: str

    @cached_property
    def sentences(self) -> list[Sentence]:
        return list(sentences(self.text))

    @cached_property
    def limits(self) -> list[Limit]:
        return [limit for sentence in self.sentences for limit in limits_in(sentence.text)]

    @cached_property
    def facts(self) -> list[Fact]:
        """Figures about the world. Those that limit a reply's size are not among them."""
        sizes = set(map(stem, _SIZE_UNITS))
        return [
            Fact(figure, rule)
            for rule in self.sentences
            for figure in figures_in(rule.text)
            if figure.unit not in sizes
        ]

    @cached_property
    def phrases(self) -> list[Phrase]:
        return [phrase for sentence in self.sentences for phrase in _phrases_in(sentence)]

    @cached_property
    def choices(self) -> tuple[list[str], str] | None:
        """The labels that a reply must be one of, and the rule that lists them."""
        for sentence in self.sentences:
            asks = re.search(
                r"\b(?:classif|label|categor|answer|repl|respond|output|return|assign|route)", sentence.block, re.I
            )
            if (
                asks
                and (match := _CHOICE.search(sentence.text))
                and not CONDITION.search(sentence.text[: match.start()])
            ):
                parts = re.split(r",|\||\bor\b|\band\b", match["list"])
                return [label for part in parts if (label := part.strip(" \"'`“”.;:()"))], sentence.text
        return None

    @cached_property
    def _everywhere(self) -> frozenset[str]:
        """Words that most rules share, and so tell none of them apart."""
        blocks = [keywords(block) for block in {sentence.block for sentence in self.sentences}]
        frequent = {
            word
            for block in blocks
            for word in block
            if sum(word in other for other in blocks) > max(len(blocks) / 2, 3)
        }
        return UNIT_KEYWORDS | frequent

    def shared_subject(self, rule: str, topic: frozenset[str]) -> frozenset[str]:
        return (keywords(rule) & topic) - self._everywhere


@lru_cache(maxsize=512)
def rules_of(text: str) -> Rules:
    return Rules(text)
