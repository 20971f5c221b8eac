"""Telling a misspelt name from another word."""

import re
from functools import lru_cache

from polyleven import levenshtein


def _slips(word: str, name: str, most: int) -> int:
    """How many letters were added, dropped, changed or swapped with the next. It is exact up to `most`."""
    edits: int = levenshtein(word, name)
    # A swap is two edits, but one slip.
    if not 1 < edits <= 2 * most:
        return edits
    swapped = (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1))
    return min([edits, *(1 + _slips(other, name, most - 1) for other in swapped)])


@lru_cache(maxsize=1024)
def misspelling_of(word: str, known: tuple[str, ...]) -> str | None:
    """The name that `word` differs from by a slip of the hand. A word that is only similar may be meant as it is."""

    def bare(name: str) -> str:
        return re.sub(r"[\s_-]", "", name.lower())

    typed = bare(word)
    slips, name = min((_slips(typed, bare(name), 2), name) for name in known)
    length = max(len(typed), len(bare(name)))
    allowed = 0 if length < 4 else 1 if length < 10 else 2
    return name if slips <= allowed else None
