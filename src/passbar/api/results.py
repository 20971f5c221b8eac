"""What `evaluate` returns."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from passbar.api.record import Dumpable
from passbar.core.intervals import Rate
from passbar.core.results import Outcome, Run, Score
from passbar.core.text import json_text
from passbar.test_case import Turn

if TYPE_CHECKING:
    from passbar.metrics.base_metric import BaseMetric


@dataclass(frozen=True, kw_only=True)
class MetricData(Dumpable):
    """One metric on one case. After an error, `success` is false and there is no `score`."""

    name: str
    outcome: Outcome
    # None for a metric that only scores.
    success: bool | None
    score: float | None
    threshold: float | None
    reason: str | None
    error: str | None
    strict_mode: bool
    evaluation_model: str | None
    evaluation_cost: float | None
    # Whether a G-Eval score is weighted by the probabilities of the score's token.
    weighted: bool
    fingerprint: str
    # The steps that were followed, the verdict on each claim, or a reply that could not be read.
    details: dict[str, Any]

    @property
    def verbose_logs(self) -> str:
        return json_text({**self.details, "score": self.score, "reason": self.reason or self.error}, indent=2)


def metric_data(metric: "BaseMetric", score: Score) -> MetricData:
    failed_to_tell = score.outcome is Outcome.ERROR
    return MetricData(
        name=metric.__name__,
        outcome=score.outcome,
        success=None if metric.only_scores and not failed_to_tell else score.outcome is Outcome.PASS,
        score=None if failed_to_tell else score.details.get("score", score.value),
        threshold=None if metric.only_scores else score.details.get("threshold", metric.threshold),
        reason=None if failed_to_tell or not metric.include_reason else score.reason,
        error=score.reason if failed_to_tell else None,
        strict_mode=metric.strict_mode,
        evaluation_model=score.author.removeprefix("python-judge:") or metric.evaluation_model,
        evaluation_cost=score.cost if score.cost is not None else score.details.get("cost"),
        weighted=bool(score.details.get("weighted")),
        fingerprint=score.fingerprint,
        details=score.details,
    )


@dataclass(frozen=True, kw_only=True)
class TestResult(Dumpable):
    # Tells pytest that this is no class of tests.
    __test__ = False

    name: str
    index: int
    outcome: Outcome
    success: bool
    metrics_data: list[MetricData]
    conversational: bool
    input: str | None
    actual_output: str | None
    expected_output: str | None
    context: list[str] | None
    retrieval_context: list[str] | None
    turns: list[Turn] | None
    metadata: dict[str, Any] | None
    multimodal = False

    @property
    def additional_metadata(self) -> dict[str, Any] | None:
        return self.metadata


@dataclass(frozen=True, repr=False)
class RunResult:
    run: Run

    @property
    def run_id(self) -> str:
        return self.run.id

    @property
    def passed(self) -> bool:
        """Whether the gate passed."""
        return bool(self.run.gate and self.run.gate.passed)

    @property
    def pass_rates(self) -> dict[str, Rate | None]:
        """For each column, with its 95% interval."""
        columns = self.run.summary.columns if self.run.summary else []
        return {name: column.pass_rate for name, column in zip(self.run.column_names(), columns, strict=False)}

    def __repr__(self) -> str:
        return f"<run {self.run.id}: {self.run.gate and self.run.gate.reason} ({self.run.summary})>"


@dataclass(frozen=True, repr=False)
class EvaluationResult(RunResult, Dumpable):
    # In the order of the test cases.
    test_results: list[TestResult]
    # DeepEval's link to its hosted service.
    confident_link = None

    @property
    def test_run_id(self) -> str:
        return self.run.id

    def _dumped_fields(self) -> dict[str, Any]:
        return {"test_run_id": self.run.id, "passed": self.passed, "test_results": self.test_results}
