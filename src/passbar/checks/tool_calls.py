"""Checks on the tools that a model called."""

from collections.abc import Iterator
from typing import Any

from passbar.checks.base import CheckError, Trial, Verdict, check, graded, vet_share
from passbar.checks.matching import several_texts
from passbar.checks.structure import schema_violation
from passbar.core.errors import did_you_mean
from passbar.core.text import NOT_JSON, parse_json
from passbar.providers.config_files import with_files

# Where OpenAI, Anthropic, Gemini and Bedrock put a call or a tool, its arguments, and its schema.
_HOLDERS = (
    "tool_calls",
    "function_call",
    "function",
    "functionCall",
    "toolUse",
    "toolSpec",
    "functionDeclarations",
    "content",
    "parts",
)
_ARGUMENTS = ("arguments", "input", "args")
_SCHEMAS = ("parameters", "input_schema", "parametersJsonSchema")


def _named(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, list):
        for item in value:
            yield from _named(item)
    elif isinstance(value, dict):
        if holder := next((key for key in _HOLDERS if isinstance(value.get(key), dict | list)), None):
            yield from _named(value[holder])
        elif isinstance(value.get("name"), str):
            yield value


def _calls(trial: Trial) -> list[dict[str, Any]]:
    output = parse_json(trial.output) if isinstance(trial.output, str) else trial.output
    # A structured answer such as {"name": "Ada"} is not a call.
    calls = [call for call in _named(output) if call is not output or call.keys() & set(_ARGUMENTS)]
    return calls or list(_named(trial.sample.reply.tool_calls))


def _fault(call: dict[str, Any], tools: dict[str, dict[str, Any]]) -> str | None:
    name = call["name"]
    if name not in tools:
        return f'"{name}" is not one of the tools.{did_you_mean(name, tools)}'
    arguments: Any = next((call[key] for key in _ARGUMENTS if key in call), {})
    if isinstance(arguments, str) and (arguments := parse_json(arguments or "{}")) is NOT_JSON:
        return f'the arguments of "{name}" are not JSON'
    schema = next((tools[name][key] for key in _SCHEMAS if tools[name].get(key)), None)
    violation = schema_violation(schema, arguments) if schema else None
    return violation and f'the arguments of "{name}" break its schema: {violation}'


@check("is-valid-openai-tools-call", needs_value=False)
def valid_tool_calls(trial: Trial) -> Verdict:
    """The model called a tool, each call names one of the provider's `tools`, and its arguments fit the schema."""
    written = (trial.provider.config if trial.provider else {}) | trial.case.setup.config
    config = with_files({key: written.get(key) for key in ("tools", "functions")}, trial.runtime.folder)
    tools = {tool["name"]: tool for tool in _named(list(config.values()))}
    if not tools:
        raise CheckError("the provider's config has no `tools` to check the calls against.")
    calls = _calls(trial)
    faults = [fault for call in calls if (fault := _fault(call, tools))] if calls else ["no tool was called"]
    return Verdict(not faults, faults[0] if faults else "every tool call is valid")


def _valid_function_call(trial: Trial) -> Verdict:
    """The same as `is-valid-openai-tools-call`, which also reads `functions`."""
    return valid_tool_calls(trial)


for _name in ("is-valid-function-call", "is-valid-openai-function-call"):
    check(_name, needs_value=False)(_valid_function_call)


@check("tool-call-f1", vet=several_texts, vet_check=vet_share)
def tool_call_f1(trial: Trial) -> Verdict:
    """The F1 of the tools called against the names listed in the value reaches `threshold` (1)."""
    called, wanted = {call["name"] for call in _calls(trial)}, set(several_texts(trial.value))
    verdict = graded(trial, "F1", 2 * len(called & wanted) / (len(called) + len(wanted)), 1)
    return verdict._replace(reason=f"{verdict.reason}; called {', '.join(sorted(called)) or 'no tool'}")
