"""What every hosted model API has in common: a key, default settings, error statuses and a price."""

import re
from abc import abstractmethod
from collections.abc import Awaitable, Callable, Collection, Mapping
from typing import Any, ClassVar, NamedTuple

import msgspec
from msgspec.structs import replace

from passbar.core.errors import PassbarError, near_miss
from passbar.core.plan import ProviderSpec
from passbar.core.redaction import without_secrets
from passbar.core.results import Reply, Usage
from passbar.core.text import NOT_JSON, parse_json
from passbar.providers import prices
from passbar.providers.base import Provider, Request, Surroundings
from passbar.providers.client import env_number
from passbar.providers.config_files import FILE_SETTINGS, with_files
from passbar.providers.errors import Fault, ProviderError
from passbar.providers.model_facts import facts_about, retirement_notice
from passbar.providers.tools import reply_format
from passbar.providers.transport import Response, is_loopback
from passbar.scripting.templates import render_strings

SAMPLING = ("temperature", "top_p", "top_k")
# A verdict's reasoning needs more room than the default output limit leaves.
STRUCTURED_MAX_TOKENS = 2048
COMMON_SETTINGS = {"apiKey", "apiKeyEnvar", "apiKeyRequired", "apiBaseUrl", "apiHost", "headers", "passthrough"}
COMMON_SETTINGS |= {"maxRetries", "timeoutMs", "cache", "cost", "inputCost", "outputCost", "showThinking"}
COMMON_SETTINGS |= {"model", "modelName", "isReasoningModel", "omitDefaults"}
_TEMPLATED_SETTINGS = ("tools", "response_format", "instructions", "systemInstruction")
_DEFAULTS_PREFIX = {"aws": "AWS_BEDROCK", "azure": "OPENAI"}
_OUT_OF_MONEY = re.compile(
    r"insufficient_quota|billing_not_active|credit_balance_exhausted|spend_limit_(reached|exceeded)"
    r"|PerDay|tokens per day|API_KEY_INVALID"
)
# What we add to a request unasked, with how a host says that it will not take it. Callers can do without each.
_REFUSALS = {
    "top_logprobs": re.compile(r"(?i)logprobs"),
    "schema": re.compile(r"(?i)response_?format|json_?schema|output_?config|structured.output|json mode|text\.format"),
    "temperature": re.compile(r"(?is)^(?=.*temperature).*(unsupported|not support|deprecated)"),
    "max_tokens": re.compile(r"(?is)^(?=.*max_tokens).*(unsupported|not support)"),
}

# Given a call's address, headers and body, the headers to send.
Signer = Callable[[str, dict[str, str], bytes], Awaitable[dict[str, str]]]


class Endpoint(NamedTuple):
    # The vendor's name in the price list.
    vendor: str
    model: str
    url: str
    # Settings that the host reads itself, and those that it adds to the API's body.
    own_settings: Collection[str] = ()
    body_settings: Collection[str] = ()


