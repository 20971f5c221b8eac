"""Reading a column of labels or verdicts as people type them."""

import math
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations
from unicodedata import normalize

from passbar.core.intervals import wilson
from passbar.core.results import Outcome
from passbar.review.agreement import cohens_kappa
from passbar.review.criteria import read_verdict
from passbar.validation.ranks import spearman
from passbar.validation.records import People

_NO_ANSWER = {"", "-", "–", "—", "?", "n/a", "na", "#n/a", "nan", "null", "none", "skip", "skipped", "unsure", "tbd"}
# "1,000" could be one or a thousand, and is not read.
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d\d?$|\d{4,}$)|(?<=^0),")
_MORE_VERDICTS = {
    **dict.fromkeys(("t", "correct", "accept", "accepted", "acceptable", "✔", "✅", "👍"), True),
    **dict.fromkeys(("incorrect", "wrong", "reject", "rejected", "unacceptable", "✘", "❌", "👎"), False),
}


def read_number(typed: str) -> float | None:
    typed = normalize("NFKC", typed)
    try:
        number = float(_DECIMAL_COMMA.sub(".", typed) if "," in typed else typed)
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def is_blank(typed: str) -> bool:
    return typed.casefold() in _NO_ANSWER


class Words:
    """The words for pass and fail. The user's own come before the usual ones."""

    def __init__(self, passing: Collection[str] = (), failing: Collection[str] = ()) -> None:
        own = ((passing, True), (failing, False))
        self._own = {normalize("NFKC", word).strip().casefold(): meaning for words, meaning in own for word in words}

    def read(self, typed: str) -> bool | None:
        word = normalize("NFKC", typed).casefold()
        if word in self._own:
            return self._own[word]
        if (number := read_number(word)) is not None:
            return {0.0: False, 1.0: True}.get(number)
        word = word.strip("\"'*.! \ufe0f")
        outcome = read_verdict(word)
        return outcome is Outcome.PASS if outcome else self._own.get(word, _MORE_VERDICTS.get(word))

    def are_scores(self, texts: Sequence[str]) -> bool:
        """Whether a column is graded. One stray number among passes and fails is a slip, not a scale."""
        counts = Counter(texts)
        numbers = {text: number for text in counts if (number := read_number(text)) is not None}
        scores = [counts[text] for text, number in numbers.items() if number not in (0, 1) and text not in self._own]
        numeric = sum(map(counts.__getitem__, numbers))
        filled = numeric + sum(n for text, n in counts.items() if text not in numbers and not is_blank(text))
        return numeric * 2 > filled and sum(scores) * (20 if len(scores) > 1 else 4) > filled


def majority(answers: Sequence[bool | None]) -> bool | None:
    passes, fails = answers.count(True), answers.count(False)
    return None if passes == fails else passes > fails


def people_of(columns: Mapping[str, Sequence[str]], words: Words, graded: bool = False) -> list[People]:
    """Agreement between each two labellers, from their answers to the same outputs. No answer is an empty text."""
    found = []
    for names in combinations(columns, 2):
        counts = Counter(zip(*(columns[name] for name in names), strict=True))
        counts = Counter({pair: n for pair, n in counts.items() if not any(map(is_blank, pair))})
        read = {text: (read_number if graded else words.read)(text) for pair in counts for text in pair}
        typed = {text: text.casefold() if value is None else str(value) for text, value in read.items()}
        pairs = [(typed[one], typed[other]) for one, other in counts.elements()]
        if not pairs:
            continue
        same = sum([one == other for one, other in pairs])
        kappa = as_typed = correlation = None
        if graded:
            scores = [(a, b) for one, other in counts.elements() if None not in (a := read[one], b := read[other])]
            correlation = spearman([one or 0 for one, _ in scores], [other or 0 for _, other in scores])
        else:
            kappa = cohens_kappa(pairs)
            if len({text.casefold() for text in read}) > len(set(typed.values())):
                as_typed = cohens_kappa([(one.casefold(), other.casefold()) for one, other in counts.elements()])
        found.append(
            People(names, len(pairs), len(pairs) - same, wilson(same, len(pairs)), kappa, as_typed, correlation)
        )
    return found
