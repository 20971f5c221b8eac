"""Where a suite's `tests` come from: the suite itself, files, globs, scripts and datasets."""

import re
from collections import deque
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from passbar.core import limits
from passbar.core.errors import Location, PassbarError
from passbar.core.files import (
    DOCUMENT_SUFFIXES,
    FILE_PREFIX,
    display_path,
    is_file_reference,
    read_lines,
    split_reference,
)
from passbar.core.text import quoted, require_shallow
from passbar.core.yamlfile import location
from passbar.scripting.host import Hook, call_now, is_script_file, load_script
from passbar.scripting.templates import map_strings
from passbar.suite.config_files import moved, moved_path, relative_to
from passbar.suite.format import GeneratorEntry
from passbar.suite.reader import Reader, expand_glob, is_from_dataset, listed
from passbar.suite.references import References

GENERATOR_SECONDS = 600.0
GENERATOR = Hook("generate_tests", ("config",), seconds=GENERATOR_SECONDS, values=True)
_SHEET = re.compile(r"(.+\.(?:xls[xm]?|ods))#(.+)", re.IGNORECASE)


class Written(NamedTuple):
    """A test as it was written."""

    raw: Any
    where: Location
    # Whether its variables are other people's text, in which nothing is a reference or a list to expand.
    verbatim: bool = False


def is_inline(test: Any) -> bool:
    """Whether an item of `tests` is a test, and not a source of them."""
    return isinstance(test, dict) and not ("path" in test and test.keys() <= {"path", "config"})


class TestSources:
    def __init__(self, reader: Reader, references: References | None = None, variables: Collection[str] = ()) -> None:
        """`variables` are those that the prompts use, which helps to read a table's header."""
        self._reader = reader
        self._references = references or References(reader)
        self._variables = variables
        self._open: list[Path] = []
        # The version of each dataset that was read. One that is set beforehand is the version to read.
        self.datasets: dict[str, int] = {}

    def tests(self, raw: Any, where: Location, offset: str = "") -> Iterator[Written]:
        """In order. `offset` leads from the suite's folder to that of the file which names these tests."""
        # A test is let go once it is loaded, so a large suite is never in memory both as written and as cases.
        waiting = deque(raw if isinstance(raw, list) else [raw])
        places = deque(place for _, place in listed(raw, where))
        del raw
        while places:
            item, place = waiting.popleft(), places.popleft()
            if is_inline(item):
                yield Written(item, place, is_from_dataset(item))
            elif isinstance(item, list):
                yield from self.tests(item, place, offset)
            elif isinstance(item, str | dict):
                fields = {"path": item} if isinstance(item, str) else item
                source = self._reader.entry(fields, GeneratorEntry, place, "a source of tests")
                with self._reader.at(place):
                    yield from self._source(source, place, offset)
            elif item is not None:
                self._reader.problem(place, f"a test is a mapping with `vars` and `assert`, not {quoted(item)}.")

    def _source(self, source: GeneratorEntry, where: Location, offset: str) -> Iterator[Written]:
        reference = source.path.strip()
        if reference.startswith("dataset://"):
            yield from self._dataset(reference)
            return
        if not is_file_reference(reference):
            if "://" in reference:
                raise PassbarError(
                    f"tests are not fetched from {reference.partition('://')[0]}:// addresses. "
                    "Download them as CSV or JSONL, and name the file."
                )
            reference = moved_path(FILE_PREFIX + reference, offset)
        name, function = split_reference(reference)
        name, sheet = match.groups() if (match := _SHEET.fullmatch(name)) else (name, None)
        for path in expand_glob(self._reader.path(name)):
            if path in self._open:
                raise PassbarError(f"{display_path(path)} includes itself.")
            self._open.append(path)
            with self._reader.at(where):
                yield from self._file(path, function, sheet, source.config, offset)
            self._open.pop()

    def _file(self, path: Path, function: str | None, sheet: str | None, config: Any, offset: str) -> Iterator[Written]:
        suffix, top = path.suffix.lower(), Location(display_path(path))
        if suffix in DOCUMENT_SUFFIXES:
            document = self._references.document(path)
            if isinstance(document, dict) and "tests" in document and "vars" not in document:
                top, document = location(document, "tests", top), document["tests"]
            if isinstance(document, str) and len(document.split()) > 1 and not is_file_reference(document):
                raise PassbarError(f"{top.file} holds text, not a list of tests. Remove any comment or title from it.")
            if not document:
                self._reader.warn(top, f"{top.file} holds no tests.")
            return self.tests(moved(document or [], offset), top, offset)
        if suffix == ".jsonl":
            rows = self._json_lines(path)
        elif is_script_file(FILE_PREFIX + path.name):
            rows = ((test, top) for test in self._generated(path, function, config))
        else:
            rows = self._table(path, sheet)
        return (Written(moved(test, offset), where, is_from_dataset(test)) for test, where in rows)

    def _json_lines(self, path: Path) -> Iterator[tuple[Any, Location]]:
        file = display_path(path)
        for number, line in enumerate(read_lines(path), 1):
            if line.strip():
                try:
                    test = msgspec.json.decode(line)
                    if line.count("[") + line.count("{") > limits.NESTING_DEPTH:
                        require_shallow(test, "this line")
                    yield test, Location(file, number)
                except RecursionError:
                    self._reader.problem(Location(file, number), "this line is nested too deeply to be read.")
                except PassbarError as error:
                    self._reader.problem(Location(file, number), str(error))
                except ValueError as error:
                    self._reader.problem(Location(file, number), f"{error}. Each line must be one whole JSON object.")

    def _table(self, path: Path, sheet: str | None) -> Iterator[tuple[Any, Location]]:
        from passbar.core.tables import TABLE_SUFFIXES
        from passbar.suite.sheets import sheet_tests

        if path.suffix.lower() not in TABLE_SUFFIXES:
            raise PassbarError(
                f"tests cannot be read from {quoted(path.name)}. Name a .yaml, .json, .jsonl, .csv, .tsv, .xlsx, "
                ".py or .js file, or write the test as a mapping with `vars`."
            )
        separator = self._reader.env.get("PROMPTFOO_CSV_DELIMITER")
        return sheet_tests(path, self._variables, sheet, separator, self._reader.warn)

    def _generated(self, path: Path, function: str | None, config: Any) -> list[Any]:
        reader = self._reader
        reference = FILE_PREFIX + relative_to(path, reader.folder) + (f":{function}" if function else "")
        script = load_script(reference, reader.folder, GENERATOR, env=reader.env)
        arguments = [] if config is None else [map_strings(config, reader.inlined)]
        tests = call_now(script, GENERATOR, reader.folder, reader.env, *arguments)
        if not isinstance(tests, list):
            raise PassbarError(f"{display_path(path)} must give a list of tests, not {quoted(tests)}.")
        return tests

    def _dataset(self, reference: str) -> Iterator[Written]:
        from passbar.datasets.versions import load_dataset

        pinned = self.datasets.get(reference.removeprefix("dataset://"))
        dataset = load_dataset(f"{reference}@{pinned}" if pinned else reference)
        self.datasets[dataset.name] = dataset.version
        for number, test in enumerate(dataset.tests(), 1):
            yield Written(test, Location(dataset.reference, number), verbatim=True)
