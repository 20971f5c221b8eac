"""Queues, their items, and who holds which."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from peewee import JOIN, SQL, fn

from passbar.store.database import Store
from passbar.store.label_tables import CurrentLabels, QueueHolds, QueueItems, Queues
from passbar.store.labels import rows_among
from passbar.store.scores import SCORE_FIELDS, Row
from passbar.store.tables import Cells, Scores
from passbar.store.trace_tables import Traces


def queue_bodies(store: Store, name: str | None = None) -> list[str]:
    """Newest first."""
    query = Queues.select(Queues.body).order_by(Queues.created_at.desc())
    return [body for (body,) in store.rows(query if name is None else query.where(Queues.name == name))]


def save_queue(store: Store, name: str, created_at: float, body: str, items: Sequence[Row] = ()) -> None:
    with store.transaction():
        store.insert(Queues, [(name, created_at, body)], on_conflict="replace")
        store.insert(QueueItems, items)


def remove_queue(store: Store, name: str) -> None:
    with store.transaction():
        for table, field in ((Queues, Queues.name), (QueueItems, QueueItems.queue), (QueueHolds, QueueHolds.queue)):
            store.execute(table.delete().where(field == name))


def lock_queue(store: Store, name: str) -> None:
    """Until the transaction ends, no other one hands out this queue's items."""
    store.execute(Queues.update(name=Queues.name).where(Queues.name == name))


def item_rows(store: Store, name: str, subjects: Iterable[str] | None = None) -> Iterable[Any]:
    """(position, subject, sample id, source, verdict, people), by position."""
    query = QueueItems.select(*QueueItems._meta.sorted_fields[1:]).where(QueueItems.queue == name)
    query = query.order_by(QueueItems.position)
    return store.rows(query) if subjects is None else rows_among(store, query, QueueItems.subject, subjects)


def queue_projects(store: Store, name: str) -> set[str | None]:
    """The projects of a queue's traces, and None if it holds an output that is not a trace."""
    query = QueueItems.select(Traces.project).join(Traces, JOIN.LEFT_OUTER, on=Traces.id == QueueItems.subject)
    return {project for (project,) in store.rows(query.where(QueueItems.queue == name).distinct())}


def people_wanted(store: Store, name: str) -> list[tuple[str, int]]:
    """(subject, how many people should label it), by position."""
    query = QueueItems.select(QueueItems.subject, QueueItems.people).where(QueueItems.queue == name)
    return store.rows(query.order_by(QueueItems.position))


def finishers(store: Store, name: str, criteria: Collection[str]) -> list[tuple[str, str]]:
    """(subject, person) for everyone who has answered all of these criteria on an item of the queue."""
    subjects = QueueItems.select(QueueItems.subject).where(QueueItems.queue == name)
    columns = (CurrentLabels.subject, CurrentLabels.person)
    query = CurrentLabels.select(*columns)
    query = query.where(CurrentLabels.criterion.in_(list(criteria)), CurrentLabels.subject.in_(subjects))
    return store.rows(query.group_by(*columns).having(fn.COUNT(SQL("*")) == len(criteria)))


def holds(store: Store, name: str) -> list[tuple[str, str, bool, float]]:
    """(subject, person, skipped, until)."""
    query = QueueHolds.select(QueueHolds.subject, QueueHolds.person, QueueHolds.skipped, QueueHolds.until)
    return store.rows(query.where(QueueHolds.queue == name))


def set_holds(store: Store, name: str, person: str, subjects: Collection[str], until: float) -> None:
    """These become all that the person holds. What they skipped stays skipped."""
    with store.transaction():
        _release(store, name, person, skipped=False)
        store.insert(QueueHolds, [(name, subject, person, False, until) for subject in subjects], on_conflict="keep")


def set_skipped(store: Store, name: str, person: str, subject: str, skipped: bool) -> None:
    store.insert(QueueHolds, [(name, subject, person, skipped, 0)], on_conflict="replace")


def forget_skips(store: Store, name: str, person: str) -> None:
    _release(store, name, person, skipped=True)


def _release(store: Store, name: str, person: str, skipped: bool) -> None:
    mine = (QueueHolds.queue == name, QueueHolds.person == person, QueueHolds.skipped == skipped)
    store.execute(QueueHolds.delete().where(*mine))


def cell_rows(store: Store, run_id: str, column: int | None) -> list[tuple[str, str]]:
    """(sample id, outcome) of a run's cells, by row and column."""
    query = Cells.select(Cells.sample_id, Cells.outcome).where(Cells.run_id == run_id).order_by(Cells.row, Cells.column)
    return store.rows(query if column is None else query.where(Cells.column == column))


def verdict_rows(store: Store, sample_ids: Iterable[str]) -> Iterable[Any]:
    """(sample id, *SCORE_FIELDS) of what code and judges said, oldest first."""
    query = Scores.select(Scores.sample_id, *SCORE_FIELDS).where(Scores.author_kind != "person").order_by(Scores.id)
    return rows_among(store, query, Scores.sample_id, sample_ids)
