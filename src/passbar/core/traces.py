"""What an app did in production: spans as they were sent, and the one model that every convention is read into."""

import re
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from passbar.core.hashing import digest
from passbar.core.results import Reply, Sample, Usage
from passbar.core.text import as_text

DEFAULT_PROJECT = "default"
_HEX_ID = re.compile(r"[0-9a-f]{32}")

StepKind = Literal["model", "tool", "retrieval", "embedding", "agent", "other"]


def canonical_id(given: str) -> str:
    """Every stored trace id is 32 hex digits. A UUID loses its dashes, and any other id is hashed."""
    bare = given.strip().lower().replace("-", "")
    return bare if _HEX_ID.fullmatch(bare) else digest(given.strip())


class Event(Struct, omit_defaults=True):
    """Something that happened in a span. It came inside the span, or as a log record."""

    name: str
    at_ns: int = 0
    attributes: dict[str, Any] = {}
    body: Any = None


class Span(Struct, omit_defaults=True):
    trace_id: str
    id: str
    parent_id: str = ""
    name: str = ""
    start_ns: int = 0
    end_ns: int = 0
    # None for a span that did not fail. A failure may have no message.
    error: str | None = None
    attributes: dict[str, Any] = {}
    events: list[Event] = []
    # What the sender said about itself, such as `service.name`.
    resource: dict[str, Any] = {}

    @property
    def project(self) -> str:
        name = str(self.resource.get("service.name") or DEFAULT_PROJECT)
        return DEFAULT_PROJECT if name.startswith("unknown_service") else name


class Log(Struct):
    """An event that was sent apart from its span, before or after it."""

    trace_id: str
    span_id: str
    event: Event
    project: str = DEFAULT_PROJECT


class Feedback(Struct, omit_defaults=True):
    """What the app's own user thought. It is not a label: nobody reviewed the answer against criteria."""

    id: str
    trace_id: str
    name: str = "feedback"
    value: float | str | None = None
    # 1 is positive, -1 negative, and 0 neither or unknown.
    sentiment: int = 0
    comment: str = ""
    created_at: float = 0


class ToolCall(Struct, omit_defaults=True):
    name: str
    arguments: Any = None
    id: str = ""


class Message(Struct, omit_defaults=True):
    # system, user, assistant or tool.
    role: str
    text: str = ""
    tool_calls: list[ToolCall] = []
    # For a tool's result, the call that it answers.
    call_id: str = ""


class Document(Struct, omit_defaults=True):
    text: str
    id: str = ""
    score: float | None = None


class Step(Struct):
    """A span's meaning, whichever convention it was written in."""

    span: Span
    kind: StepKind
    name: str
    input: Any = None
    output: Any = None
    messages: list[Message] = []
    replies: list[Message] = []
    documents: list[Document] = []
    model: str | None = None
    request_model: str | None = None
    usage: Usage = Usage()
    cost: float | None = None
    error: str | None = None
    depth: int = 0


class Turn(Struct, omit_defaults=True):
    """One entry of a trace that is read as a conversation."""

    kind: Literal["system", "user", "assistant", "tool", "retrieval", "error"]
    # For a tool its result, and for a retrieval its query.
    text: str = ""
    name: str = ""
    arguments: Any = None
    documents: list[Document] = []
    failed: bool = False
    # True for history that came with the request, from before this trace.
    earlier: bool = False


class Trace(Struct, kw_only=True):
    """One request to the app, summed up."""

    trace_id: str
    project: str = DEFAULT_PROJECT
    name: str = ""
    # Seconds since the epoch.
    started_at: float = 0
    latency_ms: float = 0
    session_id: str | None = None
    user_id: str | None = None
    user_input: str | None = None
    final_output: str | None = None
    model: str | None = None
    request_model: str | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    cached_input_tokens: int = 0
    cost: float | None = None
    llm_calls: int = 0
    tool_calls: list[ToolCall] = []
    documents: list[Document] = []
    span_count: int = 0
    error: bool = False
    error_message: str | None = None
    # -1 if any of its feedback is negative, else 1 if any is positive.
    feedback: int = 0

    def sample(self) -> Sample:
        """The trace as checks, judges and people score it. The sample's id is the trace's."""
        variables: dict[str, Any] = {"input": self.user_input or ""}
        if self.documents:
            variables["context"] = [document.text for document in self.documents]
        calls = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": as_text(call.arguments)}}
            for call in self.tool_calls
        ]
        usage = Usage(self.input_tokens, self.output_tokens, self.cached_input_tokens)
        reply = Reply(self.final_output, usage, self.cost, self.latency_ms, self.model, tool_calls=calls)
        # A check must not pass on an answer that was never given, or never captured.
        error = None if self.final_output is not None else self.error_message or "the trace holds no output"
        return Sample(self.trace_id, variables, self.user_input or "", reply, error)


class TraceFilter(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Which traces. Every field that is set must hold. It is plain data, so it can be stored beside a selection."""

    ids: tuple[str, ...] | None = None
    # None is every project, and an empty tuple is none.
    projects: tuple[str, ...] | None = None
    # Words that all occur in the conversation. "Quoted words" must be adjacent.
    text: str | None = None
    feedback: Literal["negative", "positive", "any", "none"] | None = None
    error: bool | None = None
    since: float | None = None
    until: float | None = None
    # A model's name, or its start.
    model: str | None = None
    session_id: str | None = None
    user_id: str | None = None
    min_latency_ms: float | None = None
    min_cost: float | None = None
    # The name of a check or label, and the outcome of its latest score. Either works alone.
    score: str | None = None
    outcome: Literal["pass", "fail", "error"] | None = None
    # Draw this many at random from what the other fields select. Equal seeds draw equal traces.
    sample: int | None = None
    seed: int = 0

    def within(self, allowed: tuple[str, ...] | None) -> "TraceFilter":
        """The same filter for someone who may see only these projects."""
        if allowed is None:
            return self
        return replace(self, projects=tuple(name for name in allowed if self.projects is None or name in self.projects))
