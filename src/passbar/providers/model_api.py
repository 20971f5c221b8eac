"""What every hosted model API has in common: a key, default settings, error statuses and a price."""

import re
from abc import abstractmethod
from collections.abc import Collection
from typing import Any, ClassVar

import msgspec
from msgspec.structs import replace

from passbar.core.errors import PassbarError, near_miss
from passbar.core.plan import ProviderSpec
from passbar.core.redaction import without_secrets
from passbar.core.results import Reply, Usage
from passbar.core.text import parse_json
from passbar.providers.base import Provider, Request, Surroundings
from passbar.providers.client import env_number
from passbar.providers.errors import Fault, ProviderError
from passbar.providers.model_facts import facts_about, price, token_rates
from passbar.providers.transport import Response, is_loopback

SAMPLING = ("temperature", "top_p", "top_k")
# A verdict's reasoning needs more room than the default output limit leaves.
STRUCTURED_MAX_TOKENS = 2048
COMMON_SETTINGS = {"apiKey", "apiKeyEnvar", "apiKeyRequired", "apiBaseUrl", "apiHost", "headers", "passthrough"}
COMMON_SETTINGS |= {"maxRetries", "timeoutMs", "cache", "cost", "inputCost", "outputCost", "showThinking"}
_OUT_OF_MONEY = re.compile(
    r"insufficient_quota|billing_not_active|credit_balance_exhausted|spend_limit_(reached|exceeded)"
    r"|PerDay|tokens per day"
)
_EXTRAS_REFUSED = re.compile(r"response_format|json_schema|output_config|structured.output|logprobs", re.IGNORECASE)


