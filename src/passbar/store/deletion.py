"""Deleting runs, with every row that nothing else needs."""

from collections.abc import Sequence
from typing import Any

from peewee import SQL, Table, chunked, fn

from passbar.store.database import KEYS_PER_QUERY, Store
from passbar.store.lists import among
from passbar.store.tables import Cases, Cells, Runs, Samples, Scores


def _users_of(store: Store, column: str) -> list[Any]:
    """That column of each table that has it. Asking the database covers queues, traces and tables yet to come."""
    names = [name for name in store.db.get_tables() if name != Scores._meta.table_name]
    having = [name for name in names if any(found.name == column for found in store.db.get_columns(name))]
    return [getattr(Table(name).c, column) for name in having]


def _unused(key: Any, users: Sequence[Any]) -> list[Any]:
    return [~fn.EXISTS(user.source.select(SQL("1")).where(user == key)) for user in users]


def release_samples(store: Store, sample_ids: Sequence[str]) -> int:
    """Delete these samples and their scores, unless one was labelled or is still in use. Returns how many stay."""
    later = Scores.alias()
    labelled = fn.EXISTS(later.select(SQL("1")).where(later.sample_id == Samples.id, later.path.is_null()))
    conditions = [~labelled, *_unused(Samples.id, _users_of(store, "sample_id"))]
    deleted = 0
    with store.transaction():
        for some in chunked(sample_ids, KEYS_PER_QUERY):
            unused = Samples.select(Samples.id).where(among(store, Samples.id, some), *conditions)
            store.execute(Scores.delete().where(Scores.sample_id.in_(unused)))
            deleted += store.execute(Samples.delete().where(Samples.id.in_(unused)))
    return len(sample_ids) - deleted


def delete_runs(store: Store, run_ids: Sequence[str]) -> int:
    """All or nothing. Returns the number of samples that were kept."""
    kept = 0
    with store.transaction():
        for run_id in run_ids:
            samples = store.rows(Cells.select(Cells.sample_id).where(Cells.run_id == run_id))
            store.execute(Cells.delete().where(Cells.run_id == run_id))
            store.execute(Runs.delete().where(Runs.id == run_id))
            kept += release_samples(store, sorted(sample_id for (sample_id,) in samples))
        # NOT IN reads each table once. These columns have no index, which NOT EXISTS would need.
        users = [user.source.select(user).where(user.is_null(False)) for user in _users_of(store, "case_hash")]
        store.execute(Cases.delete().where(*(Cases.hash.not_in(user) for user in users)))
    return kept
