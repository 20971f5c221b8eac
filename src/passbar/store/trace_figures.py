"""Totals of traces and their scores over time."""

from collections import Counter, defaultdict
from typing import Any

from msgspec import Struct, field
from peewee import SQL, fn

from passbar.core.traces import TraceFilter
from passbar.store.database import Store
from passbar.store.trace_queries import selecting
from passbar.store.trace_tables import Traces
from passbar.store.trace_verdicts import read_verdicts


class Period(Struct):
    traces: int = 0
    errors: int = 0
    # Those whose latency is known.
    timed: int = 0
    latency_sum_ms: float = 0
    cost: float = 0
    # By the score's name. An error is scored, and does not pass.
    passed: Counter[str] = field(default_factory=Counter)
    scored: Counter[str] = field(default_factory=Counter)

    @property
    def mean_latency_ms(self) -> float:
        return self.latency_sum_ms / max(self.timed, 1)

    def add(self, verdicts: str, traces: int, errors: int, timed: int, latency_sum_ms: float, cost: float) -> None:
        self.traces += traces
        self.errors += errors
        self.timed += timed
        self.latency_sum_ms += latency_sum_ms
        self.cost += cost
        for name, outcome in read_verdicts(verdicts):
            if outcome != "unchecked":
                self.scored[name] += traces
                self.passed[name] += traces * (outcome == "pass")


def time_range(store: Store, wanted: TraceFilter) -> tuple[float, float] | None:
    [(first, last)] = store.rows(selecting(store, wanted, fn.MIN(Traces.started_at), fn.MAX(Traces.started_at)))
    return None if first is None else (first, last)


def _period(store: Store, start: float, width: float) -> Any:
    share = (Traces.started_at - start) / width
    # SQLite's cast cuts the fraction off, where PostgreSQL's rounds.
    return (fn.FLOOR(share) if store.postgres else share).cast("bigint").alias("period")


def figures_over_time(
    store: Store, wanted: TraceFilter, start: float, width: float
) -> tuple[dict[int, Period], Period]:
    """Each period that has traces, by its number, and all of them together."""
    timed = fn.COUNT(fn.NULLIF(Traces.latency_ms, 0))
    sums = (fn.SUM(Traces.error), timed, fn.SUM(Traces.latency_ms), fn.COALESCE(fn.SUM(Traces.cost), 0))
    query = selecting(store, wanted, _period(store, start, width), Traces.verdicts, fn.COUNT(SQL("*")), *sums)
    periods, total = defaultdict[int, Period](Period), Period()
    for index, *figures in store.rows(query.group_by(SQL("period"), Traces.verdicts)):
        periods[index].add(*figures)
        total.add(*figures)
    return periods, total
