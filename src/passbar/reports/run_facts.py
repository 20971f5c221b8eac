"""What every kind of report says about a run: its title, and what went wrong in it."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from passbar.core.plan import Check
from passbar.core.results import Cell, Outcome, Run, Score
from passbar.store.cells import read_cells
from passbar.store.database import Store
from passbar.store.tables import Cells

# Below this many cases, the interval is too wide for a pass rate to mean much.
FEW_CASES = 30
WORST_FIRST = (Outcome.ERROR, Outcome.FAIL, Outcome.PASS, Outcome.UNCHECKED)


def run_title(run: Run) -> str:
    return run.description or "/".join(run.suite.replace("\\", "/").split("/")[-2:])


def cell_title(run: Run, cell: Cell) -> str:
    return cell.case.title + (f" (repeat {cell.repeat + 1})" if run.repeat > 1 or cell.repeat else "")


def wrong_cells(store: Store, run: Run, most: int | None, *conditions: Any) -> Iterator[Cell]:
    """Failures and errors, mandatory ones first."""
    wrong = Cells.outcome.in_([Outcome.FAIL.value, Outcome.ERROR.value])
    groups = (
        read_cells(store, run.id, wrong, Cells.mandatory == flag, *conditions, limit=most) for flag in (True, False)
    )
    return islice(chain.from_iterable(groups), most)


def wrong_scores(checks: tuple[Check, ...], scores: tuple[Score, ...]) -> Iterator[tuple[Check, Score]]:
    for check, score in zip(checks, scores, strict=False):
        if score.outcome is Outcome.ERROR or (score.outcome is Outcome.FAIL and score.weight):
            yield from list(wrong_scores(check.children, score.parts)) or [(check, score)]


def wrong_reasons(cell: Cell) -> list[str]:
    return [f"{score.name}: {score.reason}" for _, score in wrong_scores(cell.case.checks, cell.scores)]
