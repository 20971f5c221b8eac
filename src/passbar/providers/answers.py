"""The output that checks see, made in one way from whatever any model API answered."""

import re
from typing import Any

from passbar.core.results import Reply, Usage
from passbar.core.text import NOT_JSON, parse_json
from passbar.providers.errors import ProviderError

_INLINE_REASONING = re.compile(r"\s*<(think|thinking|reasoning)>(.*?)(?:</\1>\s*|\Z)", re.DOTALL)


def model_reply(
    text: str,
    shaping: dict[str, Any],
    usage: Usage,
    *,
    model: str | None,
    finish_reason: str | None,
    reasoning: str | None = None,
    tool_calls: list[dict[str, Any]] | None = None,
    logprobs: list[dict[str, Any]] | None = None,
    refused: bool = False,
) -> Reply:
    """promptfoo puts reasoning before the answer unless `showThinking` is false, and suites rely on it."""
    shown = shaping.get("showThinking") is not False and not shaping.get("parsed")
    output: Any = f"Thinking: {reasoning}\n\n{text}" if text and reasoning and shown else text
    if inline := _INLINE_REASONING.match(text):
        reasoning = reasoning or inline[2].strip()
        if not shown:
            output = text = text[inline.end() :]
            logprobs = _after(logprobs or [], inline.end())
    if tool_calls:
        output = output if text.strip() else tool_calls
        finish_reason = "tool_calls" if finish_reason == "stop" else finish_reason
    if shaping.get("parsed") and (parsed := parse_json(text)) not in (NOT_JSON, None):
        output = parsed
    return Reply(
        output,
        usage,
        model=model,
        finish_reason=finish_reason,
        refused=refused or finish_reason == "content_filter",
        reasoning=reasoning or None,
        tool_calls=tool_calls or [],
        logprobs=logprobs or [],
    )


def _after(tokens: list[dict[str, Any]], characters: int) -> list[dict[str, Any]]:
    for index, token in enumerate(tokens):
        characters -= len(token.get("token", ""))
        if characters < 0:
            return tokens[index:]
    return []


def no_answer(stop_reason: str) -> ProviderError:
    """A stop that says the text is not an answer. Another try may give one."""
    return ProviderError(f"the model stopped with {stop_reason}, before it had an answer", "transient")
