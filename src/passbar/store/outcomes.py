"""What a comparison reads: the narrow part of each cell, and cases and scores only where it asks for them."""

from collections.abc import Collection, Iterator
from typing import Any

import msgspec
from peewee import SQL, chunked, fn

from passbar.core.plan import Case
from passbar.core.results import Outcome
from passbar.store.database import KEYS_PER_QUERY, Store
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
    # Written out by hand: peewee takes longer to build a list of 500 parameters than the database does to answer.
    for some in chunked(sorted(hashes), KEYS_PER_QUERY):
        among = SQL(f"({', '.join([store.db.param] * len(some))})", some)
        yield from store.rows(Cases.select(Cases.hash, field).where(Cases.hash.in_(among)))


def read_titles(store: Store, hashes: Collection[str]) -> dict[str, str]:
    return dict(_by_hash(store, Cases.title, hashes))


def read_cases(store: Store, hashes: Collection[str]) -> Iterator[tuple[str, Case]]:
    return ((case_hash, _decode_case(body)) for case_hash, body in _by_hash(store, Cases.body, hashes))


def failed_checks(store: Store, run_id: str, rows: Collection[int]) -> Iterator[tuple[int, int, int]]:
    """(row, column, place in its case) of each outermost check that failed in these rows."""
    query = Cells.select(Cells.row, Cells.column, Scores.path).join(Scores, on=Scores.sample_id == Cells.sample_id)
    query = query.where(Cells.run_id == run_id, Scores.outcome == Outcome.FAIL.value)
    for some in chunked(rows, KEYS_PER_QUERY):
        for row, column, path in store.rows(query.where(Cells.row.in_(some))):
            if path and path.isdigit():
                yield row, column, int(path)
