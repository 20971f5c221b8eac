"""What only shows once a plan is whole: providers that cannot work, and variables that nothing defines."""

from collections.abc import Mapping

from passbar.core.errors import Location, did_you_mean
from passbar.core.plan import Plan, ProviderSpec
from passbar.engine.preflight import providers_of
from passbar.providers.runtime import Runtime
from passbar.scripting.templates import undefined_in
from passbar.suite.reader import Reader


def review_providers(plan: Plan, places: list[tuple[ProviderSpec, Location]], reader: Reader) -> None:
    runtime, used = Runtime(plan), {id(spec) for spec in providers_of(plan)}
    for spec, where in places:
        if id(spec) in used:
            with reader.at(where):
                for warning in runtime.client.provider(spec).warnings:
                    reader.warn(where, runtime.secrets.redact(warning))


def review_cases(plan: Plan, check_variables: Mapping[str, set[str]], reader: Reader) -> None:
    templates = {target.prompt.template for target in plan.targets}
    prompt_variables = dict.fromkeys(name for template in templates for name in undefined_in(template, {}))
    warned = set()
    for case in plan.cases:
        for name in prompt_variables:
            if name not in case.vars and name not in warned:
                warned.add(name)
                hint = did_you_mean(name, case.vars)
                reader.warn(case.origin.where, f'a prompt uses "{name}", which this test does not define.{hint}')
        for check in case.checks:
            for name in check_variables.get(check.identity, ()):
                if name not in case.vars and name != "env":
                    reader.warn(case.origin.where, f'a check uses "{name}", which this test does not define.')
        if not case.checks and case.mandatory:
            reader.warn(case.origin.where, "this test is mandatory but has no checks, so it cannot fail.")
