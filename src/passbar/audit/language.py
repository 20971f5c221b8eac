"""Just enough English to tell what a sentence is about, and whether it forbids or depends on something."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from passbar.core.text import excerpt

NEGATION = re.compile(
    r"\b(?:not|no|never|none|nor|without|cannot|avoid\w*|refus\w+|declin\w+|forbid\w*|prohibit\w*|omit\w*|exclud\w+"
    r"|reject\w*|den(?:y|ies|ied)|refrain\w*|instead of|rather than|non)\b|n['’]t\b",
    re.IGNORECASE,
)
CONDITION = re.compile(
    r"\b(?:if|when|whenever|unless|except|otherwise|in case|where|wherever|only for|as needed|depending)\b"
    r"|^\W*(?:for|on|after|before|with|in)\b[^,:]{3,80}[,:]",
    re.IGNORECASE,
)
QUOTED = re.compile(r"\"([^\"\n]{1,200})\"|“([^”\n]{1,200})”|`([^`\n]{1,200})`|(?<!\w)'([^'\n]{1,200})'(?!\w)")

_COMMON_WORDS = """
a about after again all also always am an and answer answers any anything are as ask asked asks assistant at be because
been before being both but by can case could customer customers did do does done each every for from get give gives go
got had has have hello help her here hi him his how i if in include includes into is it its just know let like long make
many may me mention mentions more most much must my need needs never no not now of on once one only or other our out
output over per please question questions quote quotes replies reply respond response said say says see she should so
some state states still take takes tell tells test than thanks that the their them then there these they this those to
under up us use user users very want was we well were what when where whether which while who why will with within
without would yes you your correct correctly right gets
"""
_COMMON = frozenset(_COMMON_WORDS.split())
_SUFFIX = re.compile(r"(?:ations?|ability|ables?|ments?|ings?|ions?|ies|ied|ed|es|ly|s|e|y)$")
_NEW_BLOCK = re.compile(r"\n\s*\n|\n(?=\s*(?:[-*•#]|\d+[.)])\s)|(?<=[.:!?\"”])[ \t]*\n(?=\S)|\n(?=[A-Z][\w ]{1,30}:)")
_CAPITALISED_LINE = re.compile(r"^(.*)\n(?=[ \t]*([A-Z|]\w*))", re.MULTILINE)
_NARROWEST_WRAP = 55
_HEADING = re.compile(r"\s*(?:#+ .{1,60}|[\w *&/'-]{1,40}:\**)\s*")
_BULLET = re.compile(r"\s*(?:[-*•#]+\s|\d+[.)]\s)?\s*")
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bDr)(?<!\b[ap]\.m)[.!?][\"”']?(?=\s+[A-Z\"“])")
_CLAUSE_END = re.compile(r"[;:]\s|[.!?](?:\s|$)|\s[-–—]\s|,\s+(?:but|and|then|so)\s|\bbut\b|[()\[\]]")


class Sentence(NamedTuple):
    text: str
    # The bullet or paragraph that it belongs to, which often names its subject.
    block: str
    start: int
    end: int
    # The title of its section, and the sentence before it in its block.
    heading: str = ""
    previous: str = ""


def says(rule: str, source: str = "prompt") -> str:
    """A rule as evidence cites it."""
    return f"The {source} says “{excerpt(rule, 240).rstrip('.')}”."


def stem(word: str) -> str:
    bare = _SUFFIX.sub("", word) if len(word) > 3 else word
    return (bare if len(bare) >= 3 else word)[:6]


@lru_cache(maxsize=4096)
def keywords(text: str) -> frozenset[str]:
    words = re.findall(r"[^\W\d_]{3,}", text[:20_000].lower())
    return frozenset(stem(word) for word in words if word not in _COMMON)


def _block_edges(text: str) -> list[int]:
    """Rules are often written one to a line with no full stop. A wrapped line is long, and the next has no opener."""
    unwrapped = (
        line.end()
        for line in _CAPITALISED_LINE.finditer(text)
        if len(line[1]) < _NARROWEST_WRAP or line[2] == "|" or (line[2] != "I" and line[2].lower() in _COMMON)
    )
    return sorted({0, *(match.end() for match in _NEW_BLOCK.finditer(text)), *unwrapped, len(text)})


def sentences(text: str) -> Iterator[Sentence]:
    """Wrapped lines are joined, and a full stop inside quotes ends nothing."""
    heading = ""
    for edge, end in pairwise(_block_edges(text)):
        bullet = _BULLET.match(text, edge, end)
        start = bullet.end() if bullet else edge
        block, previous = text[start:end].rstrip(), ""
        joined = " ".join(block.split())
        inside_quotes = [range(match.start(), match.end() - 2) for match in QUOTED.finditer(block)]
        stops = [m.end() for m in _SENTENCE_END.finditer(block) if not any(m.start() in span for span in inside_quotes)]
        for first, last in pairwise([0, *stops, len(block)]):
            if part := block[first:last].strip():
                sentence = " ".join(part.split())
                yield Sentence(sentence, joined, start + last - len(part), start + last, heading, previous)
                previous = sentence
        if _HEADING.fullmatch(text, edge, end):
            heading = joined


def quotations(text: str) -> Iterator[tuple[str, int]]:
    """Each quoted phrase, and where it starts."""
    for match in QUOTED.finditer(text):
        yield match[match.lastindex or 0], match.start()


def clause_before(text: str, position: int) -> str:
    """From the start of the clause that holds `position` up to it, with quoted text blanked."""
    lead = QUOTED.sub(lambda match: "_" * len(match[0]), text[:position])
    return _CLAUSE_END.split(lead)[-1]


def is_negated(text: str, position: int) -> bool:
    return bool(NEGATION.search(clause_before(text, position)))


def stances(text: str) -> tuple[frozenset[str], frozenset[str]]:
    """The keywords that the text affirms, and those that follow a negation in their clause."""
    affirmed, denied = set[str](), set[str]()
    for clause in _CLAUSE_END.split(text):
        negation = NEGATION.search(clause)
        affirmed |= keywords(clause[: negation.start()] if negation else clause)
        denied |= keywords(clause[negation.end() :]) if negation else set()
    return frozenset(affirmed), frozenset(denied)
