"""The first step: a case and a target give a sample."""

from typing import Any

from msgspec.structs import replace

from passbar.core.errors import PassbarError
from passbar.core.ids import ordered_id
from passbar.core.plan import Case, Script, Target
from passbar.core.results import Sample
from passbar.providers.base import Request
from passbar.providers.runtime import Runtime
from passbar.scripting.errors import ScriptError, TemplateError
from passbar.scripting.host import TRANSFORM
from passbar.scripting.templates import render_prompt, resolve_variables


def request_for(case: Case, target: Target, runtime: Runtime, repeat: int = 0) -> Request:
    variables = resolve_variables(case.vars)
    try:
        prompt = render_prompt(target.prompt.template, {"env": runtime.env, **variables})
    except TemplateError as error:
        raise TemplateError(f'{target.prompt.where}, for the test "{case.title}": {error}') from None
    return Request(prompt, variables, target.prompt.config, repeat=repeat, case=case)


async def produce(case: Case, target: Target, runtime: Runtime, repeat: int = 0) -> Sample:
    """Never raises for a fault of the target: that is a sample with an error."""
    sample = Sample(ordered_id(), case.vars)
    try:
        request = request_for(case, target, runtime, repeat)
        sample = Sample(sample.id, request.vars, request.prompt)
        sample = replace(sample, reply=await runtime.client.call(target.provider, request))
        for script in (target.provider.transform, case.transform):
            if script:
                output = await transformed(sample.reply.output, script, sample, runtime)
                sample = replace(sample, reply=replace(sample.reply, output=output))
    except PassbarError as error:
        return replace(sample, error=str(error))
    return sample


async def transformed(output: Any, script: Script, sample: Sample, runtime: Runtime) -> Any:
    context = {"vars": sample.vars, "prompt": {"raw": sample.prompt}, "metadata": sample.reply.metadata}
    try:
        result = await runtime.scripts.call(script, TRANSFORM, output, context)
    except ScriptError as error:
        raise ScriptError(f"the transform failed: {error}") from None
    if result is None:
        raise ScriptError("the transform returned nothing")
    return result
