"""Error analysis: grouping people's notes into named failure modes, and turning a mode into a criterion."""

from collections.abc import Collection
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from passbar.core.errors import PassbarError, did_you_mean
from passbar.core.results import Outcome
from passbar.review.criteria import Criterion, Schema, define, name_from
from passbar.review.labels import Change, labels_of, set_labels
from passbar.review.queues import queue_subjects
from passbar.store.database import Store
from passbar.store.failure_modes import example_rows, mode_rows, remove_mode, save_mode
from passbar.store.labels import sources_of


class Note(Struct, frozen=True):
    """What people wrote about one output."""

    subject: str
    text: str
    people: list[str]
    # The modes that a person put it in.
    modes: list[str]


class FailureMode(Struct, frozen=True):
    name: str
    description: str
    subjects: list[str]
    # The model that proposed it, until a person accepts it.
    suggested_by: str = ""
    is_criterion: bool = False


def failure_modes(store: Store) -> list[FailureMode]:
    """The commonest first, and suggestions last."""
    examples: dict[str, list[str]] = {}
    for mode, subject in example_rows(store):
        examples.setdefault(mode, []).append(subject)
    criteria = Schema(store).current
    modes = [
        FailureMode(name, description, examples.get(name, []), suggested_by, name in criteria)
        for name, description, suggested_by in mode_rows(store)
    ]
    return sorted(modes, key=lambda mode: (bool(mode.suggested_by), -len(mode.subjects)))


def modes_by_subject(store: Store) -> dict[str, list[str]]:
    """The modes that people put each output in. Suggestions do not count."""
    grouped: dict[str, list[str]] = {}
    for mode in failure_modes(store):
        for subject in [] if mode.suggested_by else mode.subjects:
            grouped.setdefault(subject, []).append(mode.name)
    return grouped


def find_mode(store: Store, name: str) -> FailureMode:
    modes = {mode.name: mode for mode in failure_modes(store)}
    if name_from(name) not in modes:
        hint = did_you_mean(name, modes) or " `passbar labels group` makes one."
        raise PassbarError(f'there is no failure mode "{name}".{hint}')
    return modes[name_from(name)]


def read_notes(store: Store, queue: str | None = None) -> list[Note]:
    """Oldest first."""
    subjects = queue_subjects(store, queue) if queue else None
    kinds = [name for name, criterion in Schema(store).current.items() if criterion.kind == "note"]
    grouped = modes_by_subject(store)
    return [
        Note(
            subject,
            "\n".join(label.answer for label in labels),
            list(dict.fromkeys(label.person for label in labels)),
            grouped.get(subject, []),
        )
        for subject, labels in labels_of(store, subjects, kinds).items()
    ]


def group(store: Store, title: str, subjects: Collection[str] = (), description: str = "") -> FailureMode:
    """Add outputs to a failure mode, which is made if it is new. Grouping into a suggestion accepts it."""
    if not (name := name_from(title)):
        raise PassbarError("a failure mode needs a name.")
    with store.transaction():
        if missing := set(subjects) - sources_of(store, subjects).keys():
            raise PassbarError(f'no labelled output has the id "{min(missing)}". `passbar labels notes` lists them.')
        old = next((mode for mode in failure_modes(store) if mode.name == name), None)
        if not old and name in Schema(store).current and Schema(store).get(name).kind != "pass-fail":
            raise PassbarError(f'the name "{name}" is taken. Choose another.')
        save_mode(store, name, description.strip() or (old.description if old else ""), "", subjects)
        return find_mode(store, name)


def drop_mode(store: Store, name: str) -> None:
    """Its notes stay, and so do any criterion and labels that came from it."""
    remove_mode(store, find_mode(store, name).name)


def promote(
    store: Store, name: str, person: str, description: str = "", check: dict[str, Any] | None = None
) -> Criterion:
    """Make a failure mode a pass-fail criterion, and label its examples fail in this person's name."""
    with store.transaction():
        mode = group(store, find_mode(store, name).name, description=description)
        if not mode.description:
            raise PassbarError(f'say what goes wrong in "{mode.name}" first: people and the judge both go by that.')
        old = Schema(store).current.get(mode.name) or Criterion(mode.name)
        changed = replace(old, description=mode.description, check=check or old.check, is_failure_mode=True)
        criterion = define(store, changed)
        given = labels_of(store, mode.subjects, [mode.name])
        unanswered = [key for key in mode.subjects if all(label.person != person for label in given.get(key, ()))]
        set_labels(store, [Change(subject, mode.name, Outcome.FAIL.value, person) for subject in unanswered])
    return criterion
