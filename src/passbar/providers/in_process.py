"""A Python object of this process as a provider, such as a user's own judge class."""

from collections.abc import Awaitable, Callable
from typing import Any

from passbar.core.errors import PassbarError
from passbar.core.plan import ProviderSpec
from passbar.core.results import Reply
from passbar.providers.base import Provider, Request, Surroundings
from passbar.providers.errors import ProviderError
from passbar.providers.runtime import Runtime

Answerer = Callable[[Request], Awaitable[Reply]]


class InProcess(Provider):
    """Its code can change unseen, so it is paced as an app is, and cached only if `config.cache` says so."""

    def __init__(self, spec: ProviderSpec, surroundings: Surroundings, answer: Answerer) -> None:
        super().__init__(spec, surroundings)
        self._answer = answer

    def prepare(self, request: Request) -> Any:
        return self.spec.identity, request.prompt, request.schema, request.top_logprobs, request.embedding

    async def send(self, prepared: Any, request: Request) -> Reply:
        try:
            return await self._answer(request)
        except PassbarError:
            raise
        except Exception as error:
            raise ProviderError(f"{type(error).__name__}: {error}") from error


def plug_in(runtime: Runtime, spec: ProviderSpec, answer: Answerer) -> None:
    """In this runtime, `answer` takes every call to `spec`, whatever its id."""
    runtime.client.plug_in(spec, lambda spec, surroundings: InProcess(spec, surroundings, answer))
