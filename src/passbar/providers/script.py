"""The user's own app as a function in a file."""

from functools import cached_property
from typing import Any

from passbar.core.files import FILE_PREFIX
from passbar.core.hashing import digest
from passbar.core.plan import ProviderSpec
from passbar.core.results import Reply
from passbar.providers.app_reply import reply_from
from passbar.providers.base import Provider, Request, Surroundings, providers
from passbar.providers.errors import ProviderError
from passbar.providers.limiter import MODEL_CEILING
from passbar.scripting.context import describe_case
from passbar.scripting.errors import ScriptError
from passbar.scripting.host import Hook, load_script

# The client's timeout and concurrency limit apply, so the hook sets none that could be reached first.
CALL_API = Hook("call_api", ("prompt", "options", "context"), seconds=24 * 3600, workers=MODEL_CEILING)


class ScriptProvider(Provider):
    def __init__(self, spec: ProviderSpec, surroundings: Surroundings) -> None:
        super().__init__(spec, surroundings)
        reference = FILE_PREFIX + spec.id.removeprefix("python:").removeprefix(FILE_PREFIX)
        self._script = load_script(reference, surroundings.folder, CALL_API)

    @cached_property
    def _code_digest(self) -> str:
        """The file and the neighbours that it may import. Only needed when the suite asks for caching."""
        path = self.surroundings.folder / self._script.path
        files = sorted([*path.parent.glob(f"*{path.suffix}"), *path.parent.glob(f"[!.]*/*{path.suffix}")])
        return digest([digest(file.read_bytes()) for file in files])

    def prepare(self, request: Request) -> Any:
        options = {"id": self.spec.id, "config": {"basePath": str(self.surroundings.folder), **self.config}}
        context = {
            "vars": request.vars,
            "prompt": {"raw": request.prompt, "config": request.config},
            "test": describe_case(request.case, request.vars) if request.case else None,
            "repeatIndex": request.repeat,
        }
        return (request.prompt, options, context), self.config.get("cache") and self._code_digest

    async def send(self, prepared: Any, request: Request) -> Reply:
        python = self.config.get("pythonExecutable")
        try:
            answer = await self.surroundings.scripts.answer(self._script, CALL_API, *prepared[0], python=python)
            returned = answer.unwrap()
        except ScriptError as error:
            raise ProviderError(str(error)) from None
        # Timed inside the worker: starting it and importing the app are not the app's latency.
        return reply_from({"latencyMs": answer.milliseconds} | returned if isinstance(returned, dict) else returned)


providers.add("python", ScriptProvider)
providers.add(".py", ScriptProvider)
