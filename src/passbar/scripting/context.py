"""Our records in the shapes that promptfoo gives to scripts and writes to results files."""

from collections.abc import Sequence
from typing import Any

from passbar.core.plan import Case, Check, Target
from passbar.core.results import Cell, Outcome, Reply, Score, Usage

_FAILURE_REASONS = {Outcome.FAIL: 1, Outcome.ERROR: 2}


def _present(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def describe_check(check: Check) -> dict[str, Any]:
    described = _present(
        type=check.name,
        value=str(check.script) if check.script else check.value,
        threshold=check.threshold,
        weight=None if check.weight == 1 else check.weight,
        metric=check.metric,
        config=check.config or None,
        transform=str(check.transform) if check.transform else None,
        contextTransform=str(check.context_transform) if check.context_transform else None,
        provider=check.judge.id if check.judge else None,
    )
    return described | {"assert": [describe_check(child) for child in check.children]} if check.children else described


def describe_case(case: Case, variables: dict[str, Any]) -> dict[str, Any]:
    return _present(
        description=case.description or None,
        vars=variables,
        threshold=case.threshold,
        metadata=case.metadata,
        provider=case.setup.provider.id if case.setup.provider else None,
        providerOutput=case.setup.output,
        options=case.setup.config | {"transform": str(case.transform)} if case.transform else case.setup.config,
    ) | {"assert": [describe_check(check) for check in case.checks]}


def describe_usage(usage: Usage) -> dict[str, int]:
    return {
        "total": usage.input + usage.output,
        "prompt": usage.input,
        "completion": usage.output,
        "cached": usage.cache_read,
    }


def describe_reply(reply: Reply) -> dict[str, Any]:
    return _present(
        output=reply.output,
        untransformedOutput=reply.untransformed,
        tokenUsage=describe_usage(reply.usage),
        cached=reply.cached,
        cost=reply.cost,
        latencyMs=reply.latency_ms,
        model=reply.model,
        finishReason=reply.finish_reason,
        cutOff=reply.cut_off or None,
        isRefusal=reply.refused or None,
        logProbs=[token["logprob"] for token in reply.logprobs] or None,
        metadata=reply.metadata,
    )


def describe_components(checks: Sequence[Check], scores: Sequence[Score]) -> list[dict[str, Any]]:
    return [
        {
            "pass": one.outcome is Outcome.PASS,
            "score": one.value,
            "reason": one.reason,
            "assertion": describe_check(check),
        }
        for check, one in zip(checks, scores, strict=False)
    ]


def describe_result(
    cell: Cell, target: Target, test_case: dict[str, Any] | None = None, components: list[dict[str, Any]] | None = None
) -> dict[str, Any]:
    """A cell as extension hooks see it. A results file gives its own, fuller `test_case` and `components`."""
    passed, sample = cell.outcome is Outcome.PASS, cell.sample
    provider = cell.case.setup.provider or target.provider
    if components is None:
        components = describe_components(cell.case.checks, cell.scores)
    return {
        "testIdx": cell.row,
        "promptIdx": cell.column,
        "success": passed,
        "score": cell.score,
        "failureReason": _FAILURE_REASONS.get(cell.outcome, 0),
        "error": cell.reason if cell.outcome in _FAILURE_REASONS else None,
        "namedScores": cell.named_scores,
        "latencyMs": sample.reply.latency_ms,
        "cost": sample.reply.cost,
        "vars": sample.vars,
        "metadata": sample.reply.metadata | cell.case.metadata,
        "testCase": test_case or describe_case(cell.case, cell.case.vars),
        "provider": {"id": provider.id, "label": provider.label},
        "prompt": {"raw": sample.prompt, "label": target.prompt.name},
        "response": describe_reply(sample.reply),
        "gradingResult": {"pass": passed, "score": cell.score, "reason": cell.reason, "componentResults": components},
    }
