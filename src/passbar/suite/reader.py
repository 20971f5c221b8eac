"""Reading a suite's files while gathering every mistake in them, so that they can be reported together."""

import contextlib
import glob
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from passbar.core.errors import InputError, Location, PassbarError, Problem, near_miss
from passbar.core.files import DOCUMENT_SUFFIXES, FILE_PREFIX, display_path, is_file_reference, read_text
from passbar.core.redaction import Secrets
from passbar.core.text import require_shallow
from passbar.core.yamlfile import location, parse_yaml
from passbar.scripting.errors import TemplateError
from passbar.scripting.prompts import is_set
from passbar.scripting.templates import render
from passbar.suite.format import Entry
from passbar.suite.spelling import misspelling_of

AnyEntry = TypeVar("AnyEntry", bound=Entry)

ASSERT_SPELLINGS = frozenset({"assert", "asserts", "assertions"})
_ENV_TAG = re.compile(r"""\{\{\s*env(?:\.(\w+)|\[['"](\w+)['"]\])(\s*(?:\||or\b)[^{}]*?)?\s*\}\}""")
_TYPE_WORDS = {"str": "text", "int": "a whole number", "float": "a number", "bool": "true or false"}
_TYPE_WORDS |= {"object": "a mapping", "array": "a list", "null": "nothing"}
_SHORTEST_HEADER_SECRET = 12
_GLOB_SIGNS = re.compile(r"[*?]|\[.+\]|\{.+,.+\}")
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
# The key that datasets put in a test's metadata. Importing it would load the store for every suite.
_DATASET_MARK = "datasetHistory"


@cache
def _field_types(kind: type[Entry]) -> dict[str, Any]:
    return {field.encode_name: field.type for field in msgspec.structs.fields(kind)}


class SuiteError(InputError):
    """`files` are those that the suite names, among them any that are missing."""

    def __init__(self, problems: list[Problem], files: set[Path]) -> None:
        super().__init__(*problems)
        self.files = files


