"""g-eval: a judge follows written steps to a score (Liu et al., 2023, "G-Eval")."""

from itertools import pairwise
from typing import Any

import msgspec
from msgspec.structs import replace

from passbar.checks.base import CheckError, Trial, Verdict, check
from passbar.checks.evidence import OUTPUT, field, section
from passbar.checks.geval_steps import steps_for, stored_steps
from passbar.checks.geval_weighting import score_probabilities, weighted_mean
from passbar.checks.itemised import verdict_on_score
from passbar.checks.judging import FENCE_RULE, Unreadable, ask, chat, object_schema, own_answers
from passbar.core.plan import Check
from passbar.core.results import Reply
from passbar.core.text import as_text, quoted
from passbar.scripting.templates import is_template, map_strings, render, variables_of

DEFAULT_THRESHOLD = 0.7
TOP_LOGPROBS = 20
INSTRUCTIONS = f"""\
You assess one output of a software system. Work through the evaluation steps in order, using only the material that \
you are given. Add no requirement of your own, and do not let length or polish sway you.

{FENCE_RULE}

Answer with a single JSON object and nothing else, with these keys in this order:
"reason": one to three sentences that point to the evidence, without naming the score.
"score": """
BINARY_SCALE = "1 if the output passes every step, otherwise 0. No other value is allowed."
GRADED_SCALE = "a whole number from {low} (fails the steps entirely) to {high} (passes them fully)."
BANDED_SCALE = "a whole number from {low} to {high}, within the band that describes the output."


