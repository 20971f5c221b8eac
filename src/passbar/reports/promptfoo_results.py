"""promptfoo's results files (version 3) as our records."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from passbar.core.files import is_file_reference, split_reference
from passbar.core.hashing import digest
from passbar.core.ids import ordered_id, short_id
from passbar.core.plan import Case, Check, Language, Origin, Prompt, ProviderSpec, Script, Target, assign_keys
from passbar.core.redaction import Secrets, without_secrets
from passbar.core.results import Cell, Outcome, Reply, Run, Sample, Score, Usage
from passbar.core.text import as_text

_ERROR = 2
# A case's repeat, and the key that it would have if it were the only one.
_Name = tuple[int, str]


class _Assertion(Struct):
    type: str = ""
    value: Any = None
    threshold: float | None = None
    weight: float | None = None
    metric: str | None = None
    config: dict[str, Any] | None = None
    transform: Any = None
    provider: Any = None
    children: "list[_Assertion] | None" = msgspec.field(default=None, name="assert")


class _Test(Struct):
    description: Any = None
    vars: dict[str, Any] | None = None
    threshold: float | None = None
    metadata: dict[str, Any] | None = None
    options: dict[str, Any] | None = None
    assertions: list[_Assertion] | None = msgspec.field(default=None, name="assert")


class _Grading(Struct, rename="camel"):
    passed: bool = msgspec.field(default=False, name="pass")
    score: float | None = None
    reason: Any = None
    assertion: _Assertion | None = None
    component_results: "list[_Grading] | None" = None


class _Tokens(Struct):
    prompt: int | None = None
    completion: int | None = None


class _Response(Struct, rename="camel"):
    output: Any = None
    token_usage: _Tokens | None = None
    cached: bool | None = None
    finish_reason: str | None = None
    metadata: dict[str, Any] | None = None


class _Prompt(Struct):
    raw: str = ""
    label: str = ""


class _Provider(Struct):
    id: str
    label: str | None = None


class Row(Struct, rename="camel"):
    test_idx: int
    prompt_idx: int
    success: bool
    provider: _Provider
    test_case: _Test
    prompt: _Prompt = msgspec.field(default_factory=_Prompt)
    vars: dict[str, Any] | None = None
    repeat_index: int | None = None
    failure_reason: int | None = None
    error: str | None = None
    score: float | None = None
    named_scores: dict[str, float | None] | None = None
    latency_ms: float | None = None
    cost: float | None = None
    response: _Response | None = None
    grading_result: _Grading | None = None


class _Results(Struct):
    timestamp: datetime | None = None
    prompts: list[_Prompt] = []


class Document(Struct, rename="camel"):
    eval_id: str | None = None
    config: dict[str, Any] | None = None
    results: _Results = msgspec.field(default_factory=_Results)


def _script(source: Any, language: Language = "javascript") -> Script | None:
    if not is_file_reference(source):
        return Script(language, as_text(source)) if source else None
    path, function = split_reference(source)
    return Script("python" if path.endswith(".py") else "javascript", path=path, function=function)


def _check(assertion: _Assertion) -> Check:
    name = assertion.type.removeprefix("not-")
    is_script = name in ("javascript", "python")
    judge = assertion.provider.get("id") if isinstance(assertion.provider, dict) else assertion.provider
    return Check(
        name,
        None if is_script else assertion.value,
        negate=name != assertion.type,
        threshold=assertion.threshold,
        weight=1 if assertion.weight is None else assertion.weight,
        metric=assertion.metric,
        config=without_secrets(assertion.config or {}),
        script=_script(assertion.value, "python" if name == "python" else "javascript") if is_script else None,
        transform=_script(assertion.transform),
        judge=ProviderSpec(without_secrets(judge)) if isinstance(judge, str) else None,
        children=tuple(map(_check, assertion.children or ())),
    )


@lru_cache(maxsize=256)
def _shared_check(encoded: bytes) -> Check:
    # Most cases repeat the checks of defaultTest, which are then built and hashed once.
    return _check(msgspec.json.decode(encoded, type=_Assertion))


def _case(row: Row, key: str = "") -> Case:
    test = row.test_case
    return Case(
        vars=test.vars or row.vars or {},
        checks=tuple(_shared_check(msgspec.json.encode(one)) for one in test.assertions or ()),
        description=as_text(test.description or ""),
        threshold=test.threshold,
        metadata=test.metadata or {},
        transform=_script((test.options or {}).get("transform")),
        key=key,
        origin=Origin(index=row.test_idx),
    )


def _scores(checks: Sequence[Check], components: Sequence[_Grading]) -> tuple[Score, ...]:
    scores, position = [], 0
    for check in checks:
        if position >= len(components):
            break
        found = components[position]
        inner = found.component_results or []
        outcome = Outcome.PASS if found.passed else Outcome.FAIL
        scores.append(
            Score(
                check.name, outcome, found.score or 0, as_text(found.reason or ""), metric=check.metric,
                weight=check.weight, parts=_scores(check.children, inner),
            )
        )  # fmt: skip
        # promptfoo lists the parts of a result a second time, right after it.
        position += 1 + (len(inner) if list(components[position + 1 : position + 1 + len(inner)]) == inner else 0)
    return tuple(scores)


def _cell(row: Row, column: int, case: Case) -> Cell:
    response, grading = row.response or _Response(), row.grading_result or _Grading()
    tokens = response.token_usage or _Tokens()
    errored = row.failure_reason == _ERROR or not (row.success or row.grading_result)
    reply = Reply(
        response.output, Usage(tokens.prompt or 0, tokens.completion or 0), row.cost, row.latency_ms or 0,
        finish_reason=response.finish_reason, cached=bool(response.cached), metadata=response.metadata or {},
    )  # fmt: skip
    error = (row.error or "the call failed") if errored else None
    # promptfoo passes a test that checks nothing.
    passing = Outcome.PASS if any(check.weight for check in case.checks) else Outcome.UNCHECKED
    return Cell(
        row.test_idx, column, row.repeat_index or 0, case,
        Sample(ordered_id(), row.vars or case.vars, row.prompt.raw, reply, error),
        () if errored else _scores(case.checks, grading.component_results or []),
        Outcome.ERROR if errored else passing if row.success else Outcome.FAIL,
        row.score or 0, error or as_text(grading.reason or row.error or ""),
        {name: value for name, value in (row.named_scores or {}).items() if value is not None},
    )  # fmt: skip


def _targets(document: Document, first_rows: dict[int, Row]) -> list[Target]:
    written, positions, targets = document.results.prompts, dict[str, int](), []
    for index, row in sorted(first_rows.items()):
        prompt = written[index] if 0 <= index < len(written) else _Prompt(row.prompt.label, row.prompt.label)
        position = positions.setdefault(prompt.label, len(positions) + 1)
        # With no label of its own, a prompt is labelled with its text, after its file's name if it has one.
        name = prompt.label.removesuffix(f": {prompt.raw}") if prompt.label != prompt.raw else f"prompt {position}"
        provider = ProviderSpec(without_secrets(row.provider.id), row.provider.label or "")
        targets.append(Target(provider, Prompt(prompt.raw, name)))
    return targets


def _distinct_keys(names: dict[int, _Name], rows: Callable[[], Iterator[Row]]) -> dict[int, str]:
    """By testIdx. Only namesakes are read again and held together, to break their ties."""
    shared = {name for name, count in Counter(names.values()).items() if count > 1}
    namesakes: dict[_Name, dict[int, Case]] = defaultdict(dict)
    for row in rows() if shared else ():
        if (name := names[row.test_idx]) in shared and row.test_idx not in namesakes[name]:
            namesakes[name][row.test_idx] = _case(row)
    keys = {index: key for index, (_, key) in names.items()}
    for cases in namesakes.values():
        assign_keys([cases[index] for index in sorted(cases)])
        keys |= {index: case.key for index, case in cases.items()}
    return keys


def translate(
    document: Document, rows: Callable[[], Iterator[Row]], path: Path
) -> tuple[Run, dict[str, Any], Iterator[Cell]]:
    """The run, its source and its cells. Rows are read again and again, so that they are never all in memory."""
    names: dict[int, _Name] = {}
    first_rows: dict[int, Row] = {}
    count = 0
    for row in rows():
        count += 1
        first_rows.setdefault(row.prompt_idx, row)
        if row.test_idx not in names:
            assign_keys([case := _case(row)])
            names[row.test_idx] = row.repeat_index or 0, case.key
    keys = _distinct_keys(names, rows)
    config, timestamp = document.config or {}, document.results.timestamp
    secrets = Secrets(os.environ)
    secrets.learn(config | {"tests": None, "defaultTest": None})
    started = timestamp.timestamp() if timestamp else path.stat().st_mtime
    run = Run(
        id=digest(document.eval_id)[: len(short_id())] if document.eval_id else short_id(),
        suite=str(path.absolute()),
        description=as_text(config.get("description") or ""),
        targets=_targets(document, first_rows),
        repeat=len({repeat for repeat, _ in names.values()}),
        planned_cells=count,
        plan_digest="",
        git_commit=None,
        started_at=started,
        finished_at=started,
    )
    columns = {index: column for column, index in enumerate(sorted(first_rows))}
    cells = (secrets.redact(_cell(row, columns[row.prompt_idx], _case(row, keys[row.test_idx]))) for row in rows())
    return secrets.redact(run), {"config": secrets.redact(without_secrets(config))}, cells
