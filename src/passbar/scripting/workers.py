"""A pool of long-lived script processes.

A worker takes one call at a time, so killing one that loops or crashes costs that call alone. It reads a JSON request
a line, writes an empty line once the script is loaded, and then an Answer as a line of JSON.
"""

import asyncio
import contextlib
import os
import signal
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from passbar.core import limits
from passbar.core.text import excerpt
from passbar.scripting.errors import Answer, ScriptError

# A pool grows only when a call takes this long. Quick scripts stay in one process, loaded once, with one state.
SLOW_CALL_SECONDS = 0.03
# Loading has a limit of its own, so that a short call timeout does not rule out a heavy import.
LOAD_SECONDS = 300.0
KEPT_LOG_BYTES = 2000


class _Worker:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process
        self._log = b""
        self._log_reader = asyncio.create_task(self._keep_end_of_log())

    async def _keep_end_of_log(self) -> None:
        assert self._process.stderr
        while chunk := await self._process.stderr.read(65536):
            self._log = (self._log + chunk)[-KEPT_LOG_BYTES:]

    async def ask(self, request: bytes, seconds: float, on_loaded: Callable[[], None]) -> Answer:
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(request + b"\n")
        limit = LOAD_SECONDS
        try:
            async with asyncio.timeout(limit) as deadline:
                line = await self._process.stdout.readline()
                if line == b"\n":
                    limit = seconds
                    deadline.reschedule(asyncio.get_running_loop().time() + limit)
                    on_loaded()
                    line = await self._process.stdout.readline()
        except TimeoutError:
            raise ScriptError(f"the script timed out after {limit:g} s and was stopped") from None
        except ValueError:
            raise ScriptError(
                f"the script's result is over the limit of {limits.REPLY_BYTES // limits.MB} MB"
            ) from None
        if not line.endswith(b"\n"):
            await self.stop()
            log = excerpt(self._log.decode(errors="replace")[-300:], 300)
            raise ScriptError(f"the script's process ended with code {self._process.returncode}. {log}".strip())
        return msgspec.json.decode(line, type=Answer)

    async def stop(self, grace_seconds: float = 0.2) -> None:
        """Let it end by itself, so that its open files are flushed, and kill it and its children if it does not."""
        assert self._process.stdin
        self._process.stdin.close()
        try:
            await asyncio.wait_for(self._process.wait(), grace_seconds)
        except TimeoutError:
            with contextlib.suppress(ProcessLookupError):
                if hasattr(os, "killpg"):
                    os.killpg(self._process.pid, signal.SIGKILL)
                else:
                    self._process.kill()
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

    async def call(self, request: Mapping[str, Any], seconds: float) -> Answer:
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
            timers[:] = [loop.call_later(SLOW_CALL_SECONDS, grow_while_slow)]

        worker = None
        try:
            worker = self._idle.pop() if self._idle else await self._start()
            answer = await worker.ask(msgspec.json.encode(request), seconds, watch)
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
        pipe = asyncio.subprocess.PIPE
        try:
            # Its own session keeps Ctrl-C from reaching it, and lets one signal end its children too.
            process = await asyncio.create_subprocess_exec(
                *self._command, stdin=pipe, stdout=pipe, stderr=pipe, cwd=self._folder, env=self._env,
                limit=limits.REPLY_BYTES, start_new_session=True,
            )  # fmt: skip
        except OSError as error:
            raise ScriptError(f"could not start {self._command[0]}: {error.strerror}") from None
        return _Worker(process)

    async def close(self) -> None:
        await asyncio.gather(*(worker.stop(2) for worker in self._idle), *self._stopping)