class ModelApi(Provider):
    kind = "model"
    # The settings that this API takes, besides the common ones, and other spellings of them.
    settings: ClassVar[Collection[str]] = ()
    aliases: ClassVar[Mapping[str, str]] = {}
    embeds: ClassVar[bool] = False

    def __init__(self, spec: ProviderSpec, surroundings: Surroundings, endpoint: Endpoint) -> None:
        super().__init__(spec, surroundings)
        self.endpoint = endpoint
        self.vendor, self.model, self.url = endpoint[:3]
        if not self.url.startswith(("http://", "https://")):
            raise PassbarError(f'the address of {spec.id} must start with http:// or https://, not "{self.url}".')
        self.address = self.url
        # A deployment or a profile may have any name, so the suite can say which model is behind it.
        self._known_as = str(self.config.get("modelName") or self.model)
        self.facts = facts_about(self._known_as)
        if self.config.get("isReasoningModel"):
            self.facts = replace(self.facts, sampling=False, reasons=True, max_tokens=0)
        self.headers = {"content-type": "application/json"}
        self.signer: Signer | None = None
        self._own_headers = {name.lower(): str(value) for name, value in self.config.get("headers", {}).items()}
        self._respelt: dict[bytes, dict[str, Any]] = {}
        self._own_settings = self._respell(self.config)
        self._defaults = {} if self.embeds or self.config.get("omitDefaults") else self.default_settings()
        self._refused: frozenset[str] = frozenset()
        self._review_settings()

    @abstractmethod
    def body(self, request: Request, settings: dict[str, Any]) -> dict[str, Any]: ...

    @abstractmethod
    def parse(self, answer: Any, shaping: dict[str, Any]) -> Reply:
        """`shaping` is for `model_reply`."""

    @property
    def lane(self) -> str:
        return f"{self.url} {self.model}"

    def find_key(self, *variables: str, required: bool = True) -> str | None:
        """The key from the config, else from the variable that it names, else from the first of `variables` set."""
        has_own = {"authorization", "x-api-key", "api-key", "x-goog-api-key"} & set(self._own_headers)
        if named := self.config.get("apiKeyEnvar"):
            variables, required = (named,), True
        elif has_own or is_loopback(self.config.get("apiBaseUrl", "")):
            required = False
        key = self.config.get("apiKey") or next(filter(None, map(self.env.get, variables)), None)
        if key:
            self.surroundings.secrets.add(str(key))
            return str(key).strip()
        if self.config.get("apiKeyRequired", required):
            raise PassbarError(f"{self.spec.id} needs a key. Set {variables[0]} in the environment or a .env file.")
        return None

    def default_settings(self) -> dict[str, Any]:
        prefix = _DEFAULTS_PREFIX.get(self.vendor, self.vendor.upper())
        defaults: dict[str, Any] = {}
        if self.facts.sampling:
            defaults["temperature"] = env_number(self.env, f"{prefix}_TEMPERATURE", 0) or 0
        if limit := int(env_number(self.env, f"{prefix}_MAX_TOKENS", self.facts.max_tokens)):
            defaults["max_tokens"] = limit
        return defaults

    def _respell(self, written: dict[str, Any]) -> dict[str, Any]:
        settings = {self.aliases.get(name, name): value for name, value in written.items()}
        if FILE_SETTINGS.isdisjoint(settings):
            return settings
        # Kept, so that a file named by every test is read once.
        if (key := msgspec.json.encode(settings)) not in self._respelt:
            settings = with_files(settings, self.surroundings.folder)
            if settings.get("response_format") is not None:
                settings["response_format"] = reply_format(settings["response_format"])
            self._respelt[key] = settings
        return self._respelt[key]

    def _review_settings(self) -> None:
        known = {*self.settings, *self.endpoint.own_settings, *self.endpoint.body_settings, *COMMON_SETTINGS}
        for name, value in self._own_settings.items():
            if name in SAMPLING and value is not None and not self._samples(self._own_settings):
                self.warnings.append(f"{self.model} does not take {name}, so it is not sent.")
            elif name not in known:
                match = near_miss(name, {*known, *self.aliases})
                advice = f'Did you mean "{match}"?' if match else "To send it anyway, put it under passthrough."
                self.warnings.append(f'{self.spec.id} ignores the setting "{name}". {advice}')
        if notice := retirement_notice(self.vendor, self.model):
            self.warnings.append(notice)
        # Building one request shows a tool or a format that cannot be sent, before any call.
        self.prepare(Request("-", embedding=self.embeds))

    def _samples(self, chosen: dict[str, Any]) -> bool:
        effort = chosen.get("reasoning")
        effort = effort.get("effort") if isinstance(effort, dict) else chosen.get("reasoning_effort")
        return self.facts.sampling or effort == "none"

    def chosen_settings(self, request: Request) -> dict[str, Any]:
        """What the suite set, as opposed to our defaults."""
        return self._own_settings | self._respell(request.config) if request.config else self._own_settings

    def settings_for(self, request: Request, refused: Collection[str] = ()) -> dict[str, Any]:
        chosen = self.chosen_settings(request)
        settings = {name: value for name, value in self._defaults.items() if name not in refused} | chosen
        for name in _TEMPLATED_SETTINGS:
            if name in settings:
                settings[name] = render_strings(settings[name], request.vars)
        if request.schema:
            # Whoever asks for a schema reads the answer, and reasoning may hold drafts of it.
            settings["showThinking"] = False
            if "max_tokens" in settings and "max_tokens" not in chosen:
                settings["max_tokens"] = max(settings["max_tokens"], STRUCTURED_MAX_TOKENS)
            if "schema" not in refused:
                described = {"name": "answer", "schema": request.schema, "strict": True}
                settings["response_format"] = {"type": "json_schema", "json_schema": described}
        if request.top_logprobs and not self.facts.reasons and "top_logprobs" not in refused:
            settings |= {"logprobs": True, "top_logprobs": request.top_logprobs}
        dropped = () if self._samples(chosen) else SAMPLING
        return {name: value for name, value in settings.items() if value is not None and name not in dropped}

    def prepare(self, request: Request) -> Any:
        if request.embedding and not self.embeds:
            vendor = self.spec.id.partition(":")[0]
            raise ProviderError(f"{self.spec.id} makes no embeddings. Name a model that does, as {vendor}:embedding:M.")
        return self._assemble(request, ())

    def _assemble(self, request: Request, refused: Collection[str]) -> Any:
        settings = self.settings_for(request, refused)
        try:
            body = self.body(request, settings)
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            raise PassbarError(f"a setting or message is not in the form that {self.spec.id} takes: {error}") from None
        body |= picked(settings, self.endpoint.body_settings) | settings.get("passthrough", {})
        # Prices and the form of the output are in the stored reply, so they belong in its key.
        shaping = {name: settings.get(name) for name in ("cost", "inputCost", "outputCost", "showThinking")}
        # A caller that gives a schema reads the text itself, beside its tokens.
        shaping["parsed"] = not request.schema and settings.get("response_format", {}).get("type") == "json_schema"
        return self.url, body, self._own_headers and without_secrets(self._own_headers), shaping

    def warm_up(self) -> None:
        if self.vendor:
            prices.start_loading()
        self.surroundings.transport.open()

    async def send(self, prepared: Any, request: Request) -> Reply:
        refused = self._refused
        url, fields, _, shaping = self._assemble(request, refused) if refused else prepared
        body, headers = msgspec.json.encode(fields), self.headers | self._own_headers
        if self.signer:
            headers = await self.signer(url, headers, body)
        response = await self.surroundings.transport.send("POST", url, headers, body, as_written=bool(self.signer))
        if response.status in (400, 422) and (unwanted := self._unwanted(response, request, refused)):
            self._refused |= {unwanted}
            return await self.send(prepared, request)
        reply = self.read(response, shaping)
        if reply.cut_off and not reply.output:
            raise ProviderError(
                "the reply was cut off before any text, as when reasoning uses it all. Raise max_tokens."
            )
        return replace(reply, latency_ms=response.milliseconds)

    async def priced(self, reply: Reply) -> Reply:
        await prices.loaded()
        return replace(reply, cost=self.cost_of(reply.usage, reply.model))

    def _unwanted(self, response: Response, request: Request, refused: frozenset[str]) -> str | None:
        """The addition of ours that the host objects to, if any."""
        added = {name for name in ("schema", "top_logprobs") if getattr(request, name)}
        added |= self._defaults.keys() - self.chosen_settings(request).keys()
        complaints = (name for name, words in _REFUSALS.items() if words.search(response.text()[:2000]))
        return next((name for name in complaints if name in added - refused), None)

    def read(self, response: Response, shaping: dict[str, Any]) -> Reply:
        if response.status >= 300:
            message = response.complaint() + self.advice(response)
            fault = self.fault_of(response)
            raise ProviderError(message, fault, retry_after=self.wait_after(response), status=response.status)
        answer = parse_json(response.body)
        # A proxy that loses its source may still end the response properly.
        if answer is NOT_JSON and response.body.lstrip()[:1] in (b"", b"{"):
            raise ProviderError(f"the reply was cut off: {response.text()}", "transient")
        if isinstance(answer, dict) and answer.get("error"):
            raise ProviderError(response.complaint(), "transient")
        try:
            return self.parse(answer, shaping)
        except (KeyError, IndexError, TypeError, AttributeError):
            raise ProviderError(f"the reply is not in the form that this API uses: {response.text()}") from None

    def advice(self, response: Response) -> str:
        """A sentence to add to the host's complaint, where the remedy is known."""
        return ""

    def wait_after(self, response: Response) -> float | None:
        return response.retry_after()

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
        rates: Any = self.config.get("inputCost", flat), self.config.get("outputCost", 0 if self.embeds else flat)
        if None not in rates:
            return float(usage.input * rates[0] + usage.output * rates[1])
        if not self.vendor:
            return None
        known = prices.price(self.vendor, served_model, usage) if served_model else None
        return prices.price(self.vendor, self._known_as, usage) if known is None else known

    def estimate_cost(self, input_tokens: int, output_tokens: int) -> float | None:
        limit = 0 if self.embeds else self.settings_for(Request("")).get("max_tokens", output_tokens)
        return self.cost_of(Usage(input_tokens, min(output_tokens, limit)))


def stop_list(settings: dict[str, Any], name: str) -> dict[str, Any]:
    """The stop sequences under the API's name for them, or nothing if there are none."""
    stop = settings.get("stop")
    return {name: [stop] if isinstance(stop, str) else stop} if stop else {}


def picked(settings: dict[str, Any], names: Collection[str] | Mapping[str, str]) -> dict[str, Any]:
    """Those of the settings that are set. A mapping also gives each the API's own name."""
    if isinstance(names, dict):
        return {theirs: settings[ours] for ours, theirs in names.items() if ours in settings}
    return {name: settings[name] for name in names if name in settings}
