"""What a provider is, and how one is found from its id."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal

from msgspec import Struct

from passbar.core.errors import PassbarError, did_you_mean
from passbar.core.files import split_reference
from passbar.core.plan import Case, ProviderSpec
from passbar.core.redaction import Secrets
from passbar.core.registry import Registry
from passbar.core.results import Reply
from passbar.providers import unsupported
from passbar.providers.transport import Transport
from passbar.scripting.host import ScriptHost


class Request(Struct, frozen=True):
    # Text, or a JSON list of chat messages.
    prompt: str
    vars: dict[str, Any] = {}
    # Settings laid over the provider's own, for this call.
    config: dict[str, Any] = {}
    # A JSON Schema for the reply, enforced where the provider can do that. Callers still validate.
    schema: dict[str, Any] | None = None
    # How many likeliest tokens to report at each position, where the provider can.
    top_logprobs: int = 0
    repeat: int = 0
    case: Case | None = None
    # Asks for the prompt's embedding: the reply's output is then a list of numbers.
    embedding: bool = False


@dataclass(frozen=True)
class Surroundings:
    """What a provider may use. Making one opens nothing."""

    folder: Path
    env: Mapping[str, str]
    secrets: Secrets
    scripts: ScriptHost
    transport: Transport


class Provider(ABC):
    """The constructor makes no call, and raises PassbarError for whatever would stop every call, such as no key."""

    # A model is cached and gets adaptive concurrency. An app can change unseen, so by default it gets neither.
    kind: ClassVar[Literal["model", "app", "instant"]] = "app"
    # A limit on calls in flight that is known beforehand, so it need not be found by trial.
    most_in_flight: int | None = None

    def __init__(self, spec: ProviderSpec, surroundings: Surroundings) -> None:
        self.spec = spec
        self.config = spec.config
        self.surroundings = surroundings
        self.env = {**surroundings.env, **spec.env} if spec.env else surroundings.env
        # Where calls go, if they leave the process.
        self.address: str | None = None
        self.warnings: list[str] = []

    @property
    def lane(self) -> str:
        """Providers with the same lane share one concurrency limit."""
        return self.spec.identity

    @abstractmethod
    def prepare(self, request: Request) -> Any:
        """Everything that decides the reply, as plain data. It is the cache key, and what `send` is given."""

    @abstractmethod
    async def send(self, prepared: Any, request: Request) -> Reply:
        """One attempt. Raises ProviderError."""

    def warm_up(self) -> None:  # noqa: B027
        """Slow imports, done before the first call so that they count in no call's latency."""

    async def get_ready(self) -> None:  # noqa: B027
        """Work that may outlast a call's timeout, such as loading a model. Awaited before each attempt."""

    async def priced(self, reply: Reply) -> Reply:
        """The reply with its cost. Finding that out does not count against the call's timeout."""
        return reply

    def estimate_cost(self, input_tokens: int, output_tokens: int) -> float | None:
        return None


Factory = Callable[[ProviderSpec, Surroundings], Provider]

# Keyed by the id's prefix, or by the extension of a `file://` id.
providers: Registry[Factory] = Registry("passbar.providers", ("echo", "hosts", "anthropic", "http", "script"))


def create_provider(spec: ProviderSpec, surroundings: Surroundings) -> Provider:
    prefix = spec.id.partition(":")[0]
    if prefix == "file":
        prefix = Path(split_reference(spec.id)[0]).suffix.lower()
    factory = providers.get(prefix)
    if factory is None:
        advice = unsupported.PREFIXES.get(prefix)
        hint = f" {advice}" if advice else did_you_mean(prefix, providers) or f" {unsupported.ANY_OTHER}"
        raise PassbarError(f'there is no "{prefix}" provider.{hint}')
    surroundings.secrets.learn([spec.config, spec.env, spec.id])
    return factory(spec, surroundings)
