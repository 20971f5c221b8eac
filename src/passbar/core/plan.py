"""What to run: cases, checks, targets and the plan that joins them. All of it is plain, serialisable data."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from passbar.core.errors import Location
from passbar.core.hashing import digest
from passbar.core.redaction import without_secrets
from passbar.core.text import as_text, excerpt

Language = Literal["javascript", "python", "command"]
# Settings that change how a call is delivered, not what it answers.
_DELIVERY_SETTINGS = {"apiKey", "apiKeyEnvar", "maxRetries", "timeoutMs", "cache"}
_YES = ("true", "yes", "y", "1", "x")


class Script(Struct, frozen=True, omit_defaults=True):
    """Inline `code`, or a `function` in the file at `path`, which is relative to the plan's folder."""

    language: Language
    code: str = ""
    path: str = ""
    function: str | None = None
    # The file's content, so that editing it changes every fingerprint that depends on it.
    file_digest: str = ""

    def __str__(self) -> str:
        return self.code or f"file://{self.path}" + (f":{self.function}" if self.function else "")


class ProviderSpec(Struct, frozen=True, omit_defaults=True, dict=True):
    id: str
    label: str = ""
    config: dict[str, Any] = {}
    transform: Script | None = None
    delay_ms: float = 0
    env: dict[str, str] = {}

    @property
    def name(self) -> str:
        return self.label or self.id

    @cached_property
    def identity(self) -> str:
        """Equal for two providers that answer alike, whatever their label or key."""
        settings = {key: value for key, value in self.config.items() if key not in _DELIVERY_SETTINGS}
        return digest([without_secrets([self.id, settings]), self.transform])


class Prompt(Struct, frozen=True, omit_defaults=True):
    template: str
    # Its label, else its file, else its position: what pairs it with a prompt of another run.
    name: str = "prompt 1"
    config: dict[str, Any] = {}
    where: Location = Location()
    # A function that builds the prompt, in place of the template.
    script: Script | None = None
    # The `id` that the suite gave it. Filters match this as well as the name.
    id: str = ""

    def is_among(self, patterns: Sequence[str] | None) -> bool:
        return (
            patterns is None
            or matches(patterns, self.name, self.id, f"file://{self.name}")
            or self.template in patterns
        )


class Target(Struct, frozen=True):
    """One column of a run."""

    provider: ProviderSpec
    prompt: Prompt


def matches(patterns: Sequence[str] | None, *names: str) -> bool:
    """Whether a filter takes any of these names: whole, by `start*`, or by a part that ends before a colon."""
    return patterns is None or any(
        name == pattern or name.startswith(pattern[:-1] if pattern.endswith("*") else f"{pattern}:")
        for pattern in patterns
        for name in names
        if name
    )


class Check(Struct, frozen=True, omit_defaults=True, dict=True):
    type: str
    value: Any = None
    negate: bool = False
    threshold: float | None = None
    weight: float = 1
    metric: str | None = None
    config: dict[str, Any] = {}
    # The check's own code for `javascript` and `python`; for other types, a script that supplies the value.
    script: Script | None = None
    transform: Script | None = None
    judge: ProviderSpec | None = None
    judge_prompt: str | None = None
    children: tuple["Check", ...] = ()
    # Gives the retrieved context that a context-* check judges.
    context_transform: Script | None = None
    # For a check that needs embeddings as well as a judge.
    embedder: ProviderSpec | None = None

    @property
    def name(self) -> str:
        return f"not-{self.type}" if self.negate else self.type

    @cached_property
    def identity(self) -> str:
        """Everything that can change this check's verdict. Its weight and metric name cannot."""
        judge = [self.judge.identity, self.judge_prompt] if self.judge else None
        children = [(child.identity, child.weight) for child in self.children]
        scripts = [self.script, self.transform, self.context_transform]
        embedder = self.embedder and self.embedder.identity
        return digest([self.name, self.value, self.threshold, self.config, scripts, judge, embedder, children])

    def __str__(self) -> str:
        detail = str(self.script) if self.script else "" if self.value is None else as_text(self.value)
        return f"{self.name}: {detail}" if detail else self.name


class Origin(Struct, frozen=True, omit_defaults=True, gc=False):
    """Where a case was written."""

    where: Location = Location()
    # Its test's place in the suite, from 0, before any filter.
    index: int = 0
    # How many of the leading checks come from defaultTest.
    inherited: int = 0
    # One for each check in the order of `walk_checks`, or none when the case is a single line.
    check_places: tuple[Location, ...] = ()


class Setup(Struct, frozen=True, omit_defaults=True):
    """How a case's output is made, where that is not simply each column's prompt sent to its provider."""

    # In place of each column's provider; or, with an output, no call at all.
    provider: ProviderSpec | None = None
    output: Any = None
    # The columns that the case runs on, as `matches` reads them. None is all.
    providers: tuple[str, ...] | None = None
    prompts: tuple[str, ...] | None = None
    prefix: str = ""
    suffix: str = ""
    # Laid over the prompt's config.
    config: dict[str, Any] = {}
    # In place of the plan's.
    repeat: int | None = None
    # Variables that hold other people's text, from a trace or a dataset. No reference in them is filled in.
    verbatim: tuple[str, ...] = ()
    var_scripts: dict[str, Script] = {}
    transform_vars: Script | None = None
    store_output_as: str = ""
    # Whether its prompts see `_conversation`, and it becomes a turn in that.
    in_conversation: bool = False
    # Whether it runs with nothing else under way.
    alone: bool = False

    def takes(self, target: Target) -> bool:
        provider, prompt = target.provider, target.prompt
        return matches(self.providers, provider.label, provider.id) and prompt.is_among(self.prompts)


