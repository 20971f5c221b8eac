"""`evals_iterator`: the caller's loop runs the application, and what was observed becomes one run."""

import asyncio
import inspect
from collections.abc import Coroutine, Generator, Sequence
from typing import Any

from passbar.api.batch import evaluate_each
from passbar.api.configs import AsyncConfig
from passbar.api.loops import call_user, wait_for
from passbar.api.observed import Observed, observing
from passbar.api.results import EvaluationResult
from passbar.metrics.base_metric import BaseMetric
from passbar.providers.limiter import APP_CONCURRENCY

Waiting = list[tuple[Observed, Coroutine[Any, Any, Any]]]


def iterate(
    goldens: list[Any], metrics: Sequence[BaseMetric] | None, options: dict[str, Any], waiting: Waiting
) -> Generator[Any, None, EvaluationResult]:
    """The loop's body may add to `waiting` the calls that it leaves to be awaited."""
    if not goldens:
        raise ValueError("the dataset has no goldens, so there is nothing to evaluate.")
    # A misspelt option is refused before the application is run.
    inspect.signature(evaluate_each).bind([], **options)
    seen, outer = [Observed() for _ in goldens], observing.get()
    for golden, observed in zip(goldens, seen, strict=True):
        observing.set(observed)
        try:
            yield golden
        finally:
            observing.set(outer)
    if waiting:
        pace: AsyncConfig = options.get("async_config") or AsyncConfig()
        wait_for(call_user(_await_all, waiting, (pace.max_concurrent or APP_CONCURRENCY) if pace.run_async else 1))
    scored = [one for golden, observed in zip(goldens, seen, strict=True) for one in observed.scored(golden, metrics)]
    return wait_for(evaluate_each(scored, **options))


async def _await_all(waiting: Waiting, at_once: int) -> None:
    turn = asyncio.Semaphore(at_once)

    async def run(observed: Observed, call: Coroutine[Any, Any, Any]) -> None:
        observing.set(observed)
        async with turn:
            await call

    await asyncio.gather(*(run(*one) for one in waiting))
