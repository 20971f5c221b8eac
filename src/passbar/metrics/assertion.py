"""Any check of a YAML suite as a metric."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from passbar.api.judges import Model, judge_spec
from passbar.api.record import plain
from passbar.core.errors import Location
from passbar.core.plan import Check, ProviderSpec
from passbar.core.results import Sample
from passbar.metrics.built_in import BuiltInMetric

_STAND_IN = "echo"


class Assertion(BuiltInMetric):
    """`Assertion("icontains", "30 days")`. Other keywords are the assertion's keys, as a suite spells them.

    Templates see the test case's fields as variables, as in `"{{ expected_output }}"`.
    """

    conversational = None
    # Without a threshold, the check has its own way to decide.
    only_scores = False

    def __init__(
        self, type: str, value: Any = None, *, name: str | None = None, model: Model = None, **keys: Any
    ) -> None:
        self._written = plain({"type": type, **({} if value is None else {"value": value}), **keys})
        self.name, self.model, self.threshold = name or keys.get("metric") or type, model, keys.get("threshold")
        self._folder = Path.cwd()

    @property
    def __name__(self) -> str:
        return self.name

    def missing_from(self, sample: Sample) -> str:
        if self._written["type"].removeprefix("not-") == "latency" and not sample.reply.latency_ms:
            return f"{self.name} needs completion_time, which the test case lacks."
        return super().missing_from(sample)

    def build_check(self, env: Mapping[str, str]) -> Check:
        from passbar.suite.assertions import AssertionLoader
        from passbar.suite.format import OptionsEntry
        from passbar.suite.providers import ProviderLoader
        from passbar.suite.reader import Reader

        reader = Reader(self._folder, dict(env))
        # The loader reads providers as a suite writes them, so a stand-in holds the place of `model`.
        options = OptionsEntry(provider=None if self.model is None else _STAND_IN)
        found = AssertionLoader(reader, ProviderLoader(reader)).all([self._written], Location(), options)
        reader.raise_problems()
        [(check, _)] = found
        return check if self.model is None else _judged_by(check, judge_spec(self.model, env))


def _judged_by(check: Check, judge: ProviderSpec) -> Check:
    chosen = judge if check.judge and check.judge.id == _STAND_IN else check.judge
    return replace(check, judge=chosen, children=tuple(_judged_by(child, judge) for child in check.children))
