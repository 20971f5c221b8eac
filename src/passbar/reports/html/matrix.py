"""The matrix and a cell's detail, as the templates read them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from passbar.core.plan import Case
from passbar.core.results import Cell, Run
from passbar.core.text import as_text, json_text, parse_json
from passbar.reports.figures import short_names
from passbar.reports.html.facets import row_facets, tags_of

PREVIEW_CHARS = 700
# What a browser lays out without a pause. The JSON API and exports have the rest.
DETAIL_CHARS = 100_000
_ROWS_PER_PAGE, _CELLS_PER_PAGE = 50, 300
_LEAD_CHARS = 30


@dataclass
class Row:
    number: int
    repeat: int
    case: Case
    # None where the case has no result in that column.
    cells: list[Cell | None]

    @property
    def facets(self) -> int:
        return row_facets(frozenset(cell.outcome.value for cell in self.cells if cell), self.case.mandatory)

    @property
    def tags(self) -> list[str]:
        return [f"{key}={value}" for key, value in tags_of(self.case.metadata)]

    @property
    def inputs(self) -> str:
        return " · ".join(as_text(value)[:PREVIEW_CHARS] for value in self.case.vars.values())[:PREVIEW_CHARS]


class Message(NamedTuple):
    role: str
    text: str


def rows_of(cells: Iterable[Cell], width: int) -> Iterator[Row]:
    for number, group in groupby(cells, key=lambda cell: cell.row):
        by_column = {cell.column: cell for cell in group}
        first = next(iter(by_column.values()))
        yield Row(number, first.repeat, first.case, [by_column.get(column) for column in range(width)])


def page_size(run: Run) -> int:
    return max(min(_ROWS_PER_PAGE, _CELLS_PER_PAGE // max(len(run.targets), 1)), 3)


def headings(run: Run) -> list[str]:
    return short_names(run.column_names())


def preview(text: str, sought: str = "") -> str:
    """The start of a text, or the part around what was searched for when that comes later."""
    found = text.lower().find(sought.lower()) if sought else 0
    start = (text.find(" ", found - _LEAD_CHARS, found) + 1 or found - _LEAD_CHARS) if found > 2 * _LEAD_CHARS else 0
    return "…" * bool(start) + text[start : start + PREVIEW_CHARS].strip() + "…" * (len(text) > start + PREVIEW_CHARS)


def readable(value: Any) -> str:
    """Text exactly as it is, and anything else as indented JSON."""
    text = value if isinstance(value, str) else json_text(value, indent=2)
    rest = len(text) - DETAIL_CHARS
    return text if rest <= 0 else f"{text[:DETAIL_CHARS]}\n… and {rest:,} more characters, which a JSON export has."


def messages_of(prompt: str) -> list[Message]:
    """A chat prompt's messages, or one message with no role for a prompt that is plain text."""
    chat = parse_json(prompt)
    if not (isinstance(chat, list) and chat and all(isinstance(one, dict) and "role" in one for one in chat)):
        return [Message("", readable(prompt))]
    return [
        Message(str(one["role"]), readable(one["content"] if one.keys() == {"role", "content"} else one))
        for one in chat
    ]
