"""Where a table's header is, and what separates its cells, judged from its first rows."""

import re
from collections.abc import Callable, Mapping, Sequence

from passbar.core.errors import PassbarError

SEPARATORS = ",;\t"
# How many rows may stand above the header.
TITLE_ROWS = 10
_ONE_WORD = re.compile(r"[\w.:\[\]-]+")
_NAME = re.compile(r"[^\W\d][\w.:\[\]/()#% -]{0,59}")

Rows = Sequence[Sequence[str]]
IsKnown = Callable[[str], bool]


def filled(cells: Sequence[str]) -> list[str]:
    return [cell.strip() for cell in cells if cell.strip()]


def header_index(rows: Rows, is_known: IsKnown) -> int:
    """Which of these rows, none of them empty, is the header. Rows above it are narrower, and are a title."""
    cells = [filled(row) for row in rows[: TITLE_ROWS + 1]]
    widest = 0
    for index, row in enumerate(cells):
        if len(row) > widest and any(map(is_known, row)):
            return index
        widest = max(widest, len(row))
    first_wide = next((index for index, row in enumerate(cells) if len(row) > 1), 0)
    if widest > 1 and _are_names(cells[first_wide]):
        return first_wide
    if len(cells[0]) > 1 or _ONE_WORD.fullmatch(cells[0][0]):
        return 0
    # One column, whose first row is a phrase: a title if a known header follows it, or if it is a comment.
    known = (index for index, row in enumerate(cells) if len(row) == 1 and is_known(row[0]))
    return next(known, next((index for index, row in enumerate(cells) if not row[0].startswith("# ")), 0))


def choose_separator(readings: Mapping[str, Rows], is_known: IsKnown) -> str | None:
    """The separator whose reading of the first rows is a table, or None for a file of one column."""
    if blank := next((separator for separator, rows in readings.items() if not rows), None):
        return blank
    best = max(readings, key=lambda separator: _fit(readings[separator], is_known))
    rows = readings[best]
    index = header_index(rows, is_known)
    if len(rows[index]) < 2:
        return None
    if index == 0 or len(rows[0]) > 1 or any(map(is_known, filled(rows[index]))):
        return best
    # The first line has no separator: it is a title, or the header of one column whose texts contain separators.
    below = rows[index:]
    if len(below) < 2 or any(len(row) != len(below[0]) for row in below):
        return None
    # A header is one word and a title several. Sentences have a space after a comma, and tables do not.
    is_name = bool(_ONE_WORD.fullmatch(first := rows[0][0].strip()))
    if is_name != any(cell.startswith(" ") for row in below for cell in row[1:]):
        raise PassbarError(
            f'"{first}" could be a title above a table, or the header of a single column. '
            "Delete the title, or put the column's texts in double quotes."
        )
    return None if is_name else best


def _fit(rows: Rows, is_known: IsKnown) -> tuple[bool, int, bool, float, int]:
    index = header_index(rows, is_known)
    header, below = rows[index], rows[index:]
    even = sum(len(row) == len(header) for row in below) / len(below)
    names = filled(header)
    # A header that splits on the first line beats one that is found only further down.
    return len(header) > 1, sum(map(is_known, names)), len(rows[0]) > 1 and even > 0.5, even, len(names)


def _are_names(cells: Sequence[str]) -> bool:
    return len(set(cells)) == len(cells) and all(_NAME.fullmatch(cell) for cell in cells)
