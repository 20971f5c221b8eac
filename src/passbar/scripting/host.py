"""The one way to run a user's script, whatever its language and whether it is inline or in a file."""

import asyncio
import os
import re
import threading
import time
from collections.abc import Callable, Coroutine, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from passbar.core import limits
from passbar.core.errors import PassbarError, did_you_mean
from passbar.core.files import is_file_reference, read_text, split_reference
from passbar.core.hashing import digest
from passbar.core.plan import Language, Script
from passbar.scripting import runtimes
from passbar.scripting.commands import run_command, split_command
from passbar.scripting.errors import Answer, ScriptError, ScriptTimeout
from passbar.scripting.patience import Patience
from passbar.scripting.workers import Call, WorkerPool

T = TypeVar("T")

JAVASCRIPT_SUFFIXES = (".js", ".cjs", ".mjs", ".ts", ".cts", ".mts")
_LANGUAGES: dict[str, Language] = {".py": "python"}
_LANGUAGES.update(dict.fromkeys(JAVASCRIPT_SUFFIXES, "javascript"))
_UNNAMED_EXPORTS = r"export\s*\*|exports\s*\[|(exports\s*=|\.\.\.)\s*require|\(\s*(module\.)?exports\b"
_CHECK_WORKERS = max(4, os.cpu_count() or 1)


class Hook(NamedTuple):
    """A place where a script plugs in."""

    # The function that a Python file is expected to have, unless the suite names another.
    python_function: str
    parameters: tuple[str, ...]
    seconds: float = limits.SCRIPT_SECONDS
    # With 1, every call sees the state that the calls before it left. None is as many as the cores can keep busy.
    workers: int | None = None
    # Whether the file may give a plain value instead of a function. Functions inside it arrive as file:// references.
    values: bool = False
    # Whether a function that returns nothing gives its last argument, as it left it.
    mutates: bool = False
    # The method to call when JavaScript exports a class or an object.
    method: str = ""


ASSERTION = Hook("get_assert", ("output", "context"))
TRANSFORM = Hook("get_transform", ("output", "context"))
_PARSE_ONLY = Hook("", ())


def is_script_file(reference: object) -> bool:
    return is_file_reference(reference) and Path(split_reference(str(reference))[0]).suffix.lower() in _LANGUAGES


def load_script(
    source: str,
    folder: Path,
    hook: Hook,
    inline_language: Language = "javascript",
    env: Mapping[str, str] | None = None,
) -> Script:
    """A `file://` reference or inline code as a Script. What cannot run is refused now, before any paid call."""
    env = env or os.environ
    if not is_file_reference(source):
        script = Script(inline_language, code=source)
        require_runtime(script, env)
        check_syntax(script, hook)
        return script
    path, function = split_reference(source)
    language = _LANGUAGES.get(Path(path).suffix.lower())
    if language is None:
        raise PassbarError(f"{path} is not a script. Use a file that ends in {', '.join(_LANGUAGES)}.")
    code = read_text(folder / path)
    script = Script(language, path=path, function=function, file_digest=digest(code))
    require_runtime(script, env)
    if language == "javascript":
        _require_export(code, path, function)
        if not _quickjs_parses(code):
            call_now(Script(language, path=path), _PARSE_ONLY, folder, env)
    elif name := function or hook.python_function:
        _require_python_function(code, path, name, is_ours="PROMPTFOO_PYTHON" not in env)
    return script


def require_runtime(script: Script, env: Mapping[str, str]) -> None:
    if script.language == "python":
        runtimes.find_python(env)
    elif script.path:
        runtimes.find_node(env, script.path)
    elif feature := runtimes.node_feature(script.code):
        runtimes.find_node(env, f"JavaScript that uses `{feature}`")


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


@lru_cache(maxsize=64)
def _quickjs_parses(code: str) -> bool:
    """Starting Node takes far longer, so it is asked only about TypeScript and about what QuickJS rejects."""
    from passbar.scripting import javascript

    return javascript.parses(code)


