"""The one way into the store: mask, then save. When `ingest` returns, the batch is committed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from msgspec.structs import replace
from peewee import chunked

from passbar.core.errors import PassbarError
from passbar.core.hashing import digest
from passbar.core.traces import Event, Feedback, Log, Span, TraceFilter
from passbar.store.database import KEYS_PER_QUERY, Store
from passbar.store.trace_queries import trace_ids
from passbar.store.traces import logs_of, save_feedback, save_logs, save_spans, save_traces, spans_of
from passbar.traces.batch import Batch
from passbar.traces.masking import Masker, masker_for
from passbar.traces.summary import read_steps, searchable_text, summarize

Part = TypeVar("Part", Span, Log, Feedback)

# A trace is summed up again whenever it grows.
SPANS_PER_TRACE = 10_000
# The write lock is held for about this many records at a time, so that runs and labels get their turn.
RECORDS_PER_TRANSACTION = 2_000


def _masked_event(event: Event, masker: Masker) -> Event:
    return Event(masker.text(event.name), event.at_ns, masker.data(event.attributes), masker.data(event.body))


def _masked(batch: Batch, masker: Masker) -> Batch:
    rejected, resources = list(batch.rejected), dict[int, dict[str, Any]]()

    def span(one: Span) -> Span:
        if id(one.resource) not in resources:
            resources[id(one.resource)] = masker.data(one.resource)
        return replace(
            one,
            name=masker.text(one.name),
            error=one.error and masker.text(one.error),
            attributes=masker.data(one.attributes),
            events=[_masked_event(event, masker) for event in one.events],
            resource=resources[id(one.resource)],
        )

    def log(one: Log) -> Log:
        return replace(one, event=_masked_event(one.event, masker), project=masker.text(one.project))

    def feedback(one: Feedback) -> Feedback:
        texts = {name: masker.text(getattr(one, name)) for name in ("id", "name", "comment")}
        masked = replace(one, value=masker.data(one.value), **texts)
        # From what is stored, since a plain hash of the comment would let guesses at it be tested.
        return masked if masked.id else replace(masked, id=digest([masked.name, masked.value, masked.comment]))

    def each(parts: Sequence[Part], mask: Callable[[Part], Part]) -> list[Part]:
        kept = []
        for part in parts:
            try:
                kept.append(mask(part))
            except PassbarError as error:
                rejected.append(str(error))
            except Exception as error:
                # Whatever went wrong, the record is dropped rather than stored raw. The message might quote it.
                rejected.append(f"it could not be masked ({type(error).__name__})")
        return kept

    return Batch(each(batch.spans, span), each(batch.logs, log), each(batch.feedback, feedback), rejected)


def _within(batch: Batch, projects: tuple[str, ...], store: Store) -> Batch:
    """Someone who may write to some projects must not add to another's trace by knowing its id."""
    parts: list[Span | Log | Feedback] = [*batch.spans, *batch.logs, *batch.feedback]
    ids = sorted({part.trace_id for part in parts})
    foreign: set[str] = set()
    for some in chunked(ids, KEYS_PER_QUERY):
        these = TraceFilter(ids=tuple(some))
        stored = set(trace_ids(store, these))
        foreign |= stored - set(trace_ids(store, these.within(projects)))
        # Logs can come before their spans, and would then be read as part of whichever trace takes the id.
        waiting = logs_of(store, [one for one in some if one not in stored])
        foreign |= {log.trace_id for logs in waiting.values() for log in logs if log.project not in projects}
    spans = [one for one in batch.spans if one.project in projects and one.trace_id not in foreign]
    logs = [one for one in batch.logs if one.project in projects and one.trace_id not in foreign]
    feedback = [one for one in batch.feedback if one.trace_id not in foreign]
    refused = len(parts) - len(spans) - len(logs) - len(feedback)
    return Batch(spans, logs, feedback, batch.rejected + ["this token may not write to its project"] * refused)


def _by_trace(parts: Iterable[Part]) -> dict[str, list[Part]]:
    groups = defaultdict(list)
    for part in parts:
        groups[part.trace_id].append(part)
    return groups


def _save(store: Store, ids: list[str], spans: dict[str, list[Span]], logs: dict[str, list[Log]]) -> list[str]:
    rejected, summaries = [], []
    fresh: list[Span] = []
    with store.transaction():
        save_logs(store, [log for trace_id in ids for log in logs.get(trace_id, ())])
        stored, all_logs = spans_of(store, ids), logs_of(store, ids)
        for trace_id in ids:
            known, before = {span.id: span for span in stored[trace_id]}, len(fresh)
            for span in spans.get(trace_id, ()):
                if span.id not in known and len(known) >= SPANS_PER_TRACE:
                    rejected.append(f"its trace already has {SPANS_PER_TRACE:,} spans, which is the limit")
                elif known.get(span.id) != span:
                    known[span.id] = span
                    fresh.append(span)
            if known and (len(fresh) > before or trace_id in logs):
                try:
                    steps = read_steps(list(known.values()), all_logs[trace_id])
                    trace = summarize(steps)
                    summaries.append((trace, searchable_text(trace, steps)))
                except Exception as error:
                    # One trace that trips the reader must not cost the others in its batch.
                    rejected += [f"its trace could not be read ({type(error).__name__})"] * (len(fresh) - before)
                    del fresh[before:]
        save_spans(store, fresh)
        save_traces(store, summaries)
    return rejected


def ingest(store: Store, batch: Batch, projects: tuple[str, ...] | None = None) -> list[str]:
    """Returns why each record that is not stored was rejected. Storing a batch twice changes nothing."""
    batch = _masked(batch, masker_for(store, storing=True))
    if projects is not None:
        batch = _within(batch, projects, store)
    spans, logs = _by_trace(batch.spans), _by_trace(batch.logs)
    parts: list[Span | Log] = [*batch.spans, *batch.logs]
    ids, size = [], 0
    for trace_id, count in Counter(part.trace_id for part in parts).items():
        ids.append(trace_id)
        if (size := size + count) >= RECORDS_PER_TRANSACTION:
            batch.rejected += _save(store, ids, spans, logs)
            ids, size = [], 0
    if ids:
        batch.rejected += _save(store, ids, spans, logs)
    if batch.feedback:
        save_feedback(store, batch.feedback)
    return batch.rejected


def explain(rejected: Sequence[str]) -> str:
    return "; ".join(f"{count} rejected: {reason}" for reason, count in Counter(rejected).most_common(5))
