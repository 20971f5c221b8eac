"""From a trace's spans to its steps, and from those to what the user asked, what they were told, and what it took."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from passbar.core.text import as_text
from passbar.core.traces import DEFAULT_PROJECT, Event, Log, Span, Step, ToolCall, Trace
from passbar.providers.prices import price
from passbar.traces.conventions import SESSION_KEYS, USER_KEYS, read_step
from passbar.traces.messages import answer_in, arguments_in, decoded, messages_in, question_in

# An index cannot hold values of any length, and no real id or name is longer.
NAME_CHARS = 300
# How far back the other record of a call is looked for.
_TWIN_DISTANCE = 8


def read_steps(spans: Sequence[Span], logs: Sequence[Log] = ()) -> list[Step]:
    """Parents before children, and siblings by time. A span whose parent never came is a root."""
    logged: dict[str, list[Event]] = defaultdict(list)
    for log in logs:
        logged[log.span_id].append(log.event)
    by_time = sorted(spans, key=lambda span: (span.start_ns, -span.end_ns, span.id))
    unplaced = {span.id for span in spans}
    children: dict[str, list[Span]] = defaultdict(list)
    for span in by_time:
        children[span.parent_id if span.parent_id in unplaced else ""].append(span)
    steps = []
    # The second list picks up spans whose parents form a loop.
    stack = [(span, 0) for span in reversed(sorted(children[""], key=lambda span: bool(span.parent_id)) + by_time)]
    while stack:
        span, depth = stack.pop()
        if span.id in unplaced:
            unplaced.remove(span.id)
            steps.append(read_step(span, logged[span.id]))
            steps[-1].depth = depth
            stack += [(child, depth + 1) for child in reversed(children[span.id])]
    return steps


def _are_one_call(one: Step, other: Step) -> bool:
    """An SDK that traces itself and an instrumentation around it each record the same call."""
    outer, inner = one.span, other.span
    if inner.parent_id == outer.id:
        return one.usage == other.usage or not (one.usage.input and other.usage.input)
    encloses = outer.start_ns <= inner.start_ns and inner.end_ns <= outer.end_ns
    if not encloses or outer.name == inner.name:
        return False
    ids = [span.attributes.get("gen_ai.response.id") for span in (outer, inner)]
    if all(ids):
        return bool(ids[0] == ids[1])
    return (
        one.request_model == other.request_model and one.usage == other.usage and not (one.messages and other.messages)
    )


def model_calls(steps: Sequence[Step]) -> list[Step]:
    """Each call once, by time."""
    models = sorted((step for step in steps if step.kind == "model"), key=lambda step: step.span.start_ns)
    children: dict[str, int] = defaultdict(int)
    for step in models:
        children[step.span.parent_id] += 1
    calls: list[Step] = []
    paired: set[str] = set()
    # A span around several calls repeats their totals.
    for step in (step for step in models if children[step.span.id] < 2):
        recent = (call for call in calls[-_TWIN_DISTANCE:] if call.span.id not in paired)
        if twin := next((call for call in recent if _are_one_call(call, step)), None):
            paired.add(twin.span.id)
            twin.messages, twin.replies = twin.messages or step.messages, twin.replies or step.replies
            twin.usage, twin.cost = twin.usage if twin.usage.input else step.usage, twin.cost or step.cost
            twin.model = step.model if twin.model == twin.request_model else twin.model
        else:
            calls.append(step)
    return calls


def last_said(step: Step, role: str) -> str | None:
    messages = step.messages if role == "user" else step.replies
    return next((message.text for message in reversed(messages) if message.role == role and message.text), None)


def _app_step(steps: Sequence[Step]) -> Step | None:
    """The app's own span around the whole request. It may not have come yet, or ever."""
    root = steps[0]
    is_whole = not root.span.parent_id or all(step.depth for step in steps[1:])
    return root if is_whole and root.kind in ("agent", "other") else None


def _user_input(steps: Sequence[Step], calls: Sequence[Step]) -> str | None:
    app = _app_step(steps)
    sent = next(filter(None, (last_said(step, "user") for step in (*calls, *steps))), None)
    given = question_in(app.input) if app else None
    # The app's own input is what the user typed, where the prompt is a template around it. But its first argument
    # may as well be a ticket's id, so a lone word counts only when the prompt agrees.
    if given and (not sent or " " in given or given in sent):
        return given
    if sent:
        return sent
    if app and app.input is not None:
        return as_text(arguments_in(app.input))
    return next(filter(None, (question_in(step.input) for step in steps if step.kind != "tool")), None)


