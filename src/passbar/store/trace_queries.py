"""Finding traces by a filter."""

import random
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from peewee import SQL, chunked, fn

from passbar.core.errors import PassbarError
from passbar.core.results import Outcome, Score
from passbar.core.traces import Trace, TraceFilter, canonical_id
from passbar.store.database import KEYS_PER_QUERY, Store
from passbar.store.lists import among
from passbar.store.scores import SCORE_FIELDS, score_from_row
from passbar.store.tables import Scores
from passbar.store.trace_search import matches
from passbar.store.trace_tables import Traces, TraceTexts
from passbar.store.trace_verdicts import IS_ADDED, has_verdict

# The largest 31-bit prime. A product of two numbers below it fits a database's integers.
DRAW_MODULUS = 2**31 - 1
SHORTEST_ID_START = 4
NEWEST_FIRST = (Traces.started_at.desc(), Traces.number.desc())
_decode_trace = msgspec.json.Decoder(Trace).decode
_FEEDBACK = {
    "negative": Traces.feedback < 0,
    "positive": Traces.feedback > 0,
    "any": Traces.feedback != 0,
    "none": Traces.feedback == 0,
}


def _conditions(store: Store, wanted: TraceFilter) -> Iterator[Any]:
    yield SQL("1 = 1")
    if wanted.ids is not None:
        yield Traces.id.in_(wanted.ids)
    if wanted.projects is not None:
        # As an expression, which keeps the planner off the project's index: most traces share one project.
        yield Traces.project.concat("").in_(wanted.projects)
    if wanted.text:
        yield matches(store, wanted.text)
    if wanted.feedback:
        yield _FEEDBACK[wanted.feedback]
    if wanted.error is not None:
        yield Traces.error == int(wanted.error)
    if wanted.since is not None:
        yield Traces.started_at >= wanted.since
    if wanted.until is not None:
        yield Traces.started_at < wanted.until
    if wanted.model:
        yield Traces.model.startswith(wanted.model)
    if wanted.session_id is not None:
        yield Traces.session_id == wanted.session_id
    if wanted.user_id is not None:
        yield Traces.user_id == wanted.user_id
    if wanted.min_latency_ms is not None:
        yield Traces.latency_ms >= wanted.min_latency_ms
    if wanted.min_cost is not None:
        yield Traces.cost >= wanted.min_cost
    if wanted.score or wanted.outcome:
        yield has_verdict(store, wanted.score or None, wanted.outcome)


def _shuffled(seed: int) -> tuple[Any, ...]:
    """A random order that depends only on the seed and the ids, so it is the same in every copy of a store."""
    generator = random.Random(seed)
    mixed = Traces.draw * generator.randrange(1, DRAW_MODULUS) + generator.randrange(DRAW_MODULUS)
    # The remainder, spelt out: peewee reads % as LIKE, and not every SQLite has MOD.
    return mixed - mixed / DRAW_MODULUS * DRAW_MODULUS, Traces.id


def selecting(store: Store, wanted: TraceFilter, *columns: Any) -> Any:
    """A query for these columns of the traces that the filter selects, in no order."""
    conditions = list(_conditions(store, wanted))
    if wanted.sample is not None:
        drawn = Traces.select(Traces.number).where(*conditions).order_by(*_shuffled(wanted.seed)).limit(wanted.sample)
        conditions = [Traces.number.in_(drawn)]
    return Traces.select(*columns).where(*conditions)


def count_traces(store: Store, wanted: TraceFilter) -> int:
    if wanted.sample is not None:
        return min(wanted.sample, count_traces(store, msgspec.structs.replace(wanted, sample=None)))
    return int(store.rows(selecting(store, wanted, fn.COUNT(SQL("*"))))[0][0])


def trace_ids(store: Store, wanted: TraceFilter, limit: int | None = None, offset: int = 0) -> list[str]:
    """Newest first. A sample is in the order it was drawn, so any first part of it is a random sample too."""
    order = NEWEST_FIRST if wanted.sample is None else _shuffled(wanted.seed)
    query = selecting(store, wanted, Traces.id).order_by(*order).limit(limit).offset(offset or None)
    return [trace_id for (trace_id,) in store.rows(query)]


def read_traces(store: Store, ids: Sequence[str]) -> Iterator[Trace]:
    """In the order of `ids`, a page at a time. Ids that are not stored are left out."""
    for some in chunked(ids, KEYS_PER_QUERY):
        query = Traces.select(Traces.id, Traces.feedback, TraceTexts.body).where(among(store, Traces.id, some))
        rows = store.rows(query.join(TraceTexts, on=TraceTexts.number == Traces.number))
        found = {trace_id: (feedback, body) for trace_id, feedback, body in rows}
        for feedback, body in (found[trace_id] for trace_id in some if trace_id in found):
            trace = _decode_trace(body)
            trace.feedback = feedback
            yield trace


def list_traces(store: Store, wanted: TraceFilter, limit: int | None = None, offset: int = 0) -> list[Trace]:
    return list(read_traces(store, trace_ids(store, wanted, limit, offset)))


def find_trace(store: Store, reference: str, projects: tuple[str, ...] | None = None) -> Trace:
    """The trace that an id, or the start of one, names."""
    visible, start = selecting(store, TraceFilter(projects=projects), Traces.id), reference.strip().lower()
    found = store.rows(visible.where(Traces.id == canonical_id(reference)))
    if not found and len(start) >= SHORTEST_ID_START and start.isalnum():
        found = store.rows(visible.where(Traces.id.between(start, start.ljust(32, "f"))).limit(2))
    if len(found) != 1:
        trouble = "More than one trace's id starts with" if found else "No trace has the id"
        raise PassbarError(f'{trouble} "{reference}". `passbar traces list` shows the ids.')
    return next(read_traces(store, found[0]))


def _is_withdrawn(score: Score) -> bool:
    return score.outcome is Outcome.UNCHECKED and score.reason == "withdrawn"


def latest_scores(store: Store, ids: Sequence[str]) -> dict[str, list[Score]]:
    """For each trace, the latest score of each name by each author."""
    latest: dict[str, dict[tuple[str, str], Score]] = {trace_id: {} for trace_id in ids}
    for some in chunked(ids, KEYS_PER_QUERY):
        query = Scores.select(Scores.sample_id, *SCORE_FIELDS).where(among(store, Scores.sample_id, some), IS_ADDED)
        for trace_id, *fields in store.rows(query.order_by(Scores.id)):
            score = score_from_row(fields)
            latest[trace_id][score.name, score.author if score.author_kind == "person" else ""] = score
    return {trace_id: [one for one in scores.values() if not _is_withdrawn(one)] for trace_id, scores in latest.items()}


def project_names(store: Store) -> list[str]:
    return [name for (name,) in store.rows(Traces.select(Traces.project).distinct().order_by(Traces.project))]
