"""Reading a suite's files while gathering every mistake in them, so that they can be reported together."""

import contextlib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from passbar.core.errors import InputError, Location, PassbarError, Problem, near_miss
from passbar.core.files import FILE_PREFIX, display_path, read_text
from passbar.core.redaction import Secrets
from passbar.core.yamlfile import location, parse_yaml
from passbar.scripting.errors import TemplateError
from passbar.scripting.templates import render
from passbar.suite.format import Entry

AnyEntry = TypeVar("AnyEntry", bound=Entry)

ASSERT_SPELLINGS = frozenset({"assert", "asserts", "assertions"})
_ENV_TAG = re.compile(r"""\{\{\s*env(?:\.(\w+)|\[['"](\w+)['"]\])(\s*(?:\||or\b)[^{}]*?)?\s*\}\}""")
_TYPE_WORDS = {"str": "text", "int": "a whole number", "float": "a number", "bool": "true or false"}
_TYPE_WORDS |= {"object": "a mapping", "array": "a list", "null": "nothing"}
_SHORTEST_HEADER_SECRET = 12


@cache
def _field_types(kind: type[Entry]) -> dict[str, Any]:
    return {field.encode_name: field.type for field in msgspec.structs.fields(kind)}


class Reader:
    def __init__(self, folder: Path, env: dict[str, str]) -> None:
        self.folder = folder
        self.env = env
        self.secrets: list[str] = []
        self._problems: dict[Problem, None] = {}
        # By message, so that a habit repeated in a thousand tests is one warning.
        self._warnings: dict[str, Problem] = {}

    @property
    def warnings(self) -> list[Problem]:
        return list(self._warnings.values())

    @property
    def has_problems(self) -> bool:
        return bool(self._problems)

    def problem(self, where: Location, message: str) -> None:
        self._problems[Problem(where, message)] = None

    def warn(self, where: Location, message: str) -> None:
        self._warnings.setdefault(message, Problem(where, message))

    def raise_problems(self) -> None:
        if self._problems:
            secrets = Secrets(self.env)
            ordered = sorted(self._problems, key=lambda problem: (problem.where.file, problem.where.line))
            raise InputError(*map(secrets.redact, ordered))

    @contextlib.contextmanager
    def at(self, where: Location) -> Iterator[None]:
        """Record an error in the block as a problem at this place, and carry on after it."""
        try:
            yield
        except InputError as error:
            self._problems.update(dict.fromkeys(error.problems))
        except PassbarError as error:
            self.problem(where, str(error))

    def path(self, reference: str) -> Path:
        return self.folder / reference.removeprefix(FILE_PREFIX).strip()

    def document(self, path: Path) -> Any:
        """A YAML or JSON file, with `{{ env.NAME }}` filled in."""
        text = read_text(path)
        document = parse_document(text, path)
        return self.fill_env(document, Location(display_path(path))) if _ENV_TAG.search(text) else document

    def fill_env(self, value: Any, where: Location, inside: tuple[Any, ...] = ()) -> Any:
        """Fills containers in place, so that they keep their lines."""
        if isinstance(value, str):
            return _ENV_TAG.sub(lambda tag: self._env_value(tag, where, inside), value) if "{{" in value else value
        if isinstance(value, dict | list):
            for key in list(value) if isinstance(value, dict) else range(len(value)):
                value[key] = self.fill_env(value[key], location(value, key, where), (*inside, key))
        return value

    def _env_value(self, tag: re.Match[str], where: Location, inside: tuple[Any, ...]) -> str:
        name, has_fallback = tag[1] or tag[2], tag[3]
        if name not in self.env and not has_fallback:
            report = self.problem if "config" in inside else self.warn
            report(where, f"the environment variable {name} is not set. Set it, or add it to a .env file.")
            return tag[0]
        try:
            value = render(tag[0], {"env": self.env}) if has_fallback else self.env[name]
        except TemplateError:
            return tag[0]
        if {"headers", "auth"} & set(inside) and len(value) >= _SHORTEST_HEADER_SECRET:
            self.secrets.append(value)
        return value

    def entry(self, raw: Any, kind: type[AnyEntry], where: Location, what: str) -> AnyEntry:
        """The mapping as a typed entry. A key with a mistake is reported and left at its default."""
        if not isinstance(raw, dict):
            if raw is not None:
                self.problem(where, f"{what} must be a mapping of keys to values.")
            return kind()
        types = _field_types(kind)
        for key in raw.keys() - types.keys():
            self._unknown_key(raw, key, kind, location(raw, key, where), what)
        given = {key: value for key, value in raw.items() if value is not None and key in types}
        with contextlib.suppress(msgspec.ValidationError):
            return msgspec.convert(given, kind)
        for key in list(given):
            try:
                given[key] = msgspec.convert(given[key], types[key], strict=False)
            except msgspec.ValidationError as error:
                self.problem(location(raw, key, where), f'"{key}": {_in_plain_words(error)}.')
                del given[key]
        return msgspec.convert(given, kind)

    def _unknown_key(self, raw: dict[str, Any], key: str, kind: type[Entry], where: Location, what: str) -> None:
        known = _field_types(kind)
        if key.lower() in ASSERT_SPELLINGS:
            fix = (
                'Did you mean "assert"?' if "assert" in known else "Put it in a test, or in defaultTest for all tests."
            )
            self.problem(where, f'{what} has no key "{key}", so these checks would never run. {fix}')
        elif (match := near_miss(key, known)) and (match not in raw or match == "assert"):
            self.problem(where, f'{what} has no key "{key}". Did you mean "{match}"?')
        elif not key.startswith(("x-", "$", "_", ".")):
            self.warn(where, f'{what} has no key "{key}". It is ignored.')


def parse_document(text: str, path: Path) -> Any:
    """JSON is read as the YAML that it is, for its line numbers, unless it uses an escape that YAML lacks."""
    try:
        return parse_yaml(text, display_path(path))
    except InputError:
        with contextlib.suppress(ValueError, RecursionError):
            return msgspec.json.decode(text)
        raise


def _in_plain_words(error: msgspec.ValidationError) -> str:
    def words(types: re.Match[str]) -> str:
        names = [name for name in types[1].split(" | ") if name != "null"] or ["null"]
        return " or ".join(_TYPE_WORDS.get(name, name) for name in names)

    return re.sub(r"`([\w |]+)`", words, str(error).replace("Expected", "expected"))


def listed(value: Any, where: Location) -> Iterator[tuple[Any, Location]]:
    """The items of a list, or a single value as a list of one, each with its place."""
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield item, location(value, index, where)
    elif value is not None:
        yield value, where
