"""A test's `vars`: files of them, lists that expand into several cases, and values that are in files."""

import math
from collections.abc import Collection, Iterator
from itertools import product
from typing import Any

from passbar.core import limits
from passbar.core.errors import Location, PassbarError
from passbar.core.files import DOCUMENT_SUFFIXES, FILE_PREFIX, display_path, split_reference
from passbar.core.plan import Script
from passbar.core.text import quoted
from passbar.core.yamlfile import location
from passbar.engine.variables import GET_VAR, read_variable
from passbar.scripting.host import is_script_file, load_script
from passbar.suite.config_files import relative_to
from passbar.suite.reader import Reader, expand_glob, listed


class VariableLoader:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._expands = not reader.is_set("PROMPTFOO_DISABLE_VAR_EXPANSION")
        # What each reference holds: one value, or one for each file that a glob matches.
        self._loaded: dict[str, list[str | Script]] = {}

    def written(self, raw: Any, where: Location) -> dict[str, Any]:
        """The mapping itself, or those in the files that it names."""
        if isinstance(raw, dict):
            return raw
        variables: dict[str, Any] = {}
        for item, place in listed(raw, where):
            with self._reader.at(place):
                if not isinstance(item, str) or not item.lower().endswith(DOCUMENT_SUFFIXES):
                    raise PassbarError(
                        f'"vars": expected a mapping of names to values, or a YAML file, got {quoted(item)}.'
                    )
                for path in expand_glob(self._reader.path(item)):
                    if not isinstance(document := self._reader.document(path), dict):
                        raise PassbarError(f"{display_path(path)} must be a mapping of names to values.")
                    variables |= document
        return variables

    def sets(
        self, variables: dict[str, Any], verbatim: Collection[str], expand: bool, where: Location
    ) -> Iterator[tuple[dict[str, Any], dict[str, Script]]]:
        """Each case's variables, and the scripts that give some of them when it runs."""
        expand = expand and self._expands
        choices = {}
        for name, value in variables.items():
            if isinstance(value, str):
                if value.startswith(FILE_PREFIX) and name not in verbatim:
                    found = self._in_files(value, location(variables, name, where))
                    choices[name] = found if expand or len(found) == 1 else [found]
            elif expand and isinstance(value, list) and value and isinstance(value[0], str) and name not in verbatim:
                choices[name] = [choice for item in value for choice in self._choices(item, where)]
        if not choices:
            yield dict(variables), {}
            return
        if (count := math.prod(map(len, choices.values()))) > limits.CASES_PER_TEST:
            raise PassbarError(
                f"its list variables expand to {count:,} cases, over the limit of {limits.CASES_PER_TEST:,}. "
                "To keep lists whole, set options.disableVarExpansion."
            )
        for values in product(*choices.values()):
            chosen = dict(zip(choices, values, strict=True))
            scripts = {name: value for name, value in chosen.items() if isinstance(value, Script)}
            yield {**variables, **chosen, **{name: str(script) for name, script in scripts.items()}}, scripts

    def _choices(self, item: Any, where: Location) -> list[Any]:
        return self._in_files(item, where) if isinstance(item, str) and item.startswith(FILE_PREFIX) else [item]

    def _in_files(self, reference: str, where: Location) -> list[Any]:
        reader = self._reader
        if "\n" in reference.strip():
            fix = "Give the file a variable of its own, and write {{ name }} here."
            reader.problem(where, f"a value that starts with file:// is one path, but this has several lines. {fix}")
        elif reference not in self._loaded:
            name, function = split_reference(reference)
            with reader.at(where):
                self._loaded[reference] = [
                    self._script(relative_to(path, reader.folder), function)
                    if is_script_file(FILE_PREFIX + path.name)
                    else read_variable(path)
                    for path in expand_glob(reader.path(name))
                ]
        return self._loaded.get(reference, [""])

    def _script(self, path: str, function: str | None) -> Script:
        reference = FILE_PREFIX + path + (f":{function}" if function else "")
        try:
            return load_script(reference, self._reader.folder, GET_VAR, env=self._reader.env)
        except PassbarError as error:
            hint = " A variable that names a script runs it. For its text, name a copy that ends in .txt."
            raise PassbarError(str(error) + hint * (self._reader.folder / path).is_file()) from None
