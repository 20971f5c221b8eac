"""The base of every metric, and of the ones that users write."""

from collections.abc import Mapping
from typing import Any, ClassVar

from passbar.core.plan import Check
from passbar.core.results import Sample


class BaseMetric:
    """Set `threshold`, and define `measure` or `a_measure` to set `score`, and if you like `success` and `reason`."""

    # Which kind of test case it scores. None is both.
    conversational: ClassVar[bool | None] = False

    threshold: float | None = None
    score: float | None = None
    success: bool | None = None
    reason: str | None = None
    error: str | None = None
    score_breakdown: dict[str, Any] | None = None
    evaluation_model: str | None = None
    evaluation_cost: float | None = None
    verbose_logs: str | None = None
    strict_mode: bool = False
    include_reason: bool = True
    async_mode: bool = True
    verbose_mode: bool = False
    # A failure of this metric is only a warning.
    flaky: bool = False
    # It was given no threshold, so it decides nothing.
    only_scores: bool = False

    @property
    def __name__(self) -> str:
        return type(self).__qualname__.rpartition(".")[2]

    def measure(self, test_case: Any, *args: Any, **kwargs: Any) -> float:
        raise NotImplementedError(f"{type(self).__name__} defines neither measure nor a_measure")

    async def a_measure(self, test_case: Any, *args: Any, **kwargs: Any) -> float:
        raise NotImplementedError

    def is_successful(self) -> bool | None:
        if self.error is not None:
            return False
        if self.success is not None or self.score is None or self.threshold is None:
            return self.success
        return self.score >= self.threshold

    def as_check(self, env: Mapping[str, str] | None = None) -> Check:
        """This metric as a check that the engine can run on any sample, in this process."""
        from passbar.metrics.custom import custom_check

        return custom_check(self)

    def missing_from(self, sample: Sample) -> str:
        """Why this metric cannot score the sample, or ""."""
        return ""


class BaseConversationalMetric(BaseMetric):
    """A metric of a ConversationalTestCase."""

    conversational = True