def _require_export(code: str, path: str, function: str | None) -> None:
    """Only what the text rules out. To know more, the file would have to run."""
    name = (function or "default").partition(".")[0]
    if name == "default":
        if not re.search(r"\bdefault\b|\bexports\b|\bexport\s*=", code):
            names = re.findall(r"\bexport\s+(?:async\s+)?\w+\s+([\w$]+)", code) or ["name"]
            raise ScriptError(f"{path} has no default export. Add one, or name one as file://{path}:{names[0]}.")
    elif not re.search(rf"(?<![\w$]){re.escape(name)}(?![\w$])|{_UNNAMED_EXPORTS}", code):
        hint = did_you_mean(name, set(re.findall(r"[\w$]+", code)))
        raise ScriptError(f'{path} has no export "{name}".{hint}')


def _require_python_function(code: str, path: str, function: str, is_ours: bool) -> None:
    import symtable

    try:
        names = symtable.symtable(code, path, "exec").get_identifiers()
    except SyntaxError as error:
        # Another interpreter may know newer syntax than ours.
        if not is_ours:
            return
        raise ScriptError(f"{path}:{error.lineno} does not compile: {error.msg}") from None
    if function.partition(".")[0] not in names and "import *" not in code:
        hint = did_you_mean(function, names) or f" Define it, or name another as file://{path}:name."
        raise ScriptError(f'{path} has no function "{function}".{hint}')


def reads(script: Script, parameter: str) -> bool:
    """Whether an argument is worth building: inline code that never names it cannot read it."""
    return bool(script.path) or parameter in script.code or "=>" in script.code[:40] or "function" in script.code


