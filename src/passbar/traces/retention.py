"""Deleting traces by age."""

import time

from passbar.core.traces import TraceFilter
from passbar.store.database import Store
from passbar.store.trace_deletion import delete_traces, orphan_ids, reviewed_ids
from passbar.store.trace_queries import trace_ids
from passbar.traces.settings import read_settings


def older_than(store: Store, moment: float) -> list[str]:
    """Also the ids that only logs or feedback were ever sent for."""
    return trace_ids(store, TraceFilter(until=moment)) + orphan_ids(store, moment)


def apply_retention(store: Store) -> int:
    """Traces that people have queued or labelled stay: their work must not expire unnoticed."""
    days = read_settings(store).retention_days
    if not days:
        return 0
    spared = reviewed_ids(store)
    return delete_traces(store, [key for key in older_than(store, time.time() - days * 86400) if key not in spared])
