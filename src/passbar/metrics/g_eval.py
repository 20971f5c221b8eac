"""G-Eval: a judge follows written steps to a score."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from passbar.api.judges import Model
from passbar.api.record import Record
from passbar.checks.base import CheckError
from passbar.checks.geval import TOP_LOGPROBS, read_criteria
from passbar.metrics.built_in import JudgedMetric
from passbar.metrics.custom import literal
from passbar.scripting.templates import map_strings
from passbar.test_case import MultiTurnParams, SingleTurnParams

__all__ = ["ConversationalGEval", "GEval", "Rubric"]
# Lets DeepEval's inner modules be imported from here.
__path__: list[str] = []


@dataclass(kw_only=True)
class Rubric(Record):
    """What a band of scores means. Its bounds are within 0 to 10, and both belong to it."""

    score_range: tuple[int, int]
    expected_outcome: str

    def __post_init__(self) -> None:
        low, high = self.score_range
        if not 0 <= low <= high <= 10:
            raise ValueError(f"score_range must run from low to high within 0 to 10, not {self.score_range}.")


class GEval(JudgedMetric):
    """Give `evaluation_steps`, or `criteria` from which the judge writes them once.

    The judge sees only the fields in `evaluation_params`: by default, the input and the actual output.
    """

    check_type = "g-eval"

    def __init__(
        self,
        name: str,
        evaluation_params: Sequence[SingleTurnParams | MultiTurnParams | str] | None = None,
        criteria: str | None = None,
        evaluation_steps: Sequence[str] | None = None,
        rubric: Sequence[Rubric] | None = None,
        model: Model = None,
        threshold: float | None = 0.5,
        top_logprobs: int = TOP_LOGPROBS,
        async_mode: bool = True,
        strict_mode: bool = False,
        verbose_mode: bool = False,
        flaky: bool = False,
        _include_g_eval_suffix: bool = True,
    ) -> None:
        super().__init__(threshold, model, True, async_mode, strict_mode, verbose_mode, flaky)
        self.name, self.criteria, self.evaluation_steps, self.rubric = name, criteria, evaluation_steps, rubric
        self.evaluation_params, self.top_logprobs = evaluation_params, top_logprobs
        self._include_g_eval_suffix = _include_g_eval_suffix
        try:
            read_criteria(self.check_value())
        except CheckError as error:
            raise ValueError(f"{self.__name__}: {error}") from None

    @property
    def __name__(self) -> str:
        return self.name + " [GEval]" * self._include_g_eval_suffix

    @property
    def evaluation_steps(self) -> Sequence[str] | None:
        """The pinned steps, else those that the judge last followed. Reading those does not pin them."""
        return self._pinned or (self._last.details.get("steps") if self._last else None)

    @evaluation_steps.setter
    def evaluation_steps(self, steps: Sequence[str] | None) -> None:
        self._pinned = steps

    @property
    def needs(self) -> tuple[str, ...]:  # type: ignore[override]
        params = ("input", "actual_output") if self.evaluation_params is None else self.evaluation_params
        return tuple(SingleTurnParams(param).value for param in params)

    def check_value(self) -> Any:
        value = {
            "criteria": self.criteria,
            "steps": list(self._pinned) if isinstance(self._pinned, tuple) else self._pinned,
            "rubric": [{"scores": list(one.score_range), "outcome": one.expected_outcome} for one in self.rubric or ()],
        }
        return map_strings({key: item for key, item in value.items() if item} | {"fields": list(self.needs)}, literal)

    def check_config(self) -> dict[str, Any]:
        chosen = {} if self.top_logprobs == TOP_LOGPROBS else {"topLogprobs": self.top_logprobs}
        return super().check_config() | chosen


class ConversationalGEval(GEval):
    """G-Eval of a whole conversation. The judge sees every turn, and the other fields in `evaluation_params`."""

    conversational = True

    @property
    def __name__(self) -> str:
        return self.name + " [Conversational GEval]" * self._include_g_eval_suffix

    @property
    def needs(self) -> tuple[str, ...]:  # type: ignore[override]
        names = (MultiTurnParams(param).value for param in self.evaluation_params or ())
        return "conversation", *(name for name in names if name not in ("role", "content"))