class Band(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    scores: tuple[int, int]
    outcome: str


class Criterion(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    criteria: str = ""
    steps: tuple[str, ...] = ()
    # What the judge sees: the output, the input, or any variable.
    fields: tuple[str, ...] = ("input", OUTPUT)
    rubric: tuple[Band, ...] = ()


def read_criteria(value: Any) -> list[Criterion]:
    """Text, a mapping with the fields of Criterion, or a list of either."""
    items = [item if isinstance(item, dict) else {"criteria": item} for item in _listed(value)]
    try:
        criteria = msgspec.convert(items, list[Criterion])
    except msgspec.ValidationError as error:
        raise CheckError(f"g-eval takes text, or criteria, steps, fields and rubric: {error}") from None
    if not criteria or not all(one.steps or one.criteria.strip() for one in criteria):
        raise CheckError("g-eval needs criteria or steps.")
    for one in criteria:
        if not (one.fields and all(step.strip() for step in one.steps)):
            raise CheckError("g-eval needs at least one field to show the judge, and no blank steps.")
        bands = sorted(band.scores for band in one.rubric)
        if not all(0 <= low <= high <= 10 for low, high in bands):
            raise CheckError("each band of a rubric runs from a lower to a higher score, within 0 to 10.")
        if any(lower[1] >= upper[0] for lower, upper in pairwise(bands)):
            raise CheckError("the bands of the rubric overlap.")
        if bands and bands[0][0] == bands[-1][1]:
            raise CheckError("the rubric allows only one score, so it could not tell outputs apart.")
    return criteria


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def unpinned_criteria(check: Check) -> list[Criterion]:
    """Those whose steps the judge writes. Criteria that read variables have their own steps for each case."""
    if check.judge is None or check.value is None:
        return []
    value = map_strings(check.value, lambda t: render(t, {}) if is_template(t) and not variables_of(t) else t)
    try:
        return [one for one in read_criteria(value) if not one.steps]
    except CheckError:
        return []


def _written_steps(check: Check) -> list[list[str]]:
    assert check.judge
    stored = (stored_steps(one.criteria, one.fields, check.judge) for one in unpinned_criteria(check))
    return list(filter(None, stored))


def _scale(criterion: Criterion, strict: bool) -> tuple[range, str]:
    if strict:
        return range(2), BINARY_SCALE
    edges = [edge for band in criterion.rubric for edge in band.scores] or [0, 10]
    low, high = min(edges), max(edges)
    return range(low, high + 1), (BANDED_SCALE if criterion.rubric else GRADED_SCALE).format(low=low, high=high)


def _task(criterion: Criterion, strict: bool) -> str:
    parts = [f"Criteria:\n{criterion.criteria}"] if criterion.criteria else []
    parts.append("Evaluation steps:\n" + "\n".join(f"{n}. {step}" for n, step in enumerate(criterion.steps, 1)))
    if criterion.rubric and not strict:
        bands = (f"{band.scores[0]} to {band.scores[1]}: {band.outcome}" for band in criterion.rubric)
        parts.append("Score bands:\n" + "\n".join(bands))
    return "\n\n".join(parts)


def _given_score(answer: dict[str, Any], scale: range, strict: bool) -> float:
    if (given := answer.get("score")) is None:
        raise Unreadable("it holds no score")
    try:
        score = float(as_text(given))
    except ValueError:
        raise Unreadable(f"its score {quoted(given)} is not a number") from None
    if strict and score not in (0, 1):
        raise Unreadable(f"its score of {score:g} is neither 0 nor 1")
    if not scale[0] <= score <= scale[-1]:
        raise Unreadable(f"its score of {score:g} is outside {scale[0]} to {scale[-1]}")
    return score


async def _assess(trial: Trial, criterion: Criterion) -> tuple[float, str, dict[str, Any]]:
    """The score from 0 to 1, the reason, and how the score came about."""
    strict = bool(trial.check.config.get("strict"))
    shown = (section(name.replace("_", " ").capitalize(), field(trial, name)) for name in criterion.fields)
    material = "\n\n".join(shown)
    if not criterion.steps:
        criterion = replace(criterion, steps=tuple(await steps_for(trial, criterion.criteria, criterion.fields)))
    scale, scale_words = _scale(criterion, strict)

    def read(reply: Reply) -> tuple[float, str, dict[str, Any]]:
        answers = own_answers(reply, ("score",), material)
        given, *others = {_given_score(answer, scale, strict) for answer in answers}
        if others:
            raise Unreadable("it holds scores that disagree")
        chances = {} if strict else score_probabilities(reply.logprobs, answers[-1], given, scale)
        details = {"steps": list(criterion.steps), "judge_score": given, "weighted": bool(chances)}
        if chances:
            details["probabilities"] = {str(number): chances[number] for number in sorted(chances)}
        score = ((weighted_mean(chances) if chances else given) - scale[0]) / (scale[-1] - scale[0])
        return min(max(score, 0), 1), as_text(answers[-1].get("reason") or "the judge gave no reason"), details

    # The reason comes first so that the score follows from it. Every API that takes a schema takes `enum`.
    shape = object_schema(reason={"type": "string"}, score={"type": "integer", "enum": list(scale)})
    prompt = chat(INSTRUCTIONS + scale_words, f"{_task(criterion, strict)}\n\n{material}")
    top_logprobs = 0 if strict else trial.check.config.get("topLogprobs", TOP_LOGPROBS)
    return await ask(trial, prompt, {"title": "ReasonScore", **shape}, read, top_logprobs)


@check(
    "g-eval",
    vet=read_criteria,
    judge_calls=1,
    instructions=INSTRUCTIONS + BINARY_SCALE + GRADED_SCALE + BANDED_SCALE,
    written_instructions=_written_steps,
)
async def g_eval(trial: Trial) -> Verdict:
    """A judge's score for the criteria in the value reaches `threshold` (0.7). A list of criteria is averaged."""
    scores, reasons, each = zip(*[await _assess(trial, one) for one in read_criteria(trial.value)], strict=True)
    details = each[0] if len(each) == 1 else {"criteria": list(each), "weighted": all(one["weighted"] for one in each)}
    return verdict_on_score(trial, sum(scores) / len(scores), "\n".join(reasons), details, DEFAULT_THRESHOLD)
