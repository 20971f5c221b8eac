"""Writing traces, and reading back their spans, logs and feedback. Everything given here must already be masked."""

import time
import zlib
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, TypeVar

import msgspec
from peewee import chunked, fn

from passbar.core.hashing import digest
from passbar.core.traces import Feedback, Log, Span, Trace
from passbar.store.database import KEYS_PER_QUERY, Store, pack
from passbar.store.lists import among
from passbar.store.scores import sample_row
from passbar.store.tables import Samples
from passbar.store.trace_queries import DRAW_MODULUS
from passbar.store.trace_search import as_words, index_texts, unindex_texts
from passbar.store.trace_tables import SpanLogs, Spans, TraceFeedback, Traces, TraceSettings, TraceTexts
from passbar.store.trace_verdicts import verdicts_of

Part = TypeVar("Part", Span, Log, Feedback)
# Search covers this much of a trace.
SEARCHED_CHARS = 200_000


def save_spans(store: Store, spans: Sequence[Span]) -> None:
    store.insert(Spans, [(span.trace_id, span.id, pack(span)) for span in spans], on_conflict="replace")


def save_logs(store: Store, logs: Sequence[Log]) -> None:
    now = time.time()
    rows = [(log.trace_id, digest(log), now, position, pack(log)) for position, log in enumerate(logs)]
    store.insert(SpanLogs, rows, on_conflict="keep")


def save_feedback(store: Store, given: Sequence[Feedback]) -> None:
    """Feedback may come before its trace. One that repeats an id replaces the earlier."""
    rows = [(one.trace_id, one.id, time.time(), one.sentiment, pack(one)) for one in given]
    with store.transaction():
        store.insert(TraceFeedback, rows, on_conflict="replace")
        sentiments = _sentiments(store, list({one.trace_id for one in given}))
        for sentiment in (-1, 0, 1):
            for some in chunked([key for key, value in sentiments.items() if value == sentiment], KEYS_PER_QUERY):
                store.execute(Traces.update(feedback=sentiment).where(among(store, Traces.id, some)))


def _sentiments(store: Store, ids: Sequence[str]) -> dict[str, int]:
    table = TraceFeedback
    query = table.select(table.trace_id, fn.MIN(table.sentiment), fn.MAX(table.sentiment)).group_by(table.trace_id)
    rows = (
        row
        for some in chunked(ids, KEYS_PER_QUERY)
        for row in store.rows(query.where(among(store, table.trace_id, some)))
    )
    return {trace_id: worst if worst < 0 else best for trace_id, worst, best in rows}


def _numbers(store: Store, ids: Sequence[str]) -> dict[str, int]:
    query = Traces.select(Traces.id, Traces.number)
    return dict(
        row for some in chunked(ids, KEYS_PER_QUERY) for row in store.rows(query.where(among(store, Traces.id, some)))
    )


def remove_summaries(store: Store, ids: Sequence[str]) -> int:
    numbers = list(_numbers(store, ids).values())
    unindex_texts(store, numbers)
    for some in chunked(numbers, KEYS_PER_QUERY):
        store.execute(TraceTexts.delete().where(among(store, TraceTexts.number, some)))
        store.execute(Traces.delete().where(among(store, Traces.number, some)))
    return len(numbers)


def save_traces(store: Store, summaries: Sequence[tuple[Trace, str]]) -> None:
    """Add or replace traces, each with the text that search finds it by, and make each a sample."""
    ids, now = [trace.trace_id for trace, _ in summaries], time.time()
    with store.transaction():
        remove_summaries(store, ids)
        sentiments, verdicts = _sentiments(store, ids), verdicts_of(store, ids)
        rows = [
            (
                trace.trace_id, trace.project, trace.started_at, now, trace.latency_ms, trace.session_id,
                trace.user_id, trace.model, trace.cost, int(trace.error), sentiments.get(trace.trace_id, 0),
                zlib.crc32(trace.trace_id.encode()) % DRAW_MODULUS, verdicts.get(trace.trace_id, ""),
            )
            for trace, _ in summaries
        ]  # fmt: skip
        store.insert(Traces, rows)
        numbers = _numbers(store, ids)
        texts = [(numbers[trace.trace_id], pack(trace), as_words(words[:SEARCHED_CHARS])) for trace, words in summaries]
        store.insert(TraceTexts, texts)
        store.insert(Samples, [sample_row(trace.sample()) for trace, _ in summaries], on_conflict="replace")
        index_texts(store, [(number, words) for number, _, words in texts])


def _parts(store: Store, table: Any, kind: type[Part], ids: Sequence[str], *order: Any) -> dict[str, list[Part]]:
    decode = msgspec.json.Decoder(kind).decode
    found: dict[str, list[Part]] = defaultdict(list)
    for some in chunked(ids, KEYS_PER_QUERY):
        query = table.select(table.trace_id, table.body).where(among(store, table.trace_id, some)).order_by(*order)
        for trace_id, body in store.rows(query):
            found[trace_id].append(decode(body))
    return found


def spans_of(store: Store, ids: Sequence[str]) -> dict[str, list[Span]]:
    return _parts(store, Spans, Span, ids)


def logs_of(store: Store, ids: Sequence[str]) -> dict[str, list[Log]]:
    return _parts(store, SpanLogs, Log, ids, SpanLogs.received_at, SpanLogs.position)


def feedback_of(store: Store, ids: Sequence[str]) -> dict[str, list[Feedback]]:
    return _parts(store, TraceFeedback, Feedback, ids, TraceFeedback.received_at)


def saved_settings(store: Store) -> dict[str, Any]:
    rows = store.rows(TraceSettings.select(TraceSettings.name, TraceSettings.value))
    return {name: msgspec.json.decode(value) for name, value in rows}


def save_settings(store: Store, settings: dict[str, Any]) -> None:
    store.insert(TraceSettings, [(name, pack(value)) for name, value in settings.items()], on_conflict="replace")
