"""The user's own app as a Python function or a JavaScript class in a file."""

from functools import cached_property
from typing import Any

from passbar.core.files import FILE_PREFIX, read_text, split_reference
from passbar.core.hashing import digest
from passbar.core.plan import ProviderSpec
from passbar.core.results import Reply
from passbar.providers.app_reply import reply_from
from passbar.providers.base import Provider, Request, Surroundings, providers
from passbar.providers.errors import ProviderError
from passbar.providers.limiter import MODEL_CEILING
from passbar.scripting.context import describe_case
from passbar.scripting.errors import ScriptError
from passbar.scripting.host import JAVASCRIPT_SUFFIXES, Hook, load_script

# The client's timeout and concurrency limit apply, so the hook sets none that could be reached first.
CALL_API = Hook("call_api", ("prompt", "options", "context"), 24 * 3600, MODEL_CEILING, method="callApi")
CALL_EMBEDDING_API = CALL_API._replace(python_function="call_embedding_api", method="callEmbeddingApi")


def call_options(provider: Provider) -> dict[str, Any]:
    return {"id": provider.spec.id, "config": {"basePath": str(provider.surroundings.folder), **provider.config}}


def call_context(request: Request) -> dict[str, Any]:
    return {
        "vars": request.vars,
        "prompt": {"raw": request.prompt, "config": request.config},
        "test": describe_case(request.case, request.vars) if request.case else None,
        "repeatIndex": request.repeat,
    }


class ScriptProvider(Provider):
    def __init__(self, spec: ProviderSpec, surroundings: Surroundings) -> None:
        super().__init__(spec, surroundings)
        reference = FILE_PREFIX + spec.id.removeprefix("python:").removeprefix(FILE_PREFIX)
        code = read_text(surroundings.folder / split_reference(reference)[0])
        only_embeds = "call_embedding_api" in code and "call_api" not in code
        hook = CALL_EMBEDDING_API if only_embeds else CALL_API
        self._script = load_script(reference, surroundings.folder, hook, env={**self.env, **self._own_env})
        self._options = call_options(self)

    @cached_property
    def _own_env(self) -> dict[str, str]:
        python = self.config.get("pythonExecutable")
        return self.spec.env | ({"PROMPTFOO_PYTHON": str(python)} if python else {})

    @cached_property
    def _code_digest(self) -> str:
        """The file and the neighbours that it may import. Only needed when the suite asks for caching."""
        path = self.surroundings.folder / self._script.path
        suffixes = (".py",) if self._script.language == "python" else JAVASCRIPT_SUFFIXES
        files = sorted(file for pattern in ("*", "[!.]*/*") for file in path.parent.glob(pattern))
        return digest([digest(file.read_bytes()) for file in files if file.suffix in suffixes and file.is_file()])

    def prepare(self, request: Request) -> Any:
        arguments = (request.prompt, self._options, call_context(request))
        return arguments, request.embedding, self.config.get("cache") and self._code_digest

    async def send(self, prepared: Any, request: Request) -> Reply:
        prompt, options, context = prepared[0]
        hook = CALL_EMBEDDING_API if request.embedding else CALL_API
        is_python = self._script.language == "python"
        arguments = (prompt, options, context) if is_python else (prompt, context, {})
        try:
            answer = await self.surroundings.scripts.answer(
                self._script, hook, *arguments, env=self._own_env, options=None if is_python else options
            )
            returned = answer.unwrap()
        except ScriptError as error:
            raise ProviderError(str(error)) from None
        if isinstance(returned, dict):
            # Timed inside the worker: starting it and importing the app are not the app's latency.
            returned = {"latencyMs": answer.milliseconds} | returned
            if request.embedding:
                returned["output"] = returned.get("embedding")
        return reply_from(returned)


for _key in ("python", ".py", *JAVASCRIPT_SUFFIXES):
    providers.add(_key, ScriptProvider)
