"""What the matrix can be filtered by."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from enum import IntFlag
from functools import lru_cache
from typing import Any

from passbar.core.text import as_text

# A key with more values than this is an id, not a tag, and is not offered as a filter.
VALUES_PER_TAG = 40
LONGEST_TAG = 80
OFFERED_TAGS = 300


class Facet(IntFlag):
    """Facts about one row. The names are those of the address's query."""

    failures = 1
    errors = 2
    mandatory = 4
    differ = 8


@lru_cache(maxsize=64)
def row_facets(outcomes: frozenset[str], mandatory: bool) -> int:
    wrong = Facet.failures * ("fail" in outcomes) + Facet.errors * ("error" in outcomes)
    return wrong + Facet.mandatory * mandatory + Facet.differ * (len(outcomes) > 1)


def meets(facets: int, wanted: int) -> bool:
    """A row needs every wanted facet, except that failures with errors means either."""
    wrong = wanted & (Facet.failures | Facet.errors).value
    return (facets | (wrong if facets & wrong else 0)) & wanted == wanted


def tags_of(metadata: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Each short value in a case's metadata, with its key. A list gives one for each item."""
    for key, values in metadata.items():
        for value in values if isinstance(values, list) else (values,):
            if key != "mandatory" and isinstance(value, str | int | float) and 0 < len(str(value)) <= LONGEST_TAG:
                yield key, as_text(value)


class TagChoices:
    """The tags that are worth offering, gathered in bounded memory."""

    def __init__(self) -> None:
        self._values: dict[str, set[str]] = {}

    def add(self, tags: Iterable[tuple[str, str]]) -> None:
        for key, value in tags:
            if key in self._values or len(self._values) < OFFERED_TAGS:
                values = self._values.setdefault(key, set())
                if len(values) <= (OFFERED_TAGS if key == "tags" else VALUES_PER_TAG):
                    values.add(value)

    def by_key(self) -> dict[str, list[str]]:
        keys = sorted(key for key, values in self._values.items() if key == "tags" or len(values) <= VALUES_PER_TAG)
        return {key: sorted(self._values[key]) for key in keys}


def facet_counts(rows_by_facets: Mapping[int, int]) -> dict[str, int]:
    return {
        name: sum(count for facets, count in rows_by_facets.items() if facets & facet)
        for name, facet in Facet.__members__.items()
    }


def wanted_facets(names: Collection[str]) -> int:
    return sum(Facet[name].value for name in set(names))
