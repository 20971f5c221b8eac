"""What datasets, and their runs, hold of a trace that must be forgotten."""

from collections.abc import Collection, Iterable

from msgspec import Struct

from passbar.core.errors import PassbarError
from passbar.core.text import plural
from passbar.core.traces import canonical_id
from passbar.datasets.case import TRACE, DatasetCase, decode_case
from passbar.datasets.versions import Dataset, history, remove_cases
from passbar.store.database import Store
from passbar.store.datasets import cases_mentioning, erase_versions, runs_mentioning
from passbar.store.trace_queries import SHORTEST_ID_START
from passbar.store.trace_scores import stored_ids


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
        if sources := wanted.intersection(decode_case(body).sources):
            found |= sources
            hashes.add(case_hash)
    versions = [one for one in history(store) if hashes and not hashes.isdisjoint(one.members(store).values())]
    return Copies(sorted(source.removeprefix(TRACE) for source in found), versions, hashes)


def whole_ids(store: Store, starts: Iterable[str]) -> list[str]:
    """The traces in datasets that these ids, or starts of ids, name. The traces themselves may be gone."""

    def starting(start: str) -> set[str]:
        sources = (one for _, body in cases_mentioning(store, f'"{TRACE}{start}') for one in decode_case(body).sources)
        return {source.removeprefix(TRACE) for source in sources if source.startswith(TRACE + start)}

    found = []
    for typed in starts:
        start = typed.strip().lower().removeprefix(TRACE).removesuffix("…")
        fitting = starting(canonical_id(typed)) or (starting(start) if len(start) >= SHORTEST_ID_START else set())
        if len(fitting) > 1:
            raise PassbarError(f'more than one trace\'s id starts with "{typed}". Give more of it.')
        found.append(fitting.pop() if fitting else typed)
    return found


def deleted_traces(store: Store, cases: Iterable[DatasetCase]) -> list[str]:
    """The traces that these cases came from, and that are no longer stored."""
    ids = {source.removeprefix(TRACE) for case in cases for source in case.sources if source.startswith(TRACE)}
    return sorted(ids - stored_ids(store, ids))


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
            raise PassbarError(f"no dataset has a case from the trace {missing[0]}.")
        for version in copies.versions:
            if version == history(store, version.name)[-1]:
                keys = [key for key, case_hash in version.members(store).items() if case_hash in copies.case_hashes]
                made.append(str(remove_cases(store, version.name, keys, "to forget a trace").dataset))
        erase_versions(store, {(version.name, version.version) for version in copies.versions})
    runs = runs_mentioning(store, [f'"{TRACE}{trace_id}"' for trace_id in copies.traces])
    return Forgotten(list(map(str, copies.versions)), made, runs)
