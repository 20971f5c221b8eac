"""OpenAI's chat, completion and embedding APIs, which many other hosts also speak."""

from typing import Any

from passbar.core.results import Reply, Usage
from passbar.core.text import parse_json
from passbar.providers.answers import model_reply, no_answer
from passbar.providers.base import Request
from passbar.providers.errors import ProviderError
from passbar.providers.messages import as_messages
from passbar.providers.model_api import ModelApi, picked
from passbar.providers.tools import chat_tools, tool_call, tool_choice
from passbar.providers.transport import Response

_SAMPLING = ("temperature", "top_p", "frequency_penalty", "presence_penalty", "seed", "stop", "logit_bias", "user")
_SENT_AS_GIVEN = (
    *_SAMPLING, "reasoning_effort", "verbosity", "response_format", "parallel_tool_calls", "logprobs", "top_logprobs",
    "service_tier", "store", "metadata", "functions", "function_call", "prompt_cache_key", "web_search_options",
)  # fmt: skip


class OpenAIApi(ModelApi):
    def read(self, response: Response, shaping: dict[str, Any]) -> Reply:
        """A prompt that the host's filter blocks comes back as a 400. It is a refusal, not a fault."""
        answer = parse_json(response.body) if response.status == 400 else None
        error = answer.get("error") if isinstance(answer, dict) else None
        if isinstance(error, dict) and error.get("code") == "content_filter":
            return Reply(error.get("message") or "", finish_reason="content_filter", refused=True)
        return super().read(response, shaping)


class OpenAIChat(OpenAIApi):
    path = "chat/completions"
    settings = (*_SENT_AS_GIVEN, "max_tokens", "max_completion_tokens", "tools", "tool_choice")

    def body(self, request: Request, settings: dict[str, Any]) -> dict[str, Any]:
        body = {"model": self.model, "messages": as_messages(request.prompt)} | picked(settings, _SENT_AS_GIVEN)
        if limit := settings.get("max_completion_tokens") or settings.get("max_tokens"):
            newer_name = self.facts.reasons or "max_completion_tokens" in settings
            body["max_completion_tokens" if newer_name else "max_tokens"] = limit
        if settings.get("tools"):
            body["tools"] = chat_tools(settings["tools"])
        if choice := settings.get("tool_choice"):
            mode, name = tool_choice(choice)
            body["tool_choice"] = {"type": "function", "function": {"name": name}} if name else mode or choice
        return body

    def advice(self, response: Response) -> str:
        needs_responses = response.status in (400, 404) and "v1/responses" in response.text()
        return f" Use {self.spec.id.partition(':')[0]}:responses:{self.model}." * needs_responses

    def parse(self, answer: Any, shaping: dict[str, Any]) -> Reply:
        choice = answer["choices"][0]
        message, finish_reason = choice["message"], choice.get("finish_reason")
        if finish_reason in ("error", "insufficient_system_resource"):
            raise no_answer(f'"{finish_reason}"')
        tool_calls = message.get("tool_calls") or []
        if older := message.get("function_call"):
            tool_calls = [tool_call(None, older["name"], older["arguments"])]
        text = message.get("content") or message.get("refusal") or ""
        if isinstance(text, list):
            text = "".join(part["text"] for part in text if part.get("type") == "text")
        if message.get("content") is None and not (text or tool_calls or finish_reason in ("length", "content_filter")):
            raise ProviderError("the reply has no content")
        return model_reply(
            text,
            shaping,
            _usage(answer.get("usage") or {}),
            model=answer.get("model"),
            finish_reason={"model_length": "length", "eos": "stop"}.get(finish_reason, finish_reason),
            refused=bool(message.get("refusal")),
            reasoning=message.get("reasoning") or message.get("reasoning_content"),
            tool_calls=tool_calls,
            logprobs=(choice.get("logprobs") or {}).get("content"),
        )


class OpenAICompletion(OpenAIApi):
    path = "completions"
    settings = (*_SAMPLING, "max_tokens", "suffix", "best_of")

    def body(self, request: Request, settings: dict[str, Any]) -> dict[str, Any]:
        return {"model": self.model, "prompt": request.prompt} | picked(settings, self.settings)

    def parse(self, answer: Any, shaping: dict[str, Any]) -> Reply:
        choice, usage = answer["choices"][0], _usage(answer.get("usage") or {})
        return model_reply(
            choice["text"], shaping, usage, model=answer.get("model"), finish_reason=choice.get("finish_reason")
        )


class OpenAIEmbedding(ModelApi):
    path = "embeddings"
    settings = ("dimensions", "user")
    embeds = True

    def body(self, request: Request, settings: dict[str, Any]) -> dict[str, Any]:
        return {"model": self.model, "input": [request.prompt]} | picked(settings, self.settings)

    def parse(self, answer: Any, shaping: dict[str, Any]) -> Reply:
        usage = answer.get("usage") or {}
        tokens = usage.get("prompt_tokens") or usage.get("total_tokens") or 0
        return Reply(answer["data"][0]["embedding"], Usage(tokens), model=answer.get("model"))


def _usage(usage: dict[str, Any]) -> Usage:
    inputs, outputs = usage.get("prompt_tokens_details") or {}, usage.get("completion_tokens_details") or {}
    prompt = usage.get("prompt_tokens") or 0
    # Some hosts count reasoning only in the total.
    output = max(usage.get("completion_tokens") or 0, (usage.get("total_tokens") or 0) - prompt)
    cached, written = inputs.get("cached_tokens") or 0, inputs.get("cache_write_tokens") or 0
    return Usage(prompt, output, cached, written, outputs.get("reasoning_tokens") or 0)
