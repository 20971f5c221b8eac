"""Tracing for an app that has no instrumentation, over the official OpenTelemetry SDK.

Until `send_to` is called, `traced` functions run as they are and the SDK is not imported.
"""

import functools
import inspect
import json
import os
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import aclosing, closing, contextmanager, suppress
from typing import Any, Literal, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])
Kind = Literal["agent", "model", "tool", "retrieval", "step"]

# Spans are written in the OpenInference convention, so other tools can read them too.
_KINDS = {"agent": "AGENT", "model": "LLM", "tool": "TOOL", "retrieval": "RETRIEVER", "step": "CHAIN"}
_FACTS = {
    "session_id": "session.id",
    "user_id": "user.id",
    "model": "llm.model_name",
    "input_tokens": "llm.token_count.prompt",
    "output_tokens": "llm.token_count.completion",
    "cost": "llm.cost.total",
}
_tracer: Any = None
_feedback_target: tuple[str, dict[str, str]] | None = None


def send_to(url: str, service: str, token: str | None = None) -> Any:
    """Send traces to the server at `url`. Returns the SDK's TracerProvider, which flushes when the process exits."""
    global _tracer, _feedback_target
    try:
        from opentelemetry import trace
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor
    except ImportError:
        from passbar.core.errors import install_hint

        raise ImportError(f"Sending traces needs the OpenTelemetry SDK. {install_hint('otel')}") from None

    token = token or os.environ.get("PASSBAR_TOKEN")
    url, headers = url.rstrip("/"), {"Authorization": f"Bearer {token}"} if token else {}
    # An app that already has a provider keeps it, with one more exporter.
    if not isinstance(provider := trace.get_tracer_provider(), TracerProvider):
        trace.set_tracer_provider(provider := TracerProvider(resource=Resource.create({"service.name": service})))
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(f"{url}/v1/traces", headers=headers)))
    _tracer, _feedback_target = provider.get_tracer("passbar"), (f"{url}/api/feedback", headers)
    return provider


def _written(value: Any) -> str:
    def plain(item: Any) -> Any:
        return item.model_dump(mode="json") if hasattr(item, "model_dump") else str(item)

    # Tracing must never be what breaks the app.
    with suppress(Exception):
        return value if isinstance(value, str) else json.dumps(value, default=plain, ensure_ascii=False)
    return f"({type(value).__name__})"


@contextmanager
def _current(span: Any) -> Iterator[None]:
    from opentelemetry import trace

    with trace.use_span(span):
        yield


def traced(kind: Kind = "step", name: str | None = None) -> Callable[[Function], Function]:
    """Record each call as a span, with its arguments, its result and any exception. Async and generators work too."""
    if kind not in _KINDS:
        raise TypeError(f'Write @traced() or @traced("tool"). The kinds are {", ".join(_KINDS)}.')

    def decorate(function: Callable[..., Any]) -> Any:
        signature = inspect.signature(function)

        @contextmanager
        def recording(args: Any, kwargs: Any) -> Iterator[tuple[Any, list[Any]]]:
            """The span, and a list for the result or the pieces of a stream."""
            given = {key: value for key, value in signature.bind(*args, **kwargs).arguments.items() if key != "self"}
            only = next(iter(given.values())) if len(given) == 1 and kind != "tool" else given
            attributes = {"openinference.span.kind": _KINDS[kind], "input.value": _written(only)}
            span, results = _tracer.start_span(name or function.__name__, attributes=attributes), list[Any]()
            try:
                yield span, results
            finally:
                if any(piece is not None for piece in results):
                    is_text = all(isinstance(piece, str) for piece in results)
                    whole = "".join(results) if is_text else results[0] if len(results) == 1 else results
                    span.set_attribute("output.value", _written(whole))
                span.end()

        def call(*args: Any, **kwargs: Any) -> Any:
            with recording(args, kwargs) as (span, results), _current(span):
                results.append(function(*args, **kwargs))
                return results[0]

        async def call_async(*args: Any, **kwargs: Any) -> Any:
            if _tracer is None:
                return await function(*args, **kwargs)
            with recording(args, kwargs) as (span, results), _current(span):
                results.append(await function(*args, **kwargs))
                return results[0]

        # A stream's span is current only while the stream runs, not while its reader does.
        def stream(*args: Any, **kwargs: Any) -> Iterator[Any]:
            with recording(args, kwargs) as (span, results), closing(function(*args, **kwargs)) as pieces:
                while True:
                    with _current(span):
                        if (piece := next(pieces, results)) is results:
                            return
                    results.append(piece)
                    yield piece

        async def stream_async(*args: Any, **kwargs: Any) -> AsyncIterator[Any]:
            with recording(args, kwargs) as (span, results):
                async with aclosing(function(*args, **kwargs)) as pieces:
                    while True:
                        with _current(span):
                            if (piece := await anext(pieces, results)) is results:
                                return
                        results.append(piece)
                        yield piece

        if inspect.iscoroutinefunction(function):
            return functools.wraps(function)(call_async)
        is_stream, is_async = inspect.isgeneratorfunction(function), inspect.isasyncgenfunction(function)
        recorded = stream if is_stream else stream_async if is_async else call

        @functools.wraps(function)
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            return (function if _tracer is None else recorded)(*args, **kwargs)

        return wrapper

    return cast("Callable[[Function], Function]", decorate)


def annotate(**facts: str | float | None) -> None:
    """Add to the current span: session_id, user_id, model, input_tokens, output_tokens, cost, or your own names."""
    if _tracer is not None:
        from opentelemetry import trace

        known = {_FACTS.get(name, name): value for name, value in facts.items() if value is not None}
        trace.get_current_span().set_attributes(known)


def current_trace_id() -> str | None:
    """Hand it to your front end with the answer, so that feedback can name the trace."""
    if _tracer is None:
        return None
    from opentelemetry import trace

    context = trace.get_current_span().get_span_context()
    return f"{context.trace_id:032x}" if context.is_valid else None


def send_feedback(trace_id: str, value: bool | float | str, comment: str = "", name: str = "feedback") -> None:
    """Blocks until it is stored, and raises OSError if it is not."""
    from urllib.request import Request, urlopen

    if _feedback_target is None:
        raise RuntimeError("Call send_to before send_feedback.")
    url, headers = _feedback_target
    body = json.dumps({"trace_id": trace_id, "name": name, "value": value, "comment": comment}).encode()
    urlopen(Request(url, body, {"Content-Type": "application/json", **headers}), timeout=10).close()