class ScriptHost:
    def __init__(self, folder: Path, env: Mapping[str, str], cores: int | None = None) -> None:
        self._folder = folder.absolute()
        self._usual_workers = cores or _CHECK_WORKERS
        self._env = env
        self._pools: dict[Any, WorkerPool] = {}
        self._known: dict[Any, tuple[WorkerPool, int, dict[str, Any]]] = {}
        self._patience: dict[Any, Patience] = {}
        # These are numbered below 0, apart from the scripts that are called.
        self._only_loaded = 0

    async def call(self, script: Script, hook: Hook, *arguments: Any) -> Any:
        """The script's result. Raises ScriptRaised if it threw, and ScriptError if it is broken."""
        return (await self.answer(script, hook, *arguments)).unwrap()

    async def answer(
        self, script: Script, hook: Hook, *arguments: Any, env: Mapping[str, str] | None = None, options: Any = None
    ) -> Answer:
        """`env` adds variables, in a worker of its own. `options` is what a JavaScript class is constructed with."""
        # A snippet whose tags are filled in differently for each cell is one script, named by its digest.
        name = (script.file_digest or script.code, script.function, hook)
        if script.language == "javascript" and not script.path and not runtimes.node_feature(script.code):
            from passbar.scripting import javascript

            try:
                return Answer(self._in_process(name, javascript.run, script.code, hook.parameters, arguments))
            except ScriptError as error:
                if not runtimes.missed_node(error):
                    raise
        own_env = tuple(env.items()) if env else ()
        key = (script, hook, own_env, options and digest(options))
        if key not in self._known:
            self._known[key] = (
                self._pool(script, hook, own_env),
                len(self._known),
                self._describe(script, hook, options),
            )
        pool, number, described = self._known[key]
        patience = self._patience_with(("worker", name), hook.seconds)
        try:
            answer = await pool.call(Call(number, described, arguments, patience.seconds))
        except ScriptTimeout:
            patience.timeouts += 1
            raise
        patience.finished(answer.milliseconds / 1000)
        return answer

    async def load(self, script: Script, hook: Hook) -> None:
        """Raises ScriptError if the script cannot be loaded. It is not called."""
        self._only_loaded += 1
        call = Call(-self._only_loaded, self._describe(script, hook, None), None, lambda: hook.seconds)
        (await self._pool(script, hook, ()).call(call)).unwrap()

    def search(self, pattern: str, text: str) -> str | None:
        """The first match of a JavaScript regex."""
        from passbar.scripting import javascript

        return self._in_process(pattern, javascript.search, pattern, text)

    async def run_program(self, script: Script, *arguments: str) -> str:
        """What a command prints, or a Python file that is run as a program."""
        if script.language == "command":
            command = [*split_command(script.code, self._folder, self._env), *arguments]
        else:
            command = [runtimes.find_python(self._env), str(self._folder / script.path), *arguments]
        try:
            async with asyncio.timeout(limits.SCRIPT_SECONDS):
                return await run_command(command, self._folder, {**self._env, "PYTHONIOENCODING": "utf-8"})
        except TimeoutError:
            raise ScriptTimeout(limits.SCRIPT_SECONDS) from None

    def _patience_with(self, name: Any, seconds: float) -> Patience:
        return self._patience.get(name) or self._patience.setdefault(name, Patience(seconds))

    def _in_process(self, name: Any, run: Callable[..., T], *arguments: Any) -> T:
        patience, started = self._patience_with(name, limits.INLINE_JAVASCRIPT_SECONDS), time.perf_counter()
        try:
            result = run(*arguments, patience.seconds())
        except ScriptTimeout:
            patience.timeouts += 1
            raise
        patience.finished(time.perf_counter() - started)
        return result

    def _describe(self, script: Script, hook: Hook, options: Any) -> dict[str, Any]:
        """The script as a worker is told of it."""
        described = hook._asdict() | {"path": str(self._folder / script.path) if script.path else ""}
        if script.language == "python":
            return described | {"function": script.function or hook.python_function, "code": script.code}
        if script.path:
            return described | {"function": script.function, "options": options, "parse_only": hook is _PARSE_ONLY}
        from passbar.scripting.javascript import candidate_bodies

        return described | {"bodies": candidate_bodies(script.code)}

    def _pool(self, script: Script, hook: Hook, own_env: tuple[tuple[str, str], ...]) -> WorkerPool:
        is_node = script.language == "javascript"
        # Python files of different folders may have neighbours of the same name, so they do not share a process.
        key = (is_node or script.path.rpartition("/")[0], own_env, hook.workers)
        if key not in self._pools:
            env = {**self._env, **dict(own_env)}
            command = runtimes.node_command(env) if is_node else runtimes.python_command(env)
            self._pools[key] = WorkerPool(command, self._folder, env, hook.workers or self._usual_workers)
        return self._pools[key]

    async def close(self) -> None:
        await asyncio.gather(*(pool.close() for pool in self._pools.values()))


class BlockingHost:
    """For callers that cannot await. Its loop has a thread of its own, so it works inside another loop too."""

    def __init__(self, folder: Path, env: Mapping[str, str]) -> None:
        self._host = ScriptHost(folder, env)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def _wait(self, work: Coroutine[Any, Any, T]) -> T:
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result()
        finally:
            # After Ctrl-C, this stops the worker.
            future.cancel()

    def call(self, script: Script, hook: Hook, *arguments: Any) -> Any:
        return self._wait(self._host.call(script, hook, *arguments))

    def load(self, script: Script, hook: Hook) -> None:
        self._wait(self._host.load(script, hook))

    def close(self) -> None:
        self._wait(self._host.close())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()


def call_now(script: Script, hook: Hook, folder: Path, env: Mapping[str, str], *arguments: Any) -> Any:
    """One blocking call in a process of its own, for scripts that run while a suite loads."""
    host = BlockingHost(folder, env)
    try:
        return host.call(script, hook, *arguments)
    except ScriptError as error:
        if Path(script.path).name in str(error):
            raise
        raise ScriptError(f"{script.path}: {error}") from None
    finally:
        host.close()
