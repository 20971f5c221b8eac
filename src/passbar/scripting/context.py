"""Our records in the shapes that promptfoo gives to scripts and writes to results files."""

from typing import Any

from passbar.core.plan import Case, Check
from passbar.core.results import Reply, Usage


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
        provider=check.judge.id if check.judge else None,
    )
    return described | {"assert": [describe_check(child) for child in check.children]} if check.children else described


def describe_case(case: Case, variables: dict[str, Any]) -> dict[str, Any]:
    return _present(
        description=case.description or None,
        vars=variables,
        threshold=case.threshold,
        metadata=case.metadata,
        options={"transform": str(case.transform)} if case.transform else {},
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
