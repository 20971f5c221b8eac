"""The suite as a beforeAll hook sees it, and what the hook makes of it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from passbar.core.errors import Location
from passbar.core.hashing import digest
from passbar.core.plan import Plan, Prompt
from passbar.core.text import as_text, excerpt
from passbar.engine.extensions import Extensions
from passbar.suite.reader import Reader, is_from_dataset, listed
from passbar.suite.test_files import Written

_MERGED_KEYS = ("vars", "options", "metadata")


class Editable(NamedTuple):
    # Each test's index, and the layers that it is made of.
    tests: list[tuple[int, Sequence[Written]]]
    defaults: list[Written]
    prompts: list[Prompt]
    formulas: list[tuple[Any, Location]]


def _flattened(layers: Sequence[Written]) -> dict[str, Any]:
    test: dict[str, Any] = {"vars": {}, "assert": []}
    for layer in layers:
        for key, value in (layer.raw or {}).items():
            if key == "assert":
                test[key] = test[key] + [item for item, _ in listed(value, layer.where)]
            elif key in _MERGED_KEYS and isinstance(value, dict) and isinstance(test.get(key), dict):
                test[key] = test[key] | value
            elif value not in (None, "", {}):
                test[key] = value
    return test


def edited_by_hooks(before: Editable, plan: Plan, hooks: Extensions, reader: Reader) -> Editable:
    """Whatever the hooks leave alone keeps its place in the suite's files."""
    providers = {id(target.provider): target.provider for target in plan.targets}.values()
    shown = {
        "description": plan.description,
        "tests": [_flattened(layers) for _, layers in before.tests],
        "defaultTest": _flattened(before.defaults),
        "prompts": [{"raw": one.template, "label": one.name, "config": one.config} for one in before.prompts],
        "providers": [{"id": spec.id, "label": spec.label} for spec in providers],
        "derivedMetrics": [raw for raw, _ in before.formulas],
    }
    shown = msgspec.json.decode(msgspec.json.encode(shown))
    returned = shown | hooks.before_all(shown)
    changed = {key: value for key, value in returned.items() if value != shown.get(key)}
    hook, after = Location(str(plan.extensions[0])), before
    if "tests" in changed:
        after = after._replace(tests=_edited_tests(before, shown["tests"], changed.pop("tests"), hook))
    if "defaultTest" in changed:
        after = after._replace(defaults=[Written(changed.pop("defaultTest"), hook)])
    if "derivedMetrics" in changed:
        after = after._replace(formulas=list(listed(changed.pop("derivedMetrics"), hook)))
    if "prompts" in changed:
        known = {prompt.name: prompt for prompt in before.prompts}
        after = after._replace(prompts=[_prompt(raw, known, hook) for raw, _ in listed(changed.pop("prompts"), hook)])
    for key in changed:
        reader.warn(
            hook, f'a beforeAll hook can change tests, defaultTest, prompts and derivedMetrics, but not "{key}".'
        )
    return after


def _edited_tests(
    before: Editable, shown: list[Any], returned: Any, hook: Location
) -> list[tuple[int, Sequence[Written]]]:
    tests = [test for test, _ in listed(returned, hook)]
    unchanged: dict[str, list[int]] = defaultdict(list)
    for place, test in enumerate(shown):
        unchanged[digest(test)].append(place)
    kept = {place: same.pop(0) for place, test in enumerate(tests) if (same := unchanged.get(digest(test)))}
    edited = set(range(len(shown))) - set(kept.values())
    # A changed test may be one that holds other people's text.
    verbatim = any(layer.verbatim for _, layers in before.tests for layer in layers)
    first_new = max((index for index, _ in before.tests), default=-1) + 1
    result = []
    for place, test in enumerate(tests):
        if place in kept:
            result.append(before.tests[kept[place]])
            continue
        # A test that stands where a changed one stood is that test, and is still found at its line.
        index, layers = before.tests[place] if place in edited else (first_new + place, [Written(test, hook)])
        result.append((index, [Written(test, layers[-1].where, verbatim or is_from_dataset(test))]))
    return result


def _prompt(raw: Any, known: dict[str, Prompt], hook: Location) -> Prompt:
    fields = raw if isinstance(raw, dict) else {"raw": raw}
    template = as_text(fields.get("raw", ""))
    name = as_text(fields.get("label") or excerpt(template, 40))
    config = fields["config"] if isinstance(fields.get("config"), dict) else {}
    return replace(known.get(name) or Prompt(template, name, where=hook), template=template, config=config)
