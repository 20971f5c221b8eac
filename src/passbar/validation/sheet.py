"""A file of labels as columns of text, whether it is a table or JSON."""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from passbar.core.errors import InputError, Location, PassbarError, Problem, did_you_mean
from passbar.core.files import display_path, read_text
from passbar.core.tables import find_column, read_table, require_column
from passbar.core.text import as_text


def _parsed(text: str) -> Any:
    # Python's own reader, which takes the NaN that Python programs write for a missing score.
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


class Sheet:
    """`where` keeps the rows that meet every COLUMN=VALUE and COLUMN!=VALUE."""

    def __init__(self, path: Path, known: Iterable[str], sheet: str | None = None, where: Sequence[str] = ()) -> None:
        self.file = display_path(path)
        self.rows: list[tuple[int, dict[str, Any]]]
        if path.suffix.lower() in (".jsonl", ".ndjson", ".json"):
            self.rows = self._json_rows(path)
            self.columns = list({name: None for _, row in self.rows for name in row})
        else:
            table = read_table(path, known, sheet=sheet)
            self.columns, self.rows = table.columns, [(row.number, row.cells) for row in table]
        if not self.rows:
            raise PassbarError(f"{self.file} has no rows.")
        for condition in where:
            self._keep(condition)

    def _json_rows(self, path: Path) -> list[tuple[int, dict[str, Any]]]:
        text = read_text(path)
        whole = _parsed(text) if text.lstrip().startswith("[") else None
        if isinstance(whole, list):
            rows = list(enumerate(whole, 1))
        else:
            rows = [(number, _parsed(line)) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
        for number, row in rows:
            if not isinstance(row, dict):
                problem = f"row {number} is not a JSON object. Write one object a line, or one list of objects."
                raise InputError(Problem(Location(self.file), problem))
        return rows

    def _keep(self, condition: str) -> None:
        if not (parts := re.fullmatch(r"(.+?)(!?=)=?(.*)", condition, re.DOTALL)):
            raise PassbarError(f'"{condition}" is not a condition. Write COLUMN=VALUE or COLUMN!=VALUE.')
        texts, wanted = self.texts(self.column(parts[1])), parts[3].strip().casefold()
        meets = [(text.casefold() == wanted) == (parts[2] == "=") for text in texts]
        self.rows = [row for row, kept in zip(self.rows, meets, strict=True) if kept]
        if not self.rows:
            raise PassbarError(f"no row of {self.file} has {condition}.{did_you_mean(wanted, set(texts))}")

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
