"""A pool of long-lived script processes.

A worker takes one call at a time, so killing one that loops or crashes costs that call alone. It reads a JSON request
a line: `{id, arguments}`, with `script` added the first time it meets that id. It writes an empty line once that script
is loaded, and then an Answer as JSON. Its lines follow a mark, so that nothing a script prints is taken for one.
"""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from passbar.core import limits
from passbar.core.text import excerpt
from passbar.scripting.errors import Answer, ScriptError, ScriptTimeout
from passbar.scripting.processes import kill, start

# A pool grows only when a call takes this long. Quick scripts stay in one process, loaded once, with one state.
SLOW_CALL_SECONDS = 0.03
# Loading has a limit of its own, so that a short call timeout does not rule out a heavy import.
LOAD_SECONDS = 300.0
KEPT_LOG_BYTES = 2000
_MARK = b"\x1epassbar\x1e"

_encode = msgspec.json.Encoder(enc_hook=str).encode
_decode_answer = msgspec.json.Decoder(Answer).decode


class Call(NamedTuple):
    # Equal for calls whose `script` is equal.
    id: int
    script: Mapping[str, Any]
    # With None, the script is only loaded.
    arguments: Sequence[Any] | None
    # Asked when the call starts, as what happened to the calls before it may have shortened the limit.
    seconds: Callable[[], float]


class _Worker:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process
        self._log = b""
        self._loaded: set[int] = set()
        self._log_reader = asyncio.create_task(self._keep_end_of_log())

    async def _keep_end_of_log(self) -> None:
        assert self._process.stderr
        while chunk := await self._process.stderr.read(65536):
            self._log = (self._log + chunk)[-KEPT_LOG_BYTES:]

    @property
    def has_ended(self) -> bool:
        return self._process.returncode is not None

    async def _next_line(self) -> bytes:
        assert self._process.stdout
        await self._process.stdout.readuntil(_MARK)
        return await self._process.stdout.readuntil(b"\n")

    async def ask(self, call: Call, seconds: float, on_running: Callable[[], None]) -> Answer:
        assert self._process.stdin
        request: dict[str, Any] = {"id": call.id, "arguments": call.arguments}
        if call.id not in self._loaded:
            request["script"] = call.script
        self._process.stdin.write(_encode(request) + b"\n")
        try:
            if call.id not in self._loaded:
                async with asyncio.timeout(limit := LOAD_SECONDS):
                    if (failure := await self._next_line()) != b"\n":
                        return _decode_answer(failure)
                self._loaded.add(call.id)
            on_running()
            async with asyncio.timeout(limit := seconds):
                return _decode_answer(await self._next_line())
        except TimeoutError:
            raise ScriptTimeout(limit) from None
        except asyncio.LimitOverrunError:
            raise ScriptError(f"the script wrote more than the limit of {limits.REPLY_BYTES // limits.MB} MB") from None
        except (msgspec.DecodeError, RecursionError) as error:
            raise ScriptError(f"the script's result could not be read: {error}") from None
        except asyncio.IncompleteReadError:
            await self.stop()
            log = excerpt(self._log.decode(errors="replace")[-300:], 300)
            raise ScriptError(
                f"the script's process ended with code {self._process.returncode}. {log}".strip()
            ) from None

    async def stop(self, grace_seconds: float = 0.2) -> None:
        """Let it end by itself, so that its open files are flushed, and kill it and its children if it does not."""
        assert self._process.stdin
        self._process.stdin.close()
        try:
            await asyncio.wait_for(self._process.wait(), grace_seconds)
        except TimeoutError:
            kill(self._process)
            await self._process.wait()
        self._log_reader.cancel()


class WorkerPool:
    def __init__(self, command: Sequence[str], folder: Path, env: Mapping[str, str], size: int) -> None:
        self._command, self._folder, self._env, self._size = command, folder, env, size
        self._idle: list[_Worker] = []
        # One permit for each process that the pool may run at present.
        self._permits = asyncio.Semaphore(1)
        self._allowed = 1
        self._waiting = 0
        self._stopping: list[asyncio.Task[None]] = []

    async def call(self, call: Call) -> Answer:
        self._waiting += 1
        try:
            await self._permits.acquire()
        finally:
            self._waiting -= 1
        loop = asyncio.get_running_loop()
        timers: list[asyncio.TimerHandle] = []

        def grow_while_slow() -> None:
            for _ in range(min(self._waiting, self._size - self._allowed, 3)):
                self._allowed += 1
                self._permits.release()
            watch()

        def watch() -> None:
            timers[:] = [loop.call_later(SLOW_CALL_SECONDS, look_again)]

        def look_again() -> None:
            # It may be this process that was busy, with the answer lying unread.
            timers[:] = [loop.call_later(SLOW_CALL_SECONDS / 3, grow_while_slow)]

        worker = None
        try:
            seconds = call.seconds()
            while self._idle and self._idle[-1].has_ended:
                self._stopping.append(asyncio.create_task(self._idle.pop().stop()))
            worker = self._idle.pop() if self._idle else await self._start()
            answer = await worker.ask(call, seconds, watch)
            self._idle.append(worker)
        except BaseException:
            if worker:
                self._stopping.append(asyncio.create_task(worker.stop(0)))
            raise
        finally:
            for timer in timers:
                timer.cancel()
            self._permits.release()
        return answer

    async def _start(self) -> _Worker:
        try:
            process = await start(
                self._command, self._folder, self._env, asyncio.subprocess.PIPE, limit=limits.REPLY_BYTES
            )
        except OSError as error:
            raise ScriptError(f"could not start {self._command[0]}: {error.strerror}") from None
        return _Worker(process)

    async def close(self) -> None:
        await asyncio.gather(*(worker.stop(2) for worker in self._idle), *self._stopping)
