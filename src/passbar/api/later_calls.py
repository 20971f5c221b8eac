"""The async calls that the body of an `evals_iterator` loop leaves to be run together when the loop ends."""

import asyncio
import contextlib
import contextvars
import inspect
import threading
from collections.abc import Coroutine, Iterator
from concurrent.futures import Future
from functools import partial
from typing import Any

from passbar.api.loops import call_user, wait_for
from passbar.api.observed import Observed, observing
from passbar.errors import EvaluationError


class _Call:
    def __init__(self, coroutine: Coroutine[Any, Any, Any]) -> None:
        self.coroutine, self.context = coroutine, contextvars.copy_context()
        self.observed = observing.get() or Observed()
        self.outcome: Future[Any] = Future()
        self.started = False

    async def run(self, turn: asyncio.Semaphore) -> None:
        async with turn:
            if self.outcome.set_running_or_notify_cancel():
                self.started = True
                try:
                    self.outcome.set_result(await self.coroutine)
                except (asyncio.CancelledError, GeneratorExit):
                    raise
                except BaseException as error:
                    # Also sys.exit, pytest.fail and pytest.skip, which belong to the caller's thread.
                    self.outcome.set_exception(error)

    async def on_callers_loop(self) -> Any:
        """Whichever loop comes to the call first runs it."""
        if self.started:
            return await asyncio.wrap_future(self.outcome)
        self.started = True
        return await self.coroutine

    def drop(self, *_: object) -> None:
        if not self.started:
            self.outcome.cancel()
            self.coroutine.close()


class AsyncCalls:
    def __init__(self) -> None:
        self._calls: list[_Call] = []
        # Tasks on the caller's own loops, and the calls behind those that `create_task` made.
        self._tasks: dict[asyncio.Future[Any], Observed] = {}
        self._behind: dict[object, _Call] = {}

    @contextlib.contextmanager
    def taking_tasks(self) -> Iterator[None]:
        """Programs written for DeepEval call `asyncio.create_task` in the body, where no loop may be running.

        If one is, as in a notebook, it stands still while the iterator ends, so its tasks must be able to move.
        """
        module: Any = asyncio
        with _swapping:
            if not _bodies:
                module.create_task = partial(_create_task, asyncio.create_task)
            _bodies[body := id(observing.get())] = self, asyncio._get_running_loop()
        try:
            yield
        finally:
            with _swapping:
                del _bodies[body]
                if not _bodies and getattr(module.create_task, "func", None) is _create_task:
                    module.create_task = module.create_task.args[0]

    def take(self, coroutine: Coroutine[Any, Any, Any], options: dict[str, Any]) -> Any:
        call = _Call(coroutine)
        if (loop := asyncio._get_running_loop()) is None:
            self._calls.append(call)
            return call.outcome
        task = loop.create_task(call.on_callers_loop(), **options)
        task.add_done_callback(call.drop)
        self._behind[task] = call
        return task

    def add(self, task: Any) -> None:
        if inspect.iscoroutine(task):
            self._calls.append(_Call(task))
        elif asyncio.isfuture(task):
            self._tasks[task] = observing.get() or Observed()
        elif not any(task is call.outcome for call in reversed(self._calls)):
            raise TypeError(f"dataset.evaluate takes a task or a coroutine, not a {type(task).__name__}.")

    def finish(self, at_once: int) -> list[tuple[Observed, BaseException]]:
        """Run every call to its end. Returns what they raised."""
        own = {}
        for task, observed in self._tasks.items():
            if (call := self._behind.get(task)) and not (call.started or task.done()):
                self._calls.append(call)
            elif not task.done() and task.get_loop().is_running():
                raise EvaluationError(
                    "a task is still running on this event loop, which evals_iterator would block. "
                    "Await it in the loop's body, or pass the call itself: dataset.evaluate(app(golden.input))."
                )
            else:
                own[task] = observed
        for task in own:
            if not task.done():
                task.get_loop().run_until_complete(asyncio.wait([task]))
        if self._calls:
            wait_for(call_user(self._run_all, at_once))
        ended: list[tuple[Any, Observed]] = [*own.items(), *((call.outcome, call.observed) for call in self._calls)]
        errors = [(observed, _raised(future)) for future, observed in ended]
        return [(observed, error) for observed, error in errors if error]

    async def _run_all(self, at_once: int) -> None:
        turn, loop = asyncio.Semaphore(at_once), asyncio.get_running_loop()
        tasks = [loop.create_task(call.run(turn), context=call.context) for call in self._calls]
        await asyncio.gather(*tasks, return_exceptions=True)

    def close(self) -> None:
        """After a loop that was left early, nothing is run."""
        for call in self._calls:
            call.drop()


# The loop bodies in progress in any thread, by the id of their Observed, with the event loop that each runs on.
_bodies: dict[int, tuple[AsyncCalls, asyncio.AbstractEventLoop | None]] = {}
# An abandoned iterator is closed by the garbage collector, which may run while this is held.
_swapping = threading.RLock()


def _create_task(usual: Any, /, coro: Any, **options: Any) -> Any:
    calls, home = _bodies.get(id(observing.get()), (None, None))
    if calls and asyncio._get_running_loop() is home and inspect.iscoroutine(coro):
        return calls.take(coro, options)
    return usual(coro, **options)


def _raised(future: Any) -> BaseException | None:
    finished = future.done() and not future.cancelled()
    return future.exception() if finished else EvaluationError("the application's call was cancelled.")
