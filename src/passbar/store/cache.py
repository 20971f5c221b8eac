"""Replies that have been paid for."""

import contextlib
import time
from collections.abc import Iterator
from typing import Any

import msgspec
from peewee import fn

from passbar.core.results import Reply
from passbar.store.database import Store, pack
from passbar.store.tables import Cache

DEFAULT_LIFETIME_SECONDS = 14 * 24 * 3600
_decode_reply = msgspec.json.Decoder(Reply).decode


class CacheStats(msgspec.Struct):
    replies: int
    expired: int
    characters: int
    oldest: float | None


class ReplyCache:
    """`put` only buffers: the owner calls `flush`, together with its other writes."""

    def __init__(self, store: Store, lifetime_seconds: float = DEFAULT_LIFETIME_SECONDS) -> None:
        self._store = store
        self._lifetime = lifetime_seconds
        self._unsaved: dict[str, Reply] = {}
        # Built once, since it runs before every call.
        lookup = Cache.select(Cache.created_at, Cache.reply).where(Cache.key == "")
        self._lookup, _ = store.db.get_sql_context().sql(lookup).query()

    def get(self, key: str) -> Reply | None:
        if unsaved := self._unsaved.get(key):
            return unsaved
        for created_at, reply in self._store.db.execute_sql(self._lookup, (key,)).fetchall():
            if time.time() - created_at < self._lifetime:
                return _decode_reply(reply)
        return None

    def put(self, key: str, reply: Reply) -> None:
        self._unsaved[key] = reply

    def flush(self) -> None:
        if self._unsaved:
            with self.flushing():
                pass

    @contextlib.contextmanager
    def flushing(self) -> Iterator[None]:
        """A transaction that saves the buffer. Until it ends, other threads still find those replies in the buffer."""
        replies, now = self._unsaved.copy(), time.time()
        with self._store.transaction():
            self._store.insert(Cache, [(key, now, pack(reply)) for key, reply in replies.items()], "replace")
            yield
        for key in replies:
            self._unsaved.pop(key, None)

    def stats(self) -> CacheStats:
        totals = Cache.select(fn.COUNT(Cache.key), fn.SUM(fn.LENGTH(Cache.reply)), fn.MIN(Cache.created_at))
        [(replies, characters, oldest)] = self._store.rows(totals)
        [(expired,)] = self._store.rows(Cache.select(fn.COUNT(Cache.key)).where(self._expired()))
        return CacheStats(replies, expired, characters or 0, oldest)

    def clear(self, only_expired: bool = False) -> int:
        return self._store.execute(Cache.delete().where(self._expired()) if only_expired else Cache.delete())

    def _expired(self) -> Any:
        return Cache.created_at <= time.time() - self._lifetime
