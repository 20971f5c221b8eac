"""Chat messages and documents, from any of the shapes that SDKs and frameworks write them in."""

from collections.abc import Iterator
from typing import Any

from passbar.core.text import NOT_JSON, as_text, parse_json
from passbar.core.traces import Document, Message, ToolCall

_ROLES = {
    "human": "user", "ai": "assistant", "model": "assistant", "bot": "assistant", "chatbot": "assistant",
    "developer": "system", "function": "tool",
} | {role: role for role in ("user", "assistant", "system", "tool")}  # fmt: skip
_CALL_PARTS = {"tool_call", "tool_use", "tool-call", "function_call", "server_tool_use"}
_RESULT_PARTS = {"tool_call_response", "tool_result", "tool-result", "function_call_output", "tool-return"}
_UNSPOKEN_PARTS = {"reasoning", "thinking", "redacted_thinking"}
# Where requests and responses keep their messages.
_WRAPPERS = ("messages", "choices", "generations", "candidates", "contents", "message", "output", "input")
_QUESTION_KEYS = ("input", "question", "query", "message", "user_input", "user_message", "prompt", "text", "content")
_ANSWER_KEYS = ("output", "answer", "response", "reply", "result", "final_output", "completion", "text", "content")


def decoded(value: Any) -> Any:
    """Attributes hold structures as JSON text."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "[", '"'):
        return value if (parsed := parse_json(value)) is NOT_JSON else parsed
    return value


def first(record: Any, *keys: str) -> Any:
    if isinstance(record, dict):
        for key in keys:
            if (value := record.get(key)) is not None and value != "":
                return value
    return None


def _text(value: Any) -> str:
    return "" if value is None else as_text(value)


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _tool_call(call: dict[str, Any]) -> ToolCall:
    call = first(call, "tool_call") if isinstance(call.get("tool_call"), dict) else call
    function = call["function"] if isinstance(call.get("function"), dict) else call
    arguments = decoded(first(function, "arguments", "args", "input"))
    return ToolCall(
        _text(first(function, "name", "toolName")), arguments, _text(first(call, "call_id", "id", "toolCallId"))
    )


def _tool_result(part: dict[str, Any]) -> Message:
    result = first(part, "response", "result", "content", "output")
    if isinstance(result, list) and result and all(first(block, "text") for block in result):
        result = "\n".join(_text(block["text"]) for block in result)
    return Message("tool", _text(result), call_id=_text(first(part, "tool_use_id", "call_id", "toolCallId", "id")))


def _role(record: dict[str, Any]) -> str | None:
    name = first(record, "role", "type")
    return _ROLES.get(name.lower().removesuffix("chunk").removesuffix("message")) if isinstance(name, str) else None


def _from_record(record: dict[str, Any], role: str) -> Iterator[Message]:
    texts = []
    calls = [
        _tool_call(call) for call in listed(first(record, "tool_calls", "function_call")) if isinstance(call, dict)
    ]
    content = first(record, "parts", "content", "contents", "text", "refusal")
    # Some instrumentations write a list of parts as JSON text.
    if role != "tool" and isinstance(content, str) and content.startswith('[{"') and '"type"' in content:
        parts = decoded(content)
        is_parts = isinstance(parts, list) and first(parts[0], "type") in (
            "text",
            "image_url",
            *_CALL_PARTS,
            *_RESULT_PARTS,
        )
        content = parts if is_parts else content
    for part in listed(content):
        part = first(part, "message_content") or part
        if not isinstance(part, dict):
            texts.append(_text(part))
        elif (kind := _text(part.get("type"))) in _CALL_PARTS:
            calls.append(_tool_call(part))
        elif kind in _RESULT_PARTS:
            yield _tool_result(part)
        elif isinstance(call := first(part, "function_call", "functionCall", "toolUse"), dict):
            calls.append(_tool_call(call))
        elif isinstance(result := first(part, "function_response", "functionResponse", "toolResult"), dict):
            yield _tool_result(result)
        elif kind not in _UNSPOKEN_PARTS and not part.get("thought"):
            text = first(part, "text", "content", "refusal")
            is_text = not kind or "text" in kind or kind == "refusal"
            texts.append(_text(part if text is None and not kind else text) if is_text else f"({kind})")
    # LangChain lists a call both as a part and in tool_calls.
    calls = list({call.id or str(index): call for index, call in enumerate(calls)}.values())
    if (text := "\n".join(filter(None, texts))) or calls:
        yield Message(role, text, calls, _text(first(record, "tool_call_id", "id")) if role == "tool" else "")


def messages_in(value: Any, default_role: str | None = None, depth: int = 0) -> list[Message]:
    """With a `default_role`, bare text counts as a message too."""
    if depth > 8:
        return []
    if isinstance(value, list):
        if len(value) == 2 and isinstance(value[0], str) and value[0] in _ROLES:
            return list(_from_record({"content": value[1]}, _ROLES[value[0]]))
        return [message for item in value for message in messages_in(item, default_role, depth + 1)]
    if not isinstance(value, dict):
        return [Message(default_role, _text(value))] if default_role and value not in (None, "") else []
    if "lc" in value and isinstance(value.get("kwargs"), dict):
        value = {"type": _text(listed(value.get("id") or "")[-1])} | value["kwargs"]
    elif isinstance(value.get("data"), dict) and _role(value):
        value = value["data"] | {"role": _role(value)}
    if role := _role(value):
        return list(_from_record(value, role))
    if (kind := _text(value.get("type"))) in _CALL_PARTS or kind in _RESULT_PARTS:
        return list(_from_record({"parts": [value]}, "assistant"))
    if kind in _UNSPOKEN_PARTS:
        return []
    for key in _WRAPPERS:
        if found := messages_in(value.get(key), default_role, depth + 1):
            system = _from_record({"content": first(value, "system", "instructions")}, "system")
            return [*(system if default_role == "user" else ()), *found]
    if default_role and isinstance(value.get("prompt"), str):
        return [Message(default_role, value["prompt"])]
    return list(_from_record(value, default_role)) if default_role else []


def arguments_in(value: Any) -> Any:
    """A function's input without the {args, kwargs} that decorators put around it."""
    if isinstance(value, dict) and value and value.keys() <= {"args", "kwargs"}:
        args, kwargs = listed(value.get("args")), value.get("kwargs") or {}
        if not args:
            return kwargs
        if not kwargs:
            return args[0] if len(args) == 1 else args
    return value


