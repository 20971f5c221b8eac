"""Where the engine and users' own code run.

The engine has one event loop in a thread of its own, so a blocking call works in a notebook too, and connections and
pacing last from one test to the next. Users' judges and metrics never run there: they may block, or call back in.
"""

import asyncio
import contextlib
import dis
import inspect
import os
import threading
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from functools import cache, partial, wraps
from types import CodeType
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

# Threads start only as they are needed. The limits on calls in flight are elsewhere, and lower.
MOST_THREADS = 1024

_loops: list[asyncio.AbstractEventLoop] = []
_starting = threading.Lock()
# The loop that the caller awaits on, or the depth of the background loop that stands in for it.
_users_loop: ContextVar[asyncio.AbstractEventLoop | int] = ContextVar("users_loop", default=1)


def _keep_running(loop: asyncio.AbstractEventLoop) -> None:
    """A task that calls sys.exit stops its loop. Whoever awaits that task gets the exception if the loop goes on."""
    while True:
        with contextlib.suppress(SystemExit, KeyboardInterrupt):
            loop.run_forever()


def _loop(depth: int) -> asyncio.AbstractEventLoop:
    with _starting:
        while len(_loops) <= depth:
            _loops.append(asyncio.new_event_loop())
            threading.Thread(target=_keep_running, args=(_loops[-1],), name="passbar", daemon=True).start()
        return _loops[depth]


@cache
def _threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(MOST_THREADS, "passbar")


def _forget_threads() -> None:
    _loops.clear()
    _threads.cache_clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_threads)


def wait_for(work: Coroutine[Any, Any, T]) -> T:
    """Run `work` on the engine's loop, and block until it ends."""
    # This call blocks the loop that it is made from, so users' coroutines must go to another.
    blocked, context = asyncio._get_running_loop(), copy_context()
    context.run(_users_loop.set, _loops.index(blocked) + 1 if blocked in _loops else 1)
    future = context.run(asyncio.run_coroutine_threadsafe, work, _loop(0))
    try:
        return future.result()
    finally:
        future.cancel()


async def await_on_engine(work: Coroutine[Any, Any, T]) -> T:
    """As `wait_for`, but users' coroutines run on the caller's loop, to which their clients may be bound."""
    context = copy_context()
    context.run(_users_loop.set, asyncio.get_running_loop())
    return await asyncio.wrap_future(context.run(asyncio.run_coroutine_threadsafe, work, _loop(0)))


@cache
def _awaits(code: CodeType) -> bool:
    return any(instruction.opname == "YIELD_VALUE" for instruction in dis.get_instructions(code))


class UserCodeExit(Exception):
    """Users' code raised something that would stop an event loop, such as SystemExit or pytest.fail."""


async def _finished(call: Callable[[], Any]) -> Any:
    try:
        result = call()
        return await result if inspect.isawaitable(result) else result
    except (Exception, asyncio.CancelledError, GeneratorExit):
        raise
    except BaseException as error:
        raise UserCodeExit(repr(error)) from error


def _in_this_thread(call: Callable[[], Any]) -> Any:
    try:
        result = call()
        if inspect.iscoroutine(result) and not _awaits(result.cr_code):
            result.send(None)
    except StopIteration as stop:
        return stop.value
    except Exception:
        raise
    except BaseException as error:
        raise UserCodeExit(repr(error)) from error
    return result


async def call_user(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    """Call sync or async code without holding up other calls.

    An `async def` that awaits nothing, as in `return self.generate(prompt)`, blocks, so it gets a thread too.
    """
    call: Callable[[], Any] = partial(function, *arguments, **keywords)
    code = getattr(function, "__code__", None)
    if not (inspect.iscoroutinefunction(function) and code and _awaits(code)):
        result = await asyncio.wrap_future(_threads().submit(copy_context().run, _in_this_thread, call))
        if not inspect.isawaitable(result):
            return result
        call = partial(lambda pending: pending, result)
    home = _users_loop.get()
    loop = _loop(home) if isinstance(home, int) else home
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(_finished(call), loop))


async def call_either(asynchronous: Any, blocking: Any, call: Callable[[Any], Coroutine[Any, Any, T]]) -> T:
    """Use the async method of a pair, unless it is not implemented."""
    try:
        return await call(asynchronous)
    except NotImplementedError:
        return await call(blocking)


def _drained(arguments: Any, keywords: Any) -> tuple[Any, Any]:
    """A generator may call the user's application, or a metric, which must happen in the caller's own thread."""

    def drained(value: Any) -> Any:
        return list(value) if isinstance(value, Iterator) else value

    return list(map(drained, arguments)), {name: drained(value) for name, value in keywords.items()}


def blocking(function: Callable[P, Coroutine[Any, Any, T]], name: str) -> Callable[P, T]:
    @wraps(function)
    def call(*arguments: P.args, **keywords: P.kwargs) -> T:
        arguments, keywords = _drained(arguments, keywords)
        return wait_for(function(*arguments, **keywords))

    call.__name__ = call.__qualname__ = name
    return call


def awaitable(function: Callable[P, Coroutine[Any, Any, T]], name: str) -> Callable[P, Coroutine[Any, Any, T]]:
    @wraps(function)
    async def call(*arguments: P.args, **keywords: P.kwargs) -> T:
        arguments, keywords = _drained(arguments, keywords)
        return await await_on_engine(function(*arguments, **keywords))

    call.__name__ = call.__qualname__ = name
    return call
