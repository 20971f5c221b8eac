"""The user's own app as a command: `exec: python app.py`."""

from functools import cached_property
from typing import Any

from passbar.core.hashing import digest
from passbar.core.plan import ProviderSpec
from passbar.core.results import Reply
from passbar.core.text import json_text
from passbar.providers.base import Provider, Request, Surroundings, providers
from passbar.providers.errors import ProviderError
from passbar.providers.script import call_context, call_options
from passbar.scripting.commands import run_command, split_command
from passbar.scripting.errors import ScriptError


class CommandProvider(Provider):
    def __init__(self, spec: ProviderSpec, surroundings: Surroundings) -> None:
        super().__init__(spec, surroundings)
        self._command = split_command(spec.id.removeprefix("exec:"), surroundings.folder, self.env)

    @cached_property
    def _code_digest(self) -> str:
        """The files that the command names. Only needed when the suite asks for caching."""
        paths = [self.surroundings.folder / part for part in self._command if len(part) < 256]
        return digest([digest(path.read_bytes()) for path in paths if path.is_file()])

    def prepare(self, request: Request) -> Any:
        arguments = [request.prompt, json_text(call_options(self)), json_text(call_context(request))]
        return [*self._command, *arguments], self.config.get("cache") and self._code_digest

    async def send(self, prepared: Any, request: Request) -> Reply:
        try:
            return Reply(await run_command(prepared[0], self.surroundings.folder, self.env))
        except ScriptError as error:
            raise ProviderError(str(error)) from None


providers.add("exec", CommandProvider)
