"""Scoring one test case: the step that `measure`, `assert_test` and `evaluate` share."""

import contextlib
import sys
from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from functools import cache
from typing import TYPE_CHECKING

from msgspec.structs import replace

from passbar.api.session import Session, session_for
from passbar.api.translation import as_case, as_sample
from passbar.core.errors import PassbarError
from passbar.core.plan import Check, Job, Settings
from passbar.core.results import Cell, Outcome, Score
from passbar.engine.score import make_cell, score
from passbar.test_case import AnyTestCase, ConversationalTestCase, LLMTestCase

if TYPE_CHECKING:
    from passbar.metrics.base_metric import BaseMetric

# A custom metric is given the user's own object, which may hold more than a sample can.
being_scored: ContextVar[tuple[AnyTestCase, Session] | None] = ContextVar("being_scored", default=None)


class Entry:
    """A test case with the metrics that apply to it. Making one calls nothing."""

    def __init__(
        self,
        test_case: AnyTestCase,
        checks: Sequence[tuple["BaseMetric", Check]],
        skip_missing: bool = False,
        crash: str = "",
    ) -> None:
        if not isinstance(test_case, LLMTestCase | ConversationalTestCase):
            raise TypeError(f"expected an LLMTestCase or a ConversationalTestCase, not a {type(test_case).__name__}.")
        conversation = isinstance(test_case, ConversationalTestCase)
        checks = [(metric, check) for metric, check in checks if metric.conversational in (conversation, None)]
        if not (checks or crash):
            raise ValueError(f"none of the metrics can score a {type(test_case).__name__}.")
        self.test_case, self.sample = test_case, as_sample(test_case)
        if crash:
            self.sample = replace(self.sample, error=crash)
        rows = [(metric, check, crash or metric.missing_from(self.sample)) for metric, check in checks]
        rows = [row for row in rows if crash or not (skip_missing and row[2])]
        self.metrics = [metric for metric, _, _ in rows]
        # For each metric, what it lacks, or "".
        self.missing = [missing for _, _, missing in rows]
        self.case = as_case(test_case, self.sample, tuple(check for _, check, _ in rows))

    async def fill(self, session: Session, row: int = 0, repeat: int = 0) -> Cell:
        being_scored.set((self.test_case, session))
        pairs = list(zip(self.case.checks, self.missing, strict=True))
        runnable = replace(self.case, checks=tuple(check for check, missing in pairs if not missing))
        given = iter(await score(self.sample, runnable, session.runtime, None, repeat))
        for judge in filter(None, (check.judge for check in runnable.checks)):
            # A judge that cannot be made is already an error in its score.
            with contextlib.suppress(PassbarError):
                for warning in session.runtime.client.provider(judge).warnings:
                    _warn_once(warning)
        scores = tuple(
            Score(check.name, Outcome.ERROR, reason=missing, metric=metric.__name__) if missing else next(given)
            for metric, (check, missing) in zip(self.metrics, pairs, strict=True)
        )
        return session.runtime.secrets.redact(make_cell(Job(row, 0, repeat, self.case), self.sample, scores))


@cache
def _warn_once(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr)


def checks_of(metrics: Sequence["BaseMetric"] | None, env: Mapping[str, str]) -> list[tuple["BaseMetric", Check]]:
    from passbar.metrics.base_metric import BaseMetric

    if isinstance(metrics, BaseMetric):
        raise TypeError("metrics must be a list. Write [metric].")
    if not (metrics := list(metrics or ())):
        raise ValueError("there are no metrics, so nothing would be checked.")
    for metric in metrics:
        if not isinstance(metric, BaseMetric):
            raise TypeError(f"each metric must be an instance of BaseMetric, which {metric!r} is not.")
    if all(metric.only_scores for metric in metrics):
        raise ValueError("no metric has a threshold, so nothing could fail. Use metric.measure for a score alone.")
    return [(metric, metric.as_check(env)) for metric in metrics]


async def score_entry(entry: Entry, env: dict[str, str], settings: Settings, repeat: int = 0) -> Cell:
    async with session_for(env, settings) as session:
        return await entry.fill(session, repeat=repeat)
