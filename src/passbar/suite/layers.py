"""Gathering a suite's defaults and tests, as they were written, from its files and the command line."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from passbar.core.errors import Location
from passbar.core.files import FILE_PREFIX, is_file_reference
from passbar.core.yamlfile import location
from passbar.suite.columns import from_working_folder
from passbar.suite.config_files import Config, each, moved
from passbar.suite.reader import Reader, listed
from passbar.suite.recorded import assertions_file, recorded_tests
from passbar.suite.references import References
from passbar.suite.scenarios import scenario_tests
from passbar.suite.selection import Selection
from passbar.suite.test_files import TestSources, Written, is_inline

# A test as the layers that it is made of: one, or a scenario's.
Layers = Sequence[Written]


def default_layers(
    configs: Sequence[Config], selection: Selection, references: References, reader: Reader
) -> Iterator[Written]:
    """Each file's defaultTest, then what the command line lays over them."""
    for raw, where, config in each(configs, "default_test"):
        with reader.at(where):
            default = moved(references.document(reader.path(raw)), config.offset) if is_file_reference(raw) else raw
            if isinstance(default, dict) and default.get("provider"):
                message = "defaultTest.provider answers in place of every column. A judge goes in options.provider."
                reader.warn(location(default, "provider", where), message)
            yield Written(default, where)
    if selection.assertions:
        with reader.at(Location("--assertions")):
            yield assertions_file(Path(selection.assertions).absolute(), references, reader)
    grader = selection.grader and from_working_folder(selection.grader, reader)
    options = {"provider": grader, "prefix": selection.prompt_prefix, "suffix": selection.prompt_suffix}
    given = {key: value for key, value in options.items() if value}
    yield Written({"vars": selection.var, "options": given}, Location("the command line"))


def has_no_tests(configs: Sequence[Config], selection: Selection) -> bool:
    """Such a suite runs its prompts once, with only what defaultTest gives."""
    if selection.tests or selection.model_outputs or any(config.entry.scenarios for config in configs):
        return False
    # `tests: []` is how some suites say that defaultTest, or the red team, is all that there is.
    has_other_work = any(config.entry.default_test or config.entry.redteam for config in configs)
    has_hooks = selection.extensions or any(config.entry.extensions for config in configs)
    return all(raw == [] and has_other_work and not has_hooks for raw, _, _ in each(configs, "tests"))


def written_layers(
    configs: Sequence[Config], selection: Selection, sources: TestSources, references: References, reader: Reader
) -> Iterator[Layers]:
    """The tests, then those of the scenarios. Flags that name tests replace both."""
    if selection.model_outputs:
        with reader.at(Location("--model-outputs")):
            yield from zip(recorded_tests(Path(selection.model_outputs).absolute(), reader))
        return
    if selection.tests:
        source = selection.tests if "://" in selection.tests else FILE_PREFIX + selection.tests
        yield from zip(sources.tests(from_working_folder(source, reader), Location("--tests")))
        return
    if has_no_tests(configs, selection):
        yield (Written({}, configs[0].top),)
    tests, scenarios = list(each(configs, "tests")), [one for one in each(configs, "scenarios") if one[0]]
    streams = [sources.tests(raw, where, config.offset) for raw, where, config in tests]
    # The streams let go of each test once it is loaded. So can the suite, unless a file may still $ref into it.
    if not scenarios and all(is_inline(test) for raw, where, _ in tests for test, _ in listed(raw, where)):
        tests.clear()
        for config in configs:
            config.entry.tests = config.raw["tests"] = None
    yield from zip(chain.from_iterable(streams))
    for raw, where, config in scenarios:
        yield from scenario_tests(raw, where, config.offset, sources, references, reader)
