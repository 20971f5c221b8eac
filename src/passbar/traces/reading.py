"""A stored trace as a person reads it: a conversation, with its tool calls and retrieved text in place."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from passbar.core.errors import PassbarError
from passbar.core.results import Score
from passbar.core.text import as_text
from passbar.core.traces import Feedback, Message, Step, Trace, Turn
from passbar.store.database import Store
from passbar.store.trace_queries import latest_scores, read_traces
from passbar.store.traces import feedback_of, logs_of, spans_of
from passbar.traces.messages import arguments_in, messages_in, question_in
from passbar.traces.summary import model_calls, read_steps


class TraceDetail(Struct):
    trace: Trace
    turns: list[Turn]
    steps: list[Step]
    feedback: list[Feedback]
    scores: list[Score]


def _history(messages: Sequence[Message]) -> Iterator[Turn]:
    """The instructions, and what was said before this trace's own question."""
    spoken = [index for index, message in enumerate(messages) if message.role == "user" and message.text]
    for index, message in enumerate(messages):
        if message.role == "system":
            yield Turn("system", message.text)
        elif spoken and index < spoken[-1] and message.text and message.role in ("user", "assistant"):
            yield Turn("user" if message.role == "user" else "assistant", message.text, earlier=True)


def _work(steps: Sequence[Step], calls: Sequence[Step], answer: str | None) -> Iterator[Turn]:
    results = {message.call_id: message.text for call in calls for message in call.messages if message.role == "tool"}
    traced_tools, counted = {step.name for step in steps if step.kind == "tool"}, {call.span.id for call in calls}
    for step in sorted(steps, key=lambda step: step.span.start_ns):
        failed = step.error is not None
        if step.kind == "retrieval":
            query = question_in(step.input) or ""
            yield Turn("retrieval", step.error or query, step.name, documents=step.documents, failed=failed)
        elif step.kind == "tool":
            result = step.error or ("" if step.output is None else as_text(step.output))
            yield Turn("tool", result, step.name, step.input, failed=failed)
        for reply in step.replies if step.span.id in counted else ():
            # Words that a model said on the way, or that the app changed before the user saw them.
            if reply.text and reply.text not in (answer or ""):
                yield Turn("assistant", reply.text, name=step.model or "model")
            for call in reply.tool_calls:
                if call.name not in traced_tools:
                    yield Turn("tool", results.get(call.id, ""), call.name, call.arguments)


def conversation(trace: Trace, steps: Sequence[Step]) -> list[Turn]:
    calls = model_calls(steps)
    sent = next((step.messages for step in (*calls, *steps) if step.messages), None)
    # An imported chat log, or an app with no traced model call, has its history only in its own input.
    turns = list(_history(sent or messages_in(arguments_in(steps[0].input))))
    if trace.user_input is not None:
        turns.append(Turn("user", trace.user_input))
    turns += _work(steps, calls, trace.final_output)
    if trace.error_message and not any(turn.failed and turn.text == trace.error_message for turn in turns):
        turns.append(Turn("error", trace.error_message, failed=True))
    if trace.final_output is not None:
        turns.append(Turn("assistant", trace.final_output))
    return turns


def read_details(store: Store, ids: Sequence[str]) -> list[TraceDetail]:
    spans, logs = spans_of(store, ids), logs_of(store, ids)
    feedback, scores = feedback_of(store, ids), latest_scores(store, ids)
    details = []
    for trace in read_traces(store, ids):
        key = trace.trace_id
        steps = read_steps(spans[key], logs[key])
        details.append(TraceDetail(trace, conversation(trace, steps), steps, feedback[key], scores[key]))
    return details


def read_detail(store: Store, trace_id: str) -> TraceDetail:
    for detail in read_details(store, [trace_id]):
        return detail
    raise PassbarError(f'No trace has the id "{trace_id}". It may have been deleted.')