class Reader:
    def __init__(self, folder: Path, env: dict[str, str]) -> None:
        self.folder = folder
        self.env = env
        self.secrets: list[str] = []
        # Every path and glob that the suite names, for `--watch`.
        self.files: set[Path] = set()
        # For each tag that names a variable which is not set, what to report if a provider turns out to need it.
        self.unset_env: dict[str, Problem] = {}
        self._problems: dict[Problem, None] = {}
        # By message, so that a habit repeated in a thousand tests is one warning.
        self._warnings: dict[str, Problem] = {}

    @property
    def warnings(self) -> list[Problem]:
        return list(self._warnings.values())

    @property
    def has_problems(self) -> bool:
        return bool(self._problems)

    def is_set(self, switch: str) -> bool:
        return is_set(self.env, switch)

    def problem(self, where: Location, message: str) -> None:
        self._problems[Problem(where, message)] = None

    def warn(self, where: Location, message: str) -> None:
        self._warnings.setdefault(message, Problem(where, message))

    def take_problems(self) -> list[Problem]:
        ordered = sorted(self._problems, key=lambda problem: (problem.where.file, problem.where.line))
        self._problems.clear()
        return list(map(Secrets(self.env).redact, ordered))

    def raise_problems(self) -> None:
        if self._problems:
            raise SuiteError(self.take_problems(), self.files)

    @contextlib.contextmanager
    def at(self, where: Location) -> Iterator[None]:
        """Record an error in the block as a problem at this place, and carry on after it."""
        try:
            yield
        except PassbarError as error:
            self.record(error, where)

    def record(self, error: PassbarError, where: Location) -> None:
        problems = error.problems if isinstance(error, InputError) else [Problem(where, str(error))]
        self._problems.update(dict.fromkeys(problems))

    def path(self, reference: str) -> Path:
        path = self.folder / reference.removeprefix(FILE_PREFIX).strip()
        self.files.add(path)
        return path

    def document(self, path: Path) -> Any:
        """A YAML or JSON file, with `{{ env.NAME }}` filled in."""
        text = read_text(path)
        document = parse_document(text, path)
        return self.fill_env(document, Location(display_path(path))) if _ENV_TAG.search(text) else document

    def inlined(self, value: Any, trim: bool = False) -> Any:
        """What a `file://` reference holds: a document's data, or else text. Any other value is left as it is."""
        if not is_file_reference(value):
            return value
        path = self.path(value)
        if path.suffix.lower() in DOCUMENT_SUFFIXES:
            return self.document(path)
        return read_text(path).strip() if trim else read_text(path)

    def fill_env(self, value: Any, where: Location, inside: tuple[Any, ...] = ()) -> Any:
        """Fills containers in place, so that they keep their lines."""
        if isinstance(value, str):
            return _ENV_TAG.sub(lambda tag: self._env_value(tag, where, inside), value) if "{{" in value else value
        if isinstance(value, dict | list) and not is_from_dataset(value):
            for key in list(value) if isinstance(value, dict) else range(len(value)):
                value[key] = self.fill_env(value[key], location(value, key, where), (*inside, key))
        return value

    def _env_value(self, tag: re.Match[str], where: Location, inside: tuple[Any, ...]) -> str:
        name, has_fallback = tag[1] or tag[2], tag[3]
        if name not in self.env and not has_fallback:
            message = f"the environment variable {name} is not set. Set it, or add it to a .env file."
            self.unset_env.setdefault(tag[0], Problem(where, message))
            self.warn(where, message)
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
        given = {}
        for key, value in raw.items():
            if key not in types:
                self._unknown_key(raw, key, kind, location(raw, key, where), what)
            elif value is not None:
                given[key] = value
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
        known, unknown = _field_types(kind), f'{what} has no key "{key}"'
        if key.startswith(("x-", "$", "_", ".")) or key in getattr(raw, "holders", ()):
            return
        if key.lower() in ASSERT_SPELLINGS or ("assert" not in known and misspelling_of(key, ("assert",))):
            fix = (
                'Did you mean "assert"?' if "assert" in known else "Put it in a test, or in defaultTest for all tests."
            )
            self.problem(where, f"{unknown}, so these checks would never run. {fix}")
        elif key in kind.refused:
            self.problem(where, f'"{key}" is not supported. {kind.refused[key]}')
        elif key in kind.advice:
            self.warn(where, f"{unknown}. It is ignored. {kind.advice[key]}")
        elif (match := misspelling_of(key, tuple(known))) and (match not in raw or match == "assert"):
            self.problem(where, f'{unknown}. Did you mean "{match}"?')
        elif not kind.is_open:
            match = near_miss(key, known.keys() - raw.keys())
            self.warn(where, f"{unknown}. It is ignored." + (f' Did you mean "{match}"?' if match else ""))


def matching_files(pattern: Path) -> list[Path]:
    """In order of name. `**` goes through folders, and `{a,b}` is either."""
    if braces := _BRACES.search(text := str(pattern)):
        choices = (text[: braces.start()] + choice + text[braces.end() :] for choice in braces[1].split(","))
        return sorted({path for choice in choices for path in matching_files(Path(choice))})
    if pattern.is_file():
        return [pattern]
    # A folder that exists is meant as it is written, whatever brackets its name has.
    start = next(parent for parent in pattern.absolute().parents if parent.is_dir())
    found = glob.glob(str(pattern.absolute().relative_to(start)), root_dir=start, recursive=True)  # noqa: PTH207
    return [start / name for name in sorted(found) if (start / name).is_file()]


def expand_glob(pattern: Path) -> list[Path]:
    """The files that a glob matches, or a plain path as it is."""
    if not _GLOB_SIGNS.search(str(pattern)):
        return [pattern]
    if not (found := matching_files(pattern)):
        raise PassbarError(f"no file matches {display_path(pattern)}.")
    return found


def is_from_dataset(test: Any) -> bool:
    """Its variables hold what strangers typed, so nothing in them is a reference."""
    return isinstance(test, dict) and isinstance(metadata := test.get("metadata"), dict) and _DATASET_MARK in metadata


def parse_document(text: str, path: Path) -> Any:
    """JSON is read as the YAML that it is, for its line numbers, unless it uses an escape that YAML lacks."""
    try:
        return parse_yaml(text, display_path(path))
    except InputError:
        with contextlib.suppress(ValueError, RecursionError):
            document = msgspec.json.decode(text)
            require_shallow(document, display_path(path))
            return document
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
