"""The one path of every call, to targets and judges alike: cache, concurrency limit, timeout and retries."""

import asyncio
import contextlib
import logging
import random
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping
from math import inf
from typing import Any, Protocol, TypeVar

import msgspec
from msgspec.structs import replace

from passbar.core import limits
from passbar.core.errors import PassbarError
from passbar.core.hashing import digest
from passbar.core.plan import ProviderSpec, Settings
from passbar.core.redaction import without_secrets
from passbar.core.results import Reply
from passbar.core.text import excerpt, quoted
from passbar.providers.base import Provider, Request, Surroundings, create_provider
from passbar.providers.budget import MAX_CALLS, MAX_COST, Budget, BudgetSpent
from passbar.providers.errors import ProviderError
from passbar.providers.limiter import APP_CONCURRENCY, MODEL_CEILING, MODEL_START, Limiter

T = TypeVar("T")
_log = logging.getLogger(__name__)

DEFAULT_RETRIES = 4
LONGEST_BACKOFF_SECONDS = 8.0
# While other calls get through, a refusal is our own probing, and does not use up a call's retries.
MOST_ATTEMPTS = 50
# After this many lost calls in a row the endpoint is down, and retrying each of the rest would take hours.
LOST_CALLS_WHEN_DOWN = 8


class Cache(Protocol):
    def get(self, key: str) -> Reply | None: ...
    def put(self, key: str, reply: Reply) -> None: ...


class Sender(Protocol):
    """What makes one attempt: the provider itself, or its counterpart on another machine."""

    async def get_ready(self) -> None: ...
    async def send(self, prepared: Any, request: Request) -> Reply: ...


Accept = Callable[[Reply], object]


async def _vet(reply: Reply, accept: Accept | None) -> None:
    if accept and isinstance(pending := accept(reply), Awaitable):
        await pending


def env_number(env: Mapping[str, str], name: str, default: float) -> float:
    try:
        return float(env.get(name) or default)
    except ValueError:
        raise PassbarError(f'{name} must be a number, not "{env[name]}".') from None


