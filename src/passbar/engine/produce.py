"""The first step: a case and a target give a sample."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from msgspec.structs import replace

from passbar.checks.base import check_types
from passbar.core.errors import PassbarError
from passbar.core.ids import ordered_id
from passbar.core.plan import NO_SETUP, Case, Check, Script, Target
from passbar.core.results import Reply, Sample
from passbar.core.text import require_shallow
from passbar.engine.drivers import driver_of
from passbar.engine.variables import variables_for
from passbar.providers.base import Request
from passbar.providers.runtime import Runtime
from passbar.scripting.errors import ScriptError, TemplateError
from passbar.scripting.host import TRANSFORM
from passbar.scripting.prompts import build_prompt
from passbar.scripting.templates import resolve_variables

# In the details of a score whose check's own transform failed.
TRANSFORM_FAILED = {"failed": "transform"}


class TransformError(ScriptError):
    details = TRANSFORM_FAILED


async def request_for(
    case: Case, target: Target, runtime: Runtime, repeat: int = 0, remembered: Mapping[str, Any] | None = None
) -> Request:
    """What the provider would be sent. It may run the suite's scripts, but calls no provider."""
    setup = case.setup
    if setup is NO_SETUP:
        variables = resolve_variables(case.vars, remembered)
    else:
        variables = await variables_for(case, target, runtime, remembered or {})
    provider = setup.provider or target.provider
    try:
        prompt, config = await build_prompt(
            target.prompt, variables, provider, runtime.scripts, runtime.env, prefix=setup.prefix, suffix=setup.suffix
        )
    except TemplateError as error:
        raise TemplateError(f'{target.prompt.where}, for the test "{case.title}": {error}') from None
    config = config | setup.config if setup.config else config
    return Request(prompt, variables, config, top_logprobs=int(_need_logprobs(case.checks)), repeat=repeat, case=case)


def _need_logprobs(checks: Sequence[Check]) -> bool:
    return any(
        _need_logprobs(check.children) if check.children else _type_needs_logprobs(check.type) for check in checks
    )


@cache
def _type_needs_logprobs(name: str) -> bool:
    kind = check_types.get(name)
    return bool(kind and kind.needs_logprobs)


async def produce(
    case: Case, target: Target, runtime: Runtime, repeat: int = 0, remembered: Mapping[str, Any] | None = None
) -> Sample:
    """Never raises for a fault of the target: that is a sample with an error."""
    setup = case.setup
    provider = setup.provider or target.provider
    sample = Sample(ordered_id(), case.vars)
    try:
        if setup.config and setup.output is None and (drive := driver_of(setup)):
            return await drive(case, target, runtime, repeat)
        request = await request_for(case, target, runtime, repeat, remembered)
        sample = Sample(sample.id, request.vars, request.prompt)
        reply = await runtime.client.call(provider, request) if setup.output is None else Reply(setup.output, cost=0)
        if reply.metadata or not isinstance(reply.output, str):
            require_shallow([reply.output, reply.metadata], "the reply")
        sample = Sample(sample.id, request.vars, request.prompt, reply)
        for script in transforms_of(case, target):
            output = await transformed(sample.reply.output, script, sample, runtime)
            untransformed = reply.output if setup.in_conversation else None
            sample = replace(sample, reply=replace(reply, output=output, untransformed=untransformed))
    except PassbarError as error:
        return replace(without_output(sample), error=str(error))
    return sample


def transforms_of(case: Case, target: Target) -> Iterable[Script]:
    """In order. A test's own provider keeps the column's transform, unless it brings one."""
    own = case.setup.provider and case.setup.provider.transform
    return filter(None, (own or target.provider.transform, case.transform))


def without_output(sample: Sample) -> Sample:
    """After a failed transform there is no output. What the transform was given is kept, to show why."""
    return replace(sample, reply=replace(sample.reply, output=None, untransformed=sample.reply.output))


async def transformed(output: Any, script: Script, sample: Sample, runtime: Runtime) -> Any:
    context = {"vars": sample.vars, "prompt": {"raw": sample.prompt}, "metadata": sample.reply.metadata}
    try:
        result = await runtime.scripts.call(script, TRANSFORM, output, context)
    except ScriptError as error:
        raise TransformError(f"the transform failed: {error}") from None
    if result is None:
        raise TransformError("the transform returned nothing")
    require_shallow(result, "the transform's result")
    return result
