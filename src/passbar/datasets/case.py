"""One case of a dataset, its form as a suite's test, and what happens when two are the same case."""

from typing import Any

from msgspec import Struct, convert, field, json
from msgspec.structs import replace

from passbar.core.hashing import digest
from passbar.core.plan import Case

EXPECTED_VARIABLE = "expected_output"
FILE, TRACE, RUN = "file:", "trace:", "run:"
# The key of a test's metadata that holds its history, so that an exported file keeps it.
HISTORY_KEY = "datasetHistory"


class DatasetCase(Struct, omit_defaults=True, gc=False):
    vars: dict[str, Any] = {}
    expected: str | None = None
    id: str = ""
    description: str = ""
    # Assertions, as a suite writes them. Guards came from labels, and each has its criterion as its metric.
    checks: list[Any] = []
    guards: list[dict[str, Any]] = []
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
        history = {
            "sources": self.sources,
            "failureModes": self.failure_modes,
            "failedOutputs": self.failed_outputs,
            "guards": [guard["metric"] for guard in self.guards],
        }
        test = {
            "id": self.id,
            "description": self.description,
            "vars": self.vars if self.expected is None else self.vars | {EXPECTED_VARIABLE: self.expected},
            "assert": self.checks + self.guards,
            "metadata": self.metadata | {HISTORY_KEY: {key: value for key, value in history.items() if value}},
        }
        return {key: value for key, value in test.items() if value or key == "vars"} | self.extra


decode_case = json.Decoder(DatasetCase).decode


class _History(Struct, rename="camel"):
    sources: list[str] = []
    failure_modes: list[str] = []
    failed_outputs: list[str] = []
    guards: list[str] = []


class _Test(Struct):
    id: str | int = ""
    description: str | int | float = ""
    vars: dict[str, Any] = {}
    checks: list[Any] | dict[str, Any] | None = field(default=None, name="assert")
    metadata: dict[str, Any] = {}


def case_of(test: dict[str, Any], source: str) -> DatasetCase:
    """The reverse of `as_test`. A test with no history gets this source. Raises msgspec.ValidationError."""
    read = convert(test, _Test)
    variables, metadata = dict(read.vars), dict(read.metadata)
    history = convert(metadata.pop(HISTORY_KEY), _History) if HISTORY_KEY in metadata else _History([source])
    expected = variables.pop(EXPECTED_VARIABLE) if isinstance(variables.get(EXPECTED_VARIABLE), str) else None
    checks = [read.checks] if isinstance(read.checks, dict) else read.checks or []
    guards = [check for check in checks if isinstance(check, dict) and check.get("metric") in history.guards]
    return DatasetCase(
        variables, expected, str(read.id), str(read.description), [check for check in checks if check not in guards],
        guards, metadata, {key: value for key, value in test.items() if key not in _Test.__struct_encode_fields__},
        history.sources, history.failure_modes, history.failed_outputs,
    )  # fmt: skip


def contradict(first: DatasetCase, second: DatasetCase) -> bool:
    """Whether merging would lose something that one of them says."""
    # Two outputs that people passed are both right, so either will do as the expected one.
    observed = any(not source.startswith(FILE) for source in second.sources)
    pairs = [
        (first.vars, second.vars),
        (first.expected, None if observed else second.expected),
        (first.description, second.description),
        (first.extra, second.extra),
        (first.checks, second.checks),
    ]
    return any(one and other and one != other for one, other in pairs) or any(
        second.metadata.get(key, value) != value for key, value in first.metadata.items()
    )


def merged(old: DatasetCase, new: DatasetCase) -> DatasetCase:
    """What `new` says wins, and what only `old` says is kept."""
    # An output stops counting as failed only when the very sources that showed it have been labelled again.
    relabelled = new.expected if old.sources and set(old.sources) <= set(new.sources) else None
    failed = _union([output for output in old.failed_outputs if output != relabelled], new.failed_outputs)
    expected = old.expected if new.expected is None else new.expected
    return replace(
        new,
        expected=None if expected in failed else expected,
        description=new.description or old.description,
        checks=new.checks or old.checks,
        guards=list({guard["metric"]: guard for guard in old.guards + new.guards}.values()),
        metadata=old.metadata | new.metadata,
        extra=old.extra | new.extra,
        sources=_union(old.sources, new.sources),
        failure_modes=_union(old.failure_modes, new.failure_modes),
        failed_outputs=failed,
    )


def _union(first: list[str], second: list[str]) -> list[str]:
    return list(dict.fromkeys(first + second))
