"""What differs between two versions."""

from msgspec import Struct

from passbar.datasets.case import DatasetCase
from passbar.datasets.versions import Dataset, cases_of
from passbar.store.database import Store


class Change(Struct, frozen=True):
    before: DatasetCase
    after: DatasetCase

    def fields(self) -> dict[str, tuple[object, object]]:
        """The old and new value of each field that differs."""
        pairs = {name: (getattr(self.before, name), getattr(self.after, name)) for name in self.after.__struct_fields__}
        return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}


class Diff(Struct, frozen=True):
    added: list[DatasetCase]
    changed: list[Change]
    removed: list[DatasetCase]


def diff_versions(store: Store, old: Dataset, new: Dataset, limit: int | None = None) -> Diff:
    """With `limit`, at most that many cases of each kind are read."""
    before, after = old.members(store), new.members(store)
    changed = [key for key in after if before.get(key, after[key]) != after[key]][:limit]

    def only_in(these: dict[str, str], others: dict[str, str]) -> list[DatasetCase]:
        return list(cases_of(store, [case_hash for key, case_hash in these.items() if key not in others][:limit]))

    olds, news = (cases_of(store, [members[key] for key in changed]) for members in (before, after))
    return Diff(only_in(after, before), list(map(Change, olds, news)), only_in(before, after))
