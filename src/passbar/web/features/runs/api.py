"""Runs and their cells as JSON."""

from functools import lru_cache
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import astuple

from passbar.core.results import Cell, Counts, Run, Summary
from passbar.engine.tally import summary_of
from passbar.reports.run_json import describe_counts, describe_run
from passbar.store.browsing import count_cells
from passbar.store.database import Store
from passbar.store.outcomes import count_outcomes
from passbar.store.runs import find_run, list_runs
from passbar.store.tables import Runs
from passbar.web.features.runs.index import index_of
from passbar.web.features.runs.matrix import cells_in, filter_of
from passbar.web.lookups import QUICK_CELLS, cell_at, run_named
from passbar.web.routing import Request, get, store_of

Limit = Annotated[int, Meta(ge=1, le=500)]


@lru_cache(maxsize=64)
def _summary_so_far(store: Store, run_id: str, cells: int) -> Summary:
    """Totalling reads every cell, so it is done again only when their number has changed."""
    return summary_of(store, find_run(store, run_id))


def _described(store: Store, run: Run) -> dict[str, Any]:
    return describe_run(run, run.summary or _summary_so_far(store, run.id, count_cells(store, run.id)))


def _listed(store: Store, run: Run) -> dict[str, Any]:
    """A large unfinished run gets only its counts, so that it does not hold up the list."""
    if run.summary or run.planned_cells <= QUICK_CELLS:
        return _described(store, run)
    columns = count_outcomes(store, run.id, len(run.targets))
    return describe_counts(run, Counts(*map(sum, zip(*map(astuple, columns), strict=True))), columns)


@get("/api/runs", "read")
def runs(
    request: Request, suite: str | None = None, before: float | None = None, limit: Limit = 50
) -> list[dict[str, Any]]:
    store, older = store_of(request), [] if before is None else [Runs.started_at < before]
    return [_listed(store, run) for run in list_runs(store, *older, suite=suite, limit=limit)]


@get("/api/runs/{reference:str}", "read")
def one_run(request: Request, reference: str) -> dict[str, Any]:
    return _described(store_of(request), run_named(request, reference))


@get("/api/runs/{reference:str}/cells", "read")
def cells(
    request: Request, reference: str, offset: Annotated[int, Meta(ge=0)] = 0, limit: Limit = 50
) -> dict[str, Any]:
    run = run_named(request, reference)
    rows = index_of(store_of(request), run).find(filter_of(request)).rows
    return {"matching_rows": len(rows), "cells": cells_in(request, run, rows[offset : offset + limit])}


@get("/api/runs/{reference:str}/cells/{row:int}/{column:int}", "read")
def one_cell(request: Request, reference: str, row: int, column: int) -> Cell:
    return cell_at(request, run_named(request, reference), row, column)


ROUTES = [runs, one_run, cells, one_cell]
