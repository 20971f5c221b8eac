"""Rows of a CSV, xlsx, JSON or JSONL file as the fields of goldens and test cases."""

import codecs
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from passbar.core.errors import InputError, Location, Problem, did_you_mean, near_miss
from passbar.core.files import display_path, read_text, require_file
from passbar.core.tables import read_table
from passbar.core.text import NOT_JSON, as_text, parse_json, quoted
from passbar.test_case import ToolCall, Turn

T = TypeVar("T")

_TEXTS = ("input", "actual_output", "expected_output", "name", "comments", "source_file")
DELIMITERS = {"context": "|", "retrieval_context": "|", "tools_called": ";", "expected_tools": ";"}
_TYPED: dict[str, Any] = {"token_cost": float, "input_token_count": int, "output_token_count": int}
_TYPED |= {"additional_metadata": dict[str, Any], "custom_column_key_values": dict[str, str]}
FIELDS = (*_TEXTS, *DELIMITERS, *_TYPED)
_CONVERSATION_TEXTS = ("scenario", "expected_outcome", "user_description")
_ONLY_CONVERSATIONS = (*_CONVERSATION_TEXTS, "turns")
CONVERSATION_FIELDS = (
    *_ONLY_CONVERSATIONS, "context", "name", "comments", "additional_metadata", "custom_column_key_values",
)  # fmt: skip


class Layout:
    """Which column holds each field, from keywords such as `input_col_name` and `context_col_delimiter`."""

    def __init__(self, options: Mapping[str, str | None], conversational: bool = False) -> None:
        self._options = options
        self.opening, self.expected = (
            ("scenario", "expected_outcome") if conversational else ("input", "expected_output")
        )
        columns: dict[str, str | None] = {name: name for name in (*FIELDS, *_ONLY_CONVERSATIONS)}
        self.delimiters = dict(DELIMITERS)
        self.encoding = options.get("encoding_type")
        named = {self.opening}
        known = {f"{name}_{suffix}": name for name in columns for suffix in ("col_name", "key_name")}
        known |= {f"{name}_col_delimiter": name for name in DELIMITERS}
        for keyword, value in options.items():
            if keyword == "encoding_type":
                continue
            if keyword not in known:
                raise TypeError(f'there is no option "{keyword}".{did_you_mean(keyword, known)}')
            if keyword.endswith("delimiter"):
                self.delimiters[known[keyword]] = value or DELIMITERS[known[keyword]]
            else:
                columns[known[keyword]] = value
                named |= {known[keyword]} if value else set()
        self.columns = {name: columns[name] for name in (CONVERSATION_FIELDS if conversational else FIELDS)}
        # Columns that the caller named, which must therefore be there.
        self.required = named & self.columns.keys()
        self._names_conversations = not named.isdisjoint(_ONLY_CONVERSATIONS)
        self._scenario = columns["scenario"]

    def for_conversations(self) -> "Layout":
        return Layout(self._options, conversational=True)

    def suits_conversations(self, rows: Iterable[Mapping[str, Any]]) -> bool:
        """Beside inputs, a column called "scenario" is only a note, unless the caller named it."""
        filled = {column for row in rows for column, value in row.items() if value not in (None, "")}
        return self._names_conversations or (self._scenario in filled and self.columns["input"] not in filled)

    def fields(self, row: Mapping[str, Any]) -> dict[str, Any]:
        """Columns that are no field are kept, as `custom_column_key_values`."""
        found: dict[str, Any] = {}
        for name, column in self.columns.items():
            value = row.get(column) if column else None
            # A blank output is still an output.
            if value is not None and (value != "" or name == "actual_output"):
                found[name] = self._converted(name, value)
        if self.opening not in found:
            raise ValueError(f'"{self.columns[self.opening]}" is empty.')
        taken = self.columns.values()
        if rest := {key: as_text(value) for key, value in row.items() if key not in taken and value not in (None, "")}:
            found["custom_column_key_values"] = rest | found.get("custom_column_key_values", {})
        return found

    def _converted(self, name: str, value: Any) -> Any:
        if name in _TEXTS or name in _CONVERSATION_TEXTS:
            return as_text(value)
        if name == "turns":
            return _turns(parse_json(value) if isinstance(value, str) else value)
        if (
            isinstance(value, str)
            and value.lstrip()[:1] in ("[", "{")
            and (parsed := parse_json(value)) is not NOT_JSON
        ):
            value = parsed if isinstance(parsed, list) or name in _TYPED else value
        if name in _TYPED:
            try:
                return msgspec.convert(value, _TYPED[name], strict=False)
            except msgspec.ValidationError:
                wanted = "a plain number" if _TYPED[name] in (int, float) else "a JSON object"
                raise ValueError(f"{name} must be {wanted}, not {quoted(value)}.") from None
        items = (
            value if isinstance(value, list) else [one.strip() for one in as_text(value).split(self.delimiters[name])]
        )
        if name.endswith("context"):
            return [as_text(item) for item in items if item != ""]
        return [ToolCall(**item) if isinstance(item, dict) else ToolCall(name=item) for item in items if item != ""]


