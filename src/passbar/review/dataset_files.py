"""Dataset cases from a file of tests, read as a suite reads it."""

import math
from collections.abc import Collection, Iterator
from itertools import product
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from passbar.core import limits
from passbar.core.errors import Location, PassbarError, Problem
from passbar.core.files import display_path, is_file_reference, require_file
from passbar.datasets.case import EXPECTED_VARIABLE, FILE, DatasetCase, case_of
from passbar.suite.reader import Reader
from passbar.suite.test_files import TestSources


class CaseFile:
    def __init__(self, path: Path, sheet: str | None = None, variables: Collection[str] = ()) -> None:
        """A header that differs from one of `variables` only in letter case or spacing is that variable."""
        self._reference = f"{require_file(path)}#{sheet}" if sheet else str(require_file(path))
        self.source = FILE + display_path(path) + (f"#{sheet}" if sheet else "")
        # With no environment, no {{ env.KEY }} is filled in and stored.
        self._reader = Reader(Path(), {})
        self._sources = TestSources(self._reader, variables=[EXPECTED_VARIABLE, *variables])

    @property
    def warnings(self) -> list[Problem]:
        return self._reader.warnings

    def __iter__(self) -> Iterator[DatasetCase]:
        """Every mistake is raised together, after the last case."""
        for test, where, verbatim in self._sources.tests(self._reference, Location()):
            try:
                if not isinstance(test, dict):
                    raise PassbarError("a case must be a mapping of keys to values.")
                if stray := next((key for key in ("asserts", "assertions") if key in test), None):
                    raise PassbarError(f'"{stray}" is not a key of a test. Did you mean "assert"?')
                is_flat = "vars" not in test and "assert" not in test
                case = case_of(_nested(test) if is_flat else test, self.source)
                yield from [case] if is_flat or verbatim else self._expanded(case, where)
            except msgspec.ValidationError as error:
                self._reader.problem(where, f"this is not a test: {error}.")
            except PassbarError as error:
                self._reader.problem(where, str(error))
        self._reader.raise_problems()

    def _expanded(self, case: DatasetCase, where: Location) -> list[DatasetCase]:
        """A run takes a dataset's variables as they are, so a list of alternatives becomes its cases here."""
        if any(map(is_file_reference, case.vars.values())):
            self._reader.warn(where, "a dataset keeps a file:// variable as text, and never reads the file.")
        lists = {name: value for name, value in case.vars.items() if _is_alternatives(value)}
        options = case.extra.get("options")
        if not lists or (isinstance(options, dict) and options.get("disableVarExpansion")):
            return [case]
        if math.prod(map(len, lists.values())) > limits.CASES_PER_TEST:
            raise PassbarError(f"its list variables expand to more than {limits.CASES_PER_TEST:,} cases.")
        return [replace(case, vars=case.vars | dict(zip(lists, one, strict=True))) for one in product(*lists.values())]


def _is_alternatives(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], str)


def _nested(row: dict[str, Any]) -> dict[str, Any]:
    """A flat record, such as a line of an exported log: its keys are the variables."""
    metadata = {"metadata": row.pop("metadata")} if isinstance(row.get("metadata"), dict) else {}
    return {"vars": row, **metadata}
