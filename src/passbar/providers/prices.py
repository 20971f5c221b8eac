"""What a call costs.

The price list, with the libraries that it imports, takes as long to load as the whole engine, and nearly doubles the
objects that Python must search before it exits. So for a run, a second process loads it while the first calls are made.
"""

import asyncio
import atexit
import contextlib
import json
import os
import subprocess
import sys
import threading
from functools import cache
from pathlib import Path

from passbar.core.results import Usage
from passbar.providers import price_worker

# Some vendors charge more above a context size. None starts below this.
FLAT_PRICE_TOKENS = 30_000
_PROBE_TOKENS = 10_000
_POLL_SECONDS = 0.002


class _Worker:
    def __init__(self) -> None:
        # -P keeps the script's folder, which has an http.py, off its import path.
        command = [sys.executable, "-P", price_worker.__file__]
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        self._turn = threading.Lock()
        self.starting = threading.Thread(target=self._answer, name="passbar-prices", daemon=True)
        self.starting.start()

    def _answer(self) -> bytes:
        assert self._process.stdout
        return self._process.stdout.readline()

    def look_up(self, vendor: str | None, model: str, counts: list[int]) -> float | None:
        """Raises OSError or ValueError if the process has gone."""
        assert self._process.stdin
        self.starting.join()
        with self._turn:
            # Writing to it would end a program that has SIGPIPE at its default.
            if self._process.poll() is not None:
                raise BrokenPipeError
            os.write(self._process.stdin.fileno(), json.dumps([vendor, model, counts]).encode() + b"\n")
            dollars: float | None = json.loads(self._answer())
        return dollars

    def stop(self) -> None:
        with self._process:
            self._process.kill()
            self.starting.join()


_workers: list[_Worker] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_workers.clear)


@atexit.register
def _stop_workers() -> None:
    while _workers:
        _workers.pop().stop()


def start_loading() -> None:
    # In a frozen or embedded program, `sys.executable` is the program itself.
    is_python = Path(sys.executable or "").name.lower().startswith(("python", "pypy"))
    if is_python and not _workers and "genai_prices" not in sys.modules:
        with contextlib.suppress(OSError):
            _workers.append(_Worker())


async def loaded() -> None:
    """Wait for the list without holding up other calls, whose latency is being timed."""
    while _workers and _workers[0].starting.is_alive():
        await asyncio.sleep(_POLL_SECONDS)


def price(vendor: str | None, model: str, usage: Usage) -> float | None:
    """Dollars, or None for a model with no published price."""
    if usage.input > FLAT_PRICE_TOKENS:
        return _look_up(vendor, model, usage)
    if (rates := _token_rates(vendor, model)) is None:
        return None
    counts = (usage.input - usage.cache_read - usage.cache_write, usage.output, usage.cache_read, usage.cache_write)
    return round(sum(rate * count for rate, count in zip(rates, counts, strict=True)), 12)


@cache
def _token_rates(vendor: str | None, model: str) -> list[float] | None:
    """Dollars for one fresh input, output, cache-read and cache-write token. A look-up costs more than a call does."""
    size = _PROBE_TOKENS
    probes = (Usage(input=size), Usage(output=size), Usage(size, cache_read=size), Usage(size, cache_write=size))
    prices = [_look_up(vendor, model, probe) for probe in probes]
    return None if None in prices else [(dollars or 0) / size for dollars in prices]


def _look_up(vendor: str | None, model: str, usage: Usage) -> float | None:
    counts = [usage.input, usage.output, usage.cache_read, usage.cache_write]
    if _workers:
        try:
            return _workers[0].look_up(vendor, model, counts)
        except (OSError, ValueError):
            # Ctrl-C in a notebook ends it too.
            _stop_workers()
        except BaseException:
            # Its answer would be taken for the next question's.
            _stop_workers()
            raise
    return price_worker.look_up(vendor, model, counts)
