"""Running a metric that the user wrote as a check."""

import contextlib
import copy
import inspect
import math
from typing import Any

from passbar.api.judges import source_digest
from passbar.api.loops import call_either, call_user
from passbar.api.record import plain
from passbar.api.scoring import being_scored
from passbar.api.translation import as_test_case
from passbar.checks.base import CheckError, Trial, Verdict, check
from passbar.core.plan import Check
from passbar.metrics.base_metric import BaseMetric
from passbar.scripting.templates import is_template


def literal(text: str) -> str:
    """A template that gives exactly this text. In Python, braces in criteria or a name mean nothing."""
    return text.replace("{", '{{ "{" }}') if is_template(text) else text


def custom_check(metric: BaseMetric) -> Check:
    kind: Any = type(metric)
    settings = {
        name: value
        for name in inspect.signature(kind.__init__).parameters
        if isinstance(value := getattr(metric, name, None), bool | int | float)
    }
    config = {"class": kind.__qualname__, "code": source_digest(kind), "settings": settings}
    threshold = None if metric.threshold is None else float(metric.threshold)
    name = literal(metric.__name__)
    made = Check("python-metric", threshold=threshold, weight=0 if metric.flaky else 1, metric=name, config=config)
    # Beside its fields, so that it is neither stored nor part of the check's identity.
    vars(made)["instance"] = metric
    return made


def _own_copy(metric: BaseMetric) -> BaseMetric:
    """A metric keeps its results on itself and on the metrics inside it, so each case needs its own of both."""
    given = inspect.signature(type(metric).__init__).parameters

    def copied(value: Any) -> Any:
        return _own_copy(value) if isinstance(value, BaseMetric) else value

    twin = copy.copy(metric)
    for name, value in vars(metric).items():
        if type(value) in (list, tuple, set, dict):
            items = list(value.values() if isinstance(value, dict) else value)
            # What the constructor was handed stays shared, as the caller may be watching it.
            if name not in given or any(isinstance(item, BaseMetric) for item in items):
                twins = map(copied, items)
                value = dict(zip(value, twins, strict=True)) if isinstance(value, dict) else type(value)(twins)
        # A verdict left by an earlier call must not stand in for one that this call fails to give.
        vars(twin)[name] = None if name in ("success", "error") and name not in given else copied(value)
    return twin


@check("python-metric", needs_value=False, python_only=True)
async def python_metric(trial: Trial) -> Verdict:
    """A subclass of BaseMetric finds the test case successful."""
    if (original := vars(trial.check).get("instance")) is None:
        raise CheckError("a custom metric can only be run from Python.")
    test_case, session = being_scored.get() or (None, None)
    try:
        async with session.custom_metrics if session else contextlib.nullcontext():
            metric, test_case = _own_copy(original), test_case or as_test_case(trial.sample)
            first = metric.measure if _overrides_only_measure(metric) else metric.a_measure
            returned = await call_either(first, metric.measure, lambda method: call_user(method, test_case))
        if metric.score is None or type(returned) in (int, float):
            metric.score = returned
        passed = None if metric.error else metric.is_successful()
        score = float(bool(passed) if metric.score is None else metric.score)
    except Exception as error:
        raise CheckError(f"{original.__name__} raised {type(error).__name__}: {error}") from error
    if metric.error or passed is None or not math.isfinite(score):
        raise CheckError(str(metric.error or f"{metric.__name__} gave no verdict: it must set a score and success."))
    details = plain({"score": score, "cost": metric.evaluation_cost, "breakdown": metric.score_breakdown})
    details = {name: value for name, value in details.items() if value is not None}
    # A score on a scale of its own, such as seconds, is reported but stays out of means.
    value = score if 0 <= score <= 1 else None
    return Verdict(bool(passed), str(metric.reason or f"it scored {score:.4g}"), value, details=details)


def _overrides_only_measure(metric: BaseMetric) -> bool:
    """An inherited `a_measure` knows nothing of a subclass's `measure`."""
    nearest = next(vars(kind) for kind in type(metric).__mro__ if vars(kind).keys() & {"measure", "a_measure"})
    return "a_measure" not in nearest
