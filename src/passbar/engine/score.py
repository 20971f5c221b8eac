"""The second step: a sample and a case's checks give scores, and the scores give the cell's outcome."""

import asyncio
from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from passbar.checks.base import CheckError, Trial, Verdict, check_types, fingerprint, reaches
from passbar.checks.scripts import call_with_output, read_result
from passbar.core.errors import PassbarError
from passbar.core.plan import Case, Check, Job, ProviderSpec
from passbar.core.results import Cell, Outcome, Sample, Score, named_totals
from passbar.engine.produce import TRANSFORM_FAILED, transformed, without_output
from passbar.providers.runtime import Runtime
from passbar.scripting.context import describe_components, describe_usage
from passbar.scripting.host import Hook
from passbar.scripting.templates import map_strings, render

CHECK_SET = "assert-set"
# Checks that compare the columns of a row. On one sample they decide nothing.
COMPARING = frozenset({"max-score", "select-best"})
SCORING = Hook("get_assert", ("namedScores", "context"))


async def score(
    sample: Sample, case: Case, runtime: Runtime, provider: ProviderSpec | None = None, repeat: int = 0
) -> tuple[Score, ...]:
    """One score for each of the case's checks, or none for a sample with an error. Never raises for a check's fault."""
    return () if sample.error else await _Scorer(sample, case, runtime, provider, repeat).all(case.checks)


class _Scorer(NamedTuple):
    """Not two nested functions: they would refer to each other, and leave every sample to the garbage collector."""

    sample: Sample
    case: Case
    runtime: Runtime
    provider: ProviderSpec | None
    repeat: int

    async def all(self, checks: Sequence[Check]) -> tuple[Score, ...]:
        # Tasks cost more than most checks do, so only calls to judges are overlapped.
        if sum([check.judge is not None or bool(check.children) for check in checks]) > 1:
            return tuple(await asyncio.gather(*map(self.one, checks)))
        return tuple([await self.one(check) for check in checks])

    async def one(self, check: Check) -> Score:
        sample, case, runtime, provider, repeat = self
        trial = Trial(check, case, sample, runtime, check.value, sample.reply.output, provider, repeat)
        if check.type == CHECK_SET:
            parts = await self.all(check.children)
            outcome, value, reason = combine(parts, check.threshold)
            if outcome is Outcome.ERROR:
                return score_of(trial, outcome, 0, reason, parts=parts)
            return decided(trial, Verdict(outcome is not Outcome.FAIL, reason, value), parts)
        if check.type in COMPARING:
            return score_of(trial, Outcome.UNCHECKED, 0, "there is no other column to compare with")
        try:
            return decided(trial, await _run(trial))
        except PassbarError as error:
            return score_of(trial, Outcome.ERROR, 0, str(error), details=getattr(error, "details", {}))


async def _run(trial: Trial) -> Verdict:
    check = trial.check
    kind = check_types.get(check.type)
    if kind is None:
        raise CheckError(f'no check is called "{check.type}"')
    if check.transform:
        trial.output = await transformed(trial.output, check.transform, trial.sample, trial.runtime)
    if check.script is None:
        trial.value = map_strings(check.value, trial.fill)
    elif check.type not in ("javascript", "python"):
        trial.value = await call_with_output(trial, check.script)
        if trial.value is None:
            raise CheckError(f"{check.script} returned no value to check against")
    verdict = kind.run(trial)
    return verdict if isinstance(verdict, Verdict) else await verdict


def decided(trial: Trial, verdict: Verdict, parts: tuple[Score, ...] = ()) -> Score:
    passed, value = verdict.passed, float(verdict.passed if verdict.score is None else verdict.score)
    if trial.check.negate and not verdict.final:
        passed, value = not passed, 1 - value
    outcome = Outcome.PASS if passed else Outcome.FAIL
    return score_of(trial, outcome, value, verdict.reason, verdict.named, verdict.details, parts)


