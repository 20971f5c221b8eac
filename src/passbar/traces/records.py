"""One record of an imported file as spans and feedback: a plain log row, or Langfuse's, LangSmith's or our export.

Other tools' records become spans in the attributes that those tools send over OTLP, so one reader serves both.
"""

import re
import time
from typing import Any

import msgspec
from msgspec.structs import replace

from passbar.core.errors import PassbarError
from passbar.core.hashing import digest
from passbar.core.text import as_text
from passbar.core.traces import Feedback, Log, Span, canonical_id
from passbar.traces import otlp
from passbar.traces.batch import Batch
from passbar.traces.cells import amount, nanoseconds
from passbar.traces.conventions import LANGFUSE
from passbar.traces.feedback import read_feedback
from passbar.traces.messages import decoded, first, listed, messages_in

Record = dict[str, Any]
INPUTS = ("user_input", "input", "question", "user_message", "query", "prompt", "request", "messages")
OUTPUTS = ("final_output", "output", "answer", "response", "completion", "reply", "assistant_message")
TIMES = ("started_at", "start_time", "timestamp", "created_at", "time", "date")
COLUMNS = (
    *INPUTS, *OUTPUTS, *TIMES, "trace_id", "id", "project", "session_id", "conversation_id", "user_id", "model",
    "input_tokens", "output_tokens", "cost", "latency_ms", "error", "error_message", "feedback", "comment", "context",
)  # fmt: skip
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[ -]+")
_NO = ("", "false", "0", "no", "none", "null")


def _snake_case(record: Record) -> Record:
    return {_WORD_BREAK.sub("_", name.strip()).lower(): value for name, value in record.items()}


def _span_id(given: Any) -> str:
    text = as_text(given)
    return text if re.fullmatch(r"[0-9a-f]{16}", text) else digest(text)[:16]


def _span(trace_id: str, ids: tuple[Any, Any], record: Record, error: Any, attributes: Record, project: str) -> Span:
    start = nanoseconds(first(record, *TIMES)) or time.time_ns()
    took = amount(record, "latency_ms", "duration_ms") or 0
    return Span(
        trace_id,
        _span_id(ids[0]),
        _span_id(ids[1]) if ids[1] else "",
        as_text(first(record, "name") or ""),
        start,
        nanoseconds(first(record, "end_time")) or start + int(took * 1e6),
        None if error is None else as_text(error),
        {name: value for name, value in attributes.items() if value not in (None, "")},
        resource={"service.name": project},
    )


def _call_facts(record: Record, model: Any) -> Record:
    return {
        "gen_ai.request.model": model,
        "gen_ai.usage.input_tokens": amount(record, "input_tokens", "prompt_tokens", "input_usage"),
        "gen_ai.usage.output_tokens": amount(record, "output_tokens", "completion_tokens", "output_usage"),
        "gen_ai.usage.cost": amount(record, "cost", "total_cost", "calculated_total_cost"),
    }


def _feedback(record: Record) -> Feedback:
    feedback = read_feedback(record, nanoseconds(first(record, *TIMES)) / 1e9)
    source = first(record, "source") or first(decoded(record.get("feedback_source")), "type")
    # Another tool's judge is not the app's user.
    return replace(feedback, sentiment=0) if source in ("EVAL", "model", "auto_eval") else feedback


def _langfuse_observation(record: Record, project: str) -> Batch:
    trace_id = canonical_id(as_text(record["trace_id"]))
    attributes = _call_facts(record, first(record, "provided_model_name", "model")) | {
        LANGFUSE + "type": as_text(record["type"]).lower(),
        LANGFUSE + "usage_details": decoded(first(record, "usage_details", "usage")) or None,
        "langfuse.trace.name": record.get("trace_name"),
        "session.id": record.get("session_id"),
        "user.id": record.get("user_id"),
        **{LANGFUSE + name: record.get(name) for name in ("input", "output", "metadata", "cost_details")},
    }
    error = record.get("status_message") or "" if record.get("level") == "ERROR" else None
    # The older export keeps a trace's own input in another file, whose row becomes this parent.
    ids = (record["id"], record.get("parent_observation_id") or trace_id)
    return Batch([_span(trace_id, ids, record, error, attributes, project)])


def _langsmith_run(record: Record, project: str) -> Batch:
    trace_id = canonical_id(as_text(first(record, "trace_id", "parent_run_id", "id")))
    extra = decoded(record.get("extra"))
    metadata = first(extra, "metadata")
    model = first(metadata, "ls_model_name") or first(first(extra, "invocation_params"), "model", "model_name")
    attributes = _call_facts(record, model) if record["run_type"] in ("llm", "embedding") else {}
    attributes |= {
        "langsmith.span.kind": record["run_type"],
        "input.value": record.get("inputs"),
        "output.value": record.get("outputs"),
        # A run's own session_id is its project in LangSmith, not a conversation.
        "session.id": first(metadata, "thread_id", "session_id", "conversation_id"),
        "user.id": first(metadata, "user_id"),
        "metadata": metadata,
    }
    error = first(record, "error") or ("" if record.get("status") == "error" else None)
    batch = Batch([_span(trace_id, (record["id"], record.get("parent_run_id")), record, error, attributes, project)])
    if isinstance(statistics := decoded(record.get("feedback_stats")), dict):
        for name, figures in statistics.items():
            if (mean := first(figures, "avg")) is not None:
                batch.feedback.append(read_feedback({"trace_id": trace_id, "id": name, "name": name, "value": mean}))
    for child in listed(record.get("child_runs") or None):
        batch.add(read_record(child | {"trace_id": trace_id, "parent_run_id": record["id"]}, project))
    return batch


