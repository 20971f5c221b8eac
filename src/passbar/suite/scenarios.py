"""Scenarios: each partial test in `config`, joined with each of the scenario's tests."""

from collections.abc import Iterator
from typing import Any

from passbar.core.errors import Location
from passbar.core.yamlfile import location
from passbar.suite.config_files import moved
from passbar.suite.format import ScenarioEntry
from passbar.suite.reader import Reader, expand_glob, listed
from passbar.suite.references import References
from passbar.suite.test_files import TestSources, Written


def scenario_tests(
    raw: Any, where: Location, offset: str, sources: TestSources, references: References, reader: Reader
) -> Iterator[tuple[Written, ...]]:
    """Each test as its layers, the one that wins last."""
    for scenario, place in _scenarios(raw, where, offset, references, reader):
        entry = reader.entry(scenario, ScenarioEntry, place, "a scenario")
        settings = list(sources.tests(entry.config, location(scenario, "config", place), offset))
        tests = list(sources.tests(entry.tests, location(scenario, "tests", place), offset))
        if not settings and not tests and not reader.has_problems:
            reader.problem(place, "this scenario has no `config` and no `tests`, so it would run nothing.")
        named = Written({"description": entry.description}, place)
        for setting in settings or [named] * bool(tests):
            for test in tests or [Written({}, setting.where)]:
                yield named, setting, test


def _scenarios(
    raw: Any, where: Location, offset: str, references: References, reader: Reader
) -> Iterator[tuple[Any, Location]]:
    for item, place in listed(raw, where):
        if isinstance(item, str):
            with reader.at(place):
                for path in expand_glob(reader.path(item)):
                    document = moved(references.document(path), offset)
                    yield from listed(document, location(document, default=place))
        else:
            yield item, place
