"""From a suite file to a plan that is ready to run."""

import io
import os
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from passbar.core.errors import InputError, Location, PassbarError, Problem
from passbar.core.files import display_path, read_text
from passbar.core.plan import Case, Plan, Settings, Target, assign_keys
from passbar.core.yamlfile import location
from passbar.providers.client import env_number
from passbar.scripting.templates import show
from passbar.suite.assertions import AssertionLoader
from passbar.suite.cases import CaseLoader
from passbar.suite.format import EvaluateOptionsEntry, SuiteEntry
from passbar.suite.prompts import load_prompts
from passbar.suite.providers import ProviderLoader
from passbar.suite.reader import Reader, parse_document
from passbar.suite.review import review_cases, review_providers
from passbar.suite.selection import Selection, select
from passbar.suite.test_files import written_tests

SUITE_NAMES = [f"{stem}.{end}" for stem in ("passbar", "promptfooconfig") for end in ("yaml", "yml", "json")]


class Suite(NamedTuple):
    plan: Plan
    warnings: list[Problem]
    output_paths: list[Path]
    # The judge that was chosen because the suite names none.
    unpinned_judge: str | None


def find_suite(given: Path | None = None) -> Path:
    """The given file, or the suite in the given or the working folder."""
    if given and not given.is_dir():
        return given.absolute()
    folder = (given or Path()).absolute()
    for name in SUITE_NAMES:
        if (folder / name).is_file():
            return folder / name
    raise PassbarError(
        f"There is no passbar.yaml or promptfooconfig.yaml in {folder}. Name a suite with -c, or run `passbar init`."
    )


def _read_env_file(path: Path) -> dict[str, str]:
    from dotenv import dotenv_values

    values = dotenv_values(stream=io.StringIO(read_text(path)), interpolate=False)
    return {name: value for name, value in values.items() if value is not None}


def _environment(folder: Path, selection: Selection) -> dict[str, str]:
    """A .env file yields to the process's variables, and a file named on the command line overrides them."""
    env: dict[str, str] = {}
    for path in (folder / ".env", Path(".env")):
        if path.is_file():
            env |= _read_env_file(path)
    env |= os.environ
    for name in selection.env_files:
        env |= _read_env_file(Path(name))
    return env


def _as_written(raw: dict[str, Any]) -> Any:
    """A copy from before variables are filled in. Inline tests are left out, since a run stores its cases anyway."""
    tests = raw.get("tests")
    files = [item for item in tests if isinstance(item, str)] if isinstance(tests, list) else tests
    return msgspec.to_builtins(raw | {"tests": files})


def load_suite(path: Path, selection: Selection = Selection()) -> Suite:  # noqa: B008
    """Raises InputError with every mistake that can be found without a call."""
    path = path.absolute()
    top, text = Location(display_path(path), 1), read_text(path)
    raw = parse_document(text, path)
    if not isinstance(raw, dict):
        raise InputError(
            Problem(top, "a suite is a mapping with prompts, providers and tests. `passbar init` writes one.")
        )
    source = {"config": _as_written(raw), "selection": msgspec.to_builtins(selection)}
    reader = Reader(path.parent, _environment(path.parent, selection))
    if isinstance(raw.get("env"), dict):
        reader.env |= {name: show(value) for name, value in reader.fill_env(raw["env"], top).items()}
    if "{{" in text and "env" in text:
        reader.fill_env(raw, top)

    entry = reader.entry(raw, SuiteEntry, top, "a suite")
    options = reader.entry(entry.evaluate_options, EvaluateOptionsEntry, top, "evaluateOptions")
    providers = ProviderLoader(reader)
    assertions = AssertionLoader(reader, providers)
    prompts = load_prompts(entry.prompts, location(raw, "prompts", top), reader)
    columns = providers.columns(entry.providers or entry.targets, location(raw, "providers", top))
    loader = CaseLoader(reader, assertions, entry.default_test, location(raw, "defaultTest", top), selection.grader)
    cases = _load_cases(entry.tests, location(raw, "tests", top), loader, reader)

    plan = Plan(
        targets=[Target(provider, prompt) for provider in columns for prompt in prompts],
        cases=cases if reader.has_problems else select(cases, selection),
        repeat=selection.repeat or options.repeat,
        settings=_settings(options, reader.env),
        suite=str(path),
        description=entry.description,
        folder=str(path.parent),
        env={name: value for name, value in reader.env.items() if os.environ.get(name) != value},
        secrets=reader.secrets,
        source=source,
    )
    review_providers(plan, providers.places, reader)
    review_cases(plan, assertions.variables, reader)
    reader.raise_problems()
    outputs = [entry.output_path] if isinstance(entry.output_path, str) else entry.output_path
    return Suite(plan, reader.warnings, [Path(output) for output in outputs], providers.unpinned_judge)


def _load_cases(raw: Any, where: Location, loader: CaseLoader, reader: Reader) -> list[Case]:
    cases: list[Case] = []
    for index, (test, place) in enumerate(written_tests([{}] if raw is None else raw, where, reader)):
        with reader.at(place):
            cases += loader.cases(test, place, index)
    if not cases and not reader.has_problems:
        reader.problem(where, "there are no tests here, so there is nothing to run.")
    assign_keys(cases)
    return cases


def _settings(options: EvaluateOptionsEntry, env: dict[str, str]) -> Settings:
    delay_ms = options.delay or env_number(env, "PROMPTFOO_DELAY_MS", 0)
    timeout_ms = options.timeout_ms or env_number(env, "PROMPTFOO_EVAL_TIMEOUT_MS", 0)
    cache = options.cache and env.get("PROMPTFOO_CACHE_ENABLED", "true").lower() not in ("false", "0")
    return Settings(cache, options.max_concurrency, timeout_ms / 1000 or None, delay_ms)
