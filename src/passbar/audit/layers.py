"""Running the layers that were asked for, and keeping their findings for the viewer."""

from collections.abc import Callable

from passbar.audit.auditor import Auditor
from passbar.audit.dismissals import without_dismissed
from passbar.audit.health import suite_health
from passbar.audit.history import History
from passbar.audit.modelled import Reading, audit_with_model, most_calls
from passbar.audit.mutation import most_runs, mutate, plan_mutation, unnoticed_rules
from passbar.audit.offline import audit_cases, merged
from passbar.audit.report import Audit
from passbar.core.errors import PassbarError
from passbar.core.plan import Plan, ProviderSpec
from passbar.core.text import plural
from passbar.engine.preflight import estimate_calls
from passbar.engine.run import open_cache
from passbar.providers.runtime import Runtime
from passbar.reports.figures import dollars
from passbar.store.audit import save_findings
from passbar.store.database import Store
from passbar.suite.load import Suite

# Told what a layer will spend before it starts, and the most calls that it can make. False skips the layer.
Consent = Callable[[str, int], bool]


async def run_audit(
    suite: Suite, store: Store, auditor: ProviderSpec | None, mutating: bool, consent: Consent
) -> Audit:
    plan, history = suite.plan, History(suite.plan, store)
    cache = open_cache(store, plan.environment())
    audit = Audit([], len(plan.cases), history.latest.id if history.latest else None)
    async with Runtime(plan, cache) as runtime:
        try:
            found = [
                *await audit_cases(plan.cases, plan, runtime, history),
                *suite_health(plan, suite.unpinned_judge, history.runs),
            ]
            calls = most_calls(plan)
            if (
                auditor
                and runtime.client.provider(auditor)
                and consent(
                    f"The auditor {auditor.name} and the suite's judges will get about {plural(calls, 'call')}.", calls
                )
            ):
                try:
                    audit.reading = await audit_with_model(plan, runtime, Auditor(auditor, runtime), found)
                except PassbarError as error:
                    audit.reading = Reading(errors=[f"listing the prompt's rules: {error}"])
                found += audit.reading.findings
            if mutating:
                await _mutate(plan, audit, runtime, consent, cache.flush)
                found += unnoticed_rules(plan, audit.mutation) if audit.mutation else ()
        finally:
            cache.flush()
        # Once a check is shown to be wrong, other remarks on it add nothing.
        first_errors = {(one.test, one.assertion, one.line): one for one in reversed(found) if one.severity == "error"}
        found = [
            one
            for one in found
            if one.assertion is None or first_errors.get((one.test, one.assertion, one.line), one).kind == one.kind
        ]
        audit.findings, audit.dismissed = without_dismissed(merged(found), plan.cases)
        audit = runtime.secrets.redact(audit)
    save_findings(store, plan, audit.findings)
    return audit


async def _mutate(plan: Plan, audit: Audit, runtime: Runtime, consent: Consent, save: Callable[[], None]) -> None:
    single, mutation = plan_mutation(plan, audit.reading.rules or None if audit.reading else None)
    estimates, runs = await estimate_calls(single, Runtime(single)), most_runs(mutation)
    calls = runs * sum(one.calls for one in estimates)
    cost = (
        "an unknown cost"
        if any(one.cost is None for one in estimates)
        else f"about {dollars(runs * sum(one.cost or 0 for one in estimates))}"
    )
    mutants = plural(len(mutation.mutants), "mutant")
    budget = f"{mutants} of the prompt on {mutation.column} take up to {plural(calls, 'call')}, at {cost}."
    if consent(budget, calls):
        await mutate(single, mutation, runtime, save)
        audit.mutation = mutation