class Client:
    def __init__(self, surroundings: Surroundings, settings: Settings, cache: Cache | None = None) -> None:
        self._surroundings = surroundings
        self._settings = settings
        self.use_cache(cache)
        self._providers: dict[bytes, Provider] = {}
        # By the spec's id, which is quicker than encoding it. The spec is kept, so that its id is not reused.
        self._seen: dict[int, tuple[ProviderSpec, Provider]] = {}
        self._limiters: dict[str, Limiter] = {}
        self._under_way: dict[str, asyncio.Event] = {}
        self._found: dict[str, Any] = {}
        self._finding: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        cap = settings.max_concurrency
        self._cap = asyncio.Semaphore(cap) if cap else contextlib.nullcontext()
        request_seconds = env_number(surroundings.env, "REQUEST_TIMEOUT_MS", limits.CALL_SECONDS * 1000) / 1000
        self._timeout = settings.timeout_s or request_seconds
        self._backoff = env_number(surroundings.env, "PROMPTFOO_REQUEST_BACKOFF_MS", 500) / 1000
        self.budget = Budget(env_number(surroundings.env, MAX_CALLS, inf), env_number(surroundings.env, MAX_COST, inf))
        # Why no more calls are made, after a bad key or an empty account.
        self.halted: str | None = None

    def use_cache(self, cache: Cache | None) -> None:
        self._cache = cache if self._settings.cache else None

    def provider(self, spec: ProviderSpec) -> Provider:
        if id(spec) not in self._seen:
            if (content := msgspec.json.encode(spec, enc_hook=repr)) not in self._providers:
                self._providers[content] = create_provider(spec, self._surroundings)
            self._seen[id(spec)] = spec, self._providers[content]
        return self._seen[id(spec)][1]

    async def embed(self, spec: ProviderSpec, text: str) -> Reply:
        """A reply whose output is the text's vector. One text a call, so that each is paid for once."""
        if not text.strip():
            raise ProviderError("empty text has no embedding")

        def accept(reply: Reply) -> None:
            vector = reply.output
            if not (isinstance(vector, list) and vector and set(map(type, vector)) <= {float, int}):
                raise ProviderError(f"{spec.name} gave {quoted(vector)}, which is not an embedding")

        return await self.call(spec, Request(text, embedding=True), accept)

    async def once(self, key: str, find_out: Callable[[], Awaitable[T]]) -> T:
        """For calls that a run makes a single time, however many cells or machines need what they show."""
        async with self._finding[key]:
            if key not in self._found:
                self._found[key] = await find_out()
        found: T = self._found[key]
        return found

    def peek(self, spec: ProviderSpec, request: Request) -> Reply | None:
        """The cached reply, with no call."""
        provider = self.provider(spec)
        key = self._key(provider, provider.prepare(request), request)
        return self._cache.get(key) if self._cache and key else None

    async def call(
        self, spec: ProviderSpec, request: Request, accept: Accept | None = None, sender: Sender | None = None
    ) -> Reply:
        """Raises ProviderError. `accept` may raise to reject a reply, which is then not cached."""
        provider = self.provider(spec)
        prepared, sender = provider.prepare(request), sender or provider
        key = self._key(provider, prepared, request)
        if not (key and self._cache):
            reply = await self._deliver(provider, sender, prepared, request)
            await _vet(reply, accept)
            return reply
        # An identical call that is under way will fill the cache, so wait for it rather than pay twice.
        if key in self._under_way:
            await self._under_way[key].wait()
        if stored := self._cache.get(key):
            self._tell(provider, "answered from the cache")
            await _vet(stored, accept)
            return replace(stored, cached=True)
        done = self._under_way[key] = asyncio.Event()
        try:
            reply = await self._deliver(provider, sender, prepared, request)
            await _vet(reply, accept)
            # Redacting it would change what checks see on the next run.
            if not self._surroundings.secrets.occur_in(reply):
                self._cache.put(key, reply)
            return reply
        finally:
            self._under_way.pop(key, None)
            done.set()

    def _tell(self, provider: Provider, template: str, *values: object) -> None:
        if _log.isEnabledFor(logging.DEBUG):
            line = f"{without_secrets(provider.spec.name)} {template.format(*values)}"
            _log.debug("%s", excerpt(self._surroundings.secrets.redact(line), 400))

    def _key(self, provider: Provider, prepared: Any, request: Request) -> str | None:
        if self._cache is None or not provider.config.get("cache", provider.kind == "model"):
            return None
        # Without the repeat index, five repeats would be one answer counted five times.
        return digest([type(provider).__name__, prepared, request.repeat])

    def _limiter(self, provider: Provider) -> Limiter:
        if (lane := provider.lane) not in self._limiters:
            provider.warm_up()
            cap = self._settings.max_concurrency
            if known := provider.most_in_flight:
                self._limiters[lane] = Limiter(cap or known, cap or known)
            elif provider.kind == "app":
                self._limiters[lane] = Limiter(cap or APP_CONCURRENCY, cap or APP_CONCURRENCY)
            else:
                self._limiters[lane] = Limiter(MODEL_START, cap or MODEL_CEILING)
        return self._limiters[lane]

    async def _deliver(self, provider: Provider, sender: Sender, prepared: Any, request: Request) -> Reply:
        limiter = self._limiter(provider)
        async with limiter:
            attempts, retries_used, successes_seen = 0, 0, limiter.successes
            while True:
                attempts += 1
                try:
                    reply = await self._attempt(provider, sender, prepared, request)
                except BudgetSpent:
                    raise
                except ProviderError as error:
                    overloaded = error.fault == "overloaded"
                    if overloaded and limiter.successes > successes_seen and retries_used:
                        retries_used -= 1
                    successes_seen = limiter.successes
                    if attempts >= MOST_ATTEMPTS or retries_used >= self._retries(provider, error, limiter):
                        raise self._giving_up(provider, error, attempts, limiter) from None
                    backoff = min(self._backoff * 2**retries_used, LONGEST_BACKOFF_SECONDS)
                    retries_used += 1
                    wait = error.retry_after or backoff * random.uniform(0.75, 1)
                    self._tell(provider, "attempt {} failed, trying again in {:.1f} s: {}", attempts, wait, error)
                    await (limiter.refused(wait) if overloaded else asyncio.sleep(wait))
                    continue
                limiter.succeeded(reply.latency_ms / 1000)
                self._tell(
                    provider,
                    "answered in {:,.0f} ms, {.input:,} tokens in and {.output:,} out, up to {} calls at once",
                    *(reply.latency_ms, reply.usage, reply.usage, limiter.limit),
                )
                if delay_ms := provider.spec.delay_ms or self._settings.delay_ms:
                    await asyncio.sleep(delay_ms / 1000)
                return reply

    async def _attempt(self, provider: Provider, sender: Sender, prepared: Any, request: Request) -> Reply:
        seconds = provider.config.get("timeoutMs", 0) / 1000 or self._timeout
        async with self._cap:
            if self.halted and provider.kind != "instant":
                raise ProviderError(f"not called, because the run was halted: {self.halted}")
            await sender.get_ready()
            started = time.perf_counter()
            try:
                with self.budget.call(provider, request) as pay:
                    async with asyncio.timeout(seconds):
                        reply = await sender.send(prepared, request)
                    pay(reply := await provider.priced(reply))
            except TimeoutError:
                raise ProviderError(f"timed out after {seconds:g} s", "timeout") from None
        return reply if reply.latency_ms else replace(reply, latency_ms=round((time.perf_counter() - started) * 1e3, 2))

    def _retries(self, provider: Provider, error: ProviderError, limiter: Limiter) -> int:
        allowed = int(provider.config.get("maxRetries", DEFAULT_RETRIES))
        hopeless = limiter.lost_calls >= LOST_CALLS_WHEN_DOWN or (error.retry_after or 0) > limits.RETRY_WAIT_SECONDS
        if hopeless or error.fault in ("permanent", "fatal"):
            return 0
        # An app that timed out may still have acted on the request.
        return min(allowed, int(provider.kind == "model")) if error.fault == "timeout" else allowed

    def _giving_up(self, provider: Provider, error: ProviderError, attempts: int, limiter: Limiter) -> ProviderError:
        # Redacted before it is shortened, since half a secret would no longer be recognised.
        message = excerpt(self._surroundings.secrets.redact(str(error)), 600)
        if (wait := error.retry_after or 0) > limits.RETRY_WAIT_SECONDS:
            message += f" (it asks for a wait of {wait:,.0f} s, over the limit of {limits.RETRY_WAIT_SECONDS:g} s)"
        if error.fault == "fatal":
            self.halted = self.halted or f"{provider.spec.name} answered {message}"
        elif error.fault != "permanent":
            limiter.lost_calls += 1
        return ProviderError(message + f" ({attempts} attempts)" * (attempts > 1), error.fault, status=error.status)
