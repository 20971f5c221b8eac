"""`assert_test`: one test case, inside a test."""

import textwrap
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING

from passbar.api.loops import wait_for
from passbar.api.observed import Observed, current, running_test
from passbar.api.results import MetricData, metric_data
from passbar.api.scoring import Entry, checks_of, score_entry
from passbar.api.session import caching, environment
from passbar.core.plan import Settings
from passbar.core.results import Cell, Outcome
from passbar.core.text import as_text
from passbar.errors import EvaluationError, MetricFailure, MissingTestCaseParamsError
from passbar.metrics.base_metric import BaseMetric
from passbar.metrics.built_in import BuiltInMetric
from passbar.test_case import AnyTestCase

if TYPE_CHECKING:
    from passbar.dataset import Golden
    from passbar.pytest_plugin import RunningTest

SHOWN_CHARACTERS = 2000


def assert_test(
    test_case: AnyTestCase | None = None,
    metrics: Sequence[BaseMetric] | None = None,
    golden: "Golden | None" = None,
    run_async: bool = True,
) -> None:
    """Raises AssertionError if a metric fails, and EvaluationError if one could not tell.

    Under pytest, the result joins the session's stored run. With `golden` in place of a test case, it scores what
    `@observe` has seen in this test.
    """
    __tracebackhide__ = True
    test: RunningTest | None = running_test()
    if test_case is not None:
        _assert_one(test_case, metrics, run_async, test)
        return
    if golden is None:
        raise TypeError("assert_test needs a test_case or a golden.")
    observed = current() or Observed()
    if test:
        test.observed = None
    raised: list[Exception] = []
    for one, its_metrics, _ in list(observed.scored(golden, metrics)):
        try:
            _assert_one(one, its_metrics, run_async, test)
        except (MetricFailure, EvaluationError) as error:
            raised.append(error)
    if raised:
        worst = next((error for error in raised if isinstance(error, EvaluationError)), raised[0])
        raise type(worst)("\n".join(map(str, raised)))


def _assert_one(
    test_case: AnyTestCase, metrics: Sequence[BaseMetric] | None, run_async: bool, test: "RunningTest | None"
) -> None:
    __tracebackhide__ = True
    env = environment()
    entry = Entry(test_case, checks_of(metrics, env), bool(test and test.skip_missing))
    if test and test.mandatory:
        entry.case.metadata = entry.case.metadata | {"mandatory": True}
    settings = Settings(caching(env) and not (test and test.no_cache), None if run_async else 1)
    cell = wait_for(score_entry(entry, env, settings, test.repeat if test else 0))
    if test:
        test.cells.append(cell)
    results = [metric_data(metric, score) for metric, score in zip(entry.metrics, cell.scores, strict=True)]
    for metric, result in zip(entry.metrics, results, strict=True):
        if isinstance(metric, BuiltInMetric):
            metric.remember(result)

    if test and not results and not cell.case.mandatory:
        test.skip("the test case lacks fields that its metrics need")
    if cell.outcome is Outcome.ERROR or not results:
        kind = MissingTestCaseParamsError if any(entry.missing) or not results else EvaluationError
        raise kind(_explained(cell, results))
    if cell.outcome is Outcome.FAIL and (cell.case.mandatory or not test_case.flaky):
        raise MetricFailure(_explained(cell, results))
    if any(result.success is False for result in results):
        warnings.warn(f"flaky: {_explained(cell, results)}", stacklevel=3)


def _explained(cell: Cell, results: list[MetricData]) -> str:
    """What went wrong comes first, since pytest's summary shows only the first line."""
    lines = [f"{result.name} could not tell: {result.error}" for result in results if result.outcome is Outcome.ERROR]
    for result in results:
        if result.outcome is Outcome.FAIL:
            bar = "" if result.threshold is None else f", threshold {result.threshold:g}"
            lines.append(f"{result.name} failed (score {result.score:.3g}{bar}): {result.reason or 'no reason kept'}")
    variables = cell.sample.vars
    turns = (f"{turn['role']}: {turn['content']}" for turn in variables.get("conversation", ()))
    shown = {"input": "\n".join(turns) or variables.get("input"), "output": cell.sample.reply.output}
    for label, value in (shown | {"expected": variables.get("expected_output")}).items():
        if value is not None:
            text = as_text(value)
            text = text[:SHOWN_CHARACTERS] + "…" * (len(text) > SHOWN_CHARACTERS) or "(empty)"
            lines.append(f"  {label + ':':10}{textwrap.indent(text, ' ' * 12).lstrip()}")
    return "\n".join(lines if results else ["No metric could score this mandatory case.", *lines])
