"""A test case as the engine's case and sample."""

from typing import Any

from passbar.core.ids import ordered_id
from passbar.core.plan import Case, Check
from passbar.core.results import Reply, Sample, Usage
from passbar.core.text import json_text
from passbar.scripting.templates import map_strings
from passbar.test_case import AnyTestCase, ConversationalTestCase, LLMTestCase, SingleTurnParams, ToolCall

# What the application was given and held to. The rest is its doing, and must not change which case this is.
_GIVEN = (
    "input", "expected_output", "context", "expected_tools", "scenario", "expected_outcome", "user_description",
    "chatbot_role",
)  # fmt: skip
_VARIABLES = dict.fromkeys((*_GIVEN, *(param.value for param in SingleTurnParams if param.value != "actual_output")))


def _whole(text: str) -> str:
    """Text that was cut in the middle of an emoji cannot be sent or stored, so the half becomes U+FFFD."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def as_sample(test_case: AnyTestCase) -> Sample:
    fields = map_strings(test_case.model_dump(exclude_none=True), _whole)
    variables = {name: fields[name] for name in _VARIABLES if name in fields}
    if isinstance(test_case, ConversationalTestCase):
        return _conversation(variables, fields["turns"])
    tool_calls = [
        {
            "type": "function",
            "function": {"name": call["name"], "arguments": json_text(call.get("input_parameters", {}))},
        }
        for call in fields.get("tools_called", ())
    ]
    reply = Reply(
        fields.get("actual_output"),
        Usage(test_case.input_token_count or 0, test_case.output_token_count or 0),
        cost=fields.get("token_cost"),
        latency_ms=float(test_case.completion_time or 0) * 1000,
        tool_calls=tool_calls,
    )
    return Sample(ordered_id(), variables, fields["input"], reply)


def _conversation(variables: dict[str, Any], turns: list[dict[str, Any]]) -> Sample:
    messages = [{"role": turn["role"], "content": turn["content"]} for turn in turns]
    opening = next((turn["content"] for turn in turns if turn["role"] == "user"), "")
    variables = {"input": opening, **variables, "conversation": messages}
    for name in ("retrieval_context", "tools_called"):
        if found := [{"turn": number, name: turn[name]} for number, turn in enumerate(turns, 1) if name in turn]:
            variables[name] = found
    answered = turns[-1]["role"] == "assistant"
    prompt = json_text(messages[:-1] if answered else messages)
    return Sample(ordered_id(), variables, prompt, Reply(turns[-1]["content"] if answered else ""))


def as_case(test_case: AnyTestCase, sample: Sample, checks: tuple[Check, ...]) -> Case:
    given = {name: sample.vars[name] for name in _GIVEN if name in sample.vars}
    metadata = sample.vars.get("metadata", {}) | ({"tags": sample.vars["tags"]} if test_case.tags else {})
    return Case(given, checks, _whole(test_case.name or ""), metadata=metadata)


def as_test_case(sample: Sample) -> LLMTestCase:
    """For a custom metric that is run on a sample from elsewhere, such as a labelled one."""
    variables = sample.vars
    fields: dict[str, Any] = {name: variables.get(name) for name in ("expected_output", "metadata", "tags")}
    for name in ("context", "retrieval_context"):
        fields[name] = [variables[name]] if isinstance(variables.get(name), str) else variables.get(name)
    for name in {"tools_called", "expected_tools"} & variables.keys():
        fields[name] = [ToolCall(**call) for call in variables[name]]
    return LLMTestCase(input=variables.get("input") or sample.prompt, actual_output=sample.text, **fields)
