"""Failure modes and the outputs that show them."""

from collections.abc import Collection

from passbar.store.database import Store
from passbar.store.label_tables import FailureExamples, FailureModes


def mode_rows(store: Store) -> list[tuple[str, str, str]]:
    """(name, description, suggested by)."""
    return store.rows(FailureModes.select().order_by(FailureModes.name))


def example_rows(store: Store) -> list[tuple[str, str]]:
    """(mode, subject)."""
    return store.rows(FailureExamples.select().order_by(FailureExamples.subject))


def save_mode(store: Store, name: str, description: str, suggested_by: str, subjects: Collection[str]) -> None:
    with store.transaction():
        store.insert(FailureModes, [(name, description, suggested_by)], on_conflict="replace")
        store.insert(FailureExamples, [(name, subject) for subject in subjects], on_conflict="keep")


def remove_example(store: Store, name: str, subject: str) -> None:
    store.execute(FailureExamples.delete().where(FailureExamples.mode == name, FailureExamples.subject == subject))


def remove_mode(store: Store, name: str) -> None:
    with store.transaction():
        store.execute(FailureExamples.delete().where(FailureExamples.mode == name))
        store.execute(FailureModes.delete().where(FailureModes.name == name))
