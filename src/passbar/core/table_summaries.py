"""Rows that describe a table's data and are none of it: units under the header, and totals at the end."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, repeat
from math import isclose

from passbar.core.errors import PassbarError
from passbar.core.table_layout import Rows, filled
from passbar.core.typed_numbers import read_number, read_numbers

_UNIT = re.compile(r"[$€£¥%#–—-]|[(\[].{1,12}[)\]]|m?s|secs?|seconds|usd|eur|gbp|tokens|chars|points", re.IGNORECASE)
_TOTAL = re.compile(
    r"(?:(?:grand |sub-?)?total[es]?|totaal|sum|summe|gesamt|average|avg|mean|итого|всего|合计|合計|总计|합계)"
    r" ?(?::(?: \d+(?: \w+)?)?)?",
    re.IGNORECASE,
)
_SIGNS = "$€£¥% "
_LONGEST_FIGURE = 30


def _is_figure(cell: str) -> bool:
    return len(cell) < _LONGEST_FIGURE and read_number(cell.strip(_SIGNS), whole=True) is not None


def is_units_row(cells: Sequence[str], below: Rows) -> bool:
    """Whether it holds nothing but a unit over each of some columns of numbers."""
    for column, unit in enumerate(map(str.strip, cells)):
        if unit:
            values = filled([row[column] for row in below if column < len(row)]) if _UNIT.fullmatch(unit) else []
            if not values or not all(map(_is_figure, values)):
                return False
    return len(filled(cells)) < max(len(filled(row)) for row in below)


def may_be_total(cells: Sequence[str]) -> bool:
    """Whether it is a word such as Total, with only numbers beside it."""
    label = cells[0] or next(filter(None, cells))
    return bool(_TOTAL.fullmatch(label.strip())) and all(map(_is_figure, filled(cells)[1:]))


class _Column:
    def __init__(self) -> None:
        self.filled = 0
        self.figures: list[str] = []

    def add(self, cell: str) -> None:
        self.filled += bool(cell.strip())
        if _is_figure(cell):
            self.figures.append(cell.strip(_SIGNS))

    def gives(self, cell: str) -> bool:
        """Whether the cell is this column's sum, mean or count, to as many places as it shows."""
        texts = [cell.strip(_SIGNS), *self.figures]
        read = read_numbers(texts)
        shown, *numbers = (read[text] or read_number(text, whole=True) or 0 for text in texts)
        mean = sum(numbers) / (len(numbers) or 1)
        results = (sum(numbers), mean, mean * 100 if "%" in cell else mean) if numbers else (self.filled,)
        places = re.search(r"[.,](\d+)$", texts[0])
        rounding = 0.5 / 10 ** len(places[1]) if places else 0.5 * ("%" in cell)
        return any(isclose(result, shown, abs_tol=rounding) for result in results)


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
        if has_gap or (len(figures) > 1 and not any(column.figures for column, _ in figures)):
            raise PassbarError(
                "looks like a total, but does not add up the rows above it. Delete it or, if it is data, move it up."
            )
        return False
