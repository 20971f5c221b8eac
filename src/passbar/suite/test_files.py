"""Where a suite's `tests` come from."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from passbar.core.errors import Location, PassbarError
from passbar.core.files import display_path, read_text
from passbar.suite.reader import Reader, listed

Written = Iterator[tuple[Any, Location]]


def written_tests(raw: Any, where: Location, reader: Reader) -> Written:
    """Each test as it was written, with its place, in order."""
    for item, place in listed(raw, where):
        if isinstance(item, str):
            with reader.at(place):
                yield from _tests_in_file(reader.path(item), reader)
        else:
            yield item, place


def _tests_in_file(path: Path, reader: Reader) -> Written:
    suffix = path.suffix.lower()
    if suffix == ".jsonl":
        return _json_lines(path, reader)
    if suffix in (".yaml", ".yml", ".json"):
        return listed(reader.document(path), Location(display_path(path)))
    raise PassbarError(f"tests cannot be read from {path.name}. Use a .yaml, .json or .jsonl file.")


def _json_lines(path: Path, reader: Reader) -> Written:
    file = display_path(path)
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip():
            try:
                yield msgspec.json.decode(line), Location(file, number)
            except (ValueError, RecursionError) as error:
                reader.problem(Location(file, number), f"{error}. Each line must be one whole JSON object.")
