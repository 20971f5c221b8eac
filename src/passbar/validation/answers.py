"""Reading a column of labels or verdicts as people type them."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations
from unicodedata import normalize

from passbar.core.intervals import wilson
from passbar.core.kappa import cohens_kappa
from passbar.core.results import Outcome
from passbar.core.typed_numbers import read_numbers
from passbar.review.criteria import bare_word, read_verdict
from passbar.validation.ranks import spearman
from passbar.validation.records import People

_NO_ANSWER = {"", "-", "–", "—", "?", "n/a", "na", "#n/a", "nan", "null", "none", "skip", "skipped", "unsure", "tbd"}


def is_blank(typed: str) -> bool:
    return typed.casefold() in _NO_ANSWER


class Words:
    """The words for pass and fail. The user's own come before the usual ones."""

    def __init__(self, passing: Collection[str] = (), failing: Collection[str] = ()) -> None:
        own = ((passing, True), (failing, False))
        self._own = {normalize("NFKC", word).strip().casefold(): meaning for words, meaning in own for word in words}

    def read(self, typed: str) -> bool | None:
        for word in (normalize("NFKC", typed).casefold(), bare_word(typed)):
            if word in self._own:
                return self._own[word]
        return outcome is Outcome.PASS if (outcome := read_verdict(typed)) else None

    def read_all(self, texts: Collection[str], graded: bool) -> Mapping[str, float | None]:
        """Each distinct text as a score or, unless it is `graded`, as a verdict."""
        return read_numbers(texts) if graded else {text: self.read(text) for text in set(texts)}

    def are_scores(self, texts: Sequence[str]) -> bool:
        """Whether a column is graded. One stray number among passes and fails is a slip, not a scale."""
        counts = Counter(texts)
        numbers = {text: number for text, number in read_numbers(counts).items() if number is not None}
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
        if not (shared := counts.total()):
            continue
        read = words.read_all([text for pair in counts for text in pair], graded)
        typed = {text: text.casefold() if value is None else str(value) for text, value in read.items()}
        same = sum(n for (one, other), n in counts.items() if typed[one] == typed[other])
        kappa = as_typed = correlation = None
        if graded:
            scores = [(a, b) for one, other in counts.elements() if None not in (a := read[one], b := read[other])]
            correlation = spearman([one or 0 for one, _ in scores], [other or 0 for _, other in scores])
        else:
            kappa = cohens_kappa(Counter((typed[one], typed[other]) for one, other in counts.elements()))
            if len({text.casefold() for text in read}) > len(set(typed.values())):
                as_typed = cohens_kappa(Counter((a.casefold(), b.casefold()) for a, b in counts.elements()))
        found.append(People(names, shared, shared - same, wilson(same, shared), kappa, as_typed, correlation))
    return found
