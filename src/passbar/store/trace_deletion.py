"""Deleting traces so that their text is gone, from the tables and from the file.

Any module of the store that keeps text from traces joins in by defining `forget_traces(store, ids)`. It is called
inside the deleting transaction, with at most KEYS_PER_QUERY ids, while the traces' samples and scores still exist.
"""

import pkgutil
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path

from peewee import chunked

from passbar.core import limits
from passbar.store.database import KEYS_PER_QUERY, Store
from passbar.store.label_tables import SubjectSources
from passbar.store.tables import Cache, Samples, Scores
from passbar.store.trace_search import rewrite_index
from passbar.store.trace_tables import SpanLogs, Spans, TraceCacheKeys, TraceFeedback, Traces
from passbar.store.traces import remove_summaries

# Rewriting a larger file would hold the write lock for longer than exporters keep retrying.
COMPACTED_BYTES = 256 * limits.MB


@cache
def _hooks() -> list[Callable[[Store, Sequence[str]], None]]:
    names = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    modules = [import_module(f"{__package__}.{name}") for name in names]
    return [module.forget_traces for module in modules if hasattr(module, "forget_traces")]


def delete_traces(store: Store, ids: Sequence[str]) -> int:
    """Returns how many were stored."""
    deleted = 0
    for some in chunked(ids, KEYS_PER_QUERY):
        with store.transaction():
            for forget in _hooks():
                forget(store, some)
            deleted += remove_summaries(store, some)
            cached = TraceCacheKeys.select(TraceCacheKeys.key).where(TraceCacheKeys.trace_id.in_(some))
            store.execute(Cache.delete().where(Cache.key.in_(cached)))
            for table in (Spans, SpanLogs, TraceFeedback, TraceCacheKeys):
                store.execute(table.delete().where(table.trace_id.in_(some)))
            store.execute(Scores.delete().where(Scores.sample_id.in_(some)))
            store.execute(Samples.delete().where(Samples.id.in_(some)))
    if ids and not store.postgres:
        rewrite_index(store)
        if is_compacted_at_once(store):
            compact_store(store)
        else:
            store.db.execute_sql("PRAGMA wal_checkpoint(TRUNCATE)")
    return deleted


def is_compacted_at_once(store: Store) -> bool:
    return bool(store.postgres) or Path(store.location).stat().st_size <= COMPACTED_BYTES


def compact_store(store: Store) -> None:
    """Zeroing what is deleted misses the stale copies that moving a row between pages can leave behind."""
    store.db.execute_sql("VACUUM")
    if not store.postgres:
        store.db.execute_sql("PRAGMA wal_checkpoint(TRUNCATE)")


def reviewed_ids(store: Store) -> set[str]:
    query = SubjectSources.select(Traces.id).join(Traces, on=Traces.id == SubjectSources.subject)
    return {key for (key,) in store.rows(query)}


def orphan_ids(store: Store, received_before: float) -> list[str]:
    """Traces of which only logs or feedback ever came."""
    found: set[str] = set()
    for table in (SpanLogs, TraceFeedback):
        old = table.select(table.trace_id).where(table.received_at < received_before)
        found.update(key for (key,) in store.rows(old.where(table.trace_id.not_in(Traces.select(Traces.id)))))
    return sorted(found)