def _turns(items: Any) -> list[Turn]:
    if not (isinstance(items, list) and all(isinstance(item, dict) for item in items)):
        raise ValueError('turns must be a JSON list, such as [{"role": "user", "content": "Hello"}].')
    turns = []
    for number, item in enumerate(items, 1):
        fields = {name: value for name, value in item.items() if value is not None}
        if not fields.keys() >= {"role", "content"}:
            raise ValueError(f"turn {number} needs a role and content.")
        turns.append(Turn(**fields))
    return turns


def _json_rows(path: Path, encoding: str | None) -> Iterator[tuple[Location, str, Any]]:
    is_utf8 = codecs.lookup(encoding or "utf-8").name.startswith("utf-8")
    text, file = read_text(path) if is_utf8 else require_file(path).read_text(encoding), display_path(path)
    # Either form is often saved under the other's suffix.
    first = text.lstrip().partition("\n")[0].rstrip()
    lines = not first.startswith("[") and (first.endswith("}") or path.suffix.lower() in (".jsonl", ".ndjson"))
    for number, part in enumerate(text.split("\n") if lines else [text], 1):
        if lines and not part.strip():
            continue
        where = Location(file, number if lines else 0)
        try:
            # Python writes a data frame's empty cells as NaN.
            parsed = json.loads(part, parse_constant=lambda word: None if word == "NaN" else float(word))
        except json.JSONDecodeError as error:
            problem = f"this is not valid JSON at column {error.colno}: {error.msg}."
            raise InputError(Problem(Location(file, number + error.lineno - 1), problem)) from None
        except (ValueError, RecursionError) as error:
            raise InputError(Problem(where, str(error))) from None
        if lines:
            yield where, "", parsed
        elif isinstance(parsed, list):
            yield from ((where, f"item {index}: ", item) for index, item in enumerate(parsed, 1))
        else:
            raise InputError(Problem(where, "the file must hold a list of objects."))


def read_records(
    path: Path, layout: Layout, make: Callable[..., T], is_json: bool, conversations: bool = False
) -> list[T]:
    """All of the file or, with every mistake in it reported together, none."""
    layouts = [layout, layout.for_conversations()] if conversations else [layout]
    if is_json:
        rows = list(_json_rows(path, layout.encoding))
        present = {key for _, _, row in rows if isinstance(row, dict) for key in row}
    else:
        columns = dict.fromkeys(column for one in layouts for column in one.columns.values() if column)
        table = read_table(path, list(columns), exported=True)
        rows, present = [(Location(table.file, row.line), "", row.cells) for row in table], set(table.columns)
    if layout.suits_conversations(row for _, _, row in rows if isinstance(row, dict)):
        layout = layouts[-1]
    wanted = [column for column in layout.columns.values() if column]
    top = Location(display_path(path))
    problems = [] if rows else [Problem(top, "the file holds no cases.")]
    for name, column in layout.columns.items():
        if rows and column and column not in present:
            others = present - set(wanted)
            if name in layout.required or near_miss(column, others, cutoff=0.9):
                problems.append(Problem(top, f'there is no "{column}".{did_you_mean(column, others)}'))
    records = []
    for where, item, row in () if problems else rows:
        try:
            if not isinstance(row, dict):
                raise ValueError("expected an object.")
            records.append(make(**layout.fields(row)))
        except (TypeError, ValueError) as error:
            problems.append(Problem(where, f"{item}{error}"))
    if problems:
        raise InputError(*problems)
    return records
