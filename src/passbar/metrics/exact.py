"""Metrics that need no judge."""

from collections.abc import Mapping, Sequence

from passbar.core.plan import Check
from passbar.metrics.built_in import BuiltInMetric
from passbar.test_case import ToolCallParams


class ExactMatchMetric(BuiltInMetric):
    """The output is the expected output, but for space at either end."""

    title, check_type = "Exact Match", "equals"
    needs = ("actual_output", "expected_output")

    def __init__(self, threshold: float = 1, verbose_mode: bool = False, flaky: bool = False) -> None:
        super().__init__(threshold, verbose_mode=verbose_mode, flaky=flaky)

    def build_check(self, env: Mapping[str, str]) -> Check:
        return Check(self.check_type, "{{ expected_output }}", config={"trim": True})


class ToolCorrectnessMetric(BuiltInMetric):
    """The share of the expected tools that were called. `evaluation_params` adds their arguments or outputs."""

    title, check_type = "Tool Correctness", "tool-correctness"
    needs = ("tools_called", "expected_tools")

    def __init__(
        self,
        *,
        threshold: float | None = 0.5,
        evaluation_params: Sequence[ToolCallParams] = (),
        should_exact_match: bool = False,
        should_consider_ordering: bool = False,
        model: object = None,
        **options: bool,
    ) -> None:
        """DeepEval wants a `model` here even though it calls none, so one is taken and not used."""
        super().__init__(threshold, None, **options)
        self.evaluation_params = evaluation_params
        self.should_exact_match, self.should_consider_ordering = should_exact_match, should_consider_ordering

    def build_check(self, env: Mapping[str, str]) -> Check:
        config = {
            "compare": [ToolCallParams(param).value for param in self.evaluation_params],
            "exact": self.should_exact_match,
            "ordered": self.should_consider_ordering,
            "strict": self.strict_mode,
        }
        return Check(self.check_type, threshold=self.threshold, config={k: v for k, v in config.items() if v})
