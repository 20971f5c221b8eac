"""Deciding the checks that compare a row's columns."""

from collections.abc import Sequence

from msgspec.structs import replace

from passbar.checks.base import Trial
from passbar.core.errors import PassbarError
from passbar.core.plan import Case, Check
from passbar.core.results import Cell, Outcome, Score
from passbar.engine.produce import transformed
from passbar.engine.score import COMPARING, decided, score_of
from passbar.providers.runtime import Runtime


def compares_columns(case: Case) -> bool:
    return any(check.type in COMPARING for check in case.checks)


async def compare_row(cells: Sequence[Cell], runtime: Runtime) -> list[Cell]:
    """A cell with an error takes no part. One that loses fails with a score of 0, and the winner keeps its own."""
    row = list(cells)
    places = [place for place, cell in enumerate(cells) if cell.outcome is not Outcome.ERROR]
    rivals = [cells[place] for place in places]
    for index, check in enumerate(rivals[0].case.checks if rivals else ()):
        if check.type in COMPARING:
            for place, score in zip(places, await _scores(check, rivals, runtime), strict=True):
                row[place] = _with_score(row[place], index, score)
    return row


async def _scores(check: Check, rivals: Sequence[Cell], runtime: Runtime) -> list[Score]:
    from passbar.checks.across_columns import compare

    trials = [
        Trial(check, cell.case, cell.sample, runtime, check.value, cell.sample.reply.output, repeat=cell.repeat)
        for cell in rivals
    ]
    try:
        if check.transform:
            for trial in trials:
                trial.output = await transformed(trial.output, check.transform, trial.sample, runtime)
        return list(map(decided, trials, await compare(trials, [cell.scores for cell in rivals])))
    except PassbarError as error:
        return [
            score_of(trial, Outcome.ERROR, 0, str(error), details=getattr(error, "details", {})) for trial in trials
        ]


def _with_score(cell: Cell, index: int, score: Score) -> Cell:
    cell = replace(cell, scores=(*cell.scores[:index], score, *cell.scores[index + 1 :]))
    if Outcome.ERROR in (cell.outcome, score.outcome):
        return (
            cell
            if cell.outcome is Outcome.ERROR
            else replace(cell, outcome=score.outcome, score=0, reason=score.reason)
        )
    if score.metric:
        cell = replace(cell, named_scores=cell.named_scores | {score.metric: score.value})
    if score.weight and (score.outcome is Outcome.FAIL or cell.outcome is Outcome.UNCHECKED):
        reason = cell.reason if cell.outcome is Outcome.FAIL else score.reason
        return replace(cell, outcome=score.outcome, score=score.value, reason=reason)
    return cell
