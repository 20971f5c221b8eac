"""Tests as the rows of a CSV file or a spreadsheet. Columns that start with two underscores are not variables."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from passbar.checks.base import check_types, suite_types
from passbar.checks.unsupported import why_unsupported
from passbar.core.errors import InputError, Location, PassbarError, Problem
from passbar.core.tables import Table, header_key, read_table
from passbar.core.text import quoted
from passbar.core.typed_numbers import read_number
from passbar.suite.spelling import misspelling_of

_PLAIN_COLUMNS = ("__description", "__prefix", "__suffix", "__metric", "__threshold", "__providerOutput", "__id")
_BY_KEY = {header_key(name): name for name in _PLAIN_COLUMNS}
_METADATA_WITH_EFFECT = {header_key(name): name for name in ("mandatory", "conversationId")}
_EXPECTED = re.compile(r"__expected[ _-]?(\d*)", re.IGNORECASE)
_METADATA = re.compile(r"__metadata\s*:\s*(.+)", re.IGNORECASE)
_CONFIG = re.compile(r"__config:__expected(\d*):threshold", re.IGNORECASE)
_SHORTHAND = re.compile(r"([A-Za-z][\w-]{1,40})\s*(?:\(\s*([\d.,]+)\s*\))?(?::(.*))?", re.DOTALL)
_ALIASES = {"fn": "javascript", "eval": "javascript", "grade": "llm-rubric"}
_SIMILAR_THRESHOLD = 0.8
# "Cost: 5" and "Most: 3" are likelier to be expected outputs than slips for a short type's name.
_SHORTEST_MISSPELT_TYPE = 5


def _special_spelling(header: str) -> str | None:
    if match := _EXPECTED.fullmatch(header):
        return f"__expected{match[1]}"
    if match := _METADATA.fullmatch(header):
        return f"__metadata:{_METADATA_WITH_EFFECT.get(header_key(match[1]), match[1])}"
    return header.lower() if _CONFIG.fullmatch(header) else _BY_KEY.get(header_key(header))


def sheet_tests(
    path: Path,
    variables: Collection[str] = (),
    sheet: str | None = None,
    separator: str | None = None,
    warn: Callable[[Location, str], None] | None = None,
) -> Iterator[tuple[dict[str, Any], Location]]:
    """Each row as a test. A header that is one of `variables` in another letter case is read as that variable."""
    spellings = {header_key(name): name for name in variables}

    def spelling(header: str) -> str | None:
        return header if header in variables else _special_spelling(header) or spellings.get(header_key(header))

    table = read_table(path, spelling, sheet=sheet, separator=separator)
    special = [name for name in table.columns if _special_spelling(name)]
    problems = list(_header_problems(table, special, warn))
    try:
        for row in table:
            where = Location(table.file, row.line)
            try:
                yield _test({name: row.cells.pop(name) for name in special}, row.cells), where
            except PassbarError as error:
                problems.append(Problem(where, str(error)))
    except InputError as error:
        problems += error.problems
    if problems:
        raise InputError(*problems)


def _header_problems(
    table: Table, special: list[str], warn: Callable[[Location, str], None] | None
) -> Iterator[Problem]:
    for name in table.columns:
        if match := _CONFIG.fullmatch(name):
            if match[1] and f"__expected{match[1]}" not in special:
                yield Problem(table.where, f'the column "{name}" is for __expected{match[1]}, which is not there.')
        elif name.startswith("__config"):
            yield Problem(table.where, f'the column "{name}" must have the form __config:__expected1:threshold.')
        elif name.startswith("_") and name not in special:
            meant = misspelling_of(
                name.partition(":")[0].rstrip("0123456789"), ("__expected", "__metadata", *_PLAIN_COLUMNS)
            )
            if meant and (meant != "__id" or name.startswith("__")):
                meant += ":NAME" * (meant == "__metadata")
                yield Problem(table.where, f'the column "{name}" would be read as a variable. Did you mean "{meant}"?')
            elif warn and name.startswith("__"):
                warn(table.where, f'"{name}" is not a special column, so it is read as a variable.')


def _test(special: dict[str, str], variables: dict[str, str]) -> dict[str, Any]:
    test: dict[str, Any] = {"vars": variables}
    assertions: dict[str, dict[str, Any]] = {}
    thresholds = {}
    for name, cell in special.items():
        if not (text := cell.strip()):
            continue
        if name.startswith("__expected"):
            assertions[name.removeprefix("__expected")] = assertion_in_cell(text)
        elif name.startswith("__metadata:"):
            key = name.removeprefix("__metadata:")
            items = [item.strip().replace("\\,", ",") for item in re.split(r"(?<!\\),", text) if item.strip()]
            test.setdefault("metadata", {})[key.removesuffix("[]")] = items if key.endswith("[]") else cell
        elif match := _CONFIG.fullmatch(name):
            thresholds[match[1]] = _number(text, name)
        elif name in ("__prefix", "__suffix"):
            test.setdefault("options", {})[name[2:]] = cell
        elif name == "__threshold":
            test["threshold"] = _number(text, name)
        elif name != "__metric":
            test[name[2:]] = cell
    metric = special.get("__metric", "").strip()
    for number, assertion in assertions.items():
        # A column with no number is for every check of the row.
        if (threshold := thresholds.get(number, thresholds.get(""))) is not None:
            assertion["threshold"] = threshold
        if metric:
            assertion["metric"] = metric
    test["assert"] = list(assertions.values())
    return test


def _number(text: str, what: str) -> float:
    if (number := read_number(text)) is None or number < 0:
        raise PassbarError(f"{what} must be a number such as 0.8, not {quoted(text)}.")
    return number


def assertion_in_cell(text: str) -> dict[str, Any]:
    """`[not-]type[(threshold)][: value]`, or else the text that the output must equal."""
    if text.startswith("file://") and (script := re.search(r"\.(py|[cm]?[jt]s)(:[\w$.]+)?$", text)):
        return {"type": "python" if script[1] == "py" else "javascript", "value": text}
    match = _SHORTHAND.fullmatch(text)
    name = match and _type_named(match[1], match[2] is not None, match[3] is not None)
    if not (match and name):
        return {"type": "equals", "value": text}
    assertion: dict[str, Any] = {"type": name}
    if value := (match[3] or "").strip():
        assertion["value"] = value
    elif name.endswith("equals"):
        assertion["value"] = ""
    if match[2] or name.endswith("similar"):
        assertion["threshold"] = _number(match[2], "the threshold") if match[2] else _SIMILAR_THRESHOLD
    return assertion


@lru_cache(maxsize=4096)
def _type_named(word: str, has_threshold: bool, has_value: bool) -> str | None:
    # A lone word such as "python" or "cost" is an expected output.
    if not (has_threshold or has_value or "-" in word):
        return None
    name = word.removeprefix("not-")
    prefix, name = word.removesuffix(name), _ALIASES.get(name, name)
    if check_types.get(name) or why_unsupported(name):
        return prefix + name
    names = [name for name in suite_types() if len(name) >= _SHORTEST_MISSPELT_TYPE]
    if meant := misspelling_of(word, (*names, *(f"not-{name}" for name in names))):
        raise PassbarError(
            f'no check is called "{word}". Did you mean "{meant}"? If the output should be this very text, '
            'put "equals: " in front of it.'
        )
    return None
