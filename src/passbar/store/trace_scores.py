"""The scores that checks give to stored traces."""

from collections.abc import Iterable, Sequence

from peewee import chunked

from passbar.core.results import Score
from passbar.core.traces import TraceFilter
from passbar.store.database import KEYS_PER_QUERY, Store
from passbar.store.lists import among
from passbar.store.scores import SCORE_FIELDS, Row, score_from_row, score_row
from passbar.store.tables import Scores
from passbar.store.trace_queries import selecting
from passbar.store.trace_tables import TraceCacheKeys, Traces
from passbar.store.trace_verdicts import IS_ADDED, refresh_verdicts


def current_scores(store: Store, ids: Sequence[str]) -> dict[tuple[str, str], Score]:
    """By trace and name, the latest score of a check, unless more of the trace has arrived since."""
    found = {}
    for some in chunked(ids, KEYS_PER_QUERY):
        query = Scores.select(Scores.sample_id, *SCORE_FIELDS).join(Traces, on=Traces.id == Scores.sample_id)
        fresh = (IS_ADDED, Scores.author_kind != "person", Scores.created_at >= Traces.received_at)
        for trace_id, *fields in store.rows(query.where(among(store, Traces.id, some), *fresh).order_by(Scores.id)):
            score = score_from_row(fields)
            found[trace_id, score.name] = score
    return found


def stored_ids(store: Store, ids: Iterable[str]) -> set[str]:
    queries = (Traces.select(Traces.id).where(among(store, Traces.id, some)) for some in chunked(ids, KEYS_PER_QUERY))
    return {trace_id for query in queries for (trace_id,) in store.rows(query)}


def add_scores(store: Store, rows: Sequence[Row]) -> None:
    """The one way to save scores that are given to a sample later, since the sample may be a trace."""
    with store.transaction():
        store.insert(Scores, rows)
        refresh_verdicts(store, list(stored_ids(store, {sample_id for sample_id, *_ in rows})))


def save_trace_scores(store: Store, scores: Sequence[tuple[str, Score]], cache_keys: Sequence[tuple[str, str]]) -> None:
    add_scores(store, [score_row(trace_id, None, score) for trace_id, score in scores])
    store.insert(TraceCacheKeys, cache_keys, on_conflict="keep")


def received_between(store: Store, wanted: TraceFilter, after: float, until: float) -> list[str]:
    query = selecting(store, wanted, Traces.id).where(Traces.received_at > after, Traces.received_at <= until)
    return [trace_id for (trace_id,) in store.rows(query.order_by(Traces.received_at))]
