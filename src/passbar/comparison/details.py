"""The outputs and checks behind a change. They are read only for the changes that are shown."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from peewee import chunked

from passbar.comparison.changes import Change, Comparison
from passbar.comparison.side import Side
from passbar.core.plan import Check
from passbar.core.results import Cell, Outcome, Score
from passbar.store.cells import PAGE_CELLS, read_cells
from passbar.store.lists import among
from passbar.store.tables import Cells

_NOWHERE = (-1, -1)


class Flip(NamedTuple):
    """A check whose outcome differs. A score is None where that side lacks the check, or has no outputs."""

    check: Check
    before: Score | None
    after: Score | None


class Detail(NamedTuple):
    change: Change
    # None where the side lacks the case, or is a baseline file.
    before: Cell | None
    after: Cell | None
    flips: list[Flip]


def _cells(side: Side, places: set[tuple[int, int]]) -> dict[tuple[int, int], Cell]:
    if not (side.stored and places):
        return {}
    (store, run), width = side.stored, len(side.columns)
    # The rows are named too, since only they have an index.
    in_rows = among(store, Cells.row, list({row for row, _ in places}))
    wanted = (Cells.row * width + Cells.column).in_([row * width + column for row, column in places])
    cells = read_cells(store, run.id, in_rows, wanted)
    return {(cell.row, cell.column): cell for cell in cells}


def _scored(cell: Cell | None) -> dict[str, tuple[Check, Score]]:
    def walk(checks: Sequence[Check], scores: Sequence[Score]) -> Iterator[tuple[str, tuple[Check, Score]]]:
        for check, score in zip(checks, scores, strict=False):
            yield check.identity, (check, score)
            yield from walk(check.children, score.parts)

    return dict(walk(cell.case.checks, cell.scores)) if cell else {}


def _flips(before: Cell | None, after: Cell | None) -> list[Flip]:
    old, new = _scored(before), _scored(after)
    if not old:
        return [Flip(check, None, score) for check, score in new.values() if score.outcome is not Outcome.PASS]
    flips = [Flip(check, old[key][1] if key in old else None, score) for key, (check, score) in new.items()]
    if after and not after.sample.error:
        flips += [Flip(check, score, None) for key, (check, score) in old.items() if key not in new]
    return [flip for flip in flips if not (flip.before and flip.after and flip.before.outcome is flip.after.outcome)]


def explain(comparison: Comparison, changes: Iterable[Change]) -> Iterator[Detail]:
    for page in chunked(changes, PAGE_CELLS):
        old = [(c.before.row, c.before_column or 0) if c.before else _NOWHERE for c in page]
        new = [(c.after.row, c.after_column or 0) if c.after else _NOWHERE for c in page]
        earlier = _cells(comparison.before, set(old) - {_NOWHERE})
        later = _cells(comparison.after, set(new) - {_NOWHERE})
        for change, old_place, new_place in zip(page, old, new, strict=True):
            before, after = earlier.get(old_place), later.get(new_place)
            yield Detail(change, before, after, _flips(before, after))
