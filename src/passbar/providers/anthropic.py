"""Anthropic's Messages API."""

from typing import Any

from passbar.core.plan import ProviderSpec
from passbar.core.results import Reply, Usage
from passbar.core.text import json_text
from passbar.providers.base import Request, Surroundings, providers
from passbar.providers.errors import ProviderError
from passbar.providers.messages import as_messages
from passbar.providers.model_api import ModelApi, base_url, with_thinking

# The newer version refuses temperature on every model.
API_VERSION = "2023-06-01"
_SENT_AS_GIVEN = (
    "max_tokens", "temperature", "top_p", "top_k", "stop_sequences", "thinking", "tools", "tool_choice",
    "output_config", "metadata", "service_tier",
)  # fmt: skip
_FINISH_REASONS = {
    "end_turn": "stop",
    "stop_sequence": "stop",
    "tool_use": "tool_calls",
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "content_filter",
}


class AnthropicMessages(ModelApi):
    settings = _SENT_AS_GIVEN

    def __init__(self, spec: ProviderSpec, surroundings: Surroundings) -> None:
        model = spec.id.partition(":")[2].removeprefix("messages:")
        base = base_url(spec, surroundings, ["ANTHROPIC_BASE_URL"], "https://api.anthropic.com")
        super().__init__(spec, surroundings, "anthropic", model, f"{base}/v1/messages")
        self.headers["anthropic-version"] = API_VERSION
        if key := self.find_key("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"):
            is_token = key == self.env.get("ANTHROPIC_AUTH_TOKEN")
            self.headers |= {"authorization": f"Bearer {key}"} if is_token else {"x-api-key": key}

    def body(self, request: Request, settings: dict[str, Any]) -> dict[str, Any]:
        messages = as_messages(request.prompt)
        body: dict[str, Any] = {"model": self.model, "messages": [m for m in messages if m["role"] != "system"]}
        body |= {name: settings[name] for name in _SENT_AS_GIVEN if name in settings}
        if system := [block for m in messages if m["role"] == "system" for block in _blocks(m["content"])]:
            body["system"] = system
        thinking = settings.get("thinking", {})
        chosen = self.config | request.config
        # Our default temperature is refused beside top_p, and while the model thinks.
        if "temperature" not in chosen and ("top_p" in body or thinking.get("type", "disabled") != "disabled"):
            body.pop("temperature", None)
        if "max_tokens" not in chosen:
            body["max_tokens"] = body.get("max_tokens", 1024) + thinking.get("budget_tokens", 0)
        if request.schema:
            reply_format = {"type": "json_schema", "schema": request.schema}
            body["output_config"] = body.get("output_config", {}) | {"format": reply_format}
        return body

    def parse(self, answer: Any, settings: dict[str, Any]) -> Reply:
        blocks, stop_reason = answer["content"], answer.get("stop_reason")
        if stop_reason in ("schema_enforcement_failed", "pause_turn"):
            raise ProviderError(f"the model stopped with {stop_reason}, before it had an answer", "transient")
        text = "".join(block["text"] for block in blocks if block["type"] == "text")
        reasoning = "\n".join(block.get("thinking") or "" for block in blocks if block["type"] == "thinking") or None
        tool_calls = [
            {"id": b["id"], "type": "function", "function": {"name": b["name"], "arguments": json_text(b["input"])}}
            for b in blocks
            if b["type"] == "tool_use"
        ]
        return Reply(
            with_thinking(text, reasoning, settings) if text or not tool_calls else tool_calls,
            _usage(answer.get("usage") or {}),
            model=answer.get("model"),
            finish_reason=_FINISH_REASONS.get(stop_reason, stop_reason),
            refused=stop_reason == "refusal",
            reasoning=reasoning,
            tool_calls=tool_calls,
        )


def _blocks(content: Any) -> list[Any]:
    return content if isinstance(content, list) else [{"type": "text", "text": content}]


def _usage(usage: dict[str, Any]) -> Usage:
    read, written = usage.get("cache_read_input_tokens") or 0, usage.get("cache_creation_input_tokens") or 0
    thinking = (usage.get("output_tokens_details") or {}).get("thinking_tokens") or 0
    # Anthropic counts cached tokens apart from the rest of the input.
    return Usage(
        (usage.get("input_tokens") or 0) + read + written, usage.get("output_tokens") or 0, read, written, thinking
    )


providers.add("anthropic", AnthropicMessages)
