"""The `{output, tokenUsage, cost, ...}` object that users' scripts return, as a Reply."""

from typing import Any

import msgspec

from passbar.core.results import Reply, Usage
from passbar.core.text import as_text, quoted
from passbar.providers.errors import ProviderError


class _Tokens(msgspec.Struct):
    prompt: int | None = None
    completion: int | None = None
    total: int | None = None
    cached: int | None = None


class _Returned(msgspec.Struct, rename="camel"):
    output: Any = None
    error: Any = None
    token_usage: _Tokens | None = None
    cost: float | None = None
    latency_ms: float | None = None
    model: str | None = None
    finish_reason: str | None = None
    is_refusal: bool | None = None
    log_probs: list[float] | None = None
    session_id: str | int | None = None
    metadata: dict[str, Any] | None = None


def reply_from(returned: Any) -> Reply:
    if not isinstance(returned, dict):
        raise ProviderError(f'the script returned {quoted(returned)}. Return {{"output": ...}} or {{"error": ...}}.')
    try:
        fields = msgspec.convert(returned, _Returned, strict=False)
    except msgspec.ValidationError as error:
        raise ProviderError(f"the script's result is not valid: {error}") from None
    if fields.error:
        raise ProviderError(as_text(fields.error))
    if fields.output is None:
        raise ProviderError("the script returned no output")
    tokens = fields.token_usage or _Tokens()
    prompt_tokens = tokens.prompt or 0
    return Reply(
        fields.output,
        Usage(prompt_tokens, tokens.completion or max((tokens.total or 0) - prompt_tokens, 0), tokens.cached or 0),
        cost=fields.cost,
        latency_ms=fields.latency_ms or 0,
        model=fields.model,
        finish_reason=fields.finish_reason,
        refused=bool(fields.is_refusal),
        logprobs=[{"logprob": logprob} for logprob in fields.log_probs or ()],
        metadata=(fields.metadata or {}) | ({"sessionId": str(fields.session_id)} if fields.session_id else {}),
    )
