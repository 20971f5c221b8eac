"""Just enough English to tell what a sentence is about, and whether it forbids or depends on something."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from passbar.core.text import excerpt

NEGATION = re.compile(
    r"\b(?:not|no|never|none|nor|without|cannot|avoid\w*|refus\w+|declin\w+|forbid\w*|prohibit\w*|omit\w*|exclud\w+"
    r"|reject\w*|den(?:y|ies|ied)|refrain\w*|instead of|rather than|non|steer clear|(?:stay|keep) away|leave out|banned"
    r"|off[ -]limits|disallow\w*)\b|n['’]t\b",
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
_NEW_BLOCK = re.compile(
    r"\n\s*\n|\n(?=\s*(?:[-*•#]|\d+[.)])\s)"
    r"|(?<=[.:!?\"”])[ \t]*\n(?=\S)(?!(?<=:\n)[\"“][^\"\n]+[\"”](?!:))|\n(?=[A-Z][\w ]{1,30}:)"
)
_LINE_BREAK = re.compile(r"^(.*)\n(?=([ \t]*)(\w+|\S)(.{0,40}))", re.MULTILINE)
_NARROWEST_WRAP = 55
_HEADING = re.compile(r"\s*(?:#+ .{1,60}|[\w *&/'’-]{1,40}:\**|[A-Z][A-Z '’&/-]{1,40}|\*\*[^*]{1,40}\*\*|<\w+>)\s*")
# A heading that each bullet under it continues.
_LEAD_IN = re.compile(
    r"(?:things to avoid|(?:\w+ ){0,3}(?:never|always|avoid|not|don['’]ts?|must|forbidden|prohibited)(?: do)?)", re.I
)
_BULLET = re.compile(r"\s*(?:[-*•#]+\s|\d+[.)]\s)?\s*")
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bDr)(?<!\b[ap]\.m)[.!?][\"”']?(?=\s+[A-Z\"“])")
_CLAUSE_END = re.compile(
    r"\n|[;:]\s|[.!?](?:\s|$)|\s[-–—]\s|,\s+(?:but|and(?! _)|then|so|though)\s|\bbut\b|[()\[\]]"
    r"|(?:,|\band)\s+(?=(?:instead,? |always |just )?"
    r"(?:say|use|write|tell|offer|give|point|refer|direct|ask)\b(?![^.;]*\bor\b))|\band (?=always|instead)"
)


class Sentence(NamedTuple):
    text: str
    # The bullet or paragraph that it belongs to, which often names its subject.
    block: str
    start: int
    end: int
    # The title of its section, and the sentence before it in its block.
    heading: str = ""
    previous: str = ""
    # Whether its block is an item of a list.
    listed: bool = False


def says(rule: str, source: str = "prompt") -> str:
    """A rule as evidence cites it."""
    return f"The {source} says “{excerpt(rule, 240).rstrip('.')}”."


def stem(word: str) -> str:
    word = re.sub(r"(?<=\w\w[^siue])s$", "", word)
    bare = _SUFFIX.sub("", word) if len(word) > 3 else word
    if word.endswith(("ed", "ing")):
        bare = re.sub(r"([bdgmnprt])\1$", r"\1", bare)
    return (bare if len(bare) >= 3 else word)[:6]


@lru_cache(maxsize=4096)
def keywords(text: str) -> frozenset[str]:
    words = re.findall(r"[^\W\d_]{3,}", text[:20_000].lower())
    return frozenset(stem(word) for word in words if word not in _COMMON)


@lru_cache(maxsize=4096)
def _shortened(words: frozenset[str]) -> frozenset[str]:
    return frozenset(word[:5] for word in words)


def shared(these: frozenset[str], those: frozenset[str]) -> frozenset[str]:
    """Which of these keywords are among those, as "photos" is in "photography"."""
    if _shortened(these).isdisjoint(_shortened(those)):
        return frozenset()
    return frozenset(word for word in these if word in those or word[:5] in those or word in _shortened(those))


def occurs(words: str, text: str) -> bool:
    """In any letter case, and not from the middle of a word."""
    words, text = words.strip().lower(), text.lower()
    return words in text and (not words[:1].isalnum() or bool(re.search(rf"(?<!\w){re.escape(words)}", text)))


def _is_wrapped(line: str, indent: str, next_word: str, after_it: str) -> bool:
    """Rules are often written one to a line with no full stop. A wrapped line is long, and the next has no opener."""
    opens = next_word in "|<(" or after_it.startswith((": ", "  ")) or bool(re.match(r'"\w+":', next_word + after_it))
    if indent and not opens and re.match(r"\s*(?:[-*•]|\d+[.)])\s", line) and not line.startswith(indent):
        return True
    if line.endswith(":") and next_word in '"“' and not opens:
        return True
    is_a_new_sentence = next_word != "I" and next_word.istitle() and next_word.lower() in _COMMON
    is_short = len(line) < _NARROWEST_WRAP and not (
        next_word.islower() and re.search(r"(?:,| and| or| the| to)$", line)
    )
    return not (opens or is_a_new_sentence or is_short)


def _block_edges(text: str) -> list[int]:
    unwrapped = (line.end() for line in _LINE_BREAK.finditer(text) if not _is_wrapped(*line.groups()))
    return sorted({0, *(match.end() for match in _NEW_BLOCK.finditer(text)), *unwrapped, len(text)})


def sentences(text: str) -> Iterator[Sentence]:
    """Wrapped lines are joined, and a full stop inside quotes ends nothing."""
    heading = ""
    for edge, end in pairwise(_block_edges(text)):
        bullet = _BULLET.match(text, edge, end)
        start = bullet.end() if bullet else edge
        block, previous = text[start:end].rstrip(), ""
        listed = bool(text[edge:start].strip(" \t\n#"))
        joined = " ".join(block.split())
        inside_quotes = [range(match.start(), match.end() - 2) for match in QUOTED.finditer(block)]
        stops = [m.end() for m in _SENTENCE_END.finditer(block) if not any(m.start() in span for span in inside_quotes)]
        for first, last in pairwise([0, *stops, len(block)]):
            if part := block[first:last].strip():
                sentence = " ".join(part.split())
                if first == 0 and listed and _LEAD_IN.fullmatch(heading):
                    sentence = f"{heading} {sentence}"
                yield Sentence(sentence, joined, start + last - len(part), start + last, heading, previous, listed)
                previous = sentence
        if _HEADING.fullmatch(text, edge, end):
            heading = joined.strip("*:<>")


def quotations(text: str) -> Iterator[tuple[str, int]]:
    """Each quoted phrase, and where it starts."""
    for match in QUOTED.finditer(text):
        yield match[match.lastindex or 0], match.start()


def blanked(text: str) -> str:
    """With quotations hidden and every position kept, so that their words are not read as the sentence's own."""
    return QUOTED.sub(lambda match: "_" * len(match[0]), text)


def without_brackets(text: str) -> str:
    return re.sub(r"\([^()]*\)", "", text)


def clause_before(text: str, position: int) -> str:
    """From the start of the clause that holds `position` up to it, with quoted text blanked."""
    return _CLAUSE_END.split(blanked(text)[:position])[-1]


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
