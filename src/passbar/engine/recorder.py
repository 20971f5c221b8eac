"""Saving finished work as it arrives, so that a killed run loses only what was in flight."""

import asyncio
import time

from passbar.core.results import Cell, Reply
from passbar.store.cache import ReplyCache
from passbar.store.cells import save_cells
from passbar.store.database import Store

SAVE_EVERY_SECONDS = 0.05


class Recorder:
    """Writes at once when work is sparse, and in one transaction every 50 ms when it is dense. It is also the cache."""

    def __init__(self, store: Store, run_id: str, cache: ReplyCache) -> None:
        self._store, self._run_id, self._cache = store, run_id, cache
        self._cells: list[Cell] = []
        self._due = asyncio.Event()
        self.get = cache.get

    def put(self, key: str, reply: Reply) -> None:
        self._cache.put(key, reply)
        self._due.set()

    def add(self, cell: Cell) -> None:
        self._cells.append(cell)
        self._due.set()

    def save(self) -> None:
        with self._store.transaction():
            self._cache.flush()
            save_cells(self._store, self._run_id, self._cells)
        self._cells.clear()

    async def keep_saving(self) -> None:
        while True:
            await self._due.wait()
            self._due.clear()
            started = time.monotonic()
            self.save()
            await asyncio.sleep(max(SAVE_EVERY_SECONDS - (time.monotonic() - started), 0))
