"""Tools and reply formats, read in any vendor's spelling so that one suite runs on them all."""

from collections.abc import Iterator
from typing import Any

from passbar.core.errors import PassbarError
from passbar.core.text import json_text, quoted

_NO_PARAMETERS = {"type": "object", "properties": {}}
_CHOICES = {"auto": "auto", "none": "none", "required": "required", "any": "required"}


def split_tools(tools: Any) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """Functions as {name, parameters, description?, strict?}, and a vendor's own tools as they were written."""
    functions, others = [], []
    for tool in _flattened(tools):
        inner = tool.get("function") or tool.get("toolSpec") or tool
        if "name" not in inner or tool.get("type", "function") != "function" or "cache_control" in tool:
            others.append(tool)
            continue
        spellings = (inner.get(name) for name in ("parameters", "input_schema", "parametersJsonSchema"))
        schema = next(filter(None, spellings), None) or inner.get("inputSchema", {}).get("json") or _NO_PARAMETERS
        described = {name: inner[name] for name in ("name", "description", "strict") if inner.get(name) is not None}
        functions.append(described | {"parameters": schema})
    return functions, others


def _flattened(tools: Any) -> Iterator[dict[str, Any]]:
    if isinstance(tools, list):
        for tool in tools:
            yield from _flattened(tool)
    elif isinstance(tools, dict):
        yield tools
    else:
        raise PassbarError(f"a tool is a mapping with a name and parameters, not {quoted(tools)}.")


def chat_tools(tools: Any) -> list[dict[str, Any]]:
    functions, others = split_tools(tools)
    return [{"type": "function", "function": function} for function in functions] + others


def tool_choice(choice: Any) -> tuple[str | None, str | None]:
    """auto, none or required, and the one tool that is required. (None, None) is a choice of one vendor's own."""
    if isinstance(choice, str):
        return _CHOICES.get(choice), None
    if not isinstance(choice, dict) or "disable_parallel_tool_use" in choice:
        return None, None
    named = choice.get("function") or choice.get("tool") or choice
    return ("required", named["name"]) if "name" in named else (_CHOICES.get(choice.get("type", "")), None)


def tool_call(call_id: str | None, name: str, arguments: Any) -> dict[str, Any]:
    """A model's call in the one shape that checks read, which is that of OpenAI's chat API."""
    text = arguments if isinstance(arguments, str) else json_text(arguments or {})
    return {"id": call_id or name, "type": "function", "function": {"name": name, "arguments": text}}


def reply_format(written: Any) -> dict[str, Any]:
    """A `response_format` in the chat API's spelling, from that or from the flat one of other APIs."""
    if not (isinstance(written, dict) and "type" in written) or written["type"] == "object":
        raise PassbarError(
            "response_format must be {type: json_object} or {type: json_schema, json_schema: {name, schema}}."
        )
    if written["type"] != "json_schema":
        return written
    described = written.get("json_schema") or {name: value for name, value in written.items() if name != "type"}
    if not (isinstance(described, dict) and isinstance(described.get("schema"), dict)):
        raise PassbarError("a response_format of type json_schema needs json_schema.schema.")
    return {"type": "json_schema", "json_schema": {"name": "answer", **described}}


def reply_schema(settings: dict[str, Any]) -> dict[str, Any] | None:
    schema: dict[str, Any] | None = settings.get("response_format", {}).get("json_schema", {}).get("schema")
    return schema


def wants_json(settings: dict[str, Any]) -> bool:
    return settings.get("response_format", {}).get("type") in ("json_object", "json_schema")
