"""OpenAI's chat API, which many other hosts also speak."""

from dataclasses import dataclass
from typing import Any

from passbar.core.plan import ProviderSpec
from passbar.core.results import Reply, Usage
from passbar.core.text import NOT_JSON, parse_json
from passbar.providers.base import Provider, Request, Surroundings, providers
from passbar.providers.errors import ProviderError
from passbar.providers.messages import as_messages
from passbar.providers.model_api import ModelApi, base_url, with_thinking

_SENT_AS_GIVEN = (
    "temperature", "top_p", "frequency_penalty", "presence_penalty", "seed", "stop", "reasoning_effort", "verbosity",
    "response_format", "tools", "tool_choice", "parallel_tool_calls", "logprobs", "top_logprobs", "logit_bias",
    "service_tier", "store", "user", "metadata",
)  # fmt: skip


@dataclass(frozen=True)
class Host:
    """A vendor that speaks this API is only data."""

    vendor: str
    base_url: str
    key_variable: str
    url_variables: tuple[str, ...] = ()

    def __call__(self, spec: ProviderSpec, surroundings: Surroundings) -> Provider:
        return OpenAIChat(spec, surroundings, self)


class OpenAIChat(ModelApi):
    settings = (*_SENT_AS_GIVEN, "max_tokens", "max_completion_tokens", "organization")

    def __init__(self, spec: ProviderSpec, surroundings: Surroundings, host: Host) -> None:
        model = spec.id.partition(":")[2].removeprefix("chat:")
        base = base_url(spec, surroundings, host.url_variables, host.base_url)
        if api_host := spec.config.get("apiHost"):
            base = f"https://{api_host}/v1"
        super().__init__(spec, surroundings, host.vendor, model, f"{base}/chat/completions")
        if key := self.find_key(host.key_variable):
            self.headers["authorization"] = f"Bearer {key}"
        if host.vendor == "openai":
            if organization := self.config.get("organization") or self.env.get("OPENAI_ORG_ID"):
                self.headers["openai-organization"] = organization
            if project := self.env.get("OPENAI_PROJECT_ID"):
                self.headers["openai-project"] = project

    def body(self, request: Request, settings: dict[str, Any]) -> dict[str, Any]:
        body = {"model": self.model, "messages": as_messages(request.prompt)}
        body |= {name: settings[name] for name in _SENT_AS_GIVEN if name in settings}
        if limit := settings.get("max_completion_tokens") or settings.get("max_tokens"):
            newer_name = self.facts.reasons or "max_completion_tokens" in settings
            body["max_completion_tokens" if newer_name else "max_tokens"] = limit
        extras: dict[str, Any] = {}
        if request.schema:
            schema = {"name": "answer", "schema": request.schema, "strict": True}
            extras["response_format"] = {"type": "json_schema", "json_schema": schema}
        if request.top_logprobs and not self.facts.reasons:
            extras |= {"logprobs": True, "top_logprobs": request.top_logprobs}
        return body | extras

    def parse(self, answer: Any, settings: dict[str, Any]) -> Reply:
        choice = answer["choices"][0]
        message, finish_reason = choice["message"], choice.get("finish_reason")
        reasoning = message.get("reasoning") or message.get("reasoning_content")
        tool_calls = message.get("tool_calls") or []
        refused = bool(message.get("refusal")) or finish_reason == "content_filter"
        text = message.get("content") or message.get("refusal") or ""
        if isinstance(text, list):
            text = "".join(part["text"] for part in text if part.get("type") == "text")
        if message.get("content") is None and not (tool_calls or refused or finish_reason == "length"):
            raise ProviderError("the reply has no content")
        output: Any = with_thinking(text, reasoning, settings) if text or not tool_calls else tool_calls
        wants_object = settings.get("response_format", {}).get("type") == "json_schema"
        if wants_object and (parsed := parse_json(text)) is not NOT_JSON:
            output = parsed
        return Reply(
            output,
            _usage(answer.get("usage") or {}),
            model=answer.get("model"),
            finish_reason=finish_reason,
            refused=refused,
            reasoning=reasoning,
            tool_calls=tool_calls,
            logprobs=(choice.get("logprobs") or {}).get("content") or [],
        )


def _usage(usage: dict[str, Any]) -> Usage:
    inputs, outputs = usage.get("prompt_tokens_details") or {}, usage.get("completion_tokens_details") or {}
    return Usage(
        usage.get("prompt_tokens") or 0,
        usage.get("completion_tokens") or 0,
        inputs.get("cached_tokens") or 0,
        inputs.get("cache_write_tokens") or 0,
        outputs.get("reasoning_tokens") or 0,
    )


HOSTS = {
    "openai": Host("openai", "https://api.openai.com/v1", "OPENAI_API_KEY", ("OPENAI_API_BASE_URL", "OPENAI_BASE_URL")),
    "openrouter": Host("openrouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    "groq": Host("groq", "https://api.groq.com/openai/v1", "GROQ_API_KEY"),
    "deepseek": Host("deepseek", "https://api.deepseek.com", "DEEPSEEK_API_KEY"),
    "xai": Host("x-ai", "https://api.x.ai/v1", "XAI_API_KEY"),
    "mistral": Host("mistral", "https://api.mistral.ai/v1", "MISTRAL_API_KEY"),
}
for _prefix, _host in HOSTS.items():
    providers.add(_prefix, _host)
