"""What datasets, and their runs, hold of a trace that must be forgotten."""

from collections.abc import Collection

import msgspec
from msgspec import Struct

from passbar.core.errors import PassbarError
from passbar.core.text import plural
from passbar.datasets.case import TRACE, DatasetCase
from passbar.datasets.versions import Dataset, history, remove_cases
from passbar.store.database import Store
from passbar.store.datasets import cases_mentioning, erase_versions, runs_mentioning


class Copies(Struct):
    """The traces that were copied, and the versions that hold them, oldest first."""

    traces: list[str]
    versions: list[Dataset]
    case_hashes: set[str]

    def warning(self) -> str:
        return (
            f"the text of {plural(len(self.traces), 'deleted trace')} is still in {', '.join(map(str, self.versions))}."
            f" To erase it there too: passbar dataset forget {' '.join(self.traces)}"
        )


def copies_of(store: Store, trace_ids: Collection[str]) -> Copies:
    wanted, found, hashes = {TRACE + trace_id for trace_id in trace_ids}, set[str](), set[str]()
    for case_hash, body in cases_mentioning(store, f'"{TRACE}'):
        if sources := wanted.intersection(msgspec.json.decode(body, type=DatasetCase).sources):
            found |= sources
            hashes.add(case_hash)
    versions = [one for one in history(store) if hashes and not hashes.isdisjoint(one.members(store).values())]
    return Copies(sorted(source.removeprefix(TRACE) for source in found), versions, hashes)


class Forgotten(Struct):
    deleted: list[str]
    # The versions that carry on without the cases.
    made: list[str]
    # Runs keep their own copy of each case.
    runs: list[str]


def forget(store: Store, trace_ids: Collection[str]) -> Forgotten:
    """A version never changes, so each that holds such a case is deleted whole. No other case of the newest is lost."""
    with store.transaction():
        copies, made = copies_of(store, trace_ids), []
        if missing := sorted(set(trace_ids) - set(copies.traces)):
            raise PassbarError(f"no dataset has a case from the trace {missing[0]}. Give its whole id.")
        for version in copies.versions:
            if version == history(store, version.name)[-1]:
                keys = [key for key, case_hash in version.members(store).items() if case_hash in copies.case_hashes]
                made.append(str(remove_cases(store, version.name, keys).dataset))
        erase_versions(store, {(version.name, version.version) for version in copies.versions})
    runs = runs_mentioning(store, [f'"{TRACE}{trace_id}"' for trace_id in copies.traces])
    return Forgotten(list(map(str, copies.versions)), made, runs)
