"""Dataset cases from a file of tests, read as a suite reads it."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from passbar.core.errors import Location
from passbar.core.files import display_path, is_file_reference
from passbar.datasets.case import FILE, DatasetCase, case_of
from passbar.suite.reader import Reader
from passbar.suite.test_files import written_tests

_TEST_KEYS = {"vars", "assert"}


class CaseFile:
    def __init__(self, path: Path, sheet: str | None = None) -> None:
        self.source = FILE + display_path(path)
        self._reference = f"{path}#{sheet}" if sheet else str(path)
        # The first case with a file:// variable. A dataset keeps that as text, where a suite would read the file.
        self.file_reference: Location | None = None

    def __iter__(self) -> Iterator[DatasetCase]:
        """Every mistake is raised together, after the last case."""
        # With no environment, no {{ env.KEY }} is filled in and stored.
        reader = Reader(Path(), {})
        for test, where in written_tests(self._reference, Location(), reader):
            if not isinstance(test, dict):
                reader.problem(where, "a case must be a mapping of keys to values.")
                continue
            try:
                case = case_of(test if test.keys() & _TEST_KEYS else _nested(test), self.source)
            except msgspec.ValidationError as error:
                reader.problem(where, f"this is not a test: {error}.")
                continue
            if strays := [key for key in ("asserts", "assertions") if key in case.extra]:
                reader.problem(where, f'"{strays[0]}" is not a key of a test. Did you mean "assert"?')
            if not self.file_reference and any(map(is_file_reference, case.vars.values())):
                self.file_reference = where
            yield case
        reader.raise_problems()


def _nested(row: dict[str, object]) -> dict[str, object]:
    """A flat record, such as a line of an exported log: its keys are the variables."""
    metadata = {"metadata": row.pop("metadata")} if isinstance(row.get("metadata"), dict) else {}
    return {"vars": row, **metadata}
