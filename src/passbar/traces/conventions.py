"""Reading one span as a step. OTel GenAI, OpenInference, OpenLLMetry, Langfuse and LangSmith name the same facts
differently, and real spans mix them, so each fact is looked for under all of its names."""

from collections.abc import Sequence
from typing import Any

from passbar.core.results import Usage
from passbar.core.text import as_text
from passbar.core.traces import Event, Message, Span, Step, StepKind
from passbar.traces.messages import arguments_in, decoded, documents_in, first, messages_in

LANGFUSE = "langfuse.observation."
_KIND_KEYS = (
    "openinference.span.kind", LANGFUSE + "type", "langsmith.span.kind", "gen_ai.operation.name", "llm.request.type",
    "traceloop.span.kind", "ai.operationId",
)  # fmt: skip
_KIND_NAMES: dict[StepKind, str] = {
    "model": "llm generation chat completion text_completion generate_content responses ai.generatetext.dogenerate"
    " ai.streamtext.dostream ai.generateobject.dogenerate ai.streamobject.dostream",
    "tool": "tool execute_tool ai.toolcall",
    "retrieval": "retriever retrieval",
    "embedding": "embedding embeddings",
    "agent": "agent invoke_agent workflow invoke_workflow",
    "other": "chain task prompt parser reranker guardrail evaluator create_agent ai.generatetext ai.streamtext",
}
_KINDS = {name: kind for kind, names in _KIND_NAMES.items() for name in names.split()}
_INPUT_KEYS = (
    "gen_ai.tool.call.arguments", "gen_ai.retrieval.query.text", "input.value", LANGFUSE + "input",
    "traceloop.entity.input", "gen_ai.prompt", "langfuse.trace.input", "tool_arguments", "ai.toolCall.args",
    "ai.prompt",
)  # fmt: skip
_OUTPUT_KEYS = (
    "gen_ai.tool.call.result", "output.value", LANGFUSE + "output", "traceloop.entity.output", "gen_ai.completion",
    "langfuse.trace.output", "final_result", "tool_response", "ai.toolCall.result", "ai.response.text",
)  # fmt: skip
SESSION_KEYS = (
    "session.id", "langfuse.session.id", "traceloop.association.properties.session_id",
    "traceloop.association.properties.conversation_id", "traceloop.association.properties.thread_id",
    "traceloop.association.properties.chat_id", "langsmith.metadata.thread_id", "langsmith.metadata.session_id",
    "langsmith.metadata.conversation_id", "ai.telemetry.metadata.sessionId",
    # Last, because pydantic-ai invents one when the app sets none.
    "gen_ai.conversation.id",
)  # fmt: skip
USER_KEYS = (
    "user.id", "langfuse.user.id", "enduser.id", "traceloop.association.properties.user_id",
    "langsmith.metadata.user_id", "ai.telemetry.metadata.userId",
)  # fmt: skip
_USAGE = "gen_ai.usage."
_MESSAGE_EVENTS = {f"gen_ai.{role}.message": role for role in ("system", "user", "assistant", "tool")}
_CONTENT_EVENTS = ("gen_ai.client.inference.operation.details", "gen_ai.content.prompt", "gen_ai.content.completion")


def _unflattened(attributes: dict[str, Any], prefix: str) -> list[Any]:
    """`prefix.0.role` and its like, as a list of nested records."""
    tree: dict[str, Any] = {}
    for key in attributes:
        if key.startswith(prefix) and key[len(prefix) : len(prefix) + 1].isdecimal():
            *path, leaf = key[len(prefix) :].split(".", 12)
            node = tree
            for name in path:
                if not isinstance(node.get(name), dict):
                    node[name] = {}
                node = node[name]
            node[leaf] = attributes[key]
    found = _with_lists(tree)
    return found if isinstance(found, list) else []


def _with_lists(node: Any) -> Any:
    if not isinstance(node, dict):
        return node
    if all(map(str.isdecimal, node)):
        return [_with_lists(node[key]) for key in sorted(node, key=lambda key: (len(key), key))]
    return {key: _with_lists(item) for key, item in node.items()}


def _number(value: Any) -> float | None:
    try:
        return number if 0 <= (number := float(value)) < 1e15 else None
    except (TypeError, ValueError, OverflowError):
        return None


def _count(value: Any) -> int:
    return 0 if value is None else int(_number(value) or 0)


def _name(value: Any) -> str | None:
    return None if value is None else as_text(value)


def _usage(attributes: dict[str, Any]) -> Usage:
    if isinstance(details := decoded(attributes.get(LANGFUSE + "usage_details")), dict):
        nested = first(details, "prompt_tokens_details", "input_tokens_details")
        cached = first(nested, "cached_tokens") or first(details, "input_cached_tokens", "input_cache_read")
        cached = cached or details.get("cache_read_input_tokens")
        # Langfuse's own `input` and `output` leave out the kinds that it lists beside them.
        extra = [key for key in details if not key.endswith(("_details", "input_tokens", "output_tokens"))]
        extra += [key for key in details if key.startswith("cache_")]
        read = sum(_count(details[key]) for key in set(extra) if key.startswith(("input", "cache_")))
        written = sum(_count(details[key]) for key in extra if key.startswith("output"))
        return Usage(
            _count(first(details, "prompt_tokens", "promptTokens")) or read + _count(details.get("input_tokens")),
            _count(first(details, "completion_tokens", "completionTokens", "output_tokens")) or written,
            _count(cached),
        )
    read_keys = (_USAGE + "input_tokens", _USAGE + "prompt_tokens", "llm.token_count.prompt")
    written_keys = (_USAGE + "output_tokens", _USAGE + "completion_tokens", "llm.token_count.completion")
    details = "llm.token_count.prompt_details."
    cache_read = (_USAGE + "cache_read.input_tokens", _USAGE + "cache_read_input_tokens", details + "cache_read")
    cache_write = (_USAGE + "cache_creation.input_tokens", _USAGE + "cache_write.input_tokens", details + "cache_write")
    return Usage(*(_count(first(attributes, *keys)) for keys in (read_keys, written_keys, cache_read, cache_write)))


