"""The long-lived process that runs users' Python: one JSON request a line in, one JSON answer a line out.

It may run under the user's own interpreter, so it imports only the standard library and keeps to old syntax.
"""

from __future__ import annotations

import ast
import functools
import importlib.util
import json
import math
import os
import sys
import time
import types
from collections.abc import Awaitable, Callable, Iterator
from typing import Any

# Mistakes in the script, as opposed to a sound script throwing on a bad output.
BROKEN = (ImportError, NameError, SyntaxError, MemoryError, SystemExit)
# inspect.CO_VARARGS, without the time that importing inspect takes.
TAKES_ANY_ARGUMENTS = 4


@functools.lru_cache(maxsize=2048)
def compile_inline(code: str, parameters: tuple[str, ...]) -> Callable[..., Any]:
    """A snippet as a function. A final bare expression is its result."""
    import textwrap

    body = ast.parse(textwrap.dedent(code).strip(), "<inline>").body
    if body and isinstance(body[-1], ast.Expr):
        body[-1] = ast.copy_location(ast.Return(body[-1].value), body[-1])
    module: Any = ast.parse(f"def inline({', '.join(parameters)}): pass")
    module.body[0].body = body or module.body[0].body
    scope: dict[str, Any] = {"json": json, "math": math}
    exec(compile(module, "<inline>", "exec"), scope)
    function: Callable[..., Any] = scope["inline"]
    return function


def import_for(code: str) -> None:
    """Run the imports that a snippet opens with. Later ones may depend on what it does first."""
    import textwrap

    for statement in ast.parse(textwrap.dedent(code).strip()).body:
        if not isinstance(statement, (ast.Import, ast.ImportFrom)):
            break
        exec(compile(ast.Module([statement], []), "<inline>", "exec"), {})


@functools.cache
def load_module(path: str) -> Any:
    folder, file = os.path.split(path)
    name = file.rpartition(".")[0]
    if folder not in sys.path:
        sys.path.insert(0, folder)
    # A neighbour may have imported it already, and both must share its state.
    if getattr(sys.modules.get(name), "__file__", None) == path:
        return sys.modules[name]
    spec: Any = importlib.util.spec_from_file_location(name, path)
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(name, module)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        if sys.modules[name] is module:
            del sys.modules[name]
        raise
    return module


@functools.cache
def event_loop() -> Any:
    """One loop for the worker's life, so that async clients made at import keep working."""
    import asyncio

    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    return loop


def as_plain_data(value: Any) -> Any:
    for method in ("model_dump", "tolist", "isoformat"):
        if hasattr(value, method):
            return getattr(value, method)()
    if isinstance(value, (set, frozenset)):
        return list(value)
    return vars(value) if hasattr(value, "__dict__") else str(value)


encode = json.JSONEncoder(default=as_plain_data, ensure_ascii=False, allow_nan=False).encode


def frames(error: BaseException) -> Iterator[tuple[str, int]]:
    frame = error.__traceback__
    while frame:
        yield frame.tb_frame.f_code.co_filename, frame.tb_lineno
        frame = frame.tb_next


def describe(error: BaseException, path: str) -> str:
    line = dict(frames(error)).get(path)
    place = f" ({os.path.split(path)[1]}, line {line})" if line else ""
    return f"{type(error).__name__}: {error}".rstrip(": ") + place


def load(script: dict[str, Any]) -> Callable[..., Any]:
    if not script["path"]:
        return compile_inline(script["code"], tuple(script["parameters"]))
    found: Any = functools.reduce(getattr, script["function"].split("."), load_module(script["path"]))
    # Hooks are written with and without their last parameters, as JavaScript's can be.
    if isinstance(found, types.FunctionType) and not found.__code__.co_flags & TAKES_ANY_ARGUMENTS:
        return lambda *arguments: found(*arguments[: found.__code__.co_argcount])
    return (lambda *_: found) if script["values"] and not callable(found) else found


def answer(request: dict[str, Any], scripts: dict[int, Any], report_loaded: Callable[[], None]) -> str:
    script, loaded = request.get("script") or scripts[request["id"]], False
    path, arguments = script["path"], request["arguments"]
    try:
        if "script" in request:
            scripts[request["id"]] = {**script, "call": load(script)}
            report_loaded()
        if arguments is None:
            import_for(script["code"])
            return "{}"
        loaded = True
        started = time.perf_counter()
        value = scripts[request["id"]]["call"](*arguments)
        if isinstance(value, Awaitable):
            value = event_loop().run_until_complete(value)
        if isinstance(value, Iterator):
            value = list(value)
        loaded = False
        value = arguments[-1] if value is None and script["mutates"] else value
        result = {"value": value, "milliseconds": round((time.perf_counter() - started) * 1000, 3)}
        return encode(result)
    except BaseException as error:
        # With no frame but ours, the call itself failed: the function takes other arguments.
        never_entered = all(file == __file__ for file, _ in frames(error))
        broken = not loaded or never_entered or isinstance(error, BROKEN)
        return json.dumps({"thrown": describe(error, path), "broken": broken}, ensure_ascii=False)


def main() -> None:
    # The protocol moves to private descriptors, so that scripts can print and read freely.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    # Whatever the locale, printing cannot raise, and the log reads as UTF-8.
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    # This file's own folder must not shadow the user's modules.
    sys.path[:] = [os.path.realpath(os.curdir), *(entry for entry in sys.path if entry != os.path.split(__file__)[0])]

    def send(line: str) -> None:
        answers.write(b"\x1epassbar\x1e" + line.encode("utf-8", "replace") + b"\n")
        answers.flush()

    scripts: dict[int, Any] = {}
    for line in requests:
        send(answer(json.loads(line), scripts, lambda: send("")))


if __name__ == "__main__":
    main()
