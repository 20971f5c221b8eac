"""Finding a version, reading its cases, and making the next one."""

import re
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import islice
from typing import Any

import msgspec
from msgspec import Struct

from passbar.core.errors import PassbarError, did_you_mean
from passbar.core.hashing import digest
from passbar.core.people import local_person
from passbar.core.text import plural
from passbar.datasets.case import DatasetCase, decode_case, merged
from passbar.datasets.incoming import Incoming, temporary_spool
from passbar.store.database import Store, pack
from passbar.store.datasets import (
    case_bodies,
    insert_cases,
    insert_version,
    next_version,
    version_bodies,
    version_members,
)

PREFIX = "dataset://"
_NAME = re.compile(r"\w[\w.-]{0,99}")


class Dataset(Struct, frozen=True):
    """One version. It never changes."""

    name: str
    version: int
    # Of its cases, in order.
    digest: str
    size: int
    created_at: float
    author: str
    note: str
    # Against the version before it.
    added: int
    changed: int
    removed: int

    def __str__(self) -> str:
        return f"{self.name}@{self.version}"

    @property
    def reference(self) -> str:
        return f"{PREFIX}{self}"

    @property
    def changes(self) -> str:
        counts = {"added": self.added, "changed": self.changed, "removed": self.removed}
        return ", ".join(f"{count:,} {word}" for word, count in counts.items() if count) or "reordered"

    def cases(self, store: Store | None = None, start: int = 0, stop: int | None = None) -> Iterator[DatasetCase]:
        with _opened(store) as opened:
            yield from cases_of(opened, islice(self.members(opened).values(), start, stop))

    def tests(self, store: Store | None = None) -> Iterator[dict[str, Any]]:
        return (case.as_test() for case in self.cases(store))

    def members(self, store: Store) -> dict[str, str]:
        return version_members(store, self.name, self.version)


class Saved(Struct, frozen=True):
    dataset: Dataset
    # False when the cases were already there, and `dataset` is the version that had them.
    is_new: bool
    duplicates: int

    @property
    def summary(self) -> str:
        """What follows the version's name."""
        merges = f" {plural(self.duplicates, 'duplicate')} merged." if self.duplicates else ""
        change = self.dataset.changes if self.is_new else "nothing changed"
        return f"has {plural(self.dataset.size, 'case')}: {change}.{merges}"


def _opened(store: Store | None) -> AbstractContextManager[Store]:
    return nullcontext(store) if store else Store.open()


def cases_of(store: Store, hashes: Iterable[str]) -> Iterator[DatasetCase]:
    return map(decode_case, case_bodies(store, hashes))


def history(store: Store, name: str | None = None) -> list[Dataset]:
    """The versions of one dataset, or of all, oldest first."""
    return [msgspec.json.decode(body, type=Dataset) for body in version_bodies(store, name)]


def list_datasets(store: Store) -> list[Dataset]:
    return list({dataset.name: dataset for dataset in history(store)}.values())


def version_before(store: Store, dataset: Dataset) -> Dataset | None:
    """Passes over versions that were deleted."""
    return next((one for one in reversed(history(store, dataset.name)) if one.version < dataset.version), None)


def load_dataset(reference: str, store: Store | None = None) -> Dataset:
    """The version that NAME, NAME@N or dataset://NAME@N means. With no number, the newest."""
    name, _, number = reference.strip().removeprefix(PREFIX).partition("@")
    with _opened(store) as opened:
        versions = history(opened, name)
        if not versions:
            hint = did_you_mean(name, [dataset.name for dataset in list_datasets(opened)])
            raise PassbarError(f'there is no dataset "{name}".{hint or " `passbar dataset import` makes one."}')
    if number in ("", "latest"):
        return versions[-1]
    if found := next((dataset for dataset in versions if number.removeprefix("v") == str(dataset.version)), None):
        return found
    if number.isdecimal() and 0 < int(number) < versions[-1].version:
        raise PassbarError(f"{name}@{number} was deleted. The newest version is {versions[-1]}.")
    raise PassbarError(f'"{name}" has no version {number}. It has {versions[0].version} to {versions[-1].version}.')


def save_cases(
    name: str,
    cases: Iterable[DatasetCase],
    *,
    replace: bool = False,
    file: str = "",
    note: str = "",
    author: str = "",
    store: Store | None = None,
) -> Saved:
    """Make the next version: the newest one with these cases merged in or, with `replace`, these cases alone.

    `file` is the source that the cases were read from. What it gave before, and no longer holds, is left out.
    """
    if not _NAME.fullmatch(name):
        raise PassbarError(f'"{name}" cannot name a dataset. Use letters, digits, dots, hyphens and underscores.')
    with temporary_spool() as spool:
        # Read before the transaction, which would keep every other writer waiting.
        incoming = Incoming(spool, cases)
        if not incoming.hashes:
            raise PassbarError("there are no cases to save.")
        with _opened(store) as opened, opened.transaction():
            newest = next(reversed(history(opened, name)), None)
            before = newest.members(opened) if newest else {}
            members = incoming.hashes if replace or not before else _merged_in(opened, before, incoming, file)
            # In order of hash, the index is written once from end to end.
            fresh = sorted(case_hash for key, case_hash in incoming.hashes.items() if case_hash != before.get(key))
            insert_cases(opened, incoming.rows(fresh))
            dataset = _commit(opened, name, newest, before, members, note, author)
    return Saved(dataset, dataset is not newest, incoming.duplicates)


def _merged_in(store: Store, before: dict[str, str], incoming: Incoming, file: str) -> dict[str, str]:
    """The members of the next version. An incoming case that adds to an old one is replaced by the two merged."""
    members, hashes = dict(before), incoming.hashes
    affected = [key for key in before if (hashes[key] != before[key] if key in hashes else file)]
    for key, old in zip(affected, cases_of(store, map(before.__getitem__, affected)), strict=True):
        if key not in hashes:
            if old.sources == [file]:
                del members[key]
            continue
        new = incoming[key]
        # A file that is the case's only source, or an export of it, is an edit. Anything else adds to it.
        if not (file and set(old.sources) <= set(new.sources)):
            incoming[key] = merged(old, new)
    members.update(hashes)
    return members


def remove_cases(store: Store, name: str, keys: Iterable[str], note: str = "") -> Saved:
    """Make the next version, without the cases whose keys start with these."""
    with store.transaction():
        newest = load_dataset(name, store)
        if newest != history(store, newest.name)[-1]:
            raise PassbarError(f"{newest} never changes. Remove cases from {newest.name}, which makes a new version.")
        members = dict(before := newest.members(store))
        for start in keys:
            found = [start] if start in members else [key for key in members if key.startswith(start)]
            if len(found) != 1:
                raise PassbarError(f'"{start}" is not the key of one case. `passbar dataset show` lists the keys.')
            del members[found[0]]
        return Saved(_commit(store, newest.name, newest, before, members, note), True, 0)


def _commit(
    store: Store, name: str, newest: Dataset | None, before: dict[str, str], members: dict[str, str], note: str,
    author: str = "",
) -> Dataset:  # fmt: skip
    """`before` are the members of `newest`, which is returned if they are the same."""
    content = digest(list(members.values()))
    if newest and newest.digest == content:
        return newest
    added = sum(key not in before for key in members)
    changed = sum(before.get(key, case_hash) != case_hash for key, case_hash in members.items())
    dataset = Dataset(
        name, next_version(store, name), content, len(members), time.time(), author or local_person(), note,
        added, changed, len(before) + added - len(members),
    )  # fmt: skip
    insert_version(store, name, dataset.version, pack(dataset), members)
    return dataset
