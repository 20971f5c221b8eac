"""What `@observe` saw of one call of the application, and the test cases that this makes."""

import sys
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, NamedTuple

from passbar.api.record import plain
from passbar.core.text import as_text, excerpt
from passbar.errors import EvaluationError
from passbar.test_case import AnyTestCase, Exchange, LLMTestCase

if TYPE_CHECKING:
    from passbar.metrics.base_metric import BaseMetric


class Scored(NamedTuple):
    """A test case that comes with its own metrics."""

    test_case: AnyTestCase
    metrics: Sequence["BaseMetric"]
    # Why the application gave no output. Each metric then has this as its error.
    crash: str = ""


@dataclass
class Span:
    name: str
    metrics: Sequence["BaseMetric"] = ()
    # Fields of an LLMTestCase.
    fields: dict[str, Any] = field(default_factory=dict)


@dataclass
class Observed:
    # Those with metrics, and the last outermost one, whose output is the application's.
    components: list[Span] = field(default_factory=list)
    outermost: Span | None = None
    whole: Span = field(default_factory=lambda: Span(""))
    # Test cases that the loop's body added to the dataset.
    added: list[AnyTestCase] = field(default_factory=list)
    crash: str = ""

    def scored(self, golden: Any, metrics: Sequence["BaseMetric"] | None) -> Iterator[Scored]:
        title = golden.name or excerpt(getattr(golden, "input", None) or golden.scenario, 80)
        metrics = [*(metrics or ()), *self.whole.metrics]
        if self.crash:
            given = {"input": getattr(golden, "input", None) or golden.scenario, "name": golden.name}
            given |= {name: getattr(golden, name, None) for name in ("expected_output", "context", "expected_tools")}
            test_case = _test_case(golden, given | {"metadata": golden.additional_metadata})
            yield Scored(test_case, metrics or [one for span in self.components for one in span.metrics], self.crash)
            return
        if not (self.added or self.outermost or self.whole.fields):
            raise EvaluationError(
                f'nothing was recorded for the golden "{title}". Call a function that has @observe, in this thread, '
                "or call update_current_trace(output=...)."
            )
        if not (metrics or self.components):
            raise ValueError("there are no metrics, here or on an @observe, so nothing would be checked.")
        if metrics and self.added:
            yield from (Scored(test_case, metrics) for test_case in self.added)
        elif metrics:
            given = {one.name: getattr(golden, one.name, None) for one in fields(Exchange)}
            # An output saved with the golden is an earlier one, and must never stand in for this call's.
            given |= {"actual_output": None, "metadata": golden.additional_metadata}
            seen = {k: v for k, v in (self.outermost.fields if self.outermost else {}).items() if k != "input"}
            yield Scored(_test_case(golden, given | seen | self.whole.fields), metrics)
        for span in self.components:
            yield Scored(_test_case(golden, span.fields | {"name": f"{span.name}: {title}"}), span.metrics)


def _test_case(golden: Any, values: dict[str, Any]) -> LLMTestCase:
    # The application may set metadata of its own, which must not make a mandatory golden optional.
    if mandatory := (golden.additional_metadata or {}).get("mandatory"):
        values["metadata"] = (values.get("metadata") or {}) | {"mandatory": mandatory}
    for name in ("input", "actual_output", "expected_output"):
        if values.get(name) is not None:
            values[name] = as_text(plain(values[name]))
    return LLMTestCase(**values)


observing: ContextVar[Observed | None] = ContextVar("observing", default=None)


def running_test() -> Any:
    plugin = sys.modules.get("passbar.pytest_plugin")
    return plugin.running[-1] if plugin and plugin.running else None


def current() -> Observed | None:
    """That of the golden being iterated, else of the running test. Anywhere else, nothing is kept."""
    if (observed := observing.get()) or not (test := running_test()):
        return observed
    test.observed = observed = test.observed or Observed()
    return observed
