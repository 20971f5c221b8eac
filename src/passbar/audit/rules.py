"""What a prompt demands, as far as that can be read without a model."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from passbar.audit.asides import asides_in
from passbar.audit.figures import UNIT_KEYWORDS, Figure, figures_in
from passbar.audit.language import CONDITION, Sentence, keywords, sentences, shared, stem, without_brackets
from passbar.audit.limits import Limit, limits_in
from passbar.audit.occasions import FORM_WORDS
from passbar.audit.phrases import Phrase, phrases_in

# A longer run of text with no full stop is data, and not a rule.
LONGEST_RULE = 1200
ORDERS_A_REPLY = re.compile(r"\b(?:reply|respond|say|answer|return|output|leave|include|add)\b", re.IGNORECASE)
_ENGLISH = frozenset({"the", "you", "and", "of", "to", "is", "are", "for", "with", "your", "not"})
_FOREIGN = re.compile(r"[^\W\d_a-zA-Z]|\b(?:der|das|und|ist|les|vous|una|los|que|het|een)\b")
_TEXT_UNITS = frozenset(map(stem, ("words", "characters", "chars", "sentences", "lines", "paragraphs", "bullets")))
_PART = re.compile(r"\b(?:title|subject|headline|heading|body|description|intro|tagline)\b", re.IGNORECASE)
_WRITTEN_KEY = re.compile(r'"(\w+)"\s*:')
_LISTED_KEYS = re.compile(r"\b(?:keys|fields)\b:? ((?:\W?\w+\W?, )*\W?\w+\W?,? and \W?\w+|(?:\W?\w+\W?, )+\W?\w+)")
_BEFORE_KEYS = re.compile(r"\b(?:keys|fields|properties)\b(?:[^.]*[:)])?$", re.IGNORECASE)
_KEY_ENTRY = re.compile(r"""["'`*]*([a-z]\w*)["'`*]*(?::|  | [-–—(])""")
_PIECE_END = re.compile(r"[;,]\s|\s(?:and|but|or|while)\s")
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
    # The words that say what it is a figure of, as against the others in its sentence.
    label: str


def _label(figure: Figure, figures: list[Figure], sentence: str) -> str:
    if sum(other.unit == figure.unit for other in figures) == 1:
        return sentence
    own = re.compile(rf"(?<![\w.]){re.escape(figure.text)}(?![.,]?\d)")
    piece = next((piece for piece in _PIECE_END.split(sentence) if own.search(piece)), sentence)
    # In "A ticket is $12 for adults and $7 for children", the opening is about both.
    return f"{sentence.partition(figures[0].text)[0]} {piece}" if own.match(piece) else piece


@dataclass(frozen=True)
class Rules:
    text: str

    @cached_property
    def sentences(self) -> list[Sentence]:
        return [one for one in sentences(self.text) if len(one.text) <= LONGEST_RULE]

    @cached_property
    def _asides(self) -> list[tuple[range, bool]]:
        return asides_in(self.text)

    def _outside(self, asides: list[range]) -> list[Sentence]:
        return [
            one for one in self.sentences if not any(one.start in aside or one.end - 1 in aside for aside in asides)
        ]

    @cached_property
    def orders(self) -> list[Sentence]:
        return self._outside([aside for aside, _ in self._asides])

    @cached_property
    def is_english(self) -> bool:
        words = re.findall(r"[^\W\d]+", self.text.lower())
        return 25 * sum(word in _ENGLISH for word in words) >= len(words) or not _FOREIGN.search(self.text)

    @cached_property
    def has_parts(self) -> bool:
        return len({part.lower() for part in _PART.findall(self.text)}) > 1 or len(self.limits) > 1

    @cached_property
    def has_other_forms(self) -> bool:
        """Whether it allows another form of reply than its usual one, or lets keys be left out."""
        return any(
            re.search(r"optional|omit", rule.text, re.I)
            or (CONDITION.search(rule.text) and ORDERS_A_REPLY.search(rule.text))
            for rule in self.sentences
        )

    @cached_property
    def limits(self) -> list[Limit]:
        """Only a limit on something less than the whole reply keeps its `subject`."""
        found = [limit for sentence in self.orders for limit in limits_in(sentence)]
        task = keywords(" ".join(sentence.text for sentence in self.sentences[:1]))

        def part(limit: Limit) -> str:
            words = re.findall(r"\w+", limit.rule.text)
            is_the_task = limit.rule is self.sentences[0]
            named = [
                word
                for word in words
                if word in self.keys or (_PART.fullmatch(word) and (is_the_task or not keywords(word) <= task))
            ]
            return next(iter(named), "") or (limit.subject if keywords(limit.subject) - task - FORM_WORDS else "")

        return [limit._replace(subject=part(limit)) for limit in found]

    @cached_property
    def keys(self) -> dict[str, Sentence]:
        """The keys of the JSON that the prompt asks for, each with the sentence that names it."""
        found: dict[str, Sentence] = {}
        is_in_a_list = False
        for sentence in self.sentences if "json" in self.text.lower() else ():
            listed = _LISTED_KEYS.search(sentence.text)
            names = re.findall(r"\b(?!and\b)\w+", listed[1]) if listed else _WRITTEN_KEY.findall(sentence.text)
            if not names or re.search(r'\bkeys:? "', sentence.text):
                named = re.search(r'\b(?:keys|fields):? (".*)', without_brackets(sentence.text))
                names = re.findall(r'"(\w+)"', named[1]) if named else names
            entry = _KEY_ENTRY.match(self.text, sentence.start) if is_in_a_list else None
            if entry or not CONDITION.search(without_brackets(sentence.text)):
                found = dict.fromkeys([entry[1]] if entry else names, sentence) | found
            is_in_a_list = bool(entry or _BEFORE_KEYS.search(sentence.text) or (is_in_a_list and sentence.previous))
        return found

    @cached_property
    def facts(self) -> list[Fact]:
        """Figures about the world. Those that limit a reply's size are not among them."""
        found, columns = [], list[str]()
        for rule in self._outside([aside for aside, is_example in self._asides if is_example]):
            cells = rule.text.strip("| ").split("|") if rule.text.startswith("|") else []
            columns = cells if not cells or not columns else columns
            figures = [figure for figure in figures_in(rule.text) if figure.unit not in _TEXT_UNITS]
            if cells:
                named = zip(cells, columns, strict=False)
                found += [Fact(one, rule, f"{cells[0]} {title}") for cell, title in named for one in figures_in(cell)]
            else:
                found += [Fact(figure, rule, _label(figure, figures, rule.text)) for figure in figures]
        return found

    @cached_property
    def phrases(self) -> list[Phrase]:
        return [phrase for sentence in self.orders for phrase in phrases_in(sentence)]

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

    def distinctive(self, rule: str) -> frozenset[str]:
        return keywords(rule) - self._everywhere

    def shared_subject(self, rule: str, topic: frozenset[str]) -> frozenset[str]:
        return shared(self.distinctive(rule), topic)


@lru_cache(maxsize=512)
def rules_of(text: str) -> Rules:
    return Rules(text)
