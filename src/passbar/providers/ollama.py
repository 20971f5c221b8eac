"""Ollama's own APIs, which unlike its OpenAI layer can set the context size."""

from collections.abc import Iterator
from typing import Any, ClassVar
from urllib.parse import urlsplit

from passbar.core.plan import ProviderSpec
from passbar.core.results import Reply, Usage
from passbar.providers.addressing import base_url, split_id
from passbar.providers.answers import model_reply
from passbar.providers.base import Provider, Request, Surroundings, providers
from passbar.providers.errors import Fault
from passbar.providers.messages import Media, Part, ToolCall, ToolResult, as_turns, inline_data, text_of
from passbar.providers.model_api import Endpoint, ModelApi, picked, stop_list
from passbar.providers.tools import chat_tools, reply_schema, tool_call, wants_json
from passbar.providers.transport import Response, is_loopback

PORT = 11434
_OPTIONS = (
    "temperature", "top_p", "top_k", "min_p", "typical_p", "tfs_z", "seed", "num_ctx", "num_keep", "num_batch",
    "num_gpu", "main_gpu", "num_thread", "repeat_last_n", "repeat_penalty", "presence_penalty", "frequency_penalty",
    "mirostat", "mirostat_tau", "mirostat_eta", "use_mmap",
)  # fmt: skip
_SENT_AS_GIVEN = ("format", "think", "keep_alive", "truncate", "logprobs", "top_logprobs")
_GENERATING = (*_OPTIONS, *_SENT_AS_GIVEN, "options", "max_tokens", "stop", "response_format")


class Ollama(ModelApi):
    aliases: ClassVar = {"num_predict": "max_tokens"}
    # It answers a few calls at a time, and time spent in its queue would count as latency and towards the timeout.
    most_in_flight = 4

    def default_settings(self) -> dict[str, Any]:
        return picked(super().default_settings(), ["temperature"])

    def body(self, request: Request, settings: dict[str, Any]) -> dict[str, Any]:
        options = picked(settings, _OPTIONS) | picked(settings, {"max_tokens": "num_predict"})
        options |= stop_list(settings, "stop")
        # By default, input past the context size is dropped without a word.
        body = {"model": self.model, "stream": False, "truncate": False} | picked(settings, _SENT_AS_GIVEN)
        if wants_json(settings):
            body["format"] = reply_schema(settings) or "json"
        return body | {"options": options | settings.get("options", {})}

    def parse(self, answer: Any, shaping: dict[str, Any]) -> Reply:
        message = answer.get("message") or {"content": answer["response"], "thinking": answer.get("thinking")}
        calls = [(call.get("id"), call["function"]) for call in message.get("tool_calls") or ()]
        return model_reply(
            message.get("content") or "",
            shaping,
            Usage(answer.get("prompt_eval_count") or 0, answer.get("eval_count") or 0),
            model=answer.get("model"),
            finish_reason=answer.get("done_reason"),
            reasoning=message.get("thinking"),
            tool_calls=[tool_call(call_id, function["name"], function.get("arguments")) for call_id, function in calls],
            logprobs=answer.get("logprobs"),
        )

    def advice(self, response: Response) -> str:
        if response.status == 404:
            return f". Run `ollama pull {self.model}`."
        return ". Raise config.num_ctx." * ("context length" in response.text())

    def fault_of(self, response: Response) -> Fault:
        return "permanent" if "context length" in response.text() else super().fault_of(response)

    def cost_of(self, usage: Usage, served_model: str | None = None) -> float | None:
        cost = super().cost_of(usage, served_model)
        return 0 if cost is None and is_loopback(self.url) and not self.model.endswith("cloud") else cost


class OllamaChat(Ollama):
    path = "chat"
    settings = (*_GENERATING, "tools")

    def body(self, request: Request, settings: dict[str, Any]) -> dict[str, Any]:
        body = super().body(request, settings)
        body["messages"] = [message for turn in as_turns(request.prompt) for message in _messages(*turn)]
        return body | {"tools": chat_tools(settings["tools"])} if settings.get("tools") else body


def _messages(role: str, parts: list[Part]) -> Iterator[dict[str, Any]]:
    if results := [part for part in parts if isinstance(part, ToolResult)]:
        yield from ({"role": "tool", "tool_name": result.name, "content": result.text} for result in results)
        return
    texts: list[Part] = [part["text"] if isinstance(part, dict) else part for part in parts]
    message: dict[str, Any] = {"role": role, "content": text_of(texts)}
    if images := [inline_data(part, "Ollama") for part in parts if isinstance(part, Media)]:
        message["images"] = images
    if calls := [part for part in parts if isinstance(part, ToolCall)]:
        message["tool_calls"] = [{"function": {"name": call.name, "arguments": call.arguments}} for call in calls]
    yield message


class OllamaCompletion(Ollama):
    path = "generate"
    settings = (*_GENERATING, "system", "template", "suffix", "raw")

    def body(self, request: Request, settings: dict[str, Any]) -> dict[str, Any]:
        body = super().body(request, settings) | {"prompt": request.prompt}
        # A judge's instructions and question come as two messages, which this API has a place for.
        turns = as_turns(request.prompt)
        if [turn.role for turn in turns] in (["system", "user"], ["user"]):
            body |= {"system" if role == "system" else "prompt": text_of(parts) for role, parts in turns}
            if images := [inline_data(part, "Ollama") for part in turns[-1].parts if isinstance(part, Media)]:
                body["images"] = images
        return picked(settings, ("system", "template", "suffix", "raw")) | body


class OllamaEmbedding(Ollama):
    path = "embed"
    settings = ("dimensions", "keep_alive", "truncate", "num_ctx")
    embeds = True

    def body(self, request: Request, settings: dict[str, Any]) -> dict[str, Any]:
        body = {"model": self.model, "input": request.prompt, "truncate": False}
        return (
            body | picked(settings, ("dimensions", "keep_alive", "truncate")) | {"options": picked(settings, _OPTIONS)}
        )

    def parse(self, answer: Any, shaping: dict[str, Any]) -> Reply:
        return Reply(answer["embeddings"][0], Usage(answer.get("prompt_eval_count") or 0), model=answer.get("model"))


_APIS: dict[str, type[OllamaChat | OllamaCompletion | OllamaEmbedding]] = {
    "chat": OllamaChat,
    "completion": OllamaCompletion,
    "embedding": OllamaEmbedding,
}


def ollama(spec: ProviderSpec, surroundings: Surroundings) -> Provider:
    api, model = split_id(spec, _APIS, "completion")
    base = base_url(spec, surroundings, ("OLLAMA_BASE_URL", "OLLAMA_HOST"), f"127.0.0.1:{PORT}")
    if "://" not in base:
        # OLLAMA_HOST is also the server's own setting, so it may be a bare host, a bare port or 0.0.0.0.
        parts = urlsplit(f"//{base}")
        host = parts.netloc if ":" in parts.netloc.rpartition("]")[2] else f"{parts.netloc}:{PORT}"
        host = "127.0.0.1" + host.removeprefix("0.0.0.0") if host.startswith((":", "0.0.0.0:")) else host
        base = f"http://{host}{parts.path}"
    provider = _APIS[api](spec, surroundings, Endpoint("", model, f"{base.removesuffix('/v1')}/api/{_APIS[api].path}"))
    if key := provider.find_key("OLLAMA_API_KEY", required=False):
        provider.headers["authorization"] = f"Bearer {key}"
    return provider


providers.add("ollama", ollama)
