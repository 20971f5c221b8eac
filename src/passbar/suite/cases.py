"""A suite's tests, merged with defaultTest, as cases."""

import math
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import Any

from passbar.core import limits
from passbar.core.errors import Location, PassbarError
from passbar.core.files import is_file_reference, read_text
from passbar.core.plan import Case, Origin
from passbar.core.text import json_text
from passbar.core.yamlfile import location
from passbar.scripting.host import TRANSFORM, load_script
from passbar.suite.assertions import AssertionLoader
from passbar.suite.format import OptionsEntry, TestEntry
from passbar.suite.reader import ASSERT_SPELLINGS, Reader


class CaseLoader:
    def __init__(
        self, reader: Reader, assertions: AssertionLoader, default: Any, where: Location, judge: str | None
    ) -> None:
        self._reader = reader
        self._assertions = assertions
        self._load_transform = cache(lambda source: load_script(source, reader.folder, TRANSFORM))
        self._load_variable = cache(self._variable_from_file)
        if is_file_reference(default):
            reference, default = default, None
            with reader.at(where):
                default = reader.document(reader.path(reference))
        self._default_where = where
        self._default = self._entry(default, where, "defaultTest")
        self._default_options = reader.entry(self._default.options, OptionsEntry, where, "options")
        self._default_options.provider = judge or self._default_options.provider

    def _entry(self, raw: Any, where: Location, what: str) -> TestEntry:
        entry = self._reader.entry(raw, TestEntry, where, what)
        for holder in ("vars", "metadata"):
            for key in ASSERT_SPELLINGS.intersection(getattr(entry, holder)):
                if isinstance(raw[holder][key], list):
                    message = (
                        f'"{key}" is inside "{holder}", so these checks would never run. Indent it like "{holder}".'
                    )
                    self._reader.problem(location(raw[holder], key, where), message)
        if isinstance(raw, dict) and raw and not raw.keys() & {"vars", "assert", "description", "options", "metadata"}:
            self._reader.problem(where, f"{what} has no `vars`. Put its inputs under that key.")
        return entry

    def _options(self, entry: TestEntry, where: Location) -> OptionsEntry:
        if not entry.options:
            return self._default_options
        options = self._reader.entry(entry.options, OptionsEntry, where, "options")
        for name, key in zip(options.__struct_fields__, options.__struct_encode_fields__, strict=True):
            if not isinstance(entry.options, dict) or key not in entry.options:
                setattr(options, name, getattr(self._default_options, name))
        return options

    def cases(self, raw: Any, where: Location, index: int) -> list[Case]:
        """The cases of one test: several if it has list variables."""
        entry, default = self._entry(raw, where, "a test"), self._default
        options = self._options(entry, where)
        placed = []
        if not options.disable_default_asserts:
            placed += self._assertions.all(default.assertions, self._default_where, options)
        inherited = len(placed)
        placed += self._assertions.all(entry.assertions, where, options)
        places = tuple(place for _, place in placed)
        origin = Origin(where, index, inherited, () if places.count(where) == len(places) else places)
        return [
            Case(
                vars=variables,
                checks=tuple(check for check, _ in placed),
                description=str(entry.description),
                id=str(entry.id),
                threshold=default.threshold if entry.threshold is None else entry.threshold,
                metadata=default.metadata | entry.metadata,
                transform=self._load_transform(options.transform) if options.transform else None,
                origin=origin,
            )
            for variables in self._variable_sets(default.vars | entry.vars, expand=not options.disable_var_expansion)
        ]

    def _variable_sets(self, variables: dict[str, Any], expand: bool) -> Iterator[dict[str, Any]]:
        choices = [
            value if expand and isinstance(value, list) and value and isinstance(value[0], str) else [value]
            for value in variables.values()
        ]
        if (count := math.prod(map(len, choices))) > limits.CASES_PER_TEST:
            raise PassbarError(
                f"its list variables expand to {count:,} cases, over the limit of {limits.CASES_PER_TEST:,}. "
                "To keep lists whole, set options.disableVarExpansion."
            )
        for values in product(*choices):
            loaded = (self._load_variable(value) if is_file_reference(value) else value for value in values)
            yield dict(zip(variables, loaded, strict=True))

    def _variable_from_file(self, reference: str) -> str:
        path = self._reader.path(reference)
        is_yaml = path.suffix.lower() in (".yaml", ".yml")
        return json_text(self._reader.document(path)) if is_yaml else read_text(path).strip()
