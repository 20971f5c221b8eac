"""One case of a dataset, its form as a suite's test, and what happens when two are the same case."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from passbar.core.hashing import digest
from passbar.core.plan import Case

EXPECTED_VARIABLE = "expected_output"
# The key of a test's metadata that holds its history, so that an exported file keeps it.
HISTORY_KEY = "datasetHistory"


class DatasetCase(Struct, omit_defaults=True, gc=False):
    vars: dict[str, Any] = {}
    expected: str | None = None
    id: str = ""
    description: str = ""
    # Assertions, as a suite writes them. One whose metric is in `failure_modes` guards against that failure.
    checks: list[Any] = []
    metadata: dict[str, Any] = {}
    # The test's other keys, such as `threshold` and `options`.
    extra: dict[str, Any] = {}
    # "file:PATH", "trace:ID" or "run:ID".
    sources: list[str] = []
    failure_modes: list[str] = []
    # Outputs for these inputs that a person labelled fail.
    failed_outputs: list[str] = []

    @property
    def key(self) -> str:
        return digest(["id", self.id] if self.id else self.vars)[:16]

    @property
    def title(self) -> str:
        return Case(self.vars, description=self.description, id=self.id).title

    def as_test(self) -> dict[str, Any]:
        history = {"sources": self.sources, "failureModes": self.failure_modes, "failedOutputs": self.failed_outputs}
        test = {
            "id": self.id,
            "description": self.description,
            "vars": self.vars if self.expected is None else self.vars | {EXPECTED_VARIABLE: self.expected},
            "assert": self.checks,
            "metadata": self.metadata | {HISTORY_KEY: {key: value for key, value in history.items() if value}},
        }
        return {key: value for key, value in test.items() if value or key == "vars"} | self.extra

    def guards(self) -> dict[str, Any]:
        return {c["metric"]: c for c in self.checks if isinstance(c, dict) and c.get("metric") in self.failure_modes}

    def own_checks(self) -> list[Any]:
        guards = self.guards().values()
        return [check for check in self.checks if check not in guards]


def contradict(first: DatasetCase, second: DatasetCase) -> bool:
    """Whether merging would lose something that one of them says."""
    pairs = [
        (first.vars, second.vars),
        (first.expected, second.expected),
        (first.description, second.description),
        (first.extra, second.extra),
        (first.own_checks(), second.own_checks()),
    ]
    return any(one and other and one != other for one, other in pairs) or any(
        second.metadata.get(key, value) != value for key, value in first.metadata.items()
    )


def merged(old: DatasetCase, new: DatasetCase) -> DatasetCase:
    """What `new` says wins, and what only `old` says is kept."""
    failed = _union([output for output in old.failed_outputs if output != new.expected], new.failed_outputs)
    expected = old.expected if new.expected is None else new.expected
    return replace(
        new,
        expected=None if expected in failed else expected,
        description=new.description or old.description,
        checks=(new.own_checks() or old.own_checks()) + list((old.guards() | new.guards()).values()),
        metadata=old.metadata | new.metadata,
        extra=old.extra | new.extra,
        sources=_union(old.sources, new.sources),
        failure_modes=_union(old.failure_modes, new.failure_modes),
        failed_outputs=failed,
    )


def _union(first: list[str], second: list[str]) -> list[str]:
    return list(dict.fromkeys(first + second))
