"""A run's cells, written in batches and read in pages."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace
from peewee import Tuple, chunked

from passbar.core.plan import Case, Check, Origin, ProviderSpec
from passbar.core.redaction import without_secrets
from passbar.core.results import Cell
from passbar.store.database import KEYS_PER_QUERY, Store, pack
from passbar.store.deletion import release_samples
from passbar.store.lists import among
from passbar.store.scores import OUTCOMES, SAMPLE_FIELDS, case_scores, sample_from_row, sample_row, score_rows
from passbar.store.tables import Cases, Cells, Samples, Scores

PAGE_CELLS = 200
# Pages of long outputs are shorter. The first one is short too, and shows how long they are.
PAGE_CHARACTERS = 2_000_000
_FIRST_PAGE_CELLS = 16
_NO_ORIGIN = Origin()
_decode_case = msgspec.json.Decoder(Case).decode
_decode_names = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_decode_origin = msgspec.json.Decoder(Origin).decode


def save_cells(store: Store, run_id: str, cells: Sequence[Cell]) -> None:
    """All or nothing, and safe to repeat. Secrets must already have been redacted."""
    hashes: dict[int, str] = {}
    cases, rows = [], []
    for cell in cells:
        case, reply = cell.case, cell.sample.reply
        if id(case) not in hashes:
            hashes[id(case)] = case.content_hash()
            cases.append((hashes[id(case)], case.title, pack(_as_stored(case))))
        rows.append((
            run_id, cell.row, cell.column, cell.repeat, case.key, hashes[id(case)], cell.sample.id, case.mandatory,
            str(cell.outcome), cell.score, reply.cost, reply.latency_ms, cell.reason, pack(cell.named_scores),
            pack(case.origin),
        ))  # fmt: skip
    with store.transaction():
        replaced = _samples_in_place_of(store, run_id, cells)
        # A save is repeated when its commit went through but the answer was lost.
        for some in chunked({cell.sample.id for cell in cells}.intersection(replaced), KEYS_PER_QUERY):
            store.execute(Scores.delete().where(among(store, Scores.sample_id, some), Scores.path.is_null(False)))
        store.insert(Cases, cases, on_conflict="keep")
        store.insert(Samples, [sample_row(cell.sample) for cell in cells], on_conflict="keep")
        store.insert(Scores, [row for cell in cells for row in score_rows(cell.sample.id, cell.scores)])
        store.insert(Cells, rows, on_conflict="replace")
        if replaced:
            release_samples(store, replaced)


def _keyless(spec: ProviderSpec | None) -> ProviderSpec | None:
    """A key too short or plain to be redacted from text is still known by where it stands."""
    return spec and replace(spec, config=without_secrets(spec.config), env=without_secrets(spec.env))


def _keyless_check(check: Check) -> Check:
    if not (check.judge or check.embedder or check.children):
        return check
    children = tuple(map(_keyless_check, check.children))
    return replace(check, judge=_keyless(check.judge), embedder=_keyless(check.embedder), children=children)


def _as_stored(case: Case) -> Case:
    setup = replace(case.setup, provider=_keyless(case.setup.provider)) if case.setup.provider else case.setup
    return replace(case, key="", origin=_NO_ORIGIN, checks=tuple(map(_keyless_check, case.checks)), setup=setup)


def _samples_in_place_of(store: Store, run_id: str, cells: Sequence[Cell]) -> list[str]:
    """A resumed run fills its error cells again, which would leave their samples behind with no cell."""
    places = {(cell.row, cell.column) for cell in cells}
    query = Cells.select(Cells.row, Cells.column, Cells.sample_id).where(Cells.run_id == run_id)
    return [
        sample_id
        for some in chunked({row for row, _ in places}, KEYS_PER_QUERY)
        for row, column, sample_id in store.rows(query.where(among(store, Cells.row, some)))
        if (row, column) in places
    ]


def read_cells(store: Store, run_id: str, *conditions: Any, limit: int | None = None) -> Iterator[Cell]:
    """Cells by row and column, with flat memory. `conditions` are peewee expressions on Cells, Cases and Samples."""
    query = (
        Cells.select(
            Cells.row, Cells.column, Cells.repeat, Cells.case_key, Cells.origin, Cases.body,
            Cells.outcome, Cells.score, Cells.reason, Cells.named_scores, *SAMPLE_FIELDS,
        )
        .join_from(Cells, Cases, on=Cases.hash == Cells.case_hash)
        .join_from(Cells, Samples, on=Samples.id == Cells.sample_id)
        .where(Cells.run_id == run_id, *conditions)
        .order_by(Cells.row, Cells.column)
    )  # fmt: skip
    after, left = (-1, -1), float("inf") if limit is None else limit
    size = _FIRST_PAGE_CELLS
    while size := int(min(size, left)):
        page = store.rows(query.where(Tuple(Cells.row, Cells.column) > Tuple(*after)).limit(size))
        yield from _cells_of(store, page)
        if len(page) < size:
            return
        after, left = page[-1][:2], left - size
        characters = sum([len(variables) + len(prompt) + len(reply) for *_, variables, prompt, reply, _ in page])
        size = min(PAGE_CHARACTERS * size // characters + 1, PAGE_CELLS)


def _cells_of(store: Store, page: list[Any]) -> Iterator[Cell]:
    scores = case_scores(store, [fields[-len(SAMPLE_FIELDS)] for fields in page])
    case, previous = Case(), None
    for row, column, repeat, key, origin, body, outcome, score, reason, named, *sample_fields in page:
        if (row, body) != previous:
            case, previous = _decode_case(body), (row, body)
            case.key, case.origin = key, _decode_origin(origin)
        sample = sample_from_row(sample_fields)
        yield Cell(
            row, column, repeat, case, sample, scores[sample.id], OUTCOMES[outcome], score, reason,
            msgspec.json.decode(named),
        )  # fmt: skip


def stored_samples(store: Store, sample_ids: Sequence[str]) -> set[str]:
    """Those of at most a page of ids that the store has."""
    return {found for (found,) in store.rows(Samples.select(Samples.id).where(among(store, Samples.id, sample_ids)))}


def variable_names(store: Store, run_id: str) -> list[str]:
    """Every variable of a run, in order of appearance."""
    query = Cells.select(Samples.vars).join(Samples, on=Samples.id == Cells.sample_id).where(Cells.run_id == run_id)
    names: dict[str, object] = {}
    for (variables,) in store.db.execute(query.order_by(Cells.row, Cells.column)):
        names |= _decode_names(variables)
    return list(names)
