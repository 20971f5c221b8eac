"""Saving finished work as it arrives, so that a killed run loses only what was in flight."""

import asyncio
import contextlib
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from passbar.core.results import Cell, Reply
from passbar.store.cache import ReplyCache
from passbar.store.cells import save_cells
from passbar.store.database import Store, StoreError
from passbar.store.runs import mark_alive

SAVE_EVERY_SECONDS = 0.05
# This many cells are saved on another thread, so that the database works while the next calls are made.
DENSE_CELLS = 32
# Past this, the run waits for that thread, so that unsaved work cannot pile up.
SLOW_SAVE_SECONDS = 0.25
# Long outputs are saved sooner, to keep memory flat.
MOST_UNSAVED_CHARACTERS = 4_000_000
# A run shows that it is going this often, and counts as stopped once it has missed a few turns.
HEARTBEAT_SECONDS = 5
ALIVE_SECONDS = 20


class Recorder:
    """Writes at once when work is sparse, and in one transaction every 50 ms when it is dense. It is also the cache."""

    def __init__(self, store: Store, run_id: str, cache: ReplyCache) -> None:
        self._store, self._run_id, self._cache = store, run_id, cache
        self._cells: list[Cell] = []
        self._characters = 0
        self._saving = threading.Lock()
        self._due = asyncio.Event()
        self.get = cache.get

    def put(self, key: str, reply: Reply) -> None:
        self._cache.put(key, reply)
        self._due.set()

    def add(self, cell: Cell) -> None:
        self._cells.append(cell)
        self._due.set()
        output = cell.sample.reply.output
        self._characters += len(cell.sample.prompt) + (len(output) if isinstance(output, str) else 0)
        if self._characters > MOST_UNSAVED_CHARACTERS:
            self.save()

    def save(self) -> None:
        with self._saving:
            cells, self._characters = self._cells.copy(), 0
            with self._cache.flushing():
                save_cells(self._store, self._run_id, cells)
            del self._cells[: len(cells)]

    async def keep_saving(self) -> None:
        heartbeat, writer = asyncio.create_task(self._keep_alive()), None
        try:
            while True:
                await self._due.wait()
                self._due.clear()
                started = time.monotonic()
                if len(self._cells) < DENSE_CELLS:
                    self.save()
                else:
                    writer = writer or ThreadPoolExecutor(1, "passbar-recorder")
                    await self._save_on(writer)
                await asyncio.sleep(max(SAVE_EVERY_SECONDS - (time.monotonic() - started), 0))
        finally:
            heartbeat.cancel()
            if writer:
                writer.submit(self._store.leave_thread)
                writer.shutdown()

    async def _save_on(self, writer: ThreadPoolExecutor) -> None:
        saved = writer.submit(self.save)
        with contextlib.suppress(TimeoutError):
            # Not `wait_for`: before Python 3.12, it swallows a cancellation that comes as the save ends.
            async with asyncio.timeout(SLOW_SAVE_SECONDS):
                await asyncio.wrap_future(saved)
        # One that had not begun is cancelled by the timeout, and its cells wait for the next turn.
        if saved.cancelled():
            self._due.set()
        else:
            saved.result()

    async def _keep_alive(self) -> None:
        while self._run_id:
            # A store that cannot be written is reported by `save`.
            with contextlib.suppress(StoreError):
                mark_alive(self._store, self._run_id, time.time() + ALIVE_SECONDS)
            await asyncio.sleep(HEARTBEAT_SECONDS)
