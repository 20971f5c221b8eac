"""A G-Eval score as the mean of the scores that the judge might have given, weighted by their probabilities."""

import math
import re
from bisect import bisect_right
from collections import defaultdict
from itertools import accumulate
from typing import Any

from passbar.checks.judging import json_objects

LEAST_PROBABILITY = 0.01
_SCORE = re.compile(r'"score"\s*:\s*"?(\d{1,2})(?![\d.])')
# What a tokenizer may join to the digits.
_AROUND = ' \t\r\n":,}'

Token = dict[str, Any]


def score_probabilities(tokens: list[Token], answer: dict[str, Any], score: float, scale: range) -> dict[int, float]:
    """The probability of each score at the score's own token. Empty if the tokens do not show that."""
    texts = [token.get("token") or "" for token in tokens]
    if (offset := _score_offset("".join(texts), answer, score)) is None:
        return {}
    position = bisect_right(list(accumulate(map(len, texts))), offset)
    chances = _numbers_at(tokens[position])
    if 10 in scale and 1 in chances and 10 not in chances:
        # Some tokenizers write 10 as "1" and "0". If the judge wrote "1", the next token tells the two apart;
        # if it did not, nothing does, and the reading nearer to its own score is taken.
        wrote_one = texts[position].strip(_AROUND) == "1" and position + 1 < len(tokens)
        tens = _numbers_at(tokens[position + 1]).get(0, float(score == 10)) if wrote_one else float(score > 5)
        chances[10], chances[1] = chances[1] * tens, chances[1] * (1 - tens)
    kept = {number: chance for number, chance in chances.items() if number in scale and chance >= LEAST_PROBABILITY}
    return kept if score in kept else {}


def weighted_mean(probabilities: dict[int, float]) -> float:
    return sum(number * chance for number, chance in probabilities.items()) / sum(probabilities.values())


def _score_offset(text: str, answer: dict[str, Any], score: float) -> int | None:
    """Where the digits of the answer's score begin: never an equal digit in the reasoning, or a quoted score."""
    offsets = [match.start(1) for match in _SCORE.finditer(text) if int(match[1]) == score]
    if len(offsets) > 1:
        spans = [range(start, end) for found, start, end in json_objects(text) if found == answer]
        offsets = [offset for offset in offsets if spans and offset in spans[-1]]
    return offsets[0] if len(offsets) == 1 else None


def _numbers_at(token: Token) -> dict[int, float]:
    chances: dict[int, float] = defaultdict(float)
    for other in token.get("top_logprobs") or []:
        digits = (other.get("token") or "").strip(_AROUND)
        if digits.isascii() and digits.isdecimal() and other.get("logprob") is not None:
            chances[int(digits)] += math.exp(min(other["logprob"], 0))
    return chances
