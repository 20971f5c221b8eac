"""Deleting runs, with every row that nothing else needs."""

from collections.abc import Sequence
from typing import Any

from peewee import Table, chunked

from passbar.store.database import KEYS_PER_QUERY, Store
from passbar.store.lists import among
from passbar.store.tables import Cases, Cells, Runs, Samples, Scores
from passbar.store.validations import RunJudges


def _users_of(store: Store, column: str) -> list[Any]:
    """That column of each table that has it. Asking the database covers queues, traces and tables yet to come."""
    names = [name for name in store.db.get_tables() if name != Scores._meta.table_name]
    having = [name for name in names if any(found.name == column for found in store.db.get_columns(name))]
    return [getattr(Table(name).c, column) for name in having]


def release_samples(store: Store, sample_ids: Sequence[str]) -> int:
    """Delete these samples and their scores, unless one was labelled or is still in use. Returns how many stay."""
    users, kept = _users_of(store, "sample_id"), 0
    with store.transaction():
        for some in chunked(sample_ids, KEYS_PER_QUERY):
            labels = Scores.select(Scores.sample_id).where(among(store, Scores.sample_id, some), Scores.path.is_null())
            uses = [user.source.select(user).where(among(store, user, some)) for user in users]
            needed = {sample_id for query in (labels, *uses) for (sample_id,) in store.rows(query)}
            unused = [sample_id for sample_id in some if sample_id not in needed]
            store.execute(Scores.delete().where(among(store, Scores.sample_id, unused)))
            store.execute(Samples.delete().where(among(store, Samples.id, unused)))
            kept += len(needed)
    return kept


def delete_runs(store: Store, run_ids: Sequence[str]) -> int:
    """All or nothing. Returns the number of samples that were kept."""
    kept = 0
    with store.transaction():
        for run_id in run_ids:
            samples = store.rows(Cells.select(Cells.sample_id).where(Cells.run_id == run_id))
            store.execute(Cells.delete().where(Cells.run_id == run_id))
            store.execute(RunJudges.delete().where(RunJudges.run_id == run_id))
            store.execute(Runs.delete().where(Runs.id == run_id))
            kept += release_samples(store, sorted(sample_id for (sample_id,) in samples))
        # NOT IN reads each table once. These columns have no index, which NOT EXISTS would need.
        users = [user.source.select(user).where(user.is_null(False)) for user in _users_of(store, "case_hash")]
        store.execute(Cases.delete().where(*(Cases.hash.not_in(user) for user in users)))
    return kept
