"""The base of the metrics that are checks of the engine."""

from collections.abc import Mapping
from typing import Any, ClassVar

from msgspec.structs import replace

from passbar.api.judges import Model, judge_spec
from passbar.api.loops import await_on_engine, wait_for
from passbar.api.results import MetricData, metric_data
from passbar.api.scoring import Entry, score_entry
from passbar.api.session import caching, environment
from passbar.core.plan import Check, Settings
from passbar.core.results import Sample
from passbar.errors import EvaluationError, MissingTestCaseParamsError
from passbar.metrics.base_metric import BaseMetric
from passbar.metrics.custom import literal
from passbar.test_case import AnyTestCase


class BuiltInMetric(BaseMetric):
    title: ClassVar[str]
    check_type: ClassVar[str]
    # The fields of a test case that it reads.
    needs: tuple[str, ...] = ("actual_output",)
    # Whether the last score was weighted by the probabilities of the score's token.
    weighted: bool = False
    _last: MetricData | None = None

    def __init__(
        self,
        threshold: float | None = 0.5,
        model: Model = None,
        include_reason: bool = True,
        async_mode: bool = True,
        strict_mode: bool = False,
        verbose_mode: bool = False,
        flaky: bool = False,
    ) -> None:
        if not (model is None or isinstance(model, str | Mapping) or _generates(model)):
            raise TypeError(f"model must be a provider id or an instance of DeepEvalBaseLLM, not {model!r}.")
        self.threshold = 1 if strict_mode else _vetted(threshold)
        self.model, self.strict_mode, self.flaky = model, strict_mode, flaky
        self.include_reason, self.async_mode, self.verbose_mode = include_reason, async_mode, verbose_mode
        self.evaluation_model = _name_of(model)

    @property
    def __name__(self) -> str:
        return self.title

    @property
    def only_scores(self) -> bool:  # type: ignore[override]
        return self.threshold is None

    def build_check(self, env: Mapping[str, str]) -> Check:
        raise NotImplementedError

    def _own_check(self, env: Mapping[str, str]) -> Check:
        check = replace(self.build_check(env), metric=literal(self.__name__), weight=0 if self.flaky else 1)
        if self.only_scores:
            check = replace(check, threshold=0, weight=0)
        # A custom judge must live as long as the check that names it.
        vars(check)["instance"] = self
        return check

    def as_check(self, env: Mapping[str, str] | None = None) -> Check:
        kind = type(self)
        if any(getattr(kind, name) is not getattr(BuiltInMetric, name) for name in _SCORING_METHODS):
            return super().as_check()
        return self._own_check(environment() if env is None else env)

    def missing_from(self, sample: Sample) -> str:
        fields = sample.vars | {"actual_output": sample.reply.output}
        absent = [name for name in self.needs if fields.get(name) is None]
        return f"{self.__name__} needs {' and '.join(absent)}, which the test case lacks." if absent else ""

    def measure(self, test_case: AnyTestCase, *args: Any, **kwargs: Any) -> float:
        """Returns the score, and sets `score`, `success` and `reason`. Raises EvaluationError if it cannot tell."""
        __tracebackhide__ = True
        return self._kept(*wait_for(self._measured(test_case)))

    async def a_measure(self, test_case: AnyTestCase, *args: Any, **kwargs: Any) -> float:
        __tracebackhide__ = True
        return self._kept(*await await_on_engine(self._measured(test_case)))

    async def _measured(self, test_case: AnyTestCase) -> tuple[MetricData, str]:
        env = environment()
        entry = Entry(test_case, [(self, self._own_check(env))])
        cell = await score_entry(entry, env, Settings(cache=caching(env)))
        return metric_data(self, cell.scores[0]), entry.missing[0]

    def remember(self, data: MetricData) -> None:
        """Keep a result on the metric, where programs read it afterwards."""
        names = ("score", "success", "reason", "error", "evaluation_model", "evaluation_cost", "weighted")
        vars(self).update({name: getattr(data, name) for name in names}, verbose_logs=data.verbose_logs, _last=data)

    def is_successful(self) -> bool | None:
        """By the threshold as it is now, which a program may have moved since it measured."""
        if self._last and self._last.threshold != self.threshold and None not in (self.score, self.threshold):
            self.success = (self.score or 0) >= (self.threshold or 0)
        return super().is_successful()

    def _kept(self, data: MetricData, missing: str) -> float:
        __tracebackhide__ = True
        self.remember(data)
        if data.score is None:
            raise (MissingTestCaseParamsError if missing else EvaluationError)(data.error)
        return data.score


_SCORING_METHODS = ("measure", "a_measure", "is_successful")


class JudgedMetric(BuiltInMetric):
    def check_value(self) -> Any:
        return None

    def check_config(self) -> dict[str, Any]:
        return {"strict": True} if self.strict_mode else {}

    def build_check(self, env: Mapping[str, str]) -> Check:
        judge = judge_spec(self.model, env)
        return Check(
            self.check_type, self.check_value(), threshold=self.threshold, config=self.check_config(), judge=judge
        )

    def missing_from(self, sample: Sample) -> str:
        empty = "actual_output" in self.needs and sample.reply.output == ""
        return super().missing_from(sample) or (f"{self.__name__} cannot judge an empty actual_output." * empty)


def _name_of(model: Model) -> str | None:
    if model is None or isinstance(model, str | Mapping):
        return model.get("id") if isinstance(model, Mapping) else model
    return model.get_model_name() if hasattr(model, "get_model_name") else type(model).__name__


def _generates(model: Any) -> bool:
    return not isinstance(model, type) and (hasattr(model, "generate") or hasattr(model, "a_generate"))


def _vetted(threshold: float | None) -> float | None:
    if threshold is not None and not (isinstance(threshold, int | float) and 0 <= threshold <= 1):
        raise ValueError(f"threshold must be a number from 0 to 1, not {threshold!r}.")
    return threshold
