"""Dataset versions and their cases, as JSON text. A version is never edited."""

from collections.abc import Collection, Iterable, Iterator

import msgspec
from peewee import chunked, fn

from passbar.store.database import KEYS_PER_QUERY, Store, pack
from passbar.store.label_tables import DatasetCases, DatasetVersions
from passbar.store.labels import rows_among
from passbar.store.tables import Cases, Cells

# A deleted version keeps its row, so that its number never comes to mean other cases.
_DELETED = "null"


def next_version(store: Store, name: str) -> int:
    [(last,)] = store.rows(DatasetVersions.select(fn.MAX(DatasetVersions.version)).where(DatasetVersions.name == name))
    return int(last or 0) + 1


def version_bodies(store: Store, name: str | None = None) -> list[str]:
    """By name, oldest first."""
    query = DatasetVersions.select(DatasetVersions.body).order_by(DatasetVersions.name, DatasetVersions.version)
    query = query.where(DatasetVersions.body != _DELETED)
    return [body for (body,) in store.rows(query if name is None else query.where(DatasetVersions.name == name))]


def version_members(store: Store, name: str, version: int) -> dict[str, str]:
    """Each case's hash by its key, in order."""
    query = DatasetVersions.select(DatasetVersions.members)
    [(members,)] = store.rows(query.where(DatasetVersions.name == name, DatasetVersions.version == version))
    return msgspec.json.decode(members, type=dict[str, str])


def case_bodies(store: Store, hashes: Iterable[str]) -> Iterator[str]:
    """In the order given."""
    for some in chunked(hashes, KEYS_PER_QUERY):
        found = dict(rows_among(store, DatasetCases.select(), DatasetCases.hash, some))
        yield from (found[case_hash] for case_hash in some)


def insert_cases(store: Store, cases: Iterable[tuple[str, str]]) -> None:
    """Each is a hash and a body."""
    for some in chunked(cases, KEYS_PER_QUERY):
        store.insert(DatasetCases, some, on_conflict="keep")


def insert_version(store: Store, name: str, version: int, body: str, members: dict[str, str]) -> None:
    store.insert(DatasetVersions, [(name, version, body, pack(members))])


def cases_mentioning(store: Store, text: str) -> Iterator[tuple[str, str]]:
    """(hash, body), read a page at a time."""
    hashes = [
        one for (one,) in store.rows(DatasetCases.select(DatasetCases.hash).where(DatasetCases.body.contains(text)))
    ]
    return rows_among(store, DatasetCases.select(), DatasetCases.hash, hashes)


def runs_mentioning(store: Store, texts: Iterable[str]) -> list[str]:
    """The runs that have a case with one of these texts in it."""
    cases = (Cases.select(Cases.hash).where(Cases.body.contains(text)) for text in texts)
    queries = (Cells.select(Cells.run_id).distinct().where(Cells.case_hash.in_(some)) for some in cases)
    return sorted({run_id for query in queries for (run_id,) in store.rows(query)})


def erase_versions(store: Store, versions: Collection[tuple[str, int]]) -> None:
    """Each is a name and a number. The cases that no other version has go too."""
    table = DatasetVersions
    with store.transaction():
        own: set[str] = set()
        shared: set[str] = set()
        for name, version in store.rows(table.select(table.name, table.version)):
            (own if (name, version) in versions else shared).update(version_members(store, name, version).values())
        for name, version in versions:
            store.execute(table.update(body=_DELETED, members="{}").where(table.name == name, table.version == version))
        for some in chunked(own - shared, KEYS_PER_QUERY):
            store.execute(DatasetCases.delete().where(DatasetCases.hash.in_(some)))
