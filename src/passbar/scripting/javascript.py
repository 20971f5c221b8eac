"""Inline JavaScript and JavaScript regexes, run in-process on QuickJS under time and memory limits."""

import re
import threading
import time
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import msgspec
import quickjs

from passbar.core import limits
from passbar.scripting.errors import Answer, ScriptError, ScriptTimeout

# Values cross as JSON in both directions: the binding would cut a raw string at its first NUL.
_PRELUDE = """
globalThis.console = new Proxy({}, {get: () => () => {}});
const __wellFormed = (key, value) => typeof value === 'string' ? value.toWellFormed() : value;
const __thrown = (error) => JSON.stringify({
  thrown: String(error).toWellFormed(),
  broken: error instanceof ReferenceError || error instanceof InternalError || error === null,
});
const __returned = (value) => JSON.stringify({value}, __wellFormed);
let __settled = null;
const __wrap = (user) => (packed) => {
  try {
    const args = JSON.parse(packed);
    // Checks written for promptfoo call `context.provider.id()`. It still prints as the id.
    const provider = args[1]?.providerResponse && args[1].provider, id = provider?.id;
    if (id) provider.id = Object.assign(() => id, {toString: () => id, toJSON: () => id});
    let value = user(...args);
    if (typeof value === 'function') value = value(...args);
    if (!(value instanceof Promise)) return __returned(value);
    __settled = null;
    value.then(__returned).catch(__thrown).then((text) => { __settled = text; });
    return null;
  } catch (error) {
    return __thrown(error);
  }
};
const __searcher = (pattern) => {
  const regex = new RegExp(pattern);
  return (packed) => JSON.stringify(regex.exec(JSON.parse(packed))?.[0].toWellFormed() ?? null);
};
"""
_PYTHON_REGEX_FLAGS = re.compile(r"\(\?([ims]+)\)")
# A module that imports what cannot be found is parsed, and never run.
_UNLINKABLE = 'import "passbar:nothing";'

_encode = msgspec.json.Encoder(enc_hook=str).encode
_decode_answer = msgspec.json.Decoder(Answer).decode


def candidate_bodies(code: str) -> list[str]:
    """The ways to read a snippet, likeliest first: an expression, `statements; expression`, a body."""
    code = code.strip().rstrip(";")
    bodies = [f"return (\n{code}\n);"]
    if not re.search(r"(?:^|[;{})\n])\s*return\b", code):
        ends = [match.end() for match in re.finditer(r"[;\n]", code)]
        bodies += [f"{code[:end]}\nreturn (\n{code[end:]}\n);" for end in reversed(ends[-20:])]
    return [*bodies, code]


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]


def _stopped(error: Exception, seconds: float) -> ScriptError:
    return ScriptTimeout(seconds) if "interrupted" in _first_line(error) else ScriptError(_first_line(error))


class _Interpreter:
    def __init__(self) -> None:
        self._context = quickjs.Context()
        self._context.set_memory_limit(limits.INLINE_JAVASCRIPT_BYTES)
        self._context.eval(_PRELUDE)
        self.compile = lru_cache(maxsize=2048)(self._compile)
        self._searcher = lru_cache(maxsize=2048)(self._compile_regex)

    def _compile(self, code: str, parameters: tuple[str, ...]) -> Any:
        kind = "async function" if re.search(r"\bawait\b", code) else "function"
        for body in candidate_bodies(code):
            try:
                return self._context.eval(f"__wrap({kind} ({', '.join(parameters)}) {{ {{\n{body}\n}} }})")
            except quickjs.JSException as error:
                reason = _first_line(error)
        raise ScriptError(f"the JavaScript does not compile: {reason}")

    def _compile_regex(self, pattern: str) -> Any:
        try:
            return self._context.eval(f"__searcher({_encode(pattern).decode()})")
        except quickjs.JSException as error:
            flags = _PYTHON_REGEX_FLAGS.match(pattern)
            hint = f" JavaScript has no leading flags: write (?{flags[1]}:{pattern[flags.end() :]})" if flags else ""
            raise ScriptError(f"/{pattern}/ is not a valid JavaScript regex ({_first_line(error)}).{hint}") from None

    def parses(self, code: str) -> bool:
        """As CommonJS or as an ES module. Neither reading runs the code."""
        for parse, text in (
            (self._context.eval, f"throw 0; (function () {{{code}\n}})"),
            (self._context.module, _UNLINKABLE + code),
        ):
            try:
                parse(text)
            except (quickjs.JSException, ValueError) as error:
                if str(error).startswith(("0", "ReferenceError")):
                    return True
        return False

    def run(self, code: str, parameters: tuple[str, ...], arguments: Sequence[Any], seconds: float) -> Any:
        self._context.set_time_limit(seconds)
        function = self.compile(code, parameters)
        try:
            packed = function(_encode(arguments).decode()) or self._settle(seconds)
        except quickjs.JSException as error:
            raise _stopped(error, seconds) from None
        return _decode_answer(packed).unwrap()

    def search(self, pattern: str, text: str, seconds: float) -> str | None:
        self._context.set_time_limit(seconds)
        try:
            found: str | None = msgspec.json.decode(self._searcher(pattern)(_encode(text).decode()))
        except quickjs.JSException as error:
            raise _stopped(error, seconds) from None
        return found

    def _settle(self, seconds: float) -> str:
        # Each job has the time limit to itself, so an endless chain of promises needs a bound of its own.
        deadline = time.monotonic() + seconds
        while self._context.execute_pending_job():
            if time.monotonic() > deadline:
                # The chain would go on in the next call's turn.
                del _per_thread.interpreter
                raise ScriptTimeout(seconds)
        if settled := self._context.eval("__settled"):
            if "InternalError: interrupted" in settled:
                raise ScriptTimeout(seconds)
            return str(settled)
        raise ScriptError("the JavaScript returned a promise that never settles")


# A QuickJS runtime crashes if two threads touch it.
_per_thread = threading.local()


def _interpreter() -> _Interpreter:
    if not hasattr(_per_thread, "interpreter"):
        _per_thread.interpreter = _Interpreter()
    interpreter: _Interpreter = _per_thread.interpreter
    return interpreter


def check_syntax(code: str, parameters: tuple[str, ...]) -> None:
    _interpreter().compile(code, parameters)


def parses(code: str) -> bool:
    return _interpreter().parses(code)


def run(code: str, parameters: tuple[str, ...], arguments: Sequence[Any], seconds: float | None = None) -> Any:
    """Run a snippet. If it evaluates to a function, that is called with the same arguments."""
    return _interpreter().run(code, parameters, arguments, seconds or limits.INLINE_JAVASCRIPT_SECONDS)


def search(pattern: str, text: str, seconds: float | None = None) -> str | None:
    """The first match of a JavaScript regex. It runs under the time limit, so backtracking cannot hang a run."""
    return _interpreter().search(pattern, text, seconds or limits.INLINE_JAVASCRIPT_SECONDS)
