"""Rows that describe a table's data and are none of it: units under the header, and totals at the end."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, repeat

from passbar.core.errors import PassbarError
from passbar.core.table_layout import Rows, filled
from passbar.core.typed_numbers import read_number

_UNIT = re.compile(r"[$€£¥%#–—-]|[(\[].{1,12}[)\]]|m?s|secs?|seconds|usd|eur|gbp|tokens|chars|points", re.IGNORECASE)
_TOTAL = re.compile(
    r"(?:(?:grand |sub-?)?total[es]?|totaal|sum|summe|gesamt|average|avg|mean|итого|всего|合计|合計|总计|합계)"
    r" ?(?::(?: \d+(?: \w+)?)?)?",
    re.IGNORECASE,
)


def _figure(cell: str) -> float | None:
    bare = cell.strip("$€£¥% ")
    return read_number(bare, whole="," in bare)


def is_units_row(cells: Sequence[str], below: Rows) -> bool:
    """Whether it holds nothing but a unit over each of some columns of numbers."""
    for column, unit in enumerate(map(str.strip, cells)):
        if unit:
            values = filled([row[column] for row in below if column < len(row)]) if _UNIT.fullmatch(unit) else []
            if not values or None in map(_figure, values):
                return False
    return len(filled(cells)) < max(len(filled(row)) for row in below)


def may_be_total(cells: Sequence[str]) -> bool:
    """Whether it is a word such as Total, with only numbers beside it."""
    label = cells[0] or next(filter(None, cells))
    return len(label) < 30 and bool(_TOTAL.fullmatch(label.strip())) and None not in map(_figure, filled(cells)[1:])


class _Column:
    def __init__(self) -> None:
        self.filled = self.numbers = 0
        self.sum = 0.0

    def add(self, cell: str) -> None:
        self.filled += bool(cell.strip())
        if (number := _figure(cell)) is not None:
            self.numbers += 1
            self.sum += number

    def gives(self, cell: str) -> bool:
        """Whether the cell is this column's sum, mean or count, to as many places as it shows."""
        places, mean = re.search(r"[.,](\d+)\D*$", cell), self.sum / (self.numbers or 1)
        results = (self.sum, mean, mean * 100 if "%" in cell else mean) if self.numbers else (self.filled,)
        rounding = 0.5 / 10 ** len(places[1]) if places else 0.5 * ("%" in cell)
        return any(abs(result - (_figure(cell) or 0)) <= rounding + abs(result) * 1e-9 for result in results)


class Totals:
    """What the rows of a table add up to. Only that tells a total from a case whose text is "Total"."""

    def __init__(self, rows: Iterable[Sequence[str]], width: int) -> None:
        self._columns, self._rows = [_Column() for _ in range(width)], 0
        for cells in rows:
            self._rows += 1
            for column, cell in zip(self._columns, cells, strict=False):
                column.add(cell)

    def are_in(self, cells: Sequence[str]) -> bool:
        """Raises PassbarError for a row that neither sums up the others nor looks like them."""
        if not self._rows:
            return False
        pairs = list(zip(self._columns, chain(map(str.strip, cells), repeat("")), strict=False))
        figures = [(column, cell) for column, cell in pairs if cell][1:]
        if figures and all(column.gives(cell) for column, cell in figures):
            return True
        has_gap = any(column.filled == self._rows and not cell for column, cell in pairs)
        if has_gap or (len(figures) > 1 and not any(column.numbers for column, _ in figures)):
            raise PassbarError(
                "looks like a total, but does not add up the rows above it. Delete it or, if it is data, move it up."
            )
        return False