def _row(record: Record, project: str, repeat: int) -> Batch:
    """A whole exchange in one record. Langfuse's older exports write a trace so too."""
    given, answer = first(record, *INPUTS), first(record, *OUTPUTS)
    if answer is None and (chat := messages_in(decoded(record.get("messages")))) and chat[-1].role == "assistant":
        answer = chat[-1].text
    is_undated = record.keys() & set(TIMES) and first(record, *TIMES) is None
    if is_undated and answer is None and not first(record, "error", "error_message"):
        raise PassbarError("it has neither an output nor a time, like a total or a note under the table.")
    # An id of 1 or 2 means something only within its file.
    own_id = as_text(first(record, "trace_id") or "") or as_text(first(record, "id") or "")
    is_global = first(record, "trace_id") or len(own_id) >= 16 or record.keys() & {"observations", "bookmarked", "tags"}
    trace_id = canonical_id(own_id) if own_id and is_global else digest([record, repeat])
    is_text = isinstance(answer, str) and not messages_in(decoded(answer))
    facts = _call_facts(record, first(record, "model"))
    is_call = any(facts.values())
    said = first(record, "error_message", "error")
    error = None if as_text(said).strip().lower() in _NO else "" if as_text(said).lower() == "true" else said
    attributes = {
        "input.value": given,
        "output.value": answer,
        # An answer that is JSON, or in quotes, must stay as it was written.
        "gen_ai.output.messages": [{"role": "assistant", "content": answer}] if is_text else None,
        "session.id": first(record, "session_id", "conversation_id", "thread_id"),
        "user.id": first(record, "user_id"),
        "metadata": first(record, "metadata"),
        **(facts | {"gen_ai.operation.name": "chat"} if is_call else {}),
    }
    project = as_text(first(record, "project") or project)
    batch = Batch([_span(trace_id, (trace_id, None), record, error, attributes, project)])
    if (context := first(record, "context", "retrieval_context")) is not None:
        found = {"gen_ai.operation.name": "retrieval", "gen_ai.retrieval.documents": context}
        root = batch.spans[0]
        batch.spans.append(
            replace(root, id=_span_id("context"), parent_id=root.id, name="context", error=None, attributes=found)
        )
    if (opinion := first(record, "feedback", "rating")) is not None:
        name = "feedback" if first(record, "feedback") is not None else "rating"
        said = {"trace_id": trace_id, "id": name, "name": name, "value": opinion, "comment": record.get("comment")}
        batch.feedback.append(read_feedback(said))
    for nested in (*listed(decoded(record.get("observations"))), *listed(decoded(record.get("scores")))):
        # A list of traces names its observations and scores by id only.
        if isinstance(nested, dict):
            batch.add(read_record(nested | {"traceId": trace_id, "trace_id": trace_id}, project))
    return batch


def _own_export(record: Record) -> Batch:
    spans = msgspec.convert(record["spans"], list[Span])
    logs = msgspec.convert(record.get("logs", []), list[Log])
    feedback = msgspec.convert(record.get("user_feedback", []), list[Feedback])
    # Ids are the one thing that is stored unmasked, so they are never taken on trust.
    trace_id = canonical_id(as_text(record["trace_id"]))
    if any(not 0 <= moment < 2**64 for span in spans for moment in (span.start_ns, span.end_ns)):
        raise ValueError
    return Batch(
        [
            replace(s, trace_id=trace_id, id=_span_id(s.id), parent_id=s.parent_id and _span_id(s.parent_id))
            for s in spans
        ],
        [replace(log, trace_id=trace_id, span_id=_span_id(log.span_id)) for log in logs],
        [replace(one, trace_id=trace_id, sentiment=max(-1, min(one.sentiment, 1))) for one in feedback],
    )


def read_record(given: Any, project: str, repeat: int = 0) -> Batch:
    """`repeat` counts the equal records before this one, which are exchanges of their own."""
    if not isinstance(given, dict):
        raise PassbarError("it is not a JSON object.")
    if given.keys() & {"resourceSpans", "resourceLogs"}:
        return otlp.from_json_data(given, logs="resourceLogs" in given)
    record = _snake_case(given)
    try:
        if isinstance(record.get("spans"), list):
            return _own_export(record)
        if "run_type" in record:
            return _langsmith_run(record, project)
        if record.keys() >= {"trace_id", "id", "type", "start_time"}:
            return _langfuse_observation(record, project)
        if first(record, *INPUTS, *OUTPUTS) is not None or record.keys() >= {"id", "timestamp", "input"}:
            return _row(record, project, repeat)
        if record.keys() & {"trace_id", "run_id"} and record.keys() & {"value", "score", "string_value"}:
            return Batch(feedback=[_feedback(record)])
    except (KeyError, TypeError, ValueError, RecursionError):
        raise PassbarError("a field that its kind of record needs is missing, or has the wrong type.") from None
    raise PassbarError('it has no input or output. Name them "input" and "output".')
