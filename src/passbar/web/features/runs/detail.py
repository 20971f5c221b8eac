"""One cell's detail, with how its case did in the suite's other runs."""

from collections import defaultdict
from typing import NamedTuple

from markupsafe import Markup

from passbar.comparison.matching import match_columns
from passbar.comparison.side import columns_of
from passbar.core.results import Cell, Run
from passbar.reports.run_facts import WORST_FIRST
from passbar.store.browsing import read_case_results
from passbar.store.database import Store
from passbar.store.runs import list_runs
from passbar.store.tables import Runs
from passbar.web.feature import discover
from passbar.web.lookups import cell_at, run_named
from passbar.web.pages import Page, fragment
from passbar.web.routing import Request, get, store_of

HISTORY_RUNS = 16


class Past(NamedTuple):
    """The case in one run. Of several repeats, the worst stands for it."""

    run: Run
    row: int
    column: int
    outcome: str
    reason: str
    passed: int
    tries: int
    case_hash: str


def _runs_around(store: Store, run: Run) -> list[Run]:
    """The suite's newest runs, or those up to `run` if it is older than they are. Oldest first."""
    runs = list_runs(store, suite=run.suite, limit=HISTORY_RUNS)
    if all(other.id != run.id for other in runs):
        runs = list_runs(store, Runs.started_at <= run.started_at, suite=run.suite, limit=HISTORY_RUNS)
    return runs[::-1]


def case_history(store: Store, run: Run, cell: Cell) -> list[Past]:
    runs, columns = _runs_around(store, run), columns_of(run)
    results = defaultdict(list)
    stored = read_case_results(store, [other.id for other in runs], cell.case.key)
    for run_id, row, column, outcome, case_hash, reason in stored:
        results[run_id, column].append((row, outcome, case_hash, reason))
    history = []
    for other in runs:
        twin = dict(match_columns(columns, columns_of(other)).pairs).get(cell.column, -1)
        if tries := results.get((other.id, twin)):
            row, outcome, case_hash, reason = min(tries, key=lambda one: (WORST_FIRST.index(one[1]), one[0]))
            passed = sum(one[1] == "pass" for one in tries)
            history.append(Past(other, row, twin, outcome, reason, passed, len(tries), case_hash))
    return history


@get("/runs/{reference:str}/cells/{row:int}/{column:int}", "read")
def cell_detail(request: Request, reference: str, row: int, column: int) -> Page:
    run = run_named(request, reference)
    cell = cell_at(request, run, row, column)
    slot = Markup().join(one.cell_detail(request, run, cell) for one in discover().values() if one.cell_detail)
    html = fragment(
        "runs/detail.html", run=run, cell=cell, slot=slot, history=case_history(store_of(request), run, cell)
    )
    return Page(html)