def _plain(value: Any, role: str, keys: tuple[str, ...], depth: int = 0) -> str | None:
    if isinstance(value, str):
        return value or None
    if depth > 4:
        return None
    if spoken := [message.text for message in messages_in(value) if message.role == role and message.text]:
        return spoken[-1]
    if isinstance(value, dict):
        inner = first(value, *keys, "args", "kwargs", "inputs", "outputs")
        if inner == [] or (inner is None and len(value) == 1):
            inner = list(value.values())[-1]
        return _plain(inner, role, keys, depth + 1)
    return _plain(value[0], role, keys, depth + 1) if isinstance(value, list) and len(value) == 1 else None


def question_in(value: Any) -> str | None:
    """The user's words in a function's input, where they can be told from its other arguments."""
    return _plain(value, "user", _QUESTION_KEYS)


def answer_in(value: Any) -> str | None:
    return _plain(value, "assistant", _ANSWER_KEYS)


def documents_in(value: Any, sure: bool) -> list[Document]:
    """Unless the step is known to be a retrieval, only records that look like search results count."""
    if isinstance(value, dict):
        value = first(value, "documents", "docs", "results", "matches", "nodes", "output") or (value if sure else None)
    documents = []
    for item in listed(value):
        record = first(item, "document", "kwargs", "node") or item
        text = first(record, "page_content", "pageContent", "content", "text")
        score = first(record, "score", "relevance_score") or first(item, "score")
        if not sure and (text is None or (score is None and "page_content" not in record)):
            return []
        name = first(record, "id") or first(first(record, "metadata"), "source", "id")
        number = float(score) if isinstance(score, int | float) and abs(score) < 1e18 else None
        documents.append(Document(_text(record if text is None else text), _text(name), number))
    return documents
