"""A file of labels as columns of text, whether it is a table or JSON."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from passbar.core.errors import InputError, Location, PassbarError, Problem, did_you_mean
from passbar.core.files import display_path, read_lines, read_text
from passbar.core.tables import find_column, header_key, read_table, require_column
from passbar.core.text import as_text


def _parsed(text: str) -> Any:
    # Python's own reader, which takes the NaN that Python programs write for a missing score.
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _json_rows(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    lines = ((number, line) for number, line in enumerate(read_lines(path), 1) if line.strip())
    first = list(islice(lines, 1))
    whole = _parsed(read_text(path)) if first and first[0][1].lstrip().startswith("[") else None
    rows = enumerate(whole, 1) if isinstance(whole, list) else ((n, _parsed(line)) for n, line in chain(first, lines))
    for number, row in rows:
        if not isinstance(row, dict):
            problem = f"row {number} is not a JSON object. Write one object a line, or one list of objects."
            raise InputError(Problem(Location(display_path(path)), problem))
        yield number, row


def _condition(typed: str) -> re.Match[str]:
    """The column, the sign and the value."""
    if not (parts := re.fullmatch(r"(.+?)(!?=)=?(.*)", typed, re.DOTALL)):
        raise PassbarError(f'"{typed}" is not a condition. Write COLUMN=VALUE or COLUMN!=VALUE.')
    return parts


def stem_of(column: str) -> str:
    """Equal for "human", "Human 2" and "human_final"."""
    return re.sub(r"(\d+|final)$", "", header_key(column))


class Sheet:
    """`where` keeps the rows that meet every COLUMN=VALUE and COLUMN!=VALUE.

    With `only`, the values kept are those of the first column and of the columns that share a stem with one of these.
    """

    def __init__(
        self, path: Path, known: Iterable[str], sheet: str | None = None, where: Sequence[str] = (),
        only: Iterable[str] | None = None,
    ) -> None:  # fmt: skip
        self.file, conditions = display_path(path), list(map(_condition, where))
        stems = None if only is None else set(map(stem_of, [*only, *(parts[1] for parts in conditions)]))
        is_json = path.suffix.lower() in (".jsonl", ".ndjson", ".json")
        rows = (
            _json_rows(path) if is_json else ((row.number, row.cells) for row in read_table(path, known, sheet=sheet))
        )
        self.rows: list[tuple[int, dict[str, Any]]] = []
        seen: dict[str, None] = {}
        kept: list[str] = []
        for number, row in rows:
            if not row.keys() <= seen.keys():
                seen |= dict.fromkeys(row)
                kept = [name for at, name in enumerate(seen) if not at or stems is None or stem_of(name) in stems]
            self.rows.append((number, {name: row[name] for name in kept if name in row}))
        self.columns = list(seen)
        if not self.rows:
            raise PassbarError(f"{self.file} has no rows.")
        for condition in conditions:
            self._keep(condition)

    def _keep(self, condition: re.Match[str]) -> None:
        texts, wanted = self.texts(self.column(condition[1])), condition[3].strip().casefold()
        meets = [(text.casefold() == wanted) == (condition[2] == "=") for text in texts]
        self.rows = [row for row, kept in zip(self.rows, meets, strict=True) if kept]
        if not self.rows:
            raise PassbarError(f"no row of {self.file} has {condition[0]}.{did_you_mean(wanted, set(texts))}")

    def find(self, *names: str) -> str | None:
        return find_column(self.columns, *names)

    def column(self, name: str) -> str:
        return require_column(self.columns, name, self.file)

    def texts(self, column: str | None) -> list[str]:
        """Trimmed, and empty where there is no value or no such column."""
        if column is None:
            return [""] * len(self.rows)
        values = [row.get(column) for _, row in self.rows]
        return [value.strip() if type(value) is str else "" if value is None else as_text(value) for value in values]
