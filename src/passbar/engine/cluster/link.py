"""Calls in both directions between the driver and workers. Ray can call only actors, so they pass through one."""

import asyncio
import contextlib
import pickle
import traceback
from collections import defaultdict
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from itertools import count
from typing import Any, Literal

from passbar.core.errors import PassbarError

DRIVER = "driver"

_Message = tuple[Literal["ask", "tell", "answer", "raise", "cancel"], int, Any]
# Given who asks, the name of what is asked for, and its arguments.
Serve = Callable[[str, str, tuple[Any, ...]], Awaitable[Any]]


async def result_of(reference: Any) -> Any:
    """Awaits a Ray call. Cancelling a plain `await` would make Ray Client print a traceback when the result comes."""
    done: Future[Future[Any]] = Future()
    done.set_running_or_notify_cancel()
    reference.future().add_done_callback(done.set_result)
    return (await asyncio.wrap_future(done)).result()


class Desk:
    """The actor. It holds each message until its addressee collects it, and reads none."""

    def __init__(self) -> None:
        self._boxes: dict[str, asyncio.Queue[tuple[str, bytes | None]]] = defaultdict(asyncio.Queue)

    async def post(self, sender: str, parcels: dict[str, bytes]) -> None:
        for addressee, parcel in parcels.items():
            self._boxes[addressee].put_nowait((sender, parcel))

    async def collect(self, name: str) -> list[tuple[str, bytes | None]]:
        box = self._boxes[name]
        return [await box.get(), *(box.get_nowait() for _ in range(box.qsize()))]

    async def never(self) -> None:
        await asyncio.Event().wait()

    async def watch(self, name: str, pending: list[Awaitable[None]]) -> None:
        """Ray fails a pending result when the process that owns it dies, which is how the driver learns of that."""
        with contextlib.suppress(Exception):
            await pending[0]
        self._boxes[DRIVER].put_nowait((name, None))


class Link:
    """One end. Messages to a peer arrive in order, and all that are waiting travel together."""

    def __init__(self, desk: Any, name: str, serve: Serve) -> None:
        self._desk, self._name, self._serve = desk, name, serve
        self._outbox: dict[str, list[_Message]] = defaultdict(list)
        self._due = asyncio.Event()
        self._numbers = count()
        self._asked: dict[int, asyncio.Future[Any]] = {}
        self._serving: dict[tuple[str, int], asyncio.Task[None]] = {}
        self._lost: set[str] = set()
        self._running = asyncio.gather(self._keep_posting(), self._keep_collecting())
        # Its end is news only to someone who is waiting, so asyncio need not report it.
        self._running.add_done_callback(lambda done: done.cancelled() or done.exception())

    def tell(self, peer: str, what: str, *arguments: Any) -> None:
        self._send(peer, ("tell", next(self._numbers), (what, arguments)))

    async def ask(self, peer: str, what: str, *arguments: Any) -> Any:
        """Cancelling this cancels the work at the other end."""
        number = next(self._numbers)
        answer = self._asked[number] = asyncio.get_running_loop().create_future()
        self._send(peer, ("ask", number, (what, arguments)))
        try:
            return await answer
        except asyncio.CancelledError:
            self._send(peer, ("cancel", number, None))
            raise
        finally:
            del self._asked[number]

    async def unless_broken(self, work: Awaitable[Any]) -> Any:
        """What waits for an answer would wait for ever once the link has failed."""
        task = asyncio.ensure_future(work)
        try:
            await asyncio.wait([task, self._running], return_when=asyncio.FIRST_COMPLETED)
            return (task if task.done() else self._running).result()
        finally:
            task.cancel()

    def close(self) -> None:
        self._running.cancel()
        for task in self._serving.values():
            task.cancel()

    def _send(self, peer: str, message: _Message) -> None:
        if peer not in self._lost:
            self._outbox[peer].append(message)
            self._due.set()

    async def _keep_posting(self) -> None:
        while await self._due.wait():
            self._due.clear()
            parcels = {peer: pickle.dumps(messages) for peer, messages in self._outbox.items()}
            self._outbox.clear()
            # One at a time, since an async actor may take its calls in any order.
            await result_of(self._desk.post.remote(self._name, parcels))

    async def _keep_collecting(self) -> None:
        while True:
            for peer, parcel in await result_of(self._desk.collect.remote(self._name)):
                if parcel is None:
                    self._forget(peer)
                elif peer not in self._lost:
                    for message in pickle.loads(parcel):
                        self._receive(peer, message)

    def _forget(self, peer: str) -> None:
        """Its calls give up their places under the concurrency limits."""
        self._lost.add(peer)
        for (asker, _), task in self._serving.items():
            if asker == peer:
                task.cancel()

    def _receive(self, peer: str, message: _Message) -> None:
        kind, number, body = message
        if kind in ("ask", "tell"):
            task = self._serving[peer, number] = asyncio.create_task(self._answer(peer, message))
            task.add_done_callback(lambda _: self._serving.pop((peer, number)))
        elif kind == "cancel":
            if (peer, number) in self._serving:
                self._serving[peer, number].cancel()
        elif (answer := self._asked.get(number)) and not answer.done():
            if kind == "answer":
                answer.set_result(body)
            else:
                answer.set_exception(_rebuilt(*body))

    async def _answer(self, peer: str, message: _Message) -> None:
        kind, number, (what, arguments) = message
        try:
            reply: _Message = ("answer", number, await self._serve(peer, what, arguments))
        except PassbarError as error:
            reply = ("raise", number, (type(error), error.args, vars(error)))
        except Exception:
            reply = ("raise", number, (RuntimeError, (traceback.format_exc(),), {}))
        if kind == "ask":
            self._send(peer, reply)


def _rebuilt(kind: type[Exception], arguments: tuple[Any, ...], attributes: dict[str, Any]) -> Exception:
    """Pickle would hand the finished message to a constructor that may expect something else."""
    error = kind.__new__(kind, *arguments)
    vars(error).update(attributes)
    return error
