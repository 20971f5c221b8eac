"""Signs that a judge responds to something other than quality: an output's length, or who wrote it."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise

from passbar.core.intervals import wilson
from passbar.validation.records import Item, LengthBand

FEWEST_FOR_LENGTH = 30
_FAMILIES = {
    "Claude": r"claude", "GPT": r"gpt|(^|[:/])o\d", "Gemini": r"gemini|gemma|palm", "DeepSeek": r"deepseek",
    "Llama": r"(?<!o)llama", "Mistral": r"m[a-z]{1,4}[sx]tral|codestral|devstral", "Qwen": r"qwen|qwq", "Grok": r"grok",
    "Nova": r"nova-", "Command": r"command-", "Phi": r"\bphi-?\d", "SmolLM": r"smollm",
}  # fmt: skip
# The words with which vendors name their smaller models, smallest first.
_SIZES = (r"\b(nano|lite|micro|tiny)\b", r"\b(mini|haiku|flash|small)\b")


def length_bands(items: Sequence[Item]) -> list[LengthBand]:
    """The judge's errors by thirds of length, within each human label, since length and quality go together."""
    bands = []
    for human in (True, False):
        known = sorted(
            (item.length, item.judge != human)
            for item in items
            if item.human is human and item.judge is not None and item.length is not None
        )
        if len(known) < FEWEST_FOR_LENGTH:
            continue
        # Equal lengths stay in one band.
        edges = {bisect_right(known, (known[len(known) * third // 3 - 1][0], True)) for third in (1, 2, 3)}
        for start, stop in pairwise([0, *sorted(edges)]):
            wrong = wilson(sum([missed for _, missed in known[start:stop]]), stop - start)
            label = "pass" if human else "fail"
            bands.append(LengthBand(label, known[start][0], known[stop - 1][0], stop - start, wrong))  # type: ignore[arg-type]
    return bands


def length_warnings(bands: Sequence[LengthBand]) -> list[str]:
    found = []
    for human, mistake in (("pass", "fails good"), ("fail", "passes bad")):
        rates = [band.wrong for band in bands if band.human == human]
        if rates and (rates[0].high < rates[-1].low or rates[-1].high < rates[0].low):
            found.append(
                f"Length sways the judge: it {mistake} outputs {rates[0].value:.0%} of the time when they are short, "
                f"and {rates[-1].value:.0%} when they are long."
            )
    return found


def family_of(model: str) -> str | None:
    return next((family for family, pattern in _FAMILIES.items() if re.search(pattern, model.lower())), None)


def shared_family(judge_models: Iterable[str], target_models: Iterable[str]) -> str:
    """A clause that warns of self-preference, or nothing."""
    shared = set(filter(None, map(family_of, judge_models))) & set(filter(None, map(family_of, target_models)))
    return f"is a {min(shared)} model, and may favour {min(shared)} outputs" if shared else ""


def _size(model: str) -> int:
    return next((size for size, pattern in enumerate(_SIZES) if re.search(pattern, model.lower())), len(_SIZES))


def is_weakest(judge_model: str, columns: Sequence[tuple[str, float]]) -> bool:
    """Whether the judge is the compared model that passes least, or is of a smaller class than all of them.

    Each column is a model and its pass rate.
    """
    if len({model for model, _ in columns}) < 2:
        return False
    own = [rate for model, rate in columns if model == judge_model]
    others = [(model, rate) for model, rate in columns if model != judge_model]
    if own and max(own) < min(rate for _, rate in others):
        return True
    return all(family_of(model) and _size(judge_model) < _size(model) for model, _ in others)
