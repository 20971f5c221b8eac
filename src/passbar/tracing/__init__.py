"""Marks the parts of an application to score, in `evals_iterator` and `assert_test(golden=...)`.

Outside those it keeps nothing, so the marks can stay in production code. Stored traces come from OpenTelemetry.
"""

import contextlib
import dataclasses
import inspect
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from functools import wraps
from typing import TYPE_CHECKING, Any

from passbar.api.observed import Span, current
from passbar.core.errors import did_you_mean
from passbar.test_case import LLMTestCase

if TYPE_CHECKING:
    from passbar.metrics.base_metric import BaseMetric

__all__ = ["observe", "update_current_span", "update_current_trace"]

_span: ContextVar[Span | None] = ContextVar("span", default=None)
_FIELDS = [field.name for field in dataclasses.fields(LLMTestCase)]
# They label a trace on DeepEval's hosted service, and are no part of a test case.
_LABELS = ("name", "thread_id", "user_id")


@contextlib.contextmanager
def _within(span: Span) -> Iterator[None]:
    outer = _span.get()
    _span.set(span)
    try:
        yield
    finally:
        _span.set(outer)


def _begin(name: str, metrics: Sequence["BaseMetric"], arguments: dict[str, Any]) -> Span:
    given = {key: value for key, value in arguments.items() if key not in ("self", "cls")}
    span = Span(name, metrics, {"input": next(iter(given.values())) if len(given) == 1 else given})
    if observed := current():
        observed.components += [span] if metrics else []
        observed.outermost = observed.outermost if _span.get() else span
    return span


def _streamed(span: Span, pieces: list[Any]) -> None:
    span.fields.setdefault("actual_output", "".join(pieces) if all(isinstance(p, str) for p in pieces) else pieces)


def observe(
    function: Callable[..., Any] | None = None,
    *,
    metrics: Sequence["BaseMetric"] | None = None,
    name: str | None = None,
    type: str | None = None,
    model: str | None = None,
    embedder: str | None = None,
    description: str | None = None,
    available_tools: Sequence[str] = (),
    agent_handoffs: Sequence[str] = (),
) -> Any:
    """Each call is a test case for `metrics`: its arguments are the input, and what it returns is the output.

    The keywords after `name` describe a span to DeepEval's hosted service, and have no effect.
    """
    if function is None:
        return lambda later: observe(later, metrics=metrics, name=name)
    signature = inspect.signature(function)

    def begin(arguments: Any, keywords: Any) -> Span:
        return _begin(name or function.__name__, metrics or (), signature.bind(*arguments, **keywords).arguments)

    def call(*arguments: Any, **keywords: Any) -> Any:
        with _within(span := begin(arguments, keywords)):
            span.fields.setdefault("actual_output", result := function(*arguments, **keywords))
        return result

    async def a_call(*arguments: Any, **keywords: Any) -> Any:
        with _within(span := begin(arguments, keywords)):
            span.fields.setdefault("actual_output", result := await function(*arguments, **keywords))
        return result

    def stream(*arguments: Any, **keywords: Any) -> Any:
        pieces = []
        with _within(span := begin(arguments, keywords)):
            for piece in function(*arguments, **keywords):
                pieces.append(piece)
                yield piece
        _streamed(span, pieces)

    async def a_stream(*arguments: Any, **keywords: Any) -> Any:
        pieces = []
        with _within(span := begin(arguments, keywords)):
            async for piece in function(*arguments, **keywords):
                pieces.append(piece)
                yield piece
        _streamed(span, pieces)

    kinds: dict[Any, Any] = {
        inspect.iscoroutinefunction: a_call,
        inspect.isgeneratorfunction: stream,
        inspect.isasyncgenfunction: a_stream,
    }
    return wraps(function)(next((wrapper for fits, wrapper in kinds.items() if fits(function)), call))


def _update(span: Span | None, test_case: LLMTestCase | None, given: dict[str, Any]) -> None:
    for name in given.keys() - {*_FIELDS, *_LABELS, "output"}:
        raise TypeError(f'a test case has no field "{name}".{did_you_mean(name, [*_FIELDS, "output"])}')
    values = {name: getattr(test_case, name) for name in _FIELDS} if test_case else {}
    values |= {"actual_output" if name == "output" else name: given[name] for name in given.keys() - _LABELS}
    if span:
        span.fields |= {name: value for name, value in values.items() if value is not None}


def update_current_span(*, test_case: LLMTestCase | None = None, **fields: Any) -> None:
    """Set the test case of the observed call in progress, or some of its fields. `output` is its actual output."""
    _update(_span.get(), test_case, fields)


def update_current_trace(
    *, test_case: LLMTestCase | None = None, metrics: Sequence["BaseMetric"] | None = None, **fields: Any
) -> None:
    """As `update_current_span`, for the test case of the whole application."""
    whole = observed.whole if (observed := current()) else None
    _update(whole, test_case, fields)
    if whole and metrics:
        whole.metrics = metrics
