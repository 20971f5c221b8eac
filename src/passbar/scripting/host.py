"""The one way to run a user's script, whatever its language and whether it is inline or in a file."""

import asyncio
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from passbar.core import limits
from passbar.core.errors import PassbarError, did_you_mean
from passbar.core.files import is_file_reference, read_text, split_reference
from passbar.core.hashing import digest
from passbar.core.plan import Language, Script
from passbar.scripting.errors import Answer, ScriptError
from passbar.scripting.workers import WorkerPool

_LANGUAGES: dict[str, Language] = {".py": "python"}
_CHECK_WORKERS = max(4, os.cpu_count() or 1)


class Hook(NamedTuple):
    """A place where a script plugs in."""

    # The function that a Python file is expected to have, unless the suite names another.
    python_function: str
    parameters: tuple[str, ...]
    seconds: float = limits.SCRIPT_SECONDS
    workers: int = _CHECK_WORKERS


ASSERTION = Hook("get_assert", ("output", "context"))
TRANSFORM = Hook("get_transform", ("output", "context"))


def is_script_file(reference: object) -> bool:
    return is_file_reference(reference) and Path(split_reference(str(reference))[0]).suffix.lower() in _LANGUAGES


def load_script(source: str, folder: Path, hook: Hook, inline_language: Language = "javascript") -> Script:
    """A `file://` reference or inline code as a Script. What cannot run is refused now, before any paid call."""
    if not is_file_reference(source):
        script = Script(inline_language, code=source)
        check_syntax(script, hook)
        return script
    path, function = split_reference(source)
    language = _LANGUAGES.get(Path(path).suffix.lower())
    if language is None:
        raise PassbarError(f"{path} is not a script. Use a file that ends in {', '.join(_LANGUAGES)}.")
    code = read_text(folder / path)
    _require_python_function(code, path, function or hook.python_function)
    return Script(language, path=path, function=function, file_digest=digest(code))


def check_syntax(script: Script, hook: Hook) -> None:
    if script.language == "javascript":
        from passbar.scripting import javascript

        javascript.check_syntax(script.code, hook.parameters)
        return
    from passbar.scripting.python_worker import compile_inline

    try:
        compile_inline(script.code, hook.parameters)
    except SyntaxError as error:
        raise ScriptError(f"the Python does not compile: {error.msg} (line {error.lineno} of the snippet)") from None


def _require_python_function(code: str, path: str, function: str) -> None:
    import symtable

    try:
        names = symtable.symtable(code, path, "exec").get_identifiers()
    except SyntaxError as error:
        # Another interpreter may know newer syntax than ours.
        if "PROMPTFOO_PYTHON" in os.environ:
            return
        raise ScriptError(f"{path}:{error.lineno} does not compile: {error.msg}") from None
    if function.partition(".")[0] not in names and "import *" not in code:
        hint = did_you_mean(function, names) or f" Define it, or name another as file://{path}:name."
        raise ScriptError(f'{path} has no function "{function}".{hint}')


def reads(script: Script, parameter: str) -> bool:
    """Whether an argument is worth building: inline code that never names it cannot read it."""
    return bool(script.path) or parameter in script.code or "=>" in script.code[:40] or "function" in script.code


class ScriptHost:
    def __init__(self, folder: Path, env: Mapping[str, str]) -> None:
        self._folder = folder
        self._env = env
        self._pools: dict[tuple[str, str, int], WorkerPool] = {}

    async def call(self, script: Script, hook: Hook, *arguments: Any) -> Any:
        """The script's result. Raises ScriptRaised if it threw, and ScriptError if it is broken."""
        return (await self.answer(script, hook, *arguments)).unwrap()

    async def answer(self, script: Script, hook: Hook, *arguments: Any, python: str | None = None) -> Answer:
        if script.language == "javascript":
            from passbar.scripting import javascript

            return Answer(javascript.run(script.code, hook.parameters, arguments))
        path = str(self._folder / script.path) if script.path else ""
        request = {
            "path": path,
            "function": script.function or hook.python_function,
            "code": script.code,
            "parameters": hook.parameters,
            "arguments": arguments,
        }
        return await self._pool(python or self._python(), script, hook).call(request, hook.seconds)

    def _python(self) -> str:
        """The interpreter that has the user's packages, which under pipx or uv is not ours."""
        if chosen := self._env.get("PROMPTFOO_PYTHON"):
            return chosen
        if active := self._env.get("VIRTUAL_ENV"):
            return os.path.join(active, "Scripts" if os.name == "nt" else "bin", "python")  # noqa: PTH118
        return sys.executable

    def _pool(self, python: str, script: Script, hook: Hook) -> WorkerPool:
        # Scripts of different folders may have neighbours of the same name, so they do not share a process.
        key = (python, script.path.rpartition("/")[0], hook.workers)
        if key not in self._pools:
            command = [python, str(Path(__file__).with_name("python_worker.py"))]
            self._pools[key] = WorkerPool(command, self._folder, self._env, hook.workers)
        return self._pools[key]

    async def close(self) -> None:
        await asyncio.gather(*(pool.close() for pool in self._pools.values()))