NO_SETUP = Setup()


class Case(Struct, omit_defaults=True):
    vars: dict[str, Any] = {}
    checks: tuple[Check, ...] = ()
    description: str = ""
    id: str = ""
    threshold: float | None = None
    metadata: dict[str, Any] = {}
    transform: Script | None = None
    # Set by `assign_keys`. It names the same case in every run, wherever it stands in the file.
    key: str = ""
    origin: Origin = Origin()
    setup: Setup = NO_SETUP
    # Decides the outcome from the named scores, in place of the weighted mean.
    scoring: Script | None = None

    @property
    def mandatory(self) -> bool:
        marked = str(self.metadata.get("mandatory")).strip().lower() in _YES
        return marked or "[mandatory]" in self.description.lower()

    @property
    def title(self) -> str:
        inputs = (f"{name}={excerpt(as_text(value), 80)}" for name, value in self.vars.items())
        return self.description or self.id or excerpt(", ".join(inputs), 120) or "(no inputs)"

    def expectations(self) -> list[Any]:
        """What an output is held to. When this differs between two runs, the case was edited."""
        checks = [(check.identity, check.weight) for check in self.checks]
        return [checks, self.threshold, self.transform, self.scoring]

    def content_hash(self) -> str:
        metrics = [check.metric for check in self.checks]
        setup = self.setup
        made = replace(setup, provider=ProviderSpec(setup.provider.identity)) if setup.provider else setup
        return digest([self.id, self.description, self.vars, self.metadata, self.expectations(), metrics, made])

    def walk_checks(self) -> Iterator[tuple[str, Check]]:
        """Every check with its path: "2" is the third check, and "2.0" the first one inside it."""
        return _walk(self.checks, "")

    def place_of(self, path: str) -> Location:
        placed = zip(self.walk_checks(), self.origin.check_places, strict=False)
        return next((place for (walked, _), place in placed if walked == path), self.origin.where)


def _walk(checks: Sequence[Check], prefix: str) -> Iterator[tuple[str, Check]]:
    for index, check in enumerate(checks):
        yield f"{prefix}{index}", check
        if check.children:
            yield from _walk(check.children, f"{prefix}{index}.")


def assign_keys(cases: Sequence[Case]) -> None:
    """Key each case by its id, else description, else inputs. Ties break by inputs, then checks, then order."""
    for case in cases:
        case.key = digest(["id", case.id] if case.id else case.description or case.vars)[:16]
    tied = cases
    for tie_break in (lambda case: case.vars, Case.expectations):
        counts = Counter(case.key for case in tied)
        tied = [case for case in tied if counts[case.key] > 1]
        for case in tied:
            case.key = digest([case.key, tie_break(case)])[:16]
    seen: Counter[str] = Counter()
    for case in tied:
        key = case.key
        if seen[key]:
            case.key = digest([key, seen[key]])[:16]
        seen[key] += 1


class Settings(Struct, frozen=True):
    """How calls are made. None of it changes what a cell means."""

    cache: bool = True
    # A hard cap on calls in flight. Without it, model APIs adapt and the user's own app gets 4.
    max_concurrency: int | None = None
    timeout_s: float | None = None
    delay_ms: float = 0
    # After this long, cells that are left become errors.
    max_run_s: float | None = None


class DerivedMetric(Struct, frozen=True):
    """A figure for each column, from its summed metrics."""

    name: str
    formula: str


class Job(NamedTuple):
    """One cell to fill. `row` counts cases and repeats, `column` targets."""

    row: int
    column: int
    repeat: int
    case: Case


class Plan(Struct, kw_only=True):
    targets: list[Target]
    cases: list[Case]
    repeat: int = 1
    settings: Settings = Settings()
    # What makes two runs belong to one history: for a YAML suite, its absolute path.
    suite: str = ""
    description: str = ""
    # Where relative paths start.
    folder: str = "."
    # Variables laid over the process's environment. They are never stored.
    env: dict[str, str] = {}
    # Secret values that their names do not give away. They are never stored.
    secrets: list[str] = []
    # The suite as it was written, and the options that it was loaded with.
    source: dict[str, Any] = {}
    # Template filters that the suite adds, by name.
    filters: dict[str, Script] = {}
    extensions: list[Script] = []
    derived_metrics: list[DerivedMetric] = []
    tags: dict[str, str] = {}
    # The version of each dataset that the cases came from.
    datasets: dict[str, int] = {}
    # Whether a filter left some of the suite's cases or columns out.
    filtered: bool = False

    def environment(self) -> dict[str, str]:
        return {**os.environ, **self.env}

    def jobs(self) -> Iterator[Job]:
        """Rows go by test, then repeat, then the cases that one test expands to."""
        row, every_column = 0, range(len(self.targets))
        for _, group in groupby(self.cases, key=lambda case: case.origin.index):
            cases = list(group)
            for repeat in range(max([case.setup.repeat or self.repeat for case in cases])):
                for case in cases:
                    setup = case.setup
                    if repeat >= (setup.repeat or self.repeat):
                        continue
                    for column in every_column:
                        if setup is not NO_SETUP and not setup.takes(self.targets[column]):
                            continue
                        yield Job(row, column, repeat, case)
                    row += 1

    def cell_count(self) -> int:
        return sum(1 for _ in self.jobs())
