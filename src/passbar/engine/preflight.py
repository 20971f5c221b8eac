"""What can be known before any call: whether the providers can work, and what a run would send and cost."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from passbar.checks.base import check_types
from passbar.core.errors import PassbarError
from passbar.core.plan import Check, Plan, ProviderSpec
from passbar.core.redaction import without_secrets
from passbar.core.text import as_text
from passbar.engine.produce import request_for
from passbar.engine.score import COMPARING
from passbar.providers.runtime import Runtime

CHARACTERS_PER_TOKEN = 4
TYPICAL_OUTPUT_TOKENS = 300
TYPICAL_VERDICT_TOKENS = 100


def providers_of(plan: Plan) -> Iterator[ProviderSpec]:
    """Each target's provider, each test's own, and each judge."""
    yield from (target.provider for target in plan.targets)
    named: dict[int, ProviderSpec | None] = {}

    def note_judges(checks: Sequence[Check]) -> None:
        for check in checks:
            if check.judge or check.embedder:
                named[id(check.judge)], named[id(check.embedder)] = check.judge, check.embedder
            if check.children:
                note_judges(check.children)

    for case in plan.cases:
        named[id(case.setup.provider)] = case.setup.provider
        note_judges(case.checks)
    yield from filter(None, named.values())


class CallEstimate(Struct):
    provider: str
    role: str
    address: str | None
    calls: int = 0
    # Calls that the cache would answer, which are not in `calls`.
    cached: int = 0
    cost: float | None = 0


async def estimate_calls(plan: Plan, runtime: Runtime) -> list[CallEstimate]:
    """Judge calls are an upper bound, as what a judge is asked depends on outputs that do not exist yet."""
    estimates: dict[tuple[str, str, str], CallEstimate] = {}

    def entry(spec: ProviderSpec, role: str) -> CallEstimate:
        if (key := (spec.name, spec.identity, role)) not in estimates:
            address = runtime.secrets.redact(without_secrets(runtime.client.provider(spec).address))
            estimates[key] = CallEstimate(runtime.secrets.redact(spec.name), role, address)
        return estimates[key]

    def add(spec: ProviderSpec, role: str, calls: int, input_tokens: int, output_tokens: int) -> None:
        estimate, cost = entry(spec, role), runtime.client.provider(spec).estimate_cost(input_tokens, output_tokens)
        estimate.calls += calls
        estimate.cost = None if cost is None or estimate.cost is None else estimate.cost + cost * calls

    row = -1
    for job in plan.jobs():
        target = plan.targets[job.column]
        provider = job.case.setup.provider or target.provider
        if job.case.setup.output is None:
            try:
                request = await request_for(job.case, target, runtime, job.repeat)
                is_cached = runtime.client.peek(provider, request) is not None
            except PassbarError:
                continue
            if is_cached:
                entry(provider, "target").cached += 1
            else:
                add(provider, "target", 1, len(request.prompt) // CHARACTERS_PER_TOKEN, TYPICAL_OUTPUT_TOKENS)
        is_new_row, row = job.row != row, job.row
        for _, check in job.case.walk_checks():
            if check.type in COMPARING and not is_new_row:
                continue
            if check.embedder:
                add(check.embedder, "judge", 1, TYPICAL_OUTPUT_TOKENS, 0)
            if check.judge and (kind := check_types.get(check.type)):
                tokens = len((check.judge_prompt or kind.instructions) + as_text(check.value)) // CHARACTERS_PER_TOKEN
                add(check.judge, "judge", kind.judge_calls, tokens + TYPICAL_OUTPUT_TOKENS, TYPICAL_VERDICT_TOKENS)
    return sorted(estimates.values(), key=lambda estimate: estimate.role == "judge")
