"""OpenAI's Responses API."""

from collections.abc import Iterator
from typing import Any, ClassVar

from passbar.core.results import Reply, Usage
from passbar.core.text import as_text, json_text, parse_json
from passbar.providers.answers import model_reply, no_answer
from passbar.providers.base import Request
from passbar.providers.messages import Media, Part, ToolCall, ToolResult, as_turns, text_of
from passbar.providers.model_api import picked
from passbar.providers.openai import OpenAIApi
from passbar.providers.tools import split_tools, tool_call, tool_choice

_SENT_AS_GIVEN = (
    "temperature", "top_p", "instructions", "reasoning", "text", "include", "top_logprobs", "parallel_tool_calls",
    "max_tool_calls", "previous_response_id", "truncation", "service_tier", "store", "user", "metadata",
    "prompt_cache_key",
)  # fmt: skip
_INCOMPLETE = {"max_output_tokens": "length", "content_filter": "content_filter"}


class OpenAIResponses(OpenAIApi):
    path = "responses"
    settings = (
        *_SENT_AS_GIVEN, "max_tokens", "reasoning_effort", "verbosity", "response_format", "tools", "tool_choice",
        "logprobs",
    )  # fmt: skip
    aliases: ClassVar = {"max_output_tokens": "max_tokens", "max_completion_tokens": "max_tokens"}

    def body(self, request: Request, settings: dict[str, Any]) -> dict[str, Any]:
        # Left to itself, this API keeps every prompt and answer for a month.
        body = {"model": self.model, "input": _input(request.prompt), "store": False}
        body |= picked(settings, _SENT_AS_GIVEN) | picked(settings, {"max_tokens": "max_output_tokens"})
        if "reasoning_effort" in settings:
            body["reasoning"] = {"effort": settings["reasoning_effort"], **settings.get("reasoning", {})}
        text = picked(settings, ["verbosity"])
        if written := settings.get("response_format"):
            text["format"] = {"type": written["type"], **written.get("json_schema", {})}
        if text:
            body["text"] = settings.get("text", {}) | text
        if settings.get("logprobs"):
            body["include"] = [*settings.get("include", ()), "message.output_text.logprobs"]
        if settings.get("tools"):
            functions, others = split_tools(settings["tools"])
            # Strict is the default here, and would refuse schemas that the chat API takes.
            body["tools"] = [{"type": "function", "strict": False, **function} for function in functions] + others
        if choice := settings.get("tool_choice"):
            mode, name = tool_choice(choice)
            body["tool_choice"] = {"type": "function", "name": name} if name else mode or choice
        return body

    def parse(self, answer: Any, shaping: dict[str, Any]) -> Reply:
        items, status, finish_reason = answer["output"], answer.get("status") or "completed", "stop"
        if status != "completed":
            reason = (answer.get("incomplete_details") or {}).get("reason") or status
            if reason not in _INCOMPLETE:
                raise no_answer(reason)
            finish_reason = _INCOMPLETE[reason]
        messages = [item for item in items if item["type"] == "message" and item.get("phase") != "commentary"]
        parts = [part for message in messages for part in message["content"]]
        thoughts = [item for item in items if item["type"] == "reasoning"]
        calls = [item for item in items if item["type"] == "function_call"]
        if not (parts or calls) and finish_reason == "stop":
            raise no_answer("no message")
        return model_reply(
            "".join(part.get("text") or part.get("refusal") or "" for part in parts),
            shaping,
            _usage(answer.get("usage") or {}),
            model=answer.get("model"),
            finish_reason=finish_reason,
            refused=any(part["type"] == "refusal" for part in parts),
            reasoning="\n".join(part["text"] for item in thoughts for part in item.get("summary") or ()),
            tool_calls=[tool_call(call["call_id"], call["name"], call["arguments"]) for call in calls],
            logprobs=[token for part in parts for token in part.get("logprobs") or ()],
        )


def _input(prompt: str) -> Any:
    items = parse_json(prompt) if prompt.lstrip().startswith("[") else None
    if isinstance(items, list) and any(isinstance(item, dict) and "type" in item for item in items):
        return items
    turns = as_turns(prompt)
    return prompt if turns == [("user", [prompt])] else [item for turn in turns for item in _items(*turn)]


def _items(role: str, parts: list[Part]) -> Iterator[dict[str, Any]]:
    if said := [part for part in parts if not isinstance(part, ToolCall | ToolResult)]:
        plain = all(isinstance(part, str) for part in said)
        yield {"role": role, "content": text_of(parts) if plain else [_content(part) for part in said]}
    for part in parts:
        if isinstance(part, ToolCall):
            arguments = json_text(part.arguments)
            yield {"type": "function_call", "call_id": part.id, "name": part.name, "arguments": arguments}
        elif isinstance(part, ToolResult):
            yield {"type": "function_call_output", "call_id": part.id, "output": part.text}


def _content(part: Part) -> Any:
    if not isinstance(part, Media):
        return part if isinstance(part, dict) else {"type": "input_text", "text": as_text(part)}
    if part.media_type == "application/pdf":
        return {"type": "input_file", "filename": "document.pdf", "file_data": part.url}
    return {"type": "input_image", "image_url": part.url, "detail": part.detail}


def _usage(usage: dict[str, Any]) -> Usage:
    inputs, outputs = usage.get("input_tokens_details") or {}, usage.get("output_tokens_details") or {}
    return Usage(
        usage.get("input_tokens") or 0,
        usage.get("output_tokens") or 0,
        inputs.get("cached_tokens") or 0,
        inputs.get("cache_write_tokens") or 0,
        outputs.get("reasoning_tokens") or 0,
    )