def _returned(app: Step, said: str | None) -> str | None:
    """What the app returned is what the user saw: a guardrail may have changed the model's words."""
    if spoken := last_said(app, "assistant"):
        return spoken
    if app.output is None or (said and decoded(said) == app.output):
        return None
    text = answer_in(app.output)
    if said:
        return text if text and (" " in text or text in said) else None
    is_record = isinstance(app.output, dict) and len(app.output) > 1 and not messages_in(app.output)
    return as_text(app.output) if is_record or text is None else text


def _final_output(steps: Sequence[Step], calls: Sequence[Step]) -> str | None:
    app = _app_step(steps)
    if app and app.error is not None:
        return None
    answered = [call for call in calls if call.replies or call.error is not None]
    last = max(answered, key=lambda call: call.span.end_ns, default=None)
    said = last_said(last, "assistant") if last and last.error is None else None
    if answer := (app and _returned(app, said)) or said:
        return answer
    agents = (step for step in reversed(steps) if step.kind == "agent" and step.error is None)
    return next(filter(None, (_returned(step, None) for step in agents)), None)


def _tool_calls(steps: Sequence[Step], calls: Sequence[Step]) -> list[ToolCall]:
    """Those that models asked for, then those that the app made by itself."""
    asked = [call for step in calls for reply in step.replies for call in reply.tool_calls]
    open_requests: dict[str, int] = defaultdict(int)
    for call in asked:
        open_requests[call.name] += 1
    for step in steps:
        if step.kind == "tool":
            open_requests[step.name] -= 1
            if open_requests[step.name] < 0:
                asked.append(ToolCall(step.name, step.input))
    return asked


def _attribute(steps: Sequence[Step], keys: Sequence[str]) -> str | None:
    for key in keys:
        for step in steps:
            if (value := step.span.attributes.get(key, step.span.resource.get(key))) not in (None, ""):
                return indexable(as_text(value))
    return None


def indexable(name: str) -> str:
    return name[:NAME_CHARS].replace("\0", "")


def _cost(calls: Sequence[Step]) -> float | None:
    """None when any call's price is unknown, since a part of the sum would be taken for the whole."""
    costs = [
        price(None, call.model, call.usage) if call.cost is None and call.model and call.usage.input else call.cost
        for call in calls
        if call.cost is not None or call.usage.input or call.usage.output
    ]
    return None if not costs or None in costs else round(sum(filter(None, costs)), 12)


def summarize(steps: Sequence[Step]) -> Trace:
    calls, root = model_calls(steps), steps[0]
    started = min((step.span.start_ns for step in steps if step.span.start_ns), default=0)
    named = [call for call in calls if call.model]
    main = next((call for call in reversed(named) if call.error is None), named[-1] if named else None)
    errors = [step.error for step in sorted(steps, key=lambda step: step.depth) if step.error is not None]
    projects = (step.span.project for step in steps if step.span.project != DEFAULT_PROJECT)
    return Trace(
        trace_id=root.span.trace_id,
        project=indexable(next(projects, DEFAULT_PROJECT)),
        name=_attribute(steps, ["langfuse.trace.name"]) or indexable(root.name),
        started_at=started / 1e9,
        latency_ms=max(max(step.span.end_ns for step in steps) - started, 0) / 1e6 if started else 0,
        session_id=_attribute(steps, SESSION_KEYS),
        user_id=_attribute(steps, USER_KEYS),
        user_input=_user_input(steps, calls),
        final_output=_final_output(steps, calls),
        model=indexable(main.model) if main and main.model else None,
        request_model=main.request_model if main else None,
        input_tokens=sum(call.usage.input for call in calls),
        output_tokens=sum(call.usage.output for call in calls),
        cached_input_tokens=sum(call.usage.cache_read for call in calls),
        cost=_cost(calls),
        llm_calls=len(calls),
        tool_calls=_tool_calls(steps, calls),
        documents=[document for step in steps for document in step.documents],
        span_count=len(steps),
        error=bool(errors),
        error_message=errors[0] if errors else None,
    )


def searchable_text(trace: Trace, steps: Sequence[Step]) -> str:
    def pieces() -> Iterator[str | None]:
        yield from (trace.user_input, trace.final_output, trace.error_message, trace.name)
        yield from (trace.session_id, trace.user_id, trace.trace_id)
        yield from (f"{call.name} {as_text(call.arguments)}" for call in trace.tool_calls)
        yield from (as_text(step.output) for step in steps if step.kind == "tool" and step.output is not None)
        yield from (document.text for document in trace.documents)

    return "\n".join(filter(None, pieces())).replace("\0", " ")
