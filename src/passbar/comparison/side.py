"""One side of a comparison: a run's columns, and how each case did in each. It holds no outputs."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from passbar.core.errors import Location
from passbar.core.hashing import digest
from passbar.core.plan import Case, Check, Target
from passbar.core.redaction import is_secret_name
from passbar.core.results import ColumnSummary, Outcome, Run
from passbar.core.text import json_text
from passbar.store.database import Store
from passbar.store.outcomes import read_cases, read_outcomes, read_titles

# Digests are only ever compared between two versions of one case or column, so a few digits are enough.
_DIGITS = 8
_encode = msgspec.json.Encoder().encode


class Result(Struct, gc=False):
    """One case in one column, over all its repeats."""

    # The row that best shows it: its first failure, else its first error, else its first cell.
    row: int = 0
    passed: int = 0
    failed: int = 0
    errors: int = 0
    unchecked: int = 0
    # Sums over the cells that had no error. The cost is None if that of any is unknown.
    cost: float | None = 0
    latency_ms: float = 0

    @property
    def decided(self) -> int:
        return self.passed + self.failed

    @property
    def total(self) -> int:
        return self.passed + self.failed + self.errors + self.unchecked

    @property
    def flaky(self) -> bool:
        return self.passed > 0 and self.failed > 0

    @property
    def outcome(self) -> Outcome:
        """The worst of its repeats."""
        if self.errors or self.failed:
            return Outcome.ERROR if self.errors else Outcome.FAIL
        return Outcome.PASS if self.passed else Outcome.UNCHECKED

    def __str__(self) -> str:
        if self.total in (1, self.unchecked):
            return self.outcome.value
        return f"{self.passed}/{self.total}" + (f" ({self.errors} errored)" if self.errors else "")


class Entry(Struct, gc=False):
    """One case of a run. `results` has a place for each column, which is None where it did not run."""

    key: str
    hash: str
    mandatory: bool
    results: list[Result | None]


class Facts(Struct, frozen=True, gc=False, array_like=True):
    """Digests of a case's parts: enough to recognise it, and to say which part was edited."""

    name: str
    inputs: str
    # Its threshold, transform and whatever else it is held to, apart from its checks.
    scoring: str
    checks: tuple[str, ...]
    judges: tuple[str, ...]
    has_threshold: bool


class Column(Struct, frozen=True, omit_defaults=True):
    name: str
    provider: str
    model: str
    prompt: str
    prompt_digest: str
    prompt_lines: list[str]
    # Numbers and switches as they are; anything else as a digest, since a baseline file is shared.
    settings: dict[str, str] = {}
    served_models: list[str] = []
    judge_models: dict[str, list[str]] = {}

    @property
    def template(self) -> str:
        return "\n".join(self.prompt_lines)


class Stored(NamedTuple):
    store: Store
    run: Run


@dataclass
class Side:
    label: str
    columns: list[Column]
    entries: list[Entry]
    # Filtered or unfinished, so that a case which it lacks was not run, rather than removed.
    partial: bool = False
    # None for a baseline file, which has no outputs and brings its own titles and facts, by case hash.
    stored: Stored | None = None
    titles: dict[str, str] = field(default_factory=dict)
    facts: dict[str, Facts] = field(default_factory=dict)

    def load_titles(self, hashes: Collection[str]) -> None:
        if self.stored:
            self.titles |= read_titles(self.stored.store, set(hashes) - self.titles.keys())

    def load_facts(self, hashes: Collection[str]) -> None:
        if self.stored:
            for case_hash, case in read_cases(self.stored.store, set(hashes) - self.facts.keys()):
                self.facts[case_hash], self.titles[case_hash] = facts_of(case), case.title


def _judges(check: Check) -> Iterator[str]:
    if check.judge:
        yield f"{check.judge.id} {check.judge.identity[:_DIGITS]}"
    for child in check.children:
        yield from _judges(child)


@lru_cache(maxsize=4096)
def _check_facts(encoded: bytes) -> tuple[str, tuple[str, ...]]:
    # Keyed by its bytes, since most cases repeat the checks of defaultTest.
    check = msgspec.json.decode(encoded, type=Check)
    weight = "" if check.weight == 1 else f"*{check.weight:g}"
    return check.identity[:_DIGITS] + weight, tuple(_judges(check))


def facts_of(case: Case) -> Facts:
    checks = [_check_facts(_encode(check)) for check in case.checks]
    inputs = digest(case.vars)[:12]
    # Marking a case as mandatory does not make it another case.
    name = f"id {case.id}" if case.id else " ".join(case.description.replace("[mandatory]", "").split())
    return Facts(
        digest(name.encode())[:12] if name else inputs,
        inputs,
        digest(replace(case, checks=()).expectations())[:_DIGITS],
        tuple([check for check, _ in checks]),
        tuple(sorted({judge for _, judges in checks for judge in judges})),
        case.threshold is not None,
    )


def _column(name: str, target: Target, totals: ColumnSummary) -> Column:
    provider, prompt = target.provider, target.prompt
    settings = provider.config | prompt.config | ({"transform": provider.transform} if provider.transform else {})
    shown = {
        key: json_text(value) if isinstance(value, int | float) else f"#{digest(value)[:_DIGITS]}"
        for key, value in sorted(settings.items())
        if not is_secret_name(key)
    }
    prompt_digest = digest(replace(prompt, name="", id="", config={}, where=Location()))[:_DIGITS]
    lines = prompt.template.split("\n")
    served = sorted(totals.served_models)
    judges = {judge: sorted(models) for judge, models in sorted(totals.judge_models.items())}
    return Column(name, provider.name, provider.id, prompt.name, prompt_digest, lines, shown, served, judges)


def columns_of(run: Run) -> list[Column]:
    totals = run.summary.columns if run.summary else [ColumnSummary() for _ in run.targets]
    return [_column(*parts) for parts in zip(run.column_names(), run.targets, totals, strict=True)]


def load_side(store: Store, run: Run, *conditions: Any, label: str = "") -> Side:
    """`conditions` are peewee expressions on Cells."""
    entries: dict[str, Entry] = {}
    width = len(run.targets)
    for row, column, key, case_hash, mandatory, outcome, cost, latency in read_outcomes(store, run.id, *conditions):
        if (entry := entries.get(key)) is None:
            entry = entries[key] = Entry(key, case_hash, bool(mandatory), [None] * width)
        if (result := entry.results[column]) is None:
            result = entry.results[column] = Result(row)
        if outcome == "error":
            if not (result.failed or result.errors):
                result.row = row
            result.errors += 1
            continue
        if outcome == "pass":
            result.passed += 1
        elif outcome == "fail":
            if not result.failed:
                result.row = row
            result.failed += 1
        else:
            result.unchecked += 1
        result.cost = None if cost is None or result.cost is None else result.cost + cost
        result.latency_ms += latency
    partial = not run.complete or run.filtered
    return Side(label or f"run {run.id}", columns_of(run), list(entries.values()), partial, Stored(store, run))
