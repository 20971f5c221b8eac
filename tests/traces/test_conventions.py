"""Shapes that the captures do not have, and data of no shape at all."""

import json

from hypothesis import given
from hypothesis import strategies as st
from support.spans import CAPTURES, export, load, span

from passbar.core.errors import PassbarError
from passbar.core.traces import Span
from passbar.store.database import pack
from passbar.traces import conventions, otlp
from passbar.traces.reading import conversation
from passbar.traces.records import COLUMNS, read_record
from passbar.traces.summary import read_steps, searchable_text, summarize


def chat(question, answer, **more):
    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": "m",
        "gen_ai.input.messages": json.dumps([{"role": "user", "parts": [{"type": "text", "content": question}]}]),
        "gen_ai.output.messages": json.dumps([{"role": "assistant", "parts": [{"type": "text", "content": answer}]}]),
        "gen_ai.usage.input_tokens": 10,
    } | more


def test_indexes_sort_as_numbers(cli):
    history = {}
    for n in range(11):
        history |= {f"llm.input_messages.{n}.message.role": ("user", "assistant")[n % 2]}
        history |= {f"llm.input_messages.{n}.message.contents.0.message_content.text": f"turn {n}"}
    [trace] = load(cli, export(span(1, 1, {"openinference.span.kind": "LLM"} | dict(sorted(history.items())))))
    assert trace["user_input"] == "turn 10"


def test_the_apps_own_input_and_output_win_over_prompts_and_later_calls(cli):
    root = span(
        1, 1, {"input.value": json.dumps({"question": "Is it open?", "locale": "en"}), "output.value": "It is open."}
    )
    calls = [
        span(1, 2, chat("Context: ... Q: Is it open?", "It is open."), 1, 1, 50),
        span(1, 3, chat("Safe?", "yes"), 1, 60, 90),
    ]
    [trace] = load(cli, export(root, *calls))
    assert (trace["user_input"], trace["final_output"], trace["input_tokens"]) == ("Is it open?", "It is open.", 20)


def test_an_id_as_the_roots_input_is_not_taken_for_the_question(cli):
    [trace] = load(
        cli, export(span(1, 1, {"input.value": "T-17", "output.value": "ok"}), span(1, 2, chat("Why?", "So."), 1))
    )
    assert (trace["user_input"], trace["final_output"]) == ("Why?", "So.")


def test_a_retried_call_is_an_error_with_an_answer(cli):
    failed = span(1, 2, {"gen_ai.request.model": "m"}, 9, 0, 10, status={"code": 2, "message": "429"})
    [trace] = load(cli, export(failed, span(1, 3, chat("Hi", "Hello"), 9, 20, 30)))
    assert (trace["error"], trace["final_output"], trace["llm_calls"], trace["cost"]) == (True, "Hello", 2, None)


def test_a_wrapped_call_counts_once_and_parallel_calls_each(cli):
    wrapped = [span(1, 1, chat("a", "b")), span(1, 2, chat("a", "b"), 1, 1, 99)]
    parallel = [span(2, 1, chat("a", "b"), 9, 200, 300), span(2, 2, chat("a", "c"), 9, 201, 299)]
    assert [trace["input_tokens"] for trace in load(cli, export(*wrapped, *parallel))] == [20, 10]


def test_parents_in_a_loop_and_a_trace_with_no_content(cli):
    [trace] = load(cli, export(span(1, 1, parent=2), span(1, 2, parent=1)))
    assert (trace["span_count"], trace["user_input"], trace["final_output"]) == (2, None, None)


WORDS = st.sampled_from([
    "role", "user", "assistant", "content", "parts", "type", "text", "tool_call", "tool_calls", "function", "messages",
    "choices", "message", "args", "kwargs", "lc", "id", "score", "input", "total", "chat", "tool", "retriever", "task",
    "tool_result", "data", "avg",
])  # fmt: skip
DATA = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | WORDS
    | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=4) | inner.map(json.dumps),
    max_leaves=10,
)
KEYS = st.sampled_from([
    *conventions._KIND_KEYS, *conventions._INPUT_KEYS, *conventions._OUTPUT_KEYS, "gen_ai.input.messages",
    "gen_ai.output.messages", "gen_ai.request.model", "gen_ai.usage.input_tokens", "gen_ai.retrieval.documents",
    "langfuse.observation.usage_details", "langfuse.observation.cost_details", "llm.input_messages.0",
    "llm.input_messages.0.message.role", "gen_ai.system_instructions", "session.id",
])  # fmt: skip


def read_through(spans):
    steps = read_steps(spans)
    trace = summarize(steps)
    assert pack([trace.sample(), conversation(trace, steps), searchable_text(trace, steps)])
    return trace


@given(
    st.lists(
        st.tuples(st.sampled_from(["chat", "tool", "retriever", ""]), st.dictionaries(KEYS, DATA, max_size=5)),
        min_size=1,
        max_size=3,
    )
)
def test_any_attributes_give_a_trace(drawn):
    spans = [
        Span("t", str(n), "0", attributes={"langsmith.span.kind": kind} | more) for n, (kind, more) in enumerate(drawn)
    ]
    assert read_through(spans).span_count == len(spans)


@given(st.sampled_from([*span(), "status", "events"]), DATA)
def test_any_value_in_a_field_costs_at_most_its_own_span(field, value):
    batch = otlp.from_json(json.dumps(export(span(1), span(2) | {field: value}, span(3))).encode())
    assert len(batch.spans) + len(batch.rejected) == 3
    assert {f"{1:032x}", f"{3:032x}"} <= {one.trace_id for one in batch.spans}


BODY = (CAPTURES / "otel-genai-span.pb").read_bytes()


@given(st.integers(0, len(BODY)), st.binary(min_size=1, max_size=4))
def test_damaged_protobuf_is_read_or_refused(place, damage):
    try:
        batch = otlp.from_protobuf(BODY[:place] + damage + BODY[place + len(damage) :])
    except otlp.Undecodable as error:
        assert "not an OTLP request" in str(error)
    else:
        assert all(read_through([one]).span_count == 1 for one in batch.spans)


@given(st.dictionaries(st.sampled_from([*COLUMNS, "run_type", "type", "spans", "value", "child_runs", "scores"]), DATA))
def test_any_imported_record_is_read_or_refused(record):
    try:
        batch = read_record(record, "default")
    except PassbarError as error:
        assert str(error)
    else:
        assert all(read_through([one]).span_count == 1 for one in batch.spans)
