"""A rendered prompt as chat messages, and those messages in a form that each vendor's adapter can respell."""

import re
from typing import Any, NamedTuple

from passbar.core.errors import PassbarError
from passbar.core.text import as_text, parse_json

Message = dict[str, Any]

_DATA_URL = re.compile(r"data:([^;,]+)[^,]*;base64,")


class Media(NamedTuple):
    """An image or a document: base64 `data`, or else only an address."""

    url: str
    media_type: str = ""
    data: str = ""
    detail: str = "auto"


class ToolCall(NamedTuple):
    id: str
    name: str
    arguments: Any


class ToolResult(NamedTuple):
    id: str
    name: str
    text: str


# A mapping is a part in some vendor's own spelling, and is sent as it was written.
Part = str | Media | ToolCall | ToolResult | dict[str, Any]


class Turn(NamedTuple):
    role: str
    parts: list[Part]


def parse_messages(prompt: str) -> list[Message] | None:
    """The messages that a prompt spells out as JSON, or None for ordinary text."""
    parsed = parse_json(prompt) if prompt.lstrip().startswith("[") else None
    if isinstance(parsed, list) and parsed and all(isinstance(item, dict) and "role" in item for item in parsed):
        return parsed
    return None


def as_messages(prompt: str) -> list[Message]:
    return parse_messages(prompt) or [{"role": "user", "content": prompt}]


def as_turns(prompt: str) -> list[Turn]:
    """Roles are system, user and assistant. Tool results that follow each other share one user turn."""
    turns: list[Turn] = []
    tool_names: dict[str, str] = {}
    for message in as_messages(prompt):
        role, content = str(message["role"]), message.get("content", message.get("parts"))
        if role == "tool":
            call_id = message.get("tool_call_id", "")
            name = tool_names.get(call_id) or message.get("tool_name") or message.get("name", "")
            if not (turns and turns[-1].parts and isinstance(turns[-1].parts[-1], ToolResult)):
                turns.append(Turn("user", []))
            turns[-1].parts.append(ToolResult(call_id, name, as_text(content)))
            continue
        written = content if isinstance(content, list) else [] if content is None else [content]
        parts = [_part(item) for item in written if item != "" or not message.get("tool_calls")]
        for call in message.get("tool_calls") or ():
            parts.append(called := _tool_call(call))
            tool_names[called.id] = called.name
        turns.append(Turn({"developer": "system", "model": "assistant"}.get(role, role), parts))
    return turns


def _tool_call(call: Any) -> ToolCall:
    function = call.get("function") if isinstance(call, dict) else None
    if not (isinstance(function, dict) and "name" in function):
        raise PassbarError("each of a message's tool_calls needs function.name.")
    arguments = function.get("arguments") or {}
    arguments = parse_json(arguments) if isinstance(arguments, str) else arguments
    if not isinstance(arguments, dict):
        raise PassbarError(f"the arguments of the prompt's call to {function['name']} are not a JSON object.")
    return ToolCall(call.get("id", ""), function["name"], arguments)


def _part(item: Any) -> Part:
    if not isinstance(item, dict):
        return as_text(item)
    kind = item.get("type")
    if "text" in item and item.keys() <= {"type", "text"}:
        return as_text(item["text"])
    if kind in ("image_url", "input_image") and (image := item.get("image_url")):
        image = image if isinstance(image, dict) else item | {"url": image}
        return media_at(str(image.get("url")))._replace(detail=image.get("detail", "auto"))
    if kind == "file" and isinstance(item.get("file"), dict) and "file_data" in item["file"]:
        return media_at(item["file"]["file_data"])
    source = item.get("source")
    if kind == "image" and isinstance(source, dict) and source.get("type") == "base64" and len(item) == 2:
        # A file variable is a whole data URL, which this spelling has no room for.
        data = str(source.get("data"))
        return media_at(data if data.startswith("data:") else f"data:{source.get('media_type')};base64,{data}")
    return item


def media_at(url: str) -> Media:
    match = _DATA_URL.match(url)
    return Media(url, match[1], url[match.end() :]) if match else Media(url)


def inline_data(media: Media, api: str) -> str:
    if not media.data:
        raise PassbarError(f"{api} does not fetch images from addresses. Give the image as a file:// variable.")
    return media.data


def text_of(parts: list[Part]) -> str:
    return "\n".join(part for part in parts if isinstance(part, str))
