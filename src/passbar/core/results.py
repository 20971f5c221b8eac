"""What a run gives: samples, scores, cells and their totals."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Any, Literal

from msgspec import Struct

from passbar.core.intervals import Rate
from passbar.core.plan import Case, DerivedMetric, Target
from passbar.core.text import as_text

# Keeps the scans of a file apart from its evals.
SCAN_SUFFIX = "#redteam"


class Outcome(StrEnum):
    """An error is never a pass and never a bad answer: it means that we could not tell."""

    PASS = "pass"
    FAIL = "fail"
    ERROR = "error"
    UNCHECKED = "unchecked"


class Usage(Struct, frozen=True, omit_defaults=True, gc=False):
    """Token counts. `input` includes both kinds of cached tokens, and `output` includes reasoning."""

    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    reasoning: int = 0


class Reply(Struct, frozen=True, omit_defaults=True):
    """What a provider answered. A cached reply keeps the cost and latency of the call that made it."""

    output: Any = None
    usage: Usage = Usage()
    # None is "unknown", which is not "free".
    cost: float | None = None
    latency_ms: float = 0
    model: str | None = None
    # In OpenAI's words where there is one: stop, length, tool_calls or content_filter.
    finish_reason: str | None = None
    refused: bool = False
    cached: bool = False
    reasoning: str | None = None
    # In the shape of OpenAI's chat API: {id, type, function: {name, arguments}}.
    tool_calls: list[dict[str, Any]] = []
    # One entry for each output token: {token, logprob, top_logprobs: [{token, logprob}]}.
    logprobs: list[dict[str, Any]] = []
    metadata: dict[str, Any] = {}
    # The output before transforms. It is kept only for a later turn of a conversation, or when a transform failed.
    untransformed: Any = None

    @property
    def cut_off(self) -> bool:
        return self.finish_reason == "length"


class Sample(Struct, frozen=True):
    """Inputs and the output that they gave, in a run, a pytest call or a trace."""

    id: str
    vars: dict[str, Any]
    # The rendered prompt: text, or a JSON list of chat messages.
    prompt: str = ""
    reply: Reply = Reply()
    error: str | None = None

    @property
    def text(self) -> str:
        return "" if self.reply.output is None else as_text(self.reply.output)


class Score(Struct, frozen=True, omit_defaults=True):
    """One verdict on a sample, by code, a judge or a person."""

    name: str
    outcome: Outcome
    value: float = 0
    reason: str = ""
    author_kind: Literal["code", "judge", "person"] = "code"
    # The judge's provider id, or the person's name.
    author: str = ""
    fingerprint: str = ""
    # The model that the judge's provider says it served.
    model: str | None = None
    metric: str | None = None
    weight: float = 1
    cost: float | None = None
    cached: bool = False
    # Extra figures that the check reported by name.
    named: dict[str, float] = {}
    details: dict[str, Any] = {}
    parts: tuple["Score", ...] = ()


def walk_scores(scores: Sequence[Score]) -> Iterator[Score]:
    for one in scores:
        yield one
        if one.parts:
            yield from walk_scores(one.parts)


def named_totals(scores: Sequence[Score]) -> dict[str, tuple[float, float]]:
    """For each metric, the weighted sum of its scores and the sum of their weights."""
    totals: dict[str, tuple[float, float]] = defaultdict(lambda: (0, 0))
    for one in walk_scores(scores):
        if (one.metric or one.named) and one.outcome in (Outcome.PASS, Outcome.FAIL):
            weight = one.weight or 1
            for name, value in (one.named | {one.metric: one.value} if one.metric else one.named).items():
                totals[name] = totals[name][0] + value * weight, totals[name][1] + weight
    return totals


class Cell(Struct, frozen=True):
    """One case on one target, once. `scores` lines up with the case's checks, and is empty if the call failed."""

    row: int
    column: int
    repeat: int
    case: Case
    sample: Sample
    scores: tuple[Score, ...]
    outcome: Outcome
    score: float
    reason: str
    named_scores: dict[str, float]


