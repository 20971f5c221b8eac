"""Starting users' programs so that none outlives Passbar, even when Passbar is killed."""

import asyncio
import contextlib
import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

# Each line is the groups that are running. Input ends when Passbar does, however it does. Idle workers then get a
# second to end by themselves and flush their files.
_GUARD = """
while read -r line; do running=$line; done
[ -z "$running" ] || sleep 1
for group in $running; do kill -s KILL -- "-$group"; done
"""

_running: dict[int, asyncio.Task[int]] = {}


@cache
def _guard() -> subprocess.Popen[bytes]:
    nowhere = subprocess.DEVNULL
    return subprocess.Popen(
        ["/bin/sh", "-c", _GUARD], bufsize=0, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere, cwd="/",
        start_new_session=True,
    )  # fmt: skip


def _tell_guard() -> None:
    # Where there is no shell, as on Windows, scripts run unguarded.
    with contextlib.suppress(OSError):
        if pipe := _guard().stdin:
            pipe.write(" ".join(map(str, list(_running))).encode() + b"\n")


async def start(
    command: Sequence[str], folder: Path, env: Mapping[str, str], stdin: int, **options: Any
) -> asyncio.subprocess.Process:
    pipe = asyncio.subprocess.PIPE
    # Its own session keeps Ctrl-C from reaching it, and lets one signal end its children too.
    process = await asyncio.create_subprocess_exec(
        *command, stdin=stdin, stdout=pipe, stderr=pipe, cwd=folder, env=env, start_new_session=True, **options
    )

    def ended(waiting: asyncio.Task[int]) -> None:
        if waiting.cancelled() and process.returncode is None:
            kill(process)
        _running.pop(process.pid, None)
        _tell_guard()

    _running[process.pid] = waiting = asyncio.create_task(process.wait())
    waiting.add_done_callback(ended)
    _tell_guard()
    return process


def kill(process: asyncio.subprocess.Process) -> None:
    """Ends a process that `start` gave, and its children."""
    with contextlib.suppress(ProcessLookupError):
        if hasattr(os, "killpg"):
            os.killpg(process.pid, signal.SIGKILL)
        else:
            process.kill()
