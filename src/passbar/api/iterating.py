"""`evals_iterator`: the caller's loop runs the application, and what was observed becomes one run."""

import contextlib
import inspect
from collections.abc import Generator, Sequence
from typing import Any

from passbar.api.batch import evaluate
from passbar.api.configs import AsyncConfig, ErrorConfig
from passbar.api.later_calls import AsyncCalls
from passbar.api.observed import Observed, observing
from passbar.api.results import EvaluationResult
from passbar.metrics.base_metric import BaseMetric
from passbar.providers.limiter import APP_CONCURRENCY


def iterate(
    goldens: list[Any], metrics: Sequence[BaseMetric] | None, options: dict[str, Any], calls: AsyncCalls
) -> Generator[Any, None, EvaluationResult]:
    """The loop's body may add to `calls`."""
    if not goldens:
        raise ValueError("the dataset has no goldens, so there is nothing to evaluate.")
    # A misspelt option is refused before the application is run.
    inspect.signature(evaluate).bind([], **options)
    pace: AsyncConfig = options.get("async_config") or AsyncConfig()
    errors: ErrorConfig = options.get("error_config") or ErrorConfig()
    seen, outer = [Observed() for _ in goldens], observing.get()
    with contextlib.closing(calls):
        for golden, observed in zip(goldens, seen, strict=True):
            observing.set(observed)
            try:
                with calls.taking_tasks():
                    yield golden
            finally:
                observing.set(outer)
        for observed, error in calls.finish((pace.max_concurrent or APP_CONCURRENCY) if pace.run_async else 1):
            if not errors.ignore_errors:
                raise error
            observed.crash = f"the application raised {type(error).__name__}: {error}"
    scored = [one for golden, observed in zip(goldens, seen, strict=True) for one in observed.scored(golden, metrics)]
    return evaluate(scored, **options)