def _cost(attributes: dict[str, Any]) -> float | None:
    if isinstance(details := decoded(attributes.get(LANGFUSE + "cost_details")), dict) and details:
        return _number(details.get("total")) or sum(_number(amount) or 0 for amount in details.values())
    given = first(attributes, "llm.cost.total", "operation.cost", _USAGE + "cost")
    return None if given is None else _number(given)


def _error(span: Span, events: Sequence[Event]) -> str | None:
    attributes = span.attributes
    if span.error is None and attributes.get(LANGFUSE + "level") != "ERROR":
        return None
    raised = (first(event.attributes, "exception.message", "exception.type") for event in events)
    said = span.error or first(attributes, LANGFUSE + "status_message") or next(filter(None, raised), None)
    return as_text(said or attributes.get("error.type") or "the step failed")


def _kind(attributes: dict[str, Any]) -> StepKind:
    for key in _KIND_KEYS:
        if key in attributes and (kind := _KINDS.get(str(attributes[key]).lower())):
            return kind
    if "gen_ai.tool.name" in attributes:
        return "tool"
    is_call = first(
        attributes, "gen_ai.request.model", "gen_ai.response.model", "llm.model_name", LANGFUSE + "model.name"
    )
    return "model" if is_call else "other"


def _event_messages(events: Sequence[Event]) -> tuple[list[Message], list[Message]]:
    sent, replies = [], []
    for event in events:
        body = decoded(event.body or event.attributes.get("gen_ai.event.content")) or event.attributes
        if role := _MESSAGE_EVENTS.get(event.name):
            sent += messages_in(body, role)
        elif event.name == "gen_ai.choice" and not first(body, "index"):
            replies += messages_in(body, "assistant")
    return sent, replies


def _read_messages(step: Step, attributes: dict[str, Any], events: Sequence[Event]) -> None:
    is_model = step.kind == "model"
    sent, replies = _event_messages(events)
    step.messages = (
        messages_in(decoded(first(attributes, "gen_ai.input.messages", "pydantic_ai.all_messages")), "user")
        or messages_in(_unflattened(attributes, "llm.input_messages.") if is_model else None, "user")
        or messages_in(_unflattened(attributes, "gen_ai.prompt.") if is_model else None, "user")
        or sent
        or messages_in(decoded(attributes.get("ai.prompt.messages")))
        or (messages_in(arguments_in(step.input), "user") if is_model else [])
    )
    step.replies = (
        messages_in(decoded(attributes.get("gen_ai.output.messages")), "assistant")
        or messages_in(_unflattened(attributes, "llm.output_messages.") if is_model else None, "assistant")
        or messages_in(_unflattened(attributes, "gen_ai.completion.") if is_model else None, "assistant")
        or replies
        or (messages_in(step.output, "assistant") if is_model else [])
    )
    if is_model and not step.replies and step.output and not first(step.output, "choices", "role", "output"):
        step.replies = [Message("assistant", as_text(step.output))]
    instructions = decoded(attributes.get("gen_ai.system_instructions"))
    if instructions and not any(message.role == "system" for message in step.messages):
        step.messages[:0] = messages_in({"role": "system", "parts": instructions})


def read_step(span: Span, logged: Sequence[Event] = ()) -> Step:
    """`logged` are the events that came for this span as log records."""
    events = [*span.events, *sorted(logged, key=lambda event: event.at_ns)]
    attributes = span.attributes
    for event in events:
        if event.name in _CONTENT_EVENTS:
            attributes = event.attributes | attributes
    kind = _kind(attributes)
    step = Step(span, kind, span.name, error=_error(span, events))
    step.input, step.output = decoded(first(attributes, *_INPUT_KEYS)), decoded(first(attributes, *_OUTPUT_KEYS))
    if kind in ("model", "embedding"):
        parameters = decoded(attributes.get("llm.invocation_parameters"))
        served = ("gen_ai.response.model", "llm.model_name", LANGFUSE + "model.name", "embedding.model_name")
        step.request_model = _name(first(attributes, "gen_ai.request.model") or first(parameters, "model"))
        step.model = _name(first(attributes, *served)) or step.request_model
        step.usage, step.cost = _usage(attributes), _cost(attributes)
    if kind == "tool":
        named = first(attributes, "gen_ai.tool.name", "tool.name", "traceloop.entity.name", "ai.toolCall.name")
        step.name, step.input = _name(named) or span.name.removeprefix("execute_tool "), arguments_in(step.input)
    elif kind == "retrieval":
        listed = decoded(attributes.get("gen_ai.retrieval.documents")) or _unflattened(
            attributes, "retrieval.documents."
        )
        step.documents = documents_in(listed or step.output, sure=True)
        step.name = span.name.removeprefix("retrieval ")
    elif kind != "embedding":
        _read_messages(step, attributes, events)
    # OpenLLMetry has no kind for a retrieval: it is a task that returns documents.
    if attributes.get("traceloop.span.kind") == "task" and (documents := documents_in(step.output, sure=False)):
        step.kind, step.documents, step.name = "retrieval", documents, span.name.removesuffix(".task")
    return step
