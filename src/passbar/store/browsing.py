"""What the viewer asks of stored runs: suites, a run's searchable text, and a case over time."""

from collections.abc import Sequence
from typing import Any

from peewee import fn

from passbar.store.database import Store
from passbar.store.tables import Cases, Cells, Runs, Samples


def list_suites(store: Store) -> list[tuple[str, int]]:
    """Each suite with its number of runs, the one that ran last first."""
    query = Runs.select(Runs.suite, fn.COUNT(Runs.suite)).group_by(Runs.suite)
    return store.rows(query.order_by(fn.MAX(Runs.started_at).desc()))


def start_times(store: Store, suite: str) -> list[float]:
    """Newest first."""
    query = Runs.select(Runs.started_at).where(Runs.suite == suite).order_by(Runs.started_at.desc())
    return [started_at for (started_at,) in store.rows(query)]


def _in_rows(run_id: str, rows: range) -> Any:
    return (Cells.run_id == run_id) & (Cells.row >= rows.start) & (Cells.row < rows.stop)


def count_cells(store: Store, run_id: str, rows: range | None = None) -> int:
    condition = Cells.run_id == run_id if rows is None else _in_rows(run_id, rows)
    return int(store.rows(Cells.select(fn.COUNT(Cells.row)).where(condition))[0][0])


def count_rows(store: Store, run_id: str) -> int:
    """Up to the last row that has a cell."""
    [(last,)] = store.rows(Cells.select(fn.MAX(Cells.row)).where(Cells.run_id == run_id))
    return 0 if last is None else int(last) + 1


def read_searchable(store: Store, run_id: str, rows: range) -> list[tuple[int, int, str, bool, str, str, str]]:
    """(row, column, outcome, mandatory, reason, the reply as JSON, the case as JSON) of each cell, in order."""
    return store.rows(
        Cells.select(Cells.row, Cells.column, Cells.outcome, Cells.mandatory, Cells.reason, Samples.reply, Cases.body)
        .join_from(Cells, Samples, on=Samples.id == Cells.sample_id)
        .join_from(Cells, Cases, on=Cases.hash == Cells.case_hash)
        .where(_in_rows(run_id, rows))
        .order_by(Cells.row, Cells.column)
    )


def read_case_results(store: Store, run_ids: Sequence[str], case_key: str) -> list[tuple[str, int, int, str, str, str]]:
    """(run id, row, column, outcome, case hash, reason) of each cell of one case in these runs."""
    query = Cells.select(Cells.run_id, Cells.row, Cells.column, Cells.outcome, Cells.case_hash, Cells.reason)
    return store.rows(query.where(Cells.run_id.in_(run_ids), Cells.case_key == case_key))


def wrong_rows(store: Store, run_id: str) -> list[int]:
    """The row of each cell that failed or errored, those of mandatory cases first."""
    query = Cells.select(Cells.row).where(Cells.run_id == run_id, Cells.outcome.in_(["fail", "error"]))
    return [row for (row,) in store.rows(query.order_by(Cells.mandatory.desc(), Cells.row))]
