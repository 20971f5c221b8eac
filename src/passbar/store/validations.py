"""Validations of judges, the outputs behind them, and the judges that each run used."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from peewee import SQL, CompositeKey, DoubleField, IntegerField, Model, TextField, chunked, fn

from passbar.store.database import KEYS_PER_QUERY, Store
from passbar.store.tables import Cases, Cells, Scores


class Validations(Model):
    id = TextField(primary_key=True)
    fingerprint = TextField(index=True)
    created_at = DoubleField()
    # JSON: the Validation.
    body = TextField()


class ValidationItems(Model):
    """Kept for each judge's latest validation only."""

    validation = TextField()
    position = IntegerField()
    # Empty for a row of a file.
    subject = TextField()
    # Its place in the confusion matrix.
    cell = TextField()
    # JSON: the Item.
    body = TextField()

    class Meta:
        table_name = "validation_items"
        primary_key = CompositeKey("validation", "position")


class RunJudges(Model):
    """Saves reading every score of a finished run again."""

    run_id = TextField(primary_key=True)
    # A run that is resumed finishes again, with other scores.
    finished_at = DoubleField()
    # JSON: a list of Use.
    body = TextField()

    class Meta:
        table_name = "run_judges"


def save_validation(store: Store, row: tuple[str, str, float, str], items: Iterable[tuple[Any, ...]]) -> None:
    """Adds or replaces a row of Validations, and these of its items."""
    earlier = Validations.select(Validations.id).where(
        Validations.fingerprint == row[1], Validations.created_at < row[2]
    )
    with store.transaction():
        store.execute(ValidationItems.delete().where(ValidationItems.validation.in_(earlier)))
        store.insert(Validations, [row], on_conflict="replace")
        for some in chunked(items, KEYS_PER_QUERY):
            store.insert(ValidationItems, some, on_conflict="replace")


def validation_bodies(store: Store, fingerprint: str | None = None) -> list[str]:
    """Newest first."""
    query = Validations.select(Validations.body).order_by(Validations.created_at.desc())
    return [
        body for (body,) in store.rows(query.where(Validations.fingerprint == fingerprint) if fingerprint else query)
    ]


def item_rows(
    store: Store, validation: str, cells: Collection[str] | None = None, start: int = 0, limit: int | None = None
) -> list[tuple[int, str]]:
    """(position, body), by position."""
    query = ValidationItems.select(ValidationItems.position, ValidationItems.body)
    query = query.where(ValidationItems.validation == validation).order_by(ValidationItems.position)
    query = query if cells is None else query.where(ValidationItems.cell.in_(list(cells)))
    return store.rows(query.limit(limit).offset(start) if limit else query)


def forget_traces(store: Store, ids: Sequence[str]) -> None:
    """A judge's reason can quote the output, so it goes when that does."""
    store.execute(ValidationItems.delete().where(ValidationItems.subject.in_(ids)))


def saved_uses(store: Store, run_id: str, finished_at: float) -> str | None:
    query = RunJudges.select(RunJudges.body).where(RunJudges.run_id == run_id, RunJudges.finished_at == finished_at)
    return next((body for (body,) in store.rows(query)), None)


def save_uses(store: Store, run_id: str, finished_at: float, body: str) -> None:
    store.insert(RunJudges, [(run_id, finished_at, body)], on_conflict="replace")


def verdict_counts(store: Store, run_id: str, fingerprint: str | None = None) -> list[Any]:
    """(fingerprint, served model, count, the id of one such score) for a run's judges, or for one check of any kind."""
    columns = (Scores.fingerprint, Scores.model)
    query = Cells.select(*columns, fn.COUNT(SQL("*")), fn.MIN(Scores.id)).join(
        Scores, on=Scores.sample_id == Cells.sample_id
    )
    which = Scores.fingerprint == fingerprint if fingerprint else Scores.author_kind == "judge"
    return store.rows(query.where(Cells.run_id == run_id, Scores.path.is_null(False), which).group_by(*columns))


def cases_behind(store: Store, run_id: str, score_ids: Sequence[int]) -> list[tuple[int, str, str]]:
    """(score id, the check's path, the case as JSON) for at most a page of ids."""
    # As an expression, which keeps the planner from reading the whole run.
    in_run = Cells.run_id.concat("") == run_id
    query = Scores.select(Scores.id, Scores.path, Cases.body).join(Cells, on=Cells.sample_id == Scores.sample_id)
    return store.rows(query.join(Cases, on=Cases.hash == Cells.case_hash).where(Scores.id.in_(score_ids), in_run))
