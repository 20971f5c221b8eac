"""Keeping validations, finding them again, and changing a label in one."""

from collections.abc import Iterable, Sequence

import msgspec
from msgspec.structs import replace

from passbar.core.errors import PassbarError
from passbar.store.database import Store, pack
from passbar.store.validations import item_rows, save_validation, validation_bodies
from passbar.validation.records import Item, Validation

_decode_item = msgspec.json.Decoder(Item).decode


def keep(store: Store, validation: Validation, items: Iterable[tuple[int, Item]]) -> None:
    rows = ((validation.id, position, item.subject, item.cell, pack(item)) for position, item in items)
    save_validation(store, (validation.id, validation.fingerprint, validation.created_at, pack(validation)), rows)


def validations(store: Store, fingerprint: str | None = None) -> list[Validation]:
    """Newest first."""
    return [msgspec.json.decode(body, type=Validation) for body in validation_bodies(store, fingerprint)]


def standing_validations(store: Store) -> dict[str, Validation]:
    """Each fingerprint's latest, newest first."""
    latest: dict[str, Validation] = {}
    for one in validations(store):
        latest.setdefault(one.fingerprint, one)
    return latest


def items_of(
    store: Store, validation: Validation, cells: Sequence[str] | None = None, start: int = 0, limit: int | None = None
) -> dict[int, Item]:
    """By position."""
    return {position: _decode_item(body) for position, body in item_rows(store, validation.id, cells, start, limit)}


def relabel(
    store: Store, fingerprint: str, validation_id: str, position: int, passed: bool, person: str
) -> tuple[Validation, bool | None]:
    """Give a person's label, and work the figures out again. Also returns what most people now say, or None."""
    from passbar.review.labels import Change, labels_of, set_labels
    from passbar.validation.analysis import analyse
    from passbar.validation.labelled import human_verdict

    with store.transaction():
        validation = next(iter(validations(store, fingerprint)), None)
        if validation is None or validation.id != validation_id:
            raise PassbarError("This judge has been validated again since the page was loaded. Reload it.")
        items = items_of(store, validation)
        if not (item := items.get(position)) or item.human_score is not None:
            raise PassbarError("There is no such output with a pass or fail label.")
        human: bool | None = passed
        if item.subject:
            # Keeping the queue keeps the record of how the output was drawn.
            earlier = labels_of(store, [item.subject], [validation.criterion]).get(item.subject, [])
            queue = next((label.queue for label in earlier if label.queue), "")
            set_labels(store, [Change(item.subject, validation.criterion, "pass" if passed else "fail", person, queue)])
            now = labels_of(store, [item.subject], [validation.criterion])[item.subject]
            human = human_verdict([label.answer for label in now])
        first = item.human if item.first_label is None else item.first_label
        items[position] = replace(item, human=human, first_label=first)
        # A tie between people is neither a label nor an output that nobody has looked at.
        counted = [one for one in items.values() if one.human is not None or one.first_label is None]
        validation.findings = analyse(counted, validation.method)
        validation.findings.relabelled = sum(one.relabelled for one in items.values())
        keep(store, validation, [(position, items[position])])
    return validation, human