class ModelApi(Provider):
    kind = "model"
    # The settings that this API takes, besides the common ones.
    settings: ClassVar[Collection[str]] = ()

    def __init__(self, spec: ProviderSpec, surroundings: Surroundings, vendor: str, model: str, url: str) -> None:
        super().__init__(spec, surroundings)
        if not model:
            raise PassbarError(f'"{spec.id}" names no model. Write it as {spec.id.rstrip(":")}:MODEL.')
        if not url.startswith(("http://", "https://")):
            raise PassbarError(f'the address of {spec.id} must start with http:// or https://, not "{url}".')
        self.vendor, self.model, self.url = vendor, model, url
        self.address = url
        self.facts = facts_about(model)
        self.headers = {"content-type": "application/json"}
        self._own_headers = {name.lower(): str(value) for name, value in self.config.get("headers", {}).items()}
        self._defaults = self._default_settings()
        self._takes_extras = True
        self._review_settings()

    @abstractmethod
    def body(self, request: Request, settings: dict[str, Any]) -> dict[str, Any]: ...

    @abstractmethod
    def parse(self, answer: Any, settings: dict[str, Any]) -> Reply: ...

    @property
    def lane(self) -> str:
        return f"{self.url} {self.model}"

    def find_key(self, *variables: str, required: bool = True) -> str | None:
        """The key from the config, else from the variable that it names, else from the first of `variables` set."""
        if named := self.config.get("apiKeyEnvar"):
            variables, required = (named,), True
        elif is_loopback(self.config.get("apiBaseUrl", "")) or {"authorization", "x-api-key"} & set(self._own_headers):
            required = False
        key = self.config.get("apiKey") or next(filter(None, map(self.env.get, variables)), None)
        if key:
            self.surroundings.secrets.add(str(key))
            return str(key).strip()
        if self.config.get("apiKeyRequired", required):
            raise PassbarError(f"{self.spec.id} needs a key. Set {variables[0]} in the environment or a .env file.")
        return None

    def _default_settings(self) -> dict[str, Any]:
        prefix = self.vendor.upper()
        defaults: dict[str, Any] = {}
        if self.facts.sampling:
            defaults["temperature"] = env_number(self.env, f"{prefix}_TEMPERATURE", 0) or 0
        if limit := int(env_number(self.env, f"{prefix}_MAX_TOKENS", self.facts.max_tokens)):
            defaults["max_tokens"] = limit
        return defaults

    def _review_settings(self) -> None:
        known = {*self.settings, *COMMON_SETTINGS}
        for name in self.config:
            if name in SAMPLING and not self._samples(self.config):
                self.warnings.append(f"{self.model} does not take {name}, so it is not sent.")
            elif name not in known:
                match = near_miss(name, known)
                advice = f'Did you mean "{match}"?' if match else "To send it anyway, put it under passthrough."
                self.warnings.append(f'{self.spec.id} ignores the setting "{name}". {advice}')

    def _samples(self, chosen: dict[str, Any]) -> bool:
        return self.facts.sampling or chosen.get("reasoning_effort") == "none"

    def settings_for(self, request: Request) -> dict[str, Any]:
        chosen = self.config | request.config
        settings = self._defaults | chosen
        if request.schema and "max_tokens" in self._defaults and "max_tokens" not in chosen:
            settings["max_tokens"] = max(settings["max_tokens"], STRUCTURED_MAX_TOKENS)
        dropped = () if self._samples(chosen) else SAMPLING
        return {name: value for name, value in settings.items() if value is not None and name not in dropped}

    def prepare(self, request: Request) -> Any:
        settings = self.settings_for(request)
        body = self.body(request, settings) | settings.get("passthrough", {})
        # Prices and the form of the output are in the stored reply, so they belong in its key.
        shaping = [settings.get(name) for name in ("cost", "inputCost", "outputCost", "showThinking")]
        return self.url, body, self._own_headers and without_secrets(self._own_headers), shaping

    def warm_up(self) -> None:
        self.surroundings.transport.open()
        token_rates(self.vendor, self.model)

    async def headers_for(self, url: str, body: bytes) -> dict[str, str]:
        """The headers of one call. An API that signs requests or refreshes tokens does it here."""
        return self.headers | self._own_headers

    async def send(self, prepared: Any, request: Request) -> Reply:
        # Some hosts refuse structured output or log-probabilities outright. Callers can do without both.
        asks_extras = bool(request.schema or request.top_logprobs)
        if asks_extras and not self._takes_extras:
            prepared = self.prepare(replace(request, schema=None, top_logprobs=0))
        url, body = prepared[0], msgspec.json.encode(prepared[1])
        asked_extras = asks_extras and self._takes_extras
        response = await self.surroundings.transport.send("POST", url, await self.headers_for(url, body), body)
        if asked_extras and response.status in (400, 422) and _EXTRAS_REFUSED.search(response.text()):
            self._takes_extras = False
            return await self.send(prepared, request)
        reply = self._read(response, self.settings_for(request))
        if reply.cut_off and not reply.output:
            raise ProviderError(
                "the reply was cut off before any text, as when reasoning uses it all. Raise max_tokens."
            )
        return replace(reply, cost=self.cost_of(reply.usage, reply.model)) if reply.cost is None else reply

    def _read(self, response: Response, settings: dict[str, Any]) -> Reply:
        if response.status >= 300:
            fault = self.fault_of(response)
            raise ProviderError(response.complaint(), fault, retry_after=response.retry_after(), status=response.status)
        answer = parse_json(response.body)
        if isinstance(answer, dict) and answer.get("error"):
            raise ProviderError(response.complaint(), "transient")
        try:
            return self.parse(answer, settings)
        except (KeyError, IndexError, TypeError, AttributeError):
            raise ProviderError(f"the reply is not in the form that this API uses: {response.text()}") from None

    def fault_of(self, response: Response) -> Fault:
        status, advice = response.status, response.headers.get("x-should-retry")
        if status in (401, 402, 403) or (status in (400, 429) and _OUT_OF_MONEY.search(response.text())):
            return "fatal"
        if advice == "false":
            return "permanent"
        if status in (429, 503, 529):
            return "overloaded"
        return "transient" if advice == "true" or status in (408, 409) or status >= 500 else "permanent"

    def cost_of(self, usage: Usage, served_model: str | None = None) -> float | None:
        if not (usage.input or usage.output):
            return None
        flat = self.config.get("cost")
        rates: Any = self.config.get("inputCost", flat), self.config.get("outputCost", flat)
        if None not in rates:
            return float(usage.input * rates[0] + usage.output * rates[1])
        known = price(self.vendor, served_model, usage) if served_model else None
        return price(self.vendor, self.model, usage) if known is None else known

    def estimate_cost(self, input_tokens: int, output_tokens: int) -> float | None:
        limit = self.settings_for(Request("")).get("max_tokens", output_tokens)
        return self.cost_of(Usage(input_tokens, min(output_tokens, limit)))


def base_url(spec: ProviderSpec, surroundings: Surroundings, variables: Collection[str], default: str) -> str:
    env = {**surroundings.env, **spec.env}
    return str(spec.config.get("apiBaseUrl") or next(filter(None, map(env.get, variables)), default)).rstrip("/")


def with_thinking(text: str, reasoning: str | None, settings: dict[str, Any]) -> str:
    """promptfoo puts reasoning before the answer unless `showThinking` is false, and suites rely on it."""
    return f"Thinking: {reasoning}\n\n{text}" if text and reasoning and settings.get("showThinking", True) else text
