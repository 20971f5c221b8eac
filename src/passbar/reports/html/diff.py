"""Word-level differences between two texts."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from passbar.checks.words import UNSPACED
from passbar.core.alignment import common_places

# Aligning takes memory in the square of the length, so past this many words the rest counts as one.
MOST_WORDS = 8000
CONTEXT_CHARS = 160
# The marks of Latin, Hebrew, Arabic and Indic scripts, which \w leaves out.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0dff"
# Scripts that are written without spaces change one character at a time.
_WORD = re.compile(rf"\n| ?(?:[^\W{UNSPACED}]|[{_MARKS}])+| ?\S|\s")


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


def _shared_stretches(old: list[str], new: list[str]) -> Iterator[tuple[int, int, int]]:
    """Where each starts in the two, and its length. The last reaches both ends, even if it is empty."""
    most = min(len(old), len(new))
    ending = next((count for count in range(most) if old[~count] != new[~count]), most)
    old_end, new_end = len(old) - ending, len(new) - ending
    old_start = new_start = length = 0
    # Aligned backwards, a word pairs with its first repeat and not its last.
    for old_back, new_back in common_places(old[:old_end][::-1], new[:new_end][::-1]):
        place = old_end - 1 - old_back, new_end - 1 - new_back
        if place != (old_start + length, new_start + length):
            yield old_start, new_start, length
            (old_start, new_start), length = place, 0
        length += 1
    yield old_start, new_start, length
    yield old_end, new_end, ending


def word_diff(before: str, after: str) -> list[Piece]:
    """Without the added pieces it spells `before`, and without the removed ones `after`."""
    old, new = _words(before), _words(after)
    pieces: list[Piece] = []
    old_done = new_done = 0
    for old_start, new_start, length in _shared_stretches(old, new):
        same = "".join(old[old_start : old_start + length])
        is_at_an_end = old_start == new_start == 0 or (old_start + length, new_start + length) == (len(old), len(new))
        # A short word that two rewritten phrases happen to share would only chop them up.
        if is_at_an_end or len(same) > 4 or "\n" in same:
            removed, added = "".join(old[old_done:old_start]), "".join(new[new_done:new_start])
            pieces += [*_replacement(removed, added), Piece("same", same)]
            old_done, new_done = old_start + length, new_start + length
    return [piece for piece in pieces if piece.text]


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