def score_of(
    trial: Trial,
    outcome: Outcome,
    value: float,
    reason: str,
    named: dict[str, float] | None = None,
    details: dict[str, Any] | None = None,
    parts: tuple[Score, ...] = (),
) -> Score:
    check, replies = trial.check, trial.judge_replies
    metric = render(check.metric, trial.sample.vars) if check.metric else None
    made = Score(
        check.name, outcome, value, reason, fingerprint=fingerprint(check), metric=metric, weight=check.weight,
        named=named or {}, details=details or {}, parts=parts,
    )  # fmt: skip
    if not check.judge:
        return made
    costs = [reply.cost for reply in replies if reply.cost is not None]
    return replace(
        made,
        author_kind="judge",
        author=check.judge.id,
        model=replies[-1].model if replies else None,
        cost=sum(costs) if costs else None,
        cached=bool(replies) and all(reply.cached for reply in replies),
    )


def combine(scores: Sequence[Score], threshold: float | None) -> tuple[Outcome, float, str]:
    """The outcome, weighted score and reason of a case or a set. A check of weight 0 decides nothing."""
    for one in scores:
        if one.outcome is Outcome.ERROR:
            return Outcome.ERROR, 0, one.reason
    deciding = [one for one in scores if one.weight and one.outcome is not Outcome.UNCHECKED]
    if not deciding:
        return Outcome.UNCHECKED, 0, "no check decides this case"
    value = sum([one.value * one.weight for one in deciding]) / sum([one.weight for one in deciding])
    failures = [one.reason for one in deciding if one.outcome is Outcome.FAIL]
    if threshold is None:
        return (Outcome.FAIL, value, failures[0]) if failures else (Outcome.PASS, value, "every check passed")
    if threshold <= 0:
        return Outcome.UNCHECKED, value, "a threshold of 0 cannot be missed"
    if reaches(value, threshold):
        return Outcome.PASS, value, f"score {value:.4g} reaches the threshold of {threshold:g}"
    return Outcome.FAIL, value, f"score {value:.4g} is under the threshold of {threshold:g}"


def make_cell(job: Job, sample: Sample, scores: tuple[Score, ...]) -> Cell:
    outcome, value, reason = (Outcome.ERROR, 0, sample.error) if sample.error else combine(scores, job.case.threshold)
    named = {name: total / weight for name, (total, weight) in named_totals(scores).items()}
    return Cell(job.row, job.column, job.repeat, job.case, sample, scores, outcome, value, reason, named)


async def grade(job: Job, sample: Sample, runtime: Runtime, provider: ProviderSpec | None = None) -> Cell:
    """The sample scored and decided, by the case's own scoring function if it has one."""
    cell = make_cell(job, sample, await score(sample, job.case, runtime, provider, job.repeat))
    if cell.outcome is Outcome.ERROR and any(one.details == TRANSFORM_FAILED for one in cell.scores):
        return replace(cell, sample=without_output(sample))
    return await by_scoring_function(cell, runtime) if job.case.scoring else cell


async def by_scoring_function(cell: Cell, runtime: Runtime) -> Cell:
    case = cell.case
    # With a score missing, the function would decide on part of the evidence.
    if not case.scoring or cell.outcome is Outcome.ERROR:
        return cell
    context = {
        "threshold": case.threshold,
        "componentResults": describe_components(case.checks, cell.scores),
        "tokensUsed": describe_usage(cell.sample.reply.usage),
    }
    try:
        returned = await runtime.scripts.call(case.scoring, SCORING, cell.named_scores, context)
        verdict = read_result(returned, None, str(case.scoring))
    except PassbarError as error:
        return replace(cell, outcome=Outcome.ERROR, score=0, reason=f"the scoring function failed: {error}")
    value = float(verdict.passed if verdict.score is None else verdict.score)
    outcome = Outcome.PASS if verdict.passed else Outcome.FAIL
    named = cell.named_scores | (verdict.named or {})
    return replace(cell, outcome=outcome, score=value, reason=verdict.reason, named_scores=named)
