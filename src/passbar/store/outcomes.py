"""What a comparison reads: the narrow part of each cell, and cases and scores only where it asks for them."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import msgspec
from peewee import SQL, chunked, fn
from peewee import Case as When

from passbar.core.plan import Case
from passbar.core.results import Counts, Outcome
from passbar.store.database import KEYS_PER_QUERY, Store
from passbar.store.lists import among
from passbar.store.tables import Cases, Cells, Scores

_decode_case = msgspec.json.Decoder(Case).decode


def read_outcomes(store: Store, run_id: str, *conditions: Any) -> Iterator[tuple[Any, ...]]:
    """(row, column, case key, case hash, mandatory, outcome, cost, latency), by row and column."""
    query = Cells.select(
        Cells.row, Cells.column, Cells.case_key, Cells.case_hash, Cells.mandatory,
        Cells.outcome, Cells.cost, Cells.latency_ms,
    )  # fmt: skip
    yield from store.db.execute(query.where(Cells.run_id == run_id, *conditions).order_by(Cells.row, Cells.column))


def differs_between(one: str, other: str) -> Any:
    """A condition on Cells: the case has a cell in one run that the other does not repeat in the same place."""

    def unrepeated(run_id: str, other_id: str) -> Any:
        cell, twin = Cells.alias(), Cells.alias()
        fields = ("row", "column", "case_key", "case_hash", "outcome")
        same = [getattr(twin, name) == getattr(cell, name) for name in fields]
        repeated = fn.EXISTS(twin.select(SQL("1")).where(twin.run_id == other_id, *same))
        return cell.select(cell.case_key).where(cell.run_id == run_id, ~repeated)

    return Cells.case_key.in_(unrepeated(one, other) | unrepeated(other, one))


def _by_hash(store: Store, field: Any, hashes: Collection[str]) -> Iterator[tuple[str, str]]:
    for some in chunked(sorted(hashes), KEYS_PER_QUERY):
        yield from store.rows(Cases.select(Cases.hash, field).where(among(store, Cases.hash, some)))


def read_titles(store: Store, hashes: Collection[str]) -> dict[str, str]:
    return dict(_by_hash(store, Cases.title, hashes))


def read_cases(store: Store, hashes: Collection[str]) -> Iterator[tuple[str, Case]]:
    return ((case_hash, _decode_case(body)) for case_hash, body in _by_hash(store, Cases.body, hashes))


def failed_checks(store: Store, run_id: str, rows: Collection[int]) -> Iterator[tuple[int, int, int]]:
    """(row, column, place in its case) of each outermost check that failed in these rows."""
    query = Cells.select(Cells.row, Cells.column, Scores.path).join(Scores, on=Scores.sample_id == Cells.sample_id)
    query = query.where(Cells.run_id == run_id, Scores.outcome == Outcome.FAIL.value)
    for some in chunked(rows, KEYS_PER_QUERY):
        for row, column, path in store.rows(query.where(among(store, Cells.row, some))):
            if path and path.isdigit():
                yield row, column, int(path)


def count_cases(store: Store, run_id: str) -> tuple[int, int]:
    """How many cases a run has cells for, and the most repeats of any."""
    query = Cells.select(fn.COUNT(Cells.case_key.distinct()), fn.MAX(Cells.repeat)).where(Cells.run_id == run_id)
    [(cases, last_repeat)] = store.rows(query)
    return cases, (last_repeat or 0) + 1


def count_outcomes(store: Store, run_id: str, width: int) -> list[Counts]:
    """For each column."""
    query = Cells.select(Cells.column, Cells.outcome, fn.COUNT(Cells.row)).where(Cells.run_id == run_id)
    found = {(column, word): count for column, word, count in store.rows(query.group_by(Cells.column, Cells.outcome))}
    words = ("pass", "fail", "error", "unchecked")
    return [Counts(*(found.get((column, word), 0) for word in words)) for column in range(width)]


class Flaky(NamedTuple):
    title: str
    column: int
    passed: int
    total: int


def flaky_results(store: Store, run_id: str) -> list[Flaky]:
    """Cases that both passed and failed in one column, in the suite's order."""
    passes, fails = (fn.SUM(When(None, [(Cells.outcome == word, 1)], 0)) for word in ("pass", "fail"))
    query = Cells.select(fn.MIN(Cells.case_hash), Cells.column, passes, fn.COUNT(Cells.row))
    query = query.where(Cells.run_id == run_id).group_by(Cells.case_key, Cells.column).having(passes > 0, fails > 0)
    rows = store.rows(query.order_by(fn.MIN(Cells.row), Cells.column))
    titles = read_titles(store, {case_hash for case_hash, *_ in rows})
    return [Flaky(titles[case_hash], *counts) for case_hash, *counts in rows]
