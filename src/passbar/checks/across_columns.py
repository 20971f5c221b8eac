"""Checks that compare the columns of one row. The engine runs them once every column has answered."""

from collections.abc import Sequence
from typing import Any, Literal

import msgspec

from passbar.checks.base import CheckError, Trial, Verdict, check
from passbar.checks.judging import FENCE_RULE, Unreadable, ask, chat, fence, object_schema, own_answers
from passbar.core.results import Outcome, Reply, Score
from passbar.core.text import as_text, quoted
from passbar.scripting.templates import map_strings, render_prompt

INSTRUCTIONS = f"""\
You compare several outputs that were given for the same input, and choose the one that best meets a criterion. Judge \
by the criterion alone. The order of the outputs means nothing, and neither does length unless the criterion says so.

{FENCE_RULE}

Answer with a single JSON object and nothing else, with these keys in this order:
"reason": one to three sentences on what sets the best output apart.
"best": the number of that output."""
SCHEMA = object_schema(reason={"type": "string"}, best={"type": "integer"})


class _Ranking(msgspec.Struct, forbid_unknown_fields=True):
    method: Literal["average", "sum"] = "average"
    # By check type.
    weights: dict[str, float] = {}
    threshold: float | None = None


def _ranking(value: Any) -> _Ranking:
    try:
        return msgspec.convert(value or {}, _Ranking)
    except msgspec.ValidationError as error:
        raise CheckError(f"max-score takes `method` (average or sum), `weights` and `threshold`: {error}") from None


@check("max-score", vet=_ranking, needs_value=False)
def max_score(trial: Trial) -> Verdict:
    """This column has the row's best mean score on the test's other checks. Of equal ones, the first wins."""
    raise CheckError("max-score compares the columns of a run, so it cannot check one output")


@check("select-best", judge_calls=1, instructions=INSTRUCTIONS)
def select_best(trial: Trial) -> Verdict:
    """A judge finds that this column's output is the row's best, by the criterion in the value."""
    raise CheckError("select-best compares the columns of a run, so it cannot check one output")


async def compare(trials: Sequence[Trial], other_scores: Sequence[Sequence[Score]]) -> list[Verdict]:
    """One verdict for each trial. They are of one check, and the first is charged for the judge."""
    first = trials[0]
    if len(trials) < 2:
        raise CheckError(f"{first.check.type} has nothing to compare with: no other column has a usable result")
    return _by_score(first, other_scores) if first.check.type == "max-score" else await _by_judge(trials)


def _by_score(trial: Trial, other_scores: Sequence[Sequence[Score]]) -> list[Verdict]:
    ranking = _ranking(trial.value)

    def total(scores: Sequence[Score]) -> float:
        weighted = [(one.value, ranking.weights.get(one.name, 1)) for one in scores if one.outcome != Outcome.UNCHECKED]
        if not (weight := sum(weight for _, weight in weighted)):
            raise CheckError("max-score has no other check to rank the columns by")
        return sum(value * weight for value, weight in weighted) / (weight if ranking.method == "average" else 1)

    totals = [total(scores) for scores in other_scores]
    best = max(totals)
    threshold = trial.check.threshold if ranking.threshold is None else ranking.threshold
    if threshold is not None and best < threshold:
        return [Verdict(False, f"the row's best score, {best:.4g}, is under the threshold of {threshold:g}")] * len(
            totals
        )
    verdicts = [
        Verdict(
            False,
            f"its score of {one:.4g} "
            + ("ties with an earlier column" if one == best else f"is under the best, {best:.4g}"),
        )
        for one in totals
    ]
    verdicts[totals.index(best)] = Verdict(True, f"its score of {best:.4g} is the row's best")
    return verdicts


async def _by_judge(trials: Sequence[Trial]) -> list[Verdict]:
    first, outputs = trials[0], [trial.text for trial in trials]
    criterion, custom = as_text(map_strings(first.value, first.fill)), first.check.judge_prompt
    if custom:
        prompt = render_prompt(custom, first.sample.vars | {"outputs": outputs, "criteria": criterion})
    else:
        listed = "\n\n".join(f"Output {number}:\n{fence('output', text)}" for number, text in enumerate(outputs))
        prompt = chat(INSTRUCTIONS, f"Criterion:\n{criterion}\n\n{listed}")

    def read(reply: Reply) -> tuple[int, str]:
        text = as_text(reply.output).strip().removesuffix(".")
        answers = [{"best": text}] if text.isdecimal() else own_answers(reply, ("best",), "\n".join(outputs))
        chosen = {as_text(answer.get("best")) for answer in answers}
        if len(chosen) > 1:
            raise Unreadable("it holds choices that disagree")
        if not chosen <= set(map(str, range(len(outputs)))):
            raise Unreadable(f"its choice {quoted(chosen.pop())} is not a number from 0 to {len(outputs) - 1}")
        return int(chosen.pop()), as_text(answers[-1].get("reason") or "it gave no reason")

    best, reason = await ask(first, prompt, None if custom else SCHEMA, read)
    return [
        Verdict(index == best, f"the judge chose {'this' if index == best else 'another'} output: {reason}")
        for index in range(len(trials))
    ]
