"""What a prompt demands, as far as that can be read without a model."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from passbar.audit.figures import UNIT_KEYWORDS, Figure, figures_in
from passbar.audit.language import CONDITION, Sentence, keywords, sentences, stem
from passbar.audit.limits import Limit, limits_in
from passbar.audit.phrases import Phrase, phrases_in

_TEXT_UNITS = frozenset(map(stem, ("words", "characters", "chars", "sentences", "lines", "paragraphs", "bullets")))
_PART = re.compile(r"\b(?:title|subject|headline|heading|body|description|intro|tagline)\b", re.IGNORECASE)
_WRITTEN_KEY = re.compile(r'"(\w+)"\s*:')
_LISTED_KEYS = re.compile(r"\b(?:keys|fields)\b:? ((?:\W?\w+\W?, )*\W?\w+\W?,? and \W?\w+|(?:\W?\w+\W?, )+\W?\w+)")
_CHOICE = re.compile(
    r"\b(?:one of(?: (?:the following|these|the)(?: \w+)?)?"
    r"|(?:labels?|categor(?:y|ies)|options|word|classes)(?: are| from)?\s*:"
    r"|(?:only|either)(?: with)?|classify\b[^.:]{0,60}?\b(?:as|into))\s*:?\s*"
    r"(?P<list>\W?[\w/-]+(?: [\w-]+)?\W?(?:\s*(?:,\s*(?:or |and )?|\||\bor )\s*\W?[\w/-]+(?: [\w-]+)?\W?)+)",
    re.IGNORECASE,
)


class Fact(NamedTuple):
    figure: Figure
    rule: Sentence


@dataclass(frozen=True)
class Rules:
    text: str

    @cached_property
    def sentences(self) -> list[Sentence]:
        return list(sentences(self.text))

    @cached_property
    def limits(self) -> list[Limit]:
        """A limit on one field or part of a reply may be meant by a check of the whole, but does not bind it."""
        has_parts = len({part.lower() for part in _PART.findall(self.text)}) > 1

        def is_partial(rule: str) -> bool:
            return bool((has_parts and _PART.search(rule)) or set(self.keys) & set(re.findall(r"\w+", rule)))

        return [
            limit._replace(conditional=limit.conditional or is_partial(limit.rule))
            for sentence in self.sentences
            for limit in limits_in(sentence.text)
        ]

    @cached_property
    def keys(self) -> dict[str, Sentence]:
        """The keys of the JSON that the prompt asks for, each with the sentence that names it."""
        found: dict[str, Sentence] = {}
        for sentence in self.sentences if "json" in self.text.lower() else ():
            listed = _LISTED_KEYS.search(sentence.text)
            names = re.findall(r"\b(?!and\b)\w+", listed[1]) if listed else _WRITTEN_KEY.findall(sentence.text)
            found |= dict.fromkeys(names, sentence)
        return found

    @cached_property
    def facts(self) -> list[Fact]:
        """Figures about the world. Those that limit a reply's size are not among them."""
        return [
            Fact(figure, rule)
            for rule in self.sentences
            for figure in figures_in(rule.text)
            if figure.unit not in _TEXT_UNITS
        ]

    @cached_property
    def phrases(self) -> list[Phrase]:
        return [phrase for sentence in self.sentences for phrase in phrases_in(sentence)]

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
