"""Checks that measure the output's words, or how many it shares with a reference."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, combinations
from typing import Any

import polyleven

from passbar.checks.base import CheckError, Trial, Verdict, at_most, check, graded, vet_share
from passbar.checks.words import count_words, sentences, spaced_words, treebank_words
from passbar.core.alignment import common_places
from passbar.core.text import as_text, plural, quoted

LONGEST_NGRAM = 4
# What a precision of 0 counts as, so that one missing order does not wipe out the others.
SMOOTHING = 1e-7
# Pairs of words, and of sentences, grow with the square of the text.
MOST_SKIP_WORDS = 3000
MOST_ORDERED_WORDS = 20_000
MOST_SENTENCE_PAIRS = 1_000_000


def references(value: Any) -> list[str]:
    """The value as one or more pieces of text to compare with."""
    items = value if isinstance(value, list) else [value]
    if any(isinstance(item, dict | list) for item in items):
        raise CheckError("the value must be text, or a list of texts.")
    if not items or not all(item is not None and as_text(item).strip() for item in items):
        raise CheckError("the value is empty, so there is nothing to compare the output with.")
    return list(map(as_text, items))


@check("levenshtein")
def levenshtein(trial: Trial) -> Verdict:
    """At most `threshold` (5) characters must be added, removed or changed to turn the output into the value."""
    distance = polyleven.levenshtein(trial.text, as_text(trial.value))
    return at_most(trial, distance, f"output is {plural(distance, 'edit')} from {quoted(trial.value)},", 5)


def _word_range(value: Any) -> tuple[float, float]:
    bounds = value if isinstance(value, dict) else {"min": value, "max": value}
    given = {key: as_text(bound).strip() for key, bound in bounds.items() if bound is not None}
    if not given or given.keys() - {"min", "max"} or not all(bound.isdecimal() for bound in given.values()):
        raise CheckError("the value must be a whole number, or {min, max} with either or both.")
    least, most = float(given.get("min", 0)), float(given.get("max", math.inf))
    if least > most:
        raise CheckError("min is greater than max, so no output could pass.")
    return least, most


@check("word-count", vet=_word_range)
def word_count(trial: Trial) -> Verdict:
    """The number of words is the value, or lies within `{min, max}`."""
    (least, most), count = _word_range(trial.value), count_words(trial.text)
    wanted = f"{least:g}" if least == most else f"{least:g} or more" if most == math.inf else f"{least:g} to {most:g}"
    return Verdict(least <= count <= most, f"output has {plural(count, 'word')}, against {wanted}")


def _f1(found: Counter[Any], wanted: Counter[Any]) -> float:
    return 2 * (found & wanted).total() / (found.total() + wanted.total() or 1)


def _rouge_n(output: str, reference: str) -> float:
    return _f1(Counter(treebank_words(output)), Counter(treebank_words(reference)))


def _rouge_s(output: str, reference: str) -> float:
    found, wanted = (list(chain(*map(treebank_words, sentences(text)))) for text in (output, reference))
    if max(len(found), len(wanted)) > MOST_SKIP_WORDS:
        raise CheckError(f"rouge-s has a limit of {MOST_SKIP_WORDS:,} words. Use rouge-l.")
    return 1 if found == wanted else _f1(Counter(combinations(found, 2)), Counter(combinations(wanted, 2)))


def _rouge_l(output: str, reference: str) -> float:
    """Summary-level: a reference word counts if any sentence of the output has it in a longest common subsequence."""
    found, wanted = ([treebank_words(sentence) for sentence in sentences(text)] for text in (output, reference))
    longest = max(sum(map(len, found)), sum(map(len, wanted)))
    if longest > MOST_ORDERED_WORDS or len(found) * len(wanted) > MOST_SENTENCE_PAIRS:
        raise CheckError(
            f"rouge-l has limits of {MOST_ORDERED_WORDS:,} words and {MOST_SENTENCE_PAIRS:,} pairs of sentences."
        )
    shared: Counter[str] = Counter()
    for sentence in wanted:
        shared.update(sentence[at] for at in {at for other in found for at, _ in common_places(sentence, other)})
    available = Counter(word for sentence in found for word in sentence)
    return 2 * (shared & available).total() / (available.total() + sum(map(len, wanted)))


def _ngrams(words: Sequence[str], *orders: int) -> Counter[tuple[str, ...]]:
    return Counter(gram for order in orders for gram in zip(*(words[start:] for start in range(order)), strict=False))


def _bleu(output: str, texts: list[str]) -> float:
    words, wanted = spaced_words(output.lower()), [spaced_words(text.lower()) for text in texts]
    if not words:
        return 0
    logs = []
    for order in range(1, min(LONGEST_NGRAM, len(words)) + 1):
        found = _ngrams(words, order)
        best = max((found & _ngrams(reference, order)).total() for reference in wanted)
        logs.append(math.log(best / found.total() or SMOOTHING))
    closest = min(map(len, wanted), key=lambda length: (abs(length - len(words)), length))
    return math.exp(sum(logs) / len(logs) + min(0, 1 - closest / len(words)))


def _gleu(output: str, reference: str) -> float:
    found, wanted = (
        _ngrams([word.rstrip(".") for word in spaced_words(text.lower())], *range(1, LONGEST_NGRAM + 1))
        for text in (output, reference)
    )
    return (found & wanted).total() / max(found.total(), wanted.total())


def _best_of(measure: Callable[[str, str], float]) -> Callable[[str, list[str]], float]:
    return lambda output, texts: max(measure(output, text) for text in texts)


def _register(name: str, measure: Callable[[str, list[str]], float], threshold: float, about: str) -> None:
    def run(trial: Trial) -> Verdict:
        return graded(trial, name.upper(), measure(trial.text, references(trial.value)), threshold)

    run.__doc__ = f"{about} reaches `threshold` ({threshold}). The value is a reference, or a list of them."
    check(name, vet=references, vet_check=vet_share)(run)


_register("rouge-n", _best_of(_rouge_n), 0.75, "The F1 of shared words")
_register("rouge-l", _best_of(_rouge_l), 0.75, "The F1 of words shared in the same order")
_register("rouge-s", _best_of(_rouge_s), 0.75, "The F1 of word pairs shared in the same order, at any distance,")
_register("bleu", _bleu, 0.5, "BLEU, over runs of one to four words,")
_register("gleu", _best_of(_gleu), 0.5, "Google's sentence-level BLEU")
