"""Totals of traces and their scores over time."""

from collections import defaultdict
from typing import Any, NamedTuple

from peewee import JOIN, SQL, Case, fn

from passbar.core.traces import TraceFilter
from passbar.store.database import Store
from passbar.store.tables import Scores
from passbar.store.trace_queries import IS_ADDED, is_latest_score, selecting
from passbar.store.trace_tables import Traces


class Period(NamedTuple):
    traces: int = 0
    errors: int = 0
    latency_sum_ms: float = 0
    cost: float = 0

    @property
    def mean_latency_ms(self) -> float:
        return self.latency_sum_ms / max(self.traces, 1)


def time_range(store: Store, wanted: TraceFilter) -> tuple[float, float] | None:
    [(first, last)] = store.rows(selecting(store, wanted, fn.MIN(Traces.started_at), fn.MAX(Traces.started_at)))
    return None if first is None else (first, last)


def _period(store: Store, start: float, width: float) -> Any:
    share = (Traces.started_at - start) / width
    # SQLite's cast cuts the fraction off, where PostgreSQL's rounds.
    return (fn.FLOOR(share) if store.postgres else share).cast("bigint").alias("period")


def traffic_over_time(store: Store, wanted: TraceFilter, start: float, width: float) -> dict[int, Period]:
    sums = (fn.SUM(Traces.error), fn.SUM(Traces.latency_ms), fn.COALESCE(fn.SUM(Traces.cost), 0))
    query = selecting(store, wanted, _period(store, start, width), fn.COUNT(SQL("*")), *sums).group_by(SQL("period"))
    return {index: Period(*figures) for index, *figures in store.rows(query)}


def scores_over_time(
    store: Store, wanted: TraceFilter, start: float, width: float
) -> dict[str, dict[int, tuple[int, int]]]:
    """For each name and period, how many scores passed and how many there are. Errors stay in the second."""
    passes = fn.SUM(Case(Scores.outcome, [("pass", 1)], 0))
    query = (
        selecting(store, wanted, Scores.name, _period(store, start, width), passes, fn.COUNT(SQL("*")))
        # SQLite keeps the order of a cross join, so a narrow filter reads only its own traces' scores.
        .join(Scores, JOIN.CROSS)
        .where(Scores.sample_id == Traces.id, IS_ADDED, Scores.outcome != "unchecked", is_latest_score())
        .group_by(Scores.name, SQL("period"))
    )
    found: dict[str, dict[int, tuple[int, int]]] = defaultdict(dict)
    for name, index, passed, count in store.rows(query):
        found[name][index] = passed, count
    return found
