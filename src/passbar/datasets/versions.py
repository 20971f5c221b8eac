"""Finding a version, reading its cases, and making the next one."""

import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import islice
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from passbar.core.errors import PassbarError, did_you_mean
from passbar.core.hashing import digest
from passbar.core.people import local_person
from passbar.datasets.case import DatasetCase, contradict, merged
from passbar.store.database import Store, pack
from passbar.store.datasets import case_bodies, insert_version, next_version, version_bodies, version_members

PREFIX = "dataset://"
_NAME = re.compile(r"\w[\w.-]{0,99}")
_decode_case = msgspec.json.Decoder(DatasetCase).decode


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


class _Packed(NamedTuple):
    """A case as it is stored, which takes far less memory than its objects."""

    hash: str
    body: str


def _packed(case: DatasetCase) -> _Packed:
    return _Packed(digest(case), pack(case))


def _opened(store: Store | None) -> AbstractContextManager[Store]:
    return nullcontext(store) if store else Store.open()


def cases_of(store: Store, hashes: Iterable[str]) -> Iterator[DatasetCase]:
    return map(_decode_case, case_bodies(store, hashes))


def history(store: Store, name: str | None = None) -> list[Dataset]:
    """The versions of one dataset, or of all, oldest first."""
    return [msgspec.json.decode(body, type=Dataset) for body in version_bodies(store, name)]


def list_datasets(store: Store) -> list[Dataset]:
    return list({dataset.name: dataset for dataset in history(store)}.values())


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
    incoming, duplicates = _without_duplicates(cases)
    if not incoming:
        raise PassbarError("there are no cases to save.")
    with _opened(store) as opened, opened.transaction():
        newest = next(reversed(history(opened, name)), None)
        members = newest.members(opened) if newest and not replace else {}
        affected = [key for key in members if (incoming[key].hash != members[key] if key in incoming else file)]
        for key, old in zip(affected, cases_of(opened, [members[key] for key in affected]), strict=True):
            if key not in incoming:
                if old.sources == [file]:
                    del members[key]
                continue
            new = _decode_case(incoming[key].body)
            # A file that is the case's only source, or an export of it, is an edit. Anything else adds to it.
            if not (file and set(old.sources) <= set(new.sources)):
                incoming[key] = _packed(merged(old, new))
        return _commit(opened, name, newest, members, incoming, note, author, duplicates)


def remove_cases(store: Store, name: str, keys: Iterable[str], author: str = "") -> Saved:
    """Make the next version, without the cases whose keys start with these."""
    with store.transaction():
        newest = load_dataset(name, store)
        if newest != history(store, newest.name)[-1]:
            raise PassbarError(f"{newest} never changes. Remove cases from {newest.name}, which makes a new version.")
        members = newest.members(store)
        for start in keys:
            found = [start] if start in members else [key for key in members if key.startswith(start)]
            if len(found) != 1:
                raise PassbarError(f'"{start}" is not the key of one case. `passbar dataset show` lists the keys.')
            del members[found[0]]
        return _commit(store, newest.name, newest, members, {}, "removed cases", author, 0)


def _without_duplicates(cases: Iterable[DatasetCase]) -> tuple[dict[str, _Packed], int]:
    """Cases by key. Two with the same inputs merge, unless they contradict each other: then both stay."""
    kept: dict[str, _Packed] = {}
    variants: Counter[str] = Counter()
    seen: set[str] = set()
    duplicates = 0
    for case in cases:
        key = case.key
        if key not in kept:
            kept[key] = _packed(case)
        elif not contradict(first := _decode_case(kept[key].body), case):
            kept[key] = _packed(merged(first, case))
            duplicates += 1
        elif (whole := digest(case)) in seen:
            duplicates += 1
        else:
            seen.add(whole)
            variants[key] += 1
            kept[digest([key, variants[key]])[:16]] = _packed(case)
    return kept, duplicates


def _commit(
    store: Store,
    name: str,
    newest: Dataset | None,
    members: dict[str, str],
    incoming: dict[str, _Packed],
    note: str,
    author: str,
    duplicates: int,
) -> Saved:
    before = newest.members(store) if newest else {}
    rows = [case for key, case in incoming.items() if case.hash != before.get(key)]
    members.update((key, case.hash) for key, case in incoming.items())
    content = digest(list(members.values()))
    if newest and newest.digest == content:
        return Saved(newest, False, duplicates)
    added = len(members.keys() - before.keys())
    dataset = Dataset(
        name, next_version(store, name), content, len(members), time.time(), author or local_person(), note,
        added, len(rows) - added, len(before.keys() - members.keys()),
    )  # fmt: skip
    insert_version(store, name, dataset.version, pack(dataset), members, rows)
    return Saved(dataset, True, duplicates)
