"""A worker's calls, from both ends. The driver makes those to an address, and the worker runs the suite's own code."""

import time
from collections.abc import Awaitable, Callable, Sequence
from contextvars import ContextVar
from itertools import count
from typing import Any, TypeVar

from msgspec.structs import replace

from passbar.checks import geval_steps
from passbar.checks.base import Trial
from passbar.core.errors import PassbarError
from passbar.core.plan import Case, Check, ProviderSpec, Settings
from passbar.core.results import Reply, Sample
from passbar.engine.cluster.link import DRIVER, Link
from passbar.engine.cluster.messages import KnownSpecs
from passbar.providers.base import Provider, Request, Surroundings
from passbar.providers.client import Accept, Client, Sender
from passbar.providers.runtime import Runtime

T = TypeVar("T")

# The number of the sample that is being scored, so that the driver knows on whose behalf a call is made.
on_behalf_of: ContextVar[int | None] = ContextVar("on_behalf_of", default=None)


class _Rejected(PassbarError):
    """The worker's check would not take the reply. The reason stays with the worker."""


class RelayedClient(Client):
    """The worker's end."""

    def __init__(self, surroundings: Surroundings, settings: Settings, link: Link, instant: set[str]) -> None:
        super().__init__(surroundings, settings)
        self._link, self._instant, self._specs = link, instant, KnownSpecs()
        self._tickets = count(1)
        self._accepts: dict[int, Accept] = {}
        self._rejections: dict[int, Exception] = {}
        self._finders: dict[str, Callable[[], Awaitable[Any]]] = {}

    def provider(self, spec: ProviderSpec) -> Provider:
        return super().provider(self._specs.same_as(spec))

    async def call(
        self, spec: ProviderSpec, request: Request, accept: Accept | None = None, sender: Sender | None = None
    ) -> Reply:
        if spec.identity in self._instant:
            return await super().call(spec, request, accept, sender)
        ticket = next(self._tickets) if accept else 0
        if accept:
            self._accepts[ticket] = accept
        try:
            reply: Reply = await self._link.ask(DRIVER, "call", on_behalf_of.get(), spec, request, ticket)
        except _Rejected:
            raise self._rejections.pop(ticket) from None
        finally:
            self._accepts.pop(ticket, None)
        return reply

    async def once(self, key: str, find_out: Callable[[], Awaitable[T]]) -> T:
        self._finders.setdefault(key, find_out)
        found: T = await super().once(key, lambda: self._link.ask(DRIVER, "once", None, key))
        return found

    async def find_out(self, key: str) -> Any:
        return await self._finders[key]()

    async def accept(self, ticket: int, reply: Reply) -> None:
        try:
            self._accepts[ticket](reply)
        except Exception as error:
            self._rejections[ticket] = error
            raise _Rejected from None

    async def get_ready(self, spec: ProviderSpec) -> None:
        await self.provider(spec).get_ready()

    async def send(self, spec: ProviderSpec, request: Request) -> Reply:
        provider, started = self.provider(spec), time.perf_counter()
        # Prepared again, since the suite's folder has another path here.
        reply = await provider.send(provider.prepare(request), request)
        # Timed here: the way to the driver and back is not the app's latency.
        return replace(reply, latency_ms=reply.latency_ms or round((time.perf_counter() - started) * 1e3, 2))


class _OnWorker:
    def __init__(self, link: Link, worker: str, provider: Provider) -> None:
        self._link, self._worker, self._provider = link, worker, provider

    async def get_ready(self) -> None:
        if type(self._provider).get_ready is not Provider.get_ready:
            await self._link.ask(self._worker, "get_ready", self._provider.spec)

    async def send(self, prepared: Any, request: Request) -> Reply:
        reply: Reply = await self._link.ask(self._worker, "send", self._provider.spec, request)
        return reply


class BorrowedSteps:
    """The worker's view of G-Eval's stored steps."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self.known: dict[str, list[str]] = {}

    def stored_steps(self, key: str) -> list[str] | None:
        return self.known.get(key)

    async def steps_for(self, trial: Trial, criteria: str, fields: Sequence[str]) -> list[str]:
        assert trial.check.judge
        about = (trial.check, trial.case, trial.sample, trial.repeat, criteria, fields)
        steps, replies = await self._link.ask(DRIVER, "steps", on_behalf_of.get(), *about)
        trial.judge_replies += replies
        key = geval_steps.steps_key(criteria, fields, trial.check.judge)
        return self.known.setdefault(key, steps)


class Switchboard:
    """The driver's end."""

    def __init__(self, link: Link, runtime: Runtime) -> None:
        self._link, self._runtime, self._specs = link, runtime, KnownSpecs()

    async def call(self, worker: str, spec: ProviderSpec, request: Request, ticket: int) -> Reply:
        spec, client, redact = self._specs.same_as(spec), self._runtime.client, self._runtime.secrets.redact
        provider = client.provider(spec)
        sender = None if provider.address else _OnWorker(self._link, worker, provider)

        async def accept(reply: Reply) -> None:
            # A judge's reply may be quoted in part, and the worker does not know which secrets to look for.
            await self._link.ask(worker, "accept", ticket, redact(reply))

        reply = await client.call(spec, request, accept if ticket else None, sender)
        return redact(reply) if ticket else reply

    async def once(self, worker: str, key: str) -> Any:
        """The first worker to ask is the one that finds out."""
        return await self._runtime.client.once(key, lambda: self._link.ask(worker, "find_out", key))

    async def steps(
        self, worker: str, check: Check, case: Case, sample: Sample, repeat: int, criteria: str, fields: Sequence[str]
    ) -> tuple[list[str], list[Reply]]:
        """With the replies that wrote them, if any did, so that their cost is counted."""
        assert check.judge
        check = replace(check, judge=self._specs.same_as(check.judge))
        trial = Trial(check, case, sample, self._runtime, check.value, sample.reply.output, repeat=repeat)
        return await geval_steps.steps_for(trial, criteria, fields), trial.judge_replies
