"""Word-level differences between two texts."""

import re
from typing import Literal, NamedTuple

from rapidfuzz.distance import Indel

# Aligning takes memory in the square of the length, so past this many words the rest counts as one.
MOST_WORDS = 8000
CONTEXT_CHARS = 160
# Scripts that are written without spaces change one character at a time.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
# The marks of Latin, Hebrew, Arabic and Indic scripts, which \w leaves out.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0dff"
_WORD = re.compile(rf"\n| ?(?:[^\W{_UNSPACED}]|[{_MARKS}])+| ?\S|\s")


class Piece(NamedTuple):
    kind: Literal["same", "removed", "added", "skipped"]
    text: str


def _words(text: str) -> list[str]:
    words = _WORD.findall(text)
    return words if len(words) <= MOST_WORDS else [*words[:MOST_WORDS], "".join(words[MOST_WORDS:])]


def _replacement(removed: str, added: str) -> list[Piece]:
    space = " " if removed[:1] == added[:1] == " " else ""
    return [
        Piece("same", space),
        Piece("removed", removed.removeprefix(space)),
        Piece("added", added.removeprefix(space)),
    ]


def word_diff(before: str, after: str) -> list[Piece]:
    """Without the added pieces it spells `before`, and without the removed ones `after`."""
    old, new = _words(before), _words(after)
    numbers: dict[str, int] = {}
    steps = list(Indel.opcodes(*([numbers.setdefault(word, len(numbers)) for word in side] for side in (old, new))))
    pieces: list[Piece] = []
    removed = added = ""
    for index, step in enumerate(steps):
        was, now = "".join(old[step.src_start : step.src_end]), "".join(new[step.dest_start : step.dest_end])
        # A short word that two rewritten phrases happen to share would only chop them up.
        if step.tag != "equal" or (0 < index < len(steps) - 1 and len(was) <= 4 and "\n" not in was):
            removed, added = removed + was, added + now
        else:
            pieces += [*_replacement(removed, added), Piece("same", was)]
            removed = added = ""
    return [piece for piece in pieces + _replacement(removed, added) if piece.text]


def is_rewrite(pieces: list[Piece]) -> bool:
    """Whether the texts share so little that marking the differences would mark everything."""
    shared = sum(len(text) for kind, text in pieces if kind == "same")
    return 8 * shared < sum(len(text) for _, text in pieces)


def _unchanged_middle(text: str) -> tuple[int, int]:
    """The span that lies past the nearest line break, or else some words, from both ends."""
    start = (
        text.find("\n", 0, CONTEXT_CHARS) + 1 or text.find(" ", CONTEXT_CHARS, 2 * CONTEXT_CHARS) + 1 or CONTEXT_CHARS
    )
    ends = (text.rfind("\n", -CONTEXT_CHARS), text.rfind(" ", -2 * CONTEXT_CHARS, -CONTEXT_CHARS))
    return start, next((end for end in ends if end > 0), len(text) - CONTEXT_CHARS)


def folded(pieces: list[Piece]) -> list[Piece]:
    """With the middle of each long unchanged stretch marked as skipped."""
    shown = []
    for kind, text in pieces:
        start, stop = _unchanged_middle(text)
        if kind == "same" and stop - start > CONTEXT_CHARS:
            shown += [Piece("same", text[:start]), Piece("skipped", text[start:stop]), Piece("same", text[stop:])]
        else:
            shown.append(Piece(kind, text))
    return shown
