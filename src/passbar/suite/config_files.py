"""Finding and reading the files that a suite is made of."""

import io
import os
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from passbar.core.errors import InputError, Location, PassbarError, Problem
from passbar.core.files import DOCUMENT_SUFFIXES, FILE_PREFIX, display_path, is_file_reference, read_text
from passbar.core.yamlfile import location
from passbar.scripting.host import JAVASCRIPT_SUFFIXES, Hook, call_now, load_script
from passbar.scripting.templates import show
from passbar.suite.format import SuiteEntry
from passbar.suite.reader import Reader, is_from_dataset, listed, parse_document
from passbar.suite.references import References

SUITE_SUFFIXES = (*DOCUMENT_SUFFIXES, *sorted(JAVASCRIPT_SUFFIXES))
SUITE_NAMES = [stem + suffix for stem in ("passbar", "promptfooconfig") for suffix in SUITE_SUFFIXES]
CONFIG = Hook("", (), values=True)


class Config(NamedTuple):
    """One file of a suite. Its `file://` references have been made relative to the first file's folder."""

    entry: SuiteEntry
    raw: dict[str, Any]
    top: Location
    # From the first file's folder to this one's, with a final slash. Empty if they are the same.
    offset: str

    def place(self, key: str) -> Location:
        return location(self.raw, key, self.top)


def suite_in(folder: Path) -> Path | None:
    return next((folder / name for name in SUITE_NAMES if (folder / name).is_file()), None)


def command_on(suite: Path, *words: str) -> str:
    """A command to suggest, with -c unless it would find the suite by itself."""
    named = () if suite_in(Path.cwd()) == suite else ("-c", display_path(suite))
    return shlex.join(("passbar", *words, *named))


def find_suite(given: Path | None = None) -> Path:
    """The given file, or the suite in the given or the working folder."""
    if given and not given.is_dir():
        return given.absolute()
    folder = (given or Path()).absolute()
    if found := suite_in(folder):
        return found
    raise PassbarError(
        f"There is no passbar.yaml or promptfooconfig.yaml in {folder}. Name a suite with -c, or run `passbar init`."
    )


def _read_env_file(path: Path) -> dict[str, str]:
    from dotenv import dotenv_values

    values = dotenv_values(stream=io.StringIO(read_text(path)), interpolate=False)
    return {name: value for name, value in values.items() if value is not None}


def suite_environment(folder: Path, env_files: Sequence[str | Path] = ()) -> dict[str, str]:
    """A .env file yields to the process's variables, and a file that is named overrides them."""
    env: dict[str, str] = {}
    for path in (folder / ".env", Path(".env")):
        if path.is_file():
            env |= _read_env_file(path)
    env |= os.environ
    for name in env_files:
        env |= _read_env_file(Path(name))
    return env


def read_configs(
    paths: Sequence[Path], env_files: Sequence[str], reader: Reader, references: References
) -> tuple[list[Config], dict[str, Any]]:
    """The files, and a copy of them as they were written. The reader's environment is completed on the way."""
    documents = [(path, _document(path, reader)) for path in paths]
    written = _as_written([raw for _, raw in documents])
    for path, raw in documents:
        defaults = raw.get("commandLineOptions")
        if isinstance(defaults, dict) and not env_files:
            for name, place in listed(defaults.get("envPath"), location(defaults, "envPath")):
                with reader.at(place):
                    reader.env |= _read_env_file(path.parent / show(name))
        if isinstance(raw.get("env"), dict):
            filled = reader.fill_env(raw["env"], Location(display_path(path), 1))
            # A value such as "{{ env.KEY }}" with no KEY set must not pass for a key.
            reader.env |= {name: show(value) for name, value in filled.items() if show(value) not in reader.unset_env}
    configs = []
    for path, raw in documents:
        top = Location(display_path(path), 1)
        if b"{{" in (encoded := msgspec.json.encode(raw)) and (b"env." in encoded or b"env[" in encoded):
            reader.fill_env(raw, top)
        resolved = references.resolve(raw, path)
        offset = "" if path.parent == reader.folder else relative_to(path.parent, reader.folder) + "/"
        entry = reader.entry(moved(resolved, offset), SuiteEntry, top, "a suite")
        configs.append(Config(entry, raw, top, offset))
    return configs, written


def _document(path: Path, reader: Reader) -> dict[str, Any]:
    reader.files.add(path)
    if path.suffix.lower() in JAVASCRIPT_SUFFIXES:
        script = load_script(FILE_PREFIX + path.name, path.parent, CONFIG, env=reader.env)
        raw = call_now(script, CONFIG, path.parent, reader.env)
    else:
        raw = parse_document(read_text(path), path)
    if not isinstance(raw, dict):
        message = "a suite is a mapping with prompts, providers and tests. `passbar init` writes one."
        raise InputError(Problem(Location(display_path(path), 1), message))
    return raw


def _as_written(documents: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """From before variables are filled in. Inline tests are left out, since a run stores its cases anyway."""
    merged: dict[str, Any] = {}
    for raw in documents:
        tests = raw.get("tests")
        files = [item for item in tests if isinstance(item, str)] if isinstance(tests, list) else tests
        for key, value in msgspec.to_builtins(raw | {"tests": files}).items():
            both_lists = isinstance(value, list) and isinstance(merged.get(key), list)
            merged[key] = merged[key] + value if both_lists else merged.get(key) if value is None else value
    return merged


def relative_to(path: Path, folder: Path) -> str:
    """With `..` where needed. On Windows, a path on another drive stays absolute."""
    absolute = path.absolute()
    return Path(os.path.relpath(absolute, folder) if absolute.drive == folder.drive else absolute).as_posix()


def moved_path(reference: str, offset: str) -> str:
    path = reference.removeprefix(FILE_PREFIX)
    return reference if not offset or "://" in path or Path(path).is_absolute() else FILE_PREFIX + offset + path


def moved(value: Any, offset: str, seen: set[int] | None = None) -> Any:
    """The value, changed in place, with `offset` put before each relative `file://` reference."""
    if not offset or is_from_dataset(value):
        return value
    seen = set() if seen is None else seen
    # An alias is the same object twice, and must move once.
    if isinstance(value, dict | list) and id(value) not in seen:
        seen.add(id(value))
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            value[key] = moved(value[key], offset, seen)
    return moved_path(value, offset) if is_file_reference(value) else value


def each(configs: Sequence[Config], field: str) -> Iterator[tuple[Any, Location, Config]]:
    """The value of one key in each file that has it."""
    key = SuiteEntry.__struct_encode_fields__[SuiteEntry.__struct_fields__.index(field)]
    for config in configs:
        if (value := getattr(config.entry, field)) is not None:
            yield value, config.place(key), config
