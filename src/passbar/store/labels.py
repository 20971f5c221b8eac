"""Criteria, the outputs that people label, and their labels."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from peewee import SQL, Tuple, chunked, fn

from passbar.core.results import Sample
from passbar.store.database import KEYS_PER_QUERY, Store
from passbar.store.label_tables import (
    Criteria,
    CurrentLabels,
    FailureExamples,
    LabelEvents,
    QueueHolds,
    QueueItems,
    SubjectSources,
)
from passbar.store.scores import SAMPLE_FIELDS, Row, sample_from_row, sample_row
from passbar.store.tables import Samples
from passbar.store.trace_scores import add_scores


def rows_among(store: Store, query: Any, field: Any, keys: Iterable[str]) -> Iterator[Any]:
    """The query's rows whose `field` is one of any number of keys."""
    for some in chunked(keys, KEYS_PER_QUERY):
        # Written out, since peewee takes longer to build a long list of parameters than the database to answer.
        yield from store.rows(query.where(field.in_(SQL(f"({', '.join([store.db.param] * len(some))})", some))))


def criterion_bodies(store: Store) -> list[str]:
    return [body for (body,) in store.rows(Criteria.select(Criteria.body).order_by(Criteria.name, Criteria.version))]


def insert_criterion(store: Store, name: str, version: int, body: str) -> None:
    store.insert(Criteria, [(name, version, body)])


def save_subjects(store: Store, subjects: Sequence[tuple[Sample, str]]) -> None:
    """Each is a sample whose id is its subject, and its source."""
    with store.transaction():
        store.insert(Samples, [sample_row(sample) for sample, _ in subjects], on_conflict="keep")
        store.insert(SubjectSources, [(sample.id, source) for sample, source in subjects], on_conflict="keep")


def read_samples(store: Store, ids: Iterable[str]) -> dict[str, Sample]:
    return {row[0]: sample_from_row(row) for row in rows_among(store, Samples.select(*SAMPLE_FIELDS), Samples.id, ids)}


def sources_of(store: Store, subjects: Iterable[str]) -> dict[str, list[str]]:
    """Has an entry for each subject that is stored."""
    found: dict[str, list[str]] = {}
    query = SubjectSources.select().order_by(SubjectSources.source)
    for subject, source in rows_among(store, query, SubjectSources.subject, subjects):
        found.setdefault(subject, []).append(source)
    return found


def subjects_starting(store: Store, start: str) -> list[str]:
    """At most two, which is enough to tell whether the start of an id names one."""
    query = SubjectSources.select(SubjectSources.subject).where(SubjectSources.subject.startswith(start))
    return [subject for (subject,) in store.rows(query.distinct().limit(2))]


def applied_events(store: Store, ids: Iterable[str]) -> set[str]:
    return {event for (event,) in rows_among(store, LabelEvents.select(), LabelEvents.id, ids)}


def write_labels(
    store: Store, scores: Sequence[Row], given: Sequence[Row], withdrawn: Sequence[Row], events: Collection[str]
) -> None:
    """`given` are rows of CurrentLabels, and `withdrawn` are keys of it."""
    key = Tuple(CurrentLabels.subject, CurrentLabels.criterion, CurrentLabels.person)
    with store.transaction():
        add_scores(store, scores)
        store.insert(CurrentLabels, given, on_conflict="replace")
        for label in withdrawn:
            store.execute(CurrentLabels.delete().where(key == Tuple(*label)))
        store.insert(LabelEvents, [(event,) for event in events])


def label_rows(
    store: Store, subjects: Iterable[str] | None = None, criteria: Collection[str] | None = None
) -> Iterable[Any]:
    """Rows of CurrentLabels. Those of one subject are oldest first."""
    order = (CurrentLabels.created_at, CurrentLabels.subject, CurrentLabels.criterion, CurrentLabels.person)
    query = CurrentLabels.select().order_by(*order)
    if criteria is not None:
        # As an expression, which keeps the planner on the subjects' index when there are subjects.
        field = CurrentLabels.criterion if subjects is None else CurrentLabels.criterion.concat("")
        query = query.where(field.in_(list(criteria)))
    return store.rows(query) if subjects is None else rows_among(store, query, CurrentLabels.subject, subjects)


def answer_counts(store: Store, criteria: Collection[str]) -> list[tuple[str, str, int]]:
    """(criterion, answer, how many labels)."""
    columns = (CurrentLabels.criterion, CurrentLabels.answer)
    query = CurrentLabels.select(*columns, fn.COUNT(SQL("*"))).where(CurrentLabels.criterion.in_(list(criteria)))
    return store.rows(query.group_by(*columns))


def forget_traces(store: Store, ids: Sequence[str]) -> None:
    """A trace is its own subject, so its labels and its places in queues go with it."""
    for table in (CurrentLabels, SubjectSources, QueueItems, QueueHolds, FailureExamples):
        store.execute(table.delete().where(table.subject.in_(ids)))
