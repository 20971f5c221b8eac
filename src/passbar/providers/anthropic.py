"""Anthropic's Messages API."""

from typing import Any, ClassVar

from passbar.core.errors import PassbarError
from passbar.core.plan import ProviderSpec
from passbar.core.results import Reply, Usage
from passbar.providers.addressing import base_url, split_id
from passbar.providers.answers import model_reply, no_answer
from passbar.providers.base import Provider, Request, Surroundings, providers
from passbar.providers.messages import Media, Part, ToolCall, ToolResult, as_turns
from passbar.providers.model_api import Endpoint, ModelApi, picked, stop_list
from passbar.providers.tools import reply_schema, split_tools, tool_call, tool_choice, wants_json

# The newer version refuses temperature on every model.
API_VERSION = "2023-06-01"
_SENT_AS_GIVEN = (
    "max_tokens", "temperature", "top_p", "top_k", "thinking", "output_config", "metadata", "service_tier",
    "cache_control",
)  # fmt: skip
FINISH_REASONS = {
    "end_turn": "stop",
    "stop_sequence": "stop",
    "tool_use": "tool_calls",
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "content_filter",
}


class AnthropicMessages(ModelApi):
    settings = (*_SENT_AS_GIVEN, "stop", "tools", "tool_choice", "response_format", "effort")
    aliases: ClassVar = {"stop_sequences": "stop", "output_format": "response_format", "extra_body": "passthrough"}

    def body(self, request: Request, settings: dict[str, Any]) -> dict[str, Any]:
        turns = as_turns(request.prompt)
        messages = [{"role": role, "content": _content(parts)} for role, parts in turns if role != "system"]
        settings = fit_to_claude(settings, self.chosen_settings(request))
        body = {"model": self.model, "messages": messages, "max_tokens": self.facts.max_tokens or 1024}
        body |= picked(settings, _SENT_AS_GIVEN)
        if system := [_block(part) for role, parts in turns if role == "system" for part in parts]:
            body["system"] = system
        body |= stop_list(settings, "stop_sequences")
        output = picked(settings, ["effort"])
        if schema := schema_only(settings, "Anthropic"):
            output["format"] = {"type": "json_schema", "schema": schema}
        if output:
            body["output_config"] = settings.get("output_config", {}) | output
        if settings.get("tools"):
            functions, others = split_tools(settings["tools"])
            names = {"name": "name", "description": "description", "parameters": "input_schema", "strict": "strict"}
            body["tools"] = [picked(function, names) for function in functions] + others
        if choice := settings.get("tool_choice"):
            mode, name = tool_choice(choice)
            plain = {"type": "any" if mode == "required" else mode} if mode else choice
            body["tool_choice"] = {"type": "tool", "name": name} if name else plain
        return body

    def parse(self, answer: Any, shaping: dict[str, Any]) -> Reply:
        blocks, stop_reason = answer["content"], answer.get("stop_reason")
        if stop_reason in ("schema_enforcement_failed", "pause_turn"):
            raise no_answer(stop_reason)
        return model_reply(
            "".join(block["text"] for block in blocks if block["type"] == "text"),
            shaping,
            _usage(answer.get("usage") or {}),
            model=answer.get("model"),
            finish_reason=FINISH_REASONS.get(stop_reason, stop_reason),
            reasoning="\n".join(block.get("thinking") or "" for block in blocks if block["type"] == "thinking"),
            tool_calls=[tool_call(b["id"], b["name"], b["input"]) for b in blocks if b["type"] == "tool_use"],
        )


def fit_to_claude(settings: dict[str, Any], chosen: dict[str, Any]) -> dict[str, Any]:
    """Our default temperature is refused beside top_p and while the model thinks, and thinking spends the limit."""
    fitted, thinking = dict(settings), settings.get("thinking", {})
    if "temperature" not in chosen and ("top_p" in settings or thinking.get("type", "disabled") != "disabled"):
        fitted.pop("temperature", None)
    if "max_tokens" not in chosen and "budget_tokens" in thinking:
        fitted["max_tokens"] = settings.get("max_tokens", 1024) + thinking["budget_tokens"]
    return fitted


def schema_only(settings: dict[str, Any], api: str) -> dict[str, Any] | None:
    schema = reply_schema(settings)
    if wants_json(settings) and not schema:
        raise PassbarError(f"{api} has no json_object mode. Give response_format a json_schema.")
    return schema


def _content(parts: list[Part]) -> Any:
    return parts[0] if len(parts) == 1 and isinstance(parts[0], str) else [_block(part) for part in parts]


def _block(part: Part) -> dict[str, Any]:
    match part:
        case str():
            return {"type": "text", "text": part}
        case Media(url, media_type, data):
            inline = {"type": "base64", "media_type": media_type, "data": data}
            kind = "document" if media_type == "application/pdf" else "image"
            return {"type": kind, "source": inline if data else {"type": "url", "url": url}}
        case ToolCall():
            return {"type": "tool_use", "id": part.id, "name": part.name, "input": part.arguments}
        case ToolResult():
            return {"type": "tool_result", "tool_use_id": part.id, "content": part.text}
        case _:
            return part


def _usage(usage: dict[str, Any]) -> Usage:
    read, written = usage.get("cache_read_input_tokens") or 0, usage.get("cache_creation_input_tokens") or 0
    thinking = (usage.get("output_tokens_details") or {}).get("thinking_tokens") or 0
    # Anthropic counts cached tokens apart from the rest of the input.
    return Usage(
        (usage.get("input_tokens") or 0) + read + written, usage.get("output_tokens") or 0, read, written, thinking
    )


def anthropic(spec: ProviderSpec, surroundings: Surroundings) -> Provider:
    _, model = split_id(spec, ["messages"], "messages")
    base = base_url(spec, surroundings, ["ANTHROPIC_BASE_URL"], "https://api.anthropic.com")
    provider = AnthropicMessages(spec, surroundings, Endpoint("anthropic", model, f"{base}/v1/messages", ["beta"]))
    provider.headers["anthropic-version"] = API_VERSION
    if beta := spec.config.get("beta"):
        provider.headers["anthropic-beta"] = beta if isinstance(beta, str) else ",".join(beta)
    if key := provider.find_key("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"):
        is_token = key == provider.env.get("ANTHROPIC_AUTH_TOKEN")
        provider.headers |= {"authorization": f"Bearer {key}"} if is_token else {"x-api-key": key}
    return provider


providers.add("anthropic", anthropic)
