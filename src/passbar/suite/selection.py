"""What the command line adds to a suite, or picks from it."""

import random
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from passbar.core.errors import PassbarError, did_you_mean
from passbar.core.plan import Case, Target
from passbar.core.text import plural
from passbar.scripting.templates import show
from passbar.suite.format import CommandLineEntry

# The cases that one test expands to. Filters take or leave them together.
Test = list[Case]


class Selection(Struct, frozen=True, omit_defaults=True):
    """Everything outside the suite's files that shapes its plan. A run stores it, so `--resume` needs no flags."""

    # Suite files to merge into the first.
    more_configs: tuple[str, ...] = ()
    env_files: tuple[str, ...] = ()
    # In place of the suite's own. Paths start from the working folder.
    prompts: tuple[str, ...] = ()
    providers: tuple[str, ...] = ()
    tests: str | None = None
    assertions: str | None = None
    model_outputs: str | None = None
    description: str | None = None
    grader: str | None = None
    prompt_prefix: str | None = None
    prompt_suffix: str | None = None
    repeat: int | None = None
    # Added to the suite's own.
    var: dict[str, Any] = {}
    tags: dict[str, str] = {}
    extensions: tuple[str, ...] = ()
    safe_mode: bool = False
    filter_metadata: tuple[str, ...] = ()
    # The keys of the cases that an earlier run picks out.
    filter_keys: tuple[str, ...] | None = None
    filter_pattern: str | None = None
    filter_range: str | None = None
    filter_first_n: int | None = None
    filter_sample: int | None = None
    filter_sample_seed: int | None = None
    filter_providers: str | None = None
    filter_prompts: str | None = None
    # The version to read of each dataset that the suite does not pin.
    datasets: dict[str, int] = {}

    def given(self) -> dict[str, Any]:
        blank = Selection()
        return {
            name: value for name in self.__struct_fields__ if (value := getattr(self, name)) != getattr(blank, name)
        }

    def over(self, defaults: CommandLineEntry) -> "Selection":
        """With the suite's commandLineOptions for the flags that were not given, and a seed for any sample."""
        shared = {name: getattr(defaults, name) for name in self.__struct_fields__ if hasattr(defaults, name)}
        conditions = defaults.filter_metadata
        shared["filter_metadata"] = (conditions,) if isinstance(conditions, str) else tuple(conditions)
        shared["filter_providers"] = defaults.filter_providers or defaults.filter_targets
        merged = replace(Selection(**shared | self.given()), var=defaults.var | self.var)
        if merged.filter_sample and merged.filter_sample_seed is None:
            return replace(merged, filter_sample_seed=random.randrange(1_000_000))
        return merged


def _searcher(pattern: str, flag: str) -> Callable[[str], bool]:
    from passbar.scripting.javascript import search

    try:
        search(pattern, "")
    except PassbarError as error:
        raise PassbarError(f"{flag}: {error}") from None
    return lambda text: bool(text) and search(pattern, text) is not None


def select_targets(targets: list[Target], selection: Selection) -> list[Target]:
    def prompt_names(target: Target) -> list[str]:
        prompt = target.prompt
        return [prompt.name, prompt.id, prompt.template if re.fullmatch(r"prompt \d+", prompt.name) else ""]

    filters: list[tuple[str | None, str, Callable[[Target], list[str]]]] = [
        (selection.filter_providers, "provider", lambda target: [target.provider.name, target.provider.id]),
        (selection.filter_prompts, "prompt", prompt_names),
    ]
    for pattern, noun, names in filters:
        if pattern is not None:
            found, known = _searcher(pattern, f"--filter-{noun}s"), dict.fromkeys(names(one)[0] for one in targets)
            targets = [target for target in targets if any(map(found, names(target)))]
            if not targets:
                raise PassbarError(f'No {noun} matches --filter-{noun}s "{pattern}". They are: {", ".join(known)}.')
    return targets


def select_cases(cases: list[Case], selection: Selection) -> list[Case]:
    """A filter that leaves nothing is an error: such a run would pass without having checked anything."""
    if not any(name.startswith("filter_") for name in selection.given()):
        return cases
    tests = [list(group) for _, group in groupby(cases, key=lambda case: case.origin.index)]
    for condition in selection.filter_metadata:
        tests = _with_metadata(tests, condition)
    if selection.filter_keys is not None:
        keys = set(selection.filter_keys)
        chosen = (test for test in tests if any(case.key in keys for case in test))
        tests = _some(chosen, "None of the tests that the earlier run picks out is in this suite.")
    if (pattern := selection.filter_pattern) is not None:
        found = _searcher(pattern, "--filter-pattern")
        tests = _some(
            (test for test in tests if found(test[0].description)),
            f'No test\'s description matches --filter-pattern "{pattern}". '
            "It is a regular expression, and letter case counts.",
        )
    if (span := selection.filter_range) is not None:
        if not (ends := re.fullmatch(r"\s*(\d*)\s*:\s*(\d*)\s*", span)):
            raise PassbarError(f'--filter-range takes START:END, counted from 0, as in 0:10 or 10:. It got "{span}".')
        within = tests[slice(*(int(end) if end else None for end in ends.groups()))]
        tests = _some(within, f"--filter-range {span} takes none of the {plural(len(tests), 'test')}. END is left out.")
    tests = tests[: selection.filter_first_n]
    if selection.filter_sample and selection.filter_sample < len(tests):
        drawn = random.Random(selection.filter_sample_seed).sample(range(len(tests)), selection.filter_sample)
        tests = [tests[index] for index in sorted(drawn)]
    return [case for test in tests for case in test]


def _some(tests: Iterable[Test], otherwise: str) -> list[Test]:
    if not (chosen := list(tests)):
        raise PassbarError(otherwise)
    return chosen


def _with_metadata(tests: Sequence[Test], condition: str) -> list[Test]:
    key, _, values = map(str.strip, condition.partition("="))
    if not key or not values:
        raise PassbarError(f'--filter-metadata takes KEY=VALUE, not "{condition}".')
    wanted = {value.strip().replace("\\,", ",") for value in re.split(r"(?<!\\),", values)}

    def held(test: Test) -> list[str]:
        value = test[0].metadata.get(key, [])
        return [show(item).strip() for item in (value if isinstance(value, list) else [value])]

    if chosen := [test for test in tests if not wanted.isdisjoint(held(test))]:
        return chosen
    keys = {name for test in tests for name in test[0].metadata}
    hint = (
        did_you_mean(values, {item for test in tests for item in held(test)})
        if key in keys
        else did_you_mean(key, keys)
    )
    raise PassbarError(f'No test has the metadata "{condition}". A value must match whole.{hint}')
