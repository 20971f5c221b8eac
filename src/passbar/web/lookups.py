"""What an address names: a run, a cell or a page of a list."""

import math
from typing import NamedTuple

from starlette.exceptions import HTTPException

from passbar.core.errors import PassbarError
from passbar.core.results import Cell, Run
from passbar.store.cells import read_cells
from passbar.store.database import StoreError
from passbar.store.runs import find_run
from passbar.store.tables import Cells
from passbar.web.routing import Request, store_of

_LARGEST_INDEX = 2**31 - 1
# Runs up to this size are read at once, so a page that says it is still reading would only flicker.
QUICK_CELLS = 4000
PATIENCE_SECONDS = 0.05


def run_named(request: Request, reference: str) -> Run:
    try:
        return find_run(store_of(request), reference)
    except StoreError:
        raise
    except PassbarError as error:
        raise HTTPException(404, str(error)) from None


def patience_for(*runs: Run) -> float | None:
    """How long a page waits for work on these runs before it shows what it has and asks again."""
    return PATIENCE_SECONDS if max(run.planned_cells for run in runs) > QUICK_CELLS else None


def cell_at(request: Request, run: Run, row: int, column: int) -> Cell:
    if max(abs(row), abs(column)) <= _LARGEST_INDEX:
        for cell in read_cells(store_of(request), run.id, Cells.row == row, Cells.column == column):
            return cell
    raise HTTPException(404, f"Run {run.id} has no result in row {row}, column {column}.")


class Paging(NamedTuple):
    number: int
    size: int
    total: int

    @classmethod
    def nearest(cls, number: int, size: int, total: int) -> "Paging":
        """A page past the end, as an old link may name, is the last one."""
        return cls(max(min(number, math.ceil(total / size)), 1), size, total)

    @property
    def start(self) -> int:
        return (self.number - 1) * self.size

    @property
    def stop(self) -> int:
        return min(self.number * self.size, self.total)

    @property
    def range_text(self) -> str:
        """What goes before the total: "51–100 of ", or nothing when one page holds everything."""
        return f"{self.start + 1:,}–{self.stop:,} of " if self.total > self.size else ""