class Counts(Struct):
    passed: int = 0
    failed: int = 0
    errors: int = 0
    unchecked: int = 0

    @property
    def checked(self) -> int:
        """The denominator of a pass rate. Errors stay in it."""
        return self.passed + self.failed + self.errors

    @property
    def total(self) -> int:
        return self.checked + self.unchecked

    def __str__(self) -> str:
        text = f"{self.passed:,} passed, {self.failed:,} failed, {self.errors:,} error{'s' * (self.errors != 1)}"
        return f"{text} of {self.checked:,}" + (f", {self.unchecked:,} unchecked" if self.unchecked else "")


class ColumnSummary(Counts):
    pass_rate: Rate | None = None
    score_sum: float = 0
    checks_passed: int = 0
    checks_failed: int = 0
    # Cells that have a reply, and so a latency; and those among them whose cost is known.
    answered: int = 0
    priced: int = 0
    cached: int = 0
    cut_off: int = 0
    cost: float = 0
    latency_sum_ms: float = 0
    latency_median_ms: float | None = None
    latency_p95_ms: float | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    served_models: list[str] = []
    # For each judge, the models that its provider says it served.
    judge_models: dict[str, list[str]] = {}
    # For each metric, its weighted sum and the number of cells that it covers.
    named_sums: dict[str, float] = {}
    named_counts: dict[str, int] = {}
    # The suite's derived metrics. None is a formula with no value here, as after a division by zero.
    derived: dict[str, float | None] = {}


class Summary(Counts):
    columns: list[ColumnSummary] = []
    # Cells of mandatory cases that failed or errored.
    mandatory_failures: int = 0
    judge_cost: float = 0
    # What this run paid, which leaves out cached calls.
    spent: float = 0


class Gate(Struct, frozen=True):
    passed: bool
    reason: str


class Run(Struct, kw_only=True):
    id: str
    suite: str
    description: str
    targets: list[Target]
    repeat: int
    planned_cells: int
    # Equal for two runs of the very same cases and targets.
    plan_digest: str
    git_commit: str | None
    # Seconds since the epoch. A run that is still going, or was stopped, has no `finished_at`.
    started_at: float
    finished_at: float | None = None
    # Until when an unfinished run is known to be going. None if whatever fills it does not say.
    alive_until: float | None = None
    summary: Summary | None = None
    gate: Gate | None = None
    derived_metrics: list[DerivedMetric] = []
    tags: dict[str, str] = {}
    # The version of each dataset that the cases came from.
    datasets: dict[str, int] = {}
    # Whether a filter left some of the suite's cases or columns out.
    filtered: bool = False
    # Whether some tests have a `repeat` of their own.
    repeats_vary: bool = False

    @property
    def complete(self) -> bool:
        return self.finished_at is not None

    @property
    def state(self) -> Literal["finished", "running", "stopped", "unfinished"]:
        if self.complete or self.alive_until is None:
            return "finished" if self.complete else "unfinished"
        return "running" if time.time() < self.alive_until else "stopped"

    @property
    def is_scan(self) -> bool:
        return self.suite.endswith(SCAN_SUFFIX)

    @property
    def resume_command(self) -> str:
        """With the id, since a bare --resume takes the latest run of the folder's own suite."""
        return f"passbar {'redteam run' if self.is_scan else 'eval'} --resume {self.id}"

    def column_names(self) -> list[str]:
        return column_names(self.targets)


def column_names(targets: list[Target]) -> list[str]:
    """A distinct name for each column: its provider, and its prompt when the run has several."""
    several_prompts = len({target.prompt.name for target in targets}) > 1
    names = [target.provider.name + (f" · {target.prompt.name}" if several_prompts else "") for target in targets]
    return [
        f"{name} #{names[: index + 1].count(name)}" if names.count(name) > 1 else name
        for index, name in enumerate(names)
    ]
