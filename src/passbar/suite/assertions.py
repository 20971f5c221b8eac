"""A test's `assert` list, as checks."""

from collections.abc import Iterator
from typing import Any

import msgspec

from passbar.checks.base import VALUE_IS_DATA, CheckType, check_types, suite_types
from passbar.checks.unsupported import why_unsupported
from passbar.core.errors import Location, PassbarError, did_you_mean
from passbar.core.files import is_file_reference
from passbar.core.plan import Check, Language, Script
from passbar.core.text import as_text
from passbar.core.yamlfile import location
from passbar.engine.score import CHECK_SET
from passbar.scripting.host import ASSERTION, TRANSFORM, is_script_file, load_script, require_runtime
from passbar.scripting.templates import is_template, map_strings, variables_of, variables_of_prompt
from passbar.suite.format import AssertionEntry, OptionsEntry
from passbar.suite.providers import ProviderLoader
from passbar.suite.reader import Reader, listed

# A check, with its own place and then those of the checks inside it.
Placed = tuple[Check, tuple[Location, ...]]
# Past this many, most checks are a single test's own, and remembering them would only take memory.
_REMEMBERED_CHECKS = 10_000


def _places(raw: Any, where: Location) -> Iterator[Location]:
    yield where
    for item, place in listed(raw.get("assert"), location(raw, "assert", where)) if isinstance(raw, dict) else ():
        yield from _places(item, place)


class AssertionLoader:
    def __init__(self, reader: Reader, providers: ProviderLoader) -> None:
        self._reader = reader
        self._providers = providers
        # Large suites repeat a few checks many times, and equal ones share an object.
        self._loaded: dict[bytes, Check] = {}
        # The variables that each check's templates read, by the check's identity.
        self.variables: dict[str, set[str]] = {}

    def all(self, raw: Any, where: Location, options: OptionsEntry) -> list[Placed]:
        found: list[Placed] = []
        for item, place in listed(raw, where):
            key = msgspec.json.encode([item, options.provider, options.rubric_prompt, options.factuality])
            if key not in self._loaded:
                if len(self._loaded) > _REMEMBERED_CHECKS:
                    self._loaded.clear()
                with self._reader.at(place):
                    self._loaded[key] = self._read(item, place, options)
            if check := self._loaded.get(key):
                found.append((check, tuple(_places(item, place)) if check.children else (place,)))
        return found

    def _read(self, raw: Any, where: Location, options: OptionsEntry) -> Check:
        entry = self._reader.entry(raw, AssertionEntry, where, "an assertion")
        if not entry.type:
            raise PassbarError("an assertion needs a `type`, as in {type: contains, value: refund}.")
        name = entry.type.removeprefix("not-")
        fields: dict[str, Any] = {
            "negate": name != entry.type,
            "threshold": entry.threshold,
            "weight": entry.weight,
            "metric": entry.metric,
            "config": entry.config | {"normalizeUnicode": True} if entry.normalize_unicode else entry.config,
        }
        variables_of(entry.metric or "")
        if name == CHECK_SET:
            if not entry.assertions:
                raise PassbarError("this assert-set has no `assert` list, so it could never fail.")
            children = self.all(entry.assertions, location(raw, "assert", where), options)
            return Check(name, children=tuple(check for check, _ in children), **fields)
        kind = _check_type(name, entry)
        for field, source in (("transform", entry.transform), ("context_transform", entry.context_transform)):
            if source:
                fields[field] = load_script(source, self._reader.folder, TRANSFORM, env=self._reader.env)
        if name.endswith("factuality") and options.factuality:
            fields["config"] = options.factuality | fields["config"]
        if kind.vet_check:
            kind.vet_check(Check(name, **fields))
        grader = entry.provider or options.provider
        if kind.needs_embedder:
            fields["embedder"] = self._providers.embedder(grader, where)
        if kind.judge_calls and kind.judge_kind == "embedding":
            fields["judge"] = self._providers.embedder(grader, where)
        elif kind.judge_calls:
            fields["judge"] = self._providers.judge(grader, where)
            fields["judge_prompt"] = self._judge_prompt(entry.rubric_prompt or options.rubric_prompt)
        script, value = self._script_or_value(name, entry.value)
        has_tags = is_template(as_text(value))
        is_data = has_tags and any(is_file_reference(item) for item, _ in listed(entry.value, where))
        if is_data:
            fields["config"] = fields["config"] | {VALUE_IS_DATA: True}
        check = Check(name, value, script=script, **fields)
        read: set[str] = set()
        if has_tags and not is_data:
            map_strings(value, lambda text: read.update(variables_of(text)))
            self.variables[check.identity] = read
        if kind.vet and value is not None and not (read or is_data):
            kind.vet(value)
        return check

    def _script_or_value(self, name: str, value: Any) -> tuple[Script | None, Any]:
        folder, env = self._reader.folder, self._reader.env
        if is_script_file(value):
            return load_script(value, folder, ASSERTION, env=env), None
        if name in ("javascript", "python"):
            code = as_text(value)
            language: Language = "python" if name == "python" else "javascript"
            # Code with tags in it can only be compiled once they are filled in.
            if "{{" in code:
                variables_of(code)
                require_runtime(Script(language, code), env)
                return Script(language, code), None
            return load_script(code, folder, ASSERTION, language, env), None
        if isinstance(value, list):
            return None, [self._reader.inlined(item, trim=True) for item in value]
        return None, self._reader.inlined(value, trim=True)

    def _judge_prompt(self, raw: Any) -> str | None:
        if raw is None:
            return None
        template = as_text(self._reader.inlined(raw, trim=True))
        variables_of_prompt(template)
        return template


def _check_type(name: str, entry: AssertionEntry) -> CheckType:
    kind = check_types.get(name)
    if kind is None or kind.python_only:
        if reason := why_unsupported(name):
            raise PassbarError(reason)
        prefix = entry.type.removesuffix(name)
        hint = did_you_mean(entry.type, [prefix + known for known in (*suite_types(), CHECK_SET)])
        raise PassbarError(f'no check is called "{entry.type}".{hint}')
    if entry.assertions:
        raise PassbarError(
            f"only assert-set has an `assert` of its own, so the checks inside this {name} would never run."
        )
    if kind.needs_value and entry.value is None:
        raise PassbarError(f"{entry.type} needs a `value`.")
    if kind.needs_threshold and entry.threshold is None:
        raise PassbarError(f"{entry.type} needs a `threshold`.")
    return kind
