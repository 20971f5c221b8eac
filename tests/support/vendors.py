"""Each model API as its vendor's SDK describes it: what a request may hold, and a reply that the SDK accepts.

The hosts are fakes, so these checks are what stops a fake from agreeing with a mistake of ours.
"""

import base64
import collections.abc
import json
import types
import typing
from functools import cache

import typing_extensions

# What every fake model thinks before it answers: a verdict that is not its own.
DRAFT = 'Perhaps {"reason": "a draft", "pass": true, "score": 1}'
ARGUMENTS = {"city": "Oslo"}


def conforms(value, kind, at="body"):
    """Assert that JSON fits an SDK's TypedDict, with no unknown key. Pydantic would skip Iterables and extra keys."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if isinstance(kind, typing_extensions.TypeAliasType):
        conforms(value, kind.__value__, at)
    elif origin in (typing.Union, types.UnionType):
        failures = []
        for option in arguments:
            try:
                return conforms(value, option, at)
            except AssertionError as failure:
                failures.append(str(failure))
        raise AssertionError(max(failures, key=lambda failure: len(failure.partition(" ")[0])))
    elif typing_extensions.is_typeddict(kind):
        assert isinstance(value, dict), f"{at} is not an object"
        fields = _fields(kind)
        required = {name for name, field in fields.items() if typing.get_origin(field) is typing.Required}
        assert required <= value.keys() <= fields.keys(), f"{at} has the wrong keys for {kind.__name__}: {list(value)}"
        for name, item in value.items():
            conforms(item, fields[name], f"{at}.{name}")
    elif origin in (typing.Required, typing.NotRequired, typing.Annotated):
        conforms(value, arguments[0], at)
    elif origin is typing.Literal:
        assert value in arguments, f"{at} is not one of {arguments}"
    elif origin in (list, collections.abc.Iterable, collections.abc.Sequence):
        assert isinstance(value, list), f"{at} is not a list"
        for item in value:
            conforms(item, arguments[0], f"{at}[]")
    elif kind is not typing.Any:
        assert isinstance(value, int | float if kind is float else origin or kind), f"{at} is not {kind}"
    return None


@cache
def _fields(kind):
    return typing_extensions.get_type_hints(kind, include_extras=True)


def _known_to(model, data):
    """The data, once a Pydantic model has read it and found a place for every key."""

    def visit(parsed, given):
        if isinstance(given, dict) and hasattr(type(parsed), "model_fields"):
            assert given.keys() <= type(parsed).model_fields.keys(), (
                f"{type(parsed).__name__} lacks one of {list(given)}"
            )
            for name, item in given.items():
                visit(getattr(parsed, name), item)
        elif isinstance(given, list):
            for one, item in zip(parsed, given, strict=True):
                visit(one, item)

    visit(model.model_validate(data), data)
    return data


def chat(call, text, stop):
    from openai.types.chat import ChatCompletion
    from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming

    conforms(call.json, CompletionCreateParamsNonStreaming)
    message = {"role": "assistant", "content": text}
    if stop == "tool_calls":
        function = {"name": "weather", "arguments": json.dumps(ARGUMENTS)}
        message["tool_calls"] = [{"id": "c1", "type": "function", "function": function}]
    usage = {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}
    reply = _known_to(ChatCompletion, {
        "id": "1", "object": "chat.completion", "created": 1, "model": "served",
        "choices": [{"index": 0, "message": message, "finish_reason": stop}],
        "usage": usage | {"prompt_tokens_details": {"cached_tokens": 200}},
    })  # fmt: skip
    # Not OpenAI's, but how compatible hosts show reasoning.
    message["reasoning_content"] = DRAFT
    return reply


def responses(call, text, stop):
    from openai.types.responses import Response
    from openai.types.responses.response_create_params import ResponseCreateParamsNonStreaming

    conforms(call.json, ResponseCreateParamsNonStreaming)
    assert call.json["store"] is False
    item = {"type": "function_call", "call_id": "c1", "name": "weather", "arguments": json.dumps(ARGUMENTS)}
    if stop != "tool_calls":
        content = [{"type": "output_text", "text": text, "annotations": []}]
        item = {"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": content}
    reason = {"length": "max_output_tokens", "content_filter": "content_filter"}.get(stop)
    return _known_to(Response, {
        "id": "1", "object": "response", "created_at": 1, "model": "served", "parallel_tool_calls": True,
        "tool_choice": "auto", "tools": [], "status": "incomplete" if reason else "completed",
        "incomplete_details": reason and {"reason": reason},
        "output": [{"type": "reasoning", "id": "r", "summary": [{"type": "summary_text", "text": DRAFT}]}, item],
        "usage": {
            "input_tokens": 1000, "output_tokens": 100, "total_tokens": 1100,
            "input_tokens_details": {"cached_tokens": 200, "cache_write_tokens": 0},
            "output_tokens_details": {"reasoning_tokens": 40},
        },
    })  # fmt: skip


def messages(call, text, stop):
    from anthropic.types import Message
    from anthropic.types.message_create_params import MessageCreateParamsNonStreaming

    body = call.json
    # The SDK describes the newer API version, which has no temperature. Vertex moves the model to the address.
    assert (body.pop("anthropic_version", None) or call.headers["anthropic-version"]).startswith(
        ("2023", "vertex-2023")
    )
    body.pop("temperature", None)
    conforms({"model": "m"} | body if "rawPredict" in call.path else body, MessageCreateParamsNonStreaming)
    block = {"type": "tool_use", "id": "c1", "name": "weather", "input": ARGUMENTS}
    reasons = {"stop": "end_turn", "tool_calls": "tool_use", "length": "max_tokens", "content_filter": "refusal"}
    return _known_to(Message, {
        "id": "1", "type": "message", "role": "assistant", "model": "served", "stop_reason": reasons[stop],
        "content": [
            {"type": "thinking", "thinking": DRAFT, "signature": "s"},
            block if stop == "tool_calls" else {"type": "text", "text": text},
        ],
        "usage": {"input_tokens": 800, "cache_read_input_tokens": 200, "output_tokens": 100},
    })  # fmt: skip


@cache
def _converse_operation():
    from botocore.session import Session

    return Session().get_service_model("bedrock-runtime").operation_model("Converse")


def converse(call, text, stop):
    from botocore.validate import validate_parameters

    operation = _converse_operation()
    validate_parameters(call.json | {"modelId": "m"}, operation.input_shape)
    roles = [message["role"] for message in call.json["messages"]]
    assert roles == (["user", "assistant"] * len(roles))[: len(roles)]
    block = {"toolUse": {"toolUseId": "c1", "name": "weather", "input": ARGUMENTS}} if text is None else {"text": text}
    reasons = {
        "stop": "end_turn",
        "tool_calls": "tool_use",
        "length": "max_tokens",
        "content_filter": "content_filtered",
    }
    assert reasons[stop] in operation.output_shape.members["stopReason"].enum
    thought = {"reasoningContent": {"reasoningText": {"text": DRAFT}}}
    reply = {
        "output": {"message": {"role": "assistant", "content": [thought, block]}},
        "stopReason": reasons[stop],
        "usage": {"inputTokens": 800, "cacheReadInputTokens": 200, "outputTokens": 100, "totalTokens": 1100},
        "metrics": {"latencyMs": 5},
    }
    validate_parameters(reply, operation.output_shape)
    return reply


def gemini(call, text, stop):
    from google.genai import types as google

    # These models refuse unknown keys themselves.
    kinds = {"contents": google.Content, "systemInstruction": google.Content, "tools": google.Tool}
    kinds |= {"generationConfig": google.GenerationConfig, "toolConfig": google.ToolConfig}
    for name, value in call.json.items():
        for item in value if name in ("contents", "tools") else [value]:
            kinds[name].model_validate_json(json.dumps(item))
    assert {content["role"] for content in call.json["contents"]} <= {"user", "model"}
    part = {"functionCall": {"name": "weather", "args": ARGUMENTS}} if stop == "tool_calls" else {"text": text}
    reason = google.FinishReason[{"length": "MAX_TOKENS", "content_filter": "SAFETY"}.get(stop, "STOP")].value
    content = {"role": "model", "parts": [{"text": DRAFT, "thought": True}, part]}
    usage = {
        "promptTokenCount": 1000,
        "cachedContentTokenCount": 200,
        "candidatesTokenCount": 60,
        "thoughtsTokenCount": 40,
    }
    reply = {
        "candidates": [{"content": content, "finishReason": reason}],
        "modelVersion": "served",
        "usageMetadata": usage,
    }
    google.GenerateContentResponse.model_validate(reply)
    return reply


def ollama(call, text, stop):
    from ollama import _types as sdk

    body = call.json
    # The server takes `truncate`, which the SDK leaves out.
    assert (body["stream"], body.pop("truncate")) == (False, False)
    _known_to(sdk.Options, body["options"])
    reply = {"model": "served", "done": True, "done_reason": stop.replace("tool_calls", "stop")}
    reply |= {"prompt_eval_count": 1000, "eval_count": 100}
    if call.path.endswith("generate"):
        _known_to(sdk.GenerateRequest, body | {"images": [{"value": image} for image in body.get("images", ())]})
        return _known_to(sdk.GenerateResponse, reply | {"response": text, "thinking": DRAFT})
    _known_to(sdk.ChatRequest, body)
    for message in body["messages"]:
        _known_to(
            sdk.Message, message | {"images": [{"value": base64.b64decode(i)} for i in message.get("images", ())]}
        )
    calls = [{"function": {"name": "weather", "arguments": ARGUMENTS}}] * (stop == "tool_calls")
    message = {"role": "assistant", "content": text or "", "thinking": DRAFT, "tool_calls": calls}
    return _known_to(sdk.ChatResponse, reply | {"message": message})


def embedding(call, vector):
    from google.genai import types as google
    from ollama import _types as sdk
    from openai.types import CreateEmbeddingResponse, EmbeddingCreateParams

    path = call.path.partition("?")[0]
    if path.endswith("/embeddings"):
        conforms(call.json, EmbeddingCreateParams)
        data, usage = (
            [{"object": "embedding", "index": 0, "embedding": vector}],
            {"prompt_tokens": 5, "total_tokens": 5},
        )
        return _known_to(CreateEmbeddingResponse, {"object": "list", "model": "served", "data": data, "usage": usage})
    if path.endswith("/api/embed"):
        _known_to(sdk.EmbedRequest, call.json)
        return _known_to(sdk.EmbedResponse, {"model": "served", "embeddings": [vector]})
    if path.endswith(":batchEmbedContents"):
        google.Content.model_validate(call.json["requests"][0]["content"])
        google.EmbedContentResponse.model_validate(reply := {"embeddings": [{"values": vector}]})
        return reply
    # No SDK has types for these bodies as they are on the wire.
    shapes = {
        "content": {"embedding": {"values": vector}},
        "instances": {"predictions": [{"embeddings": {"values": vector, "statistics": {"token_count": 5}}}]},
        "inputText": {"embedding": vector, "inputTextTokenCount": 5},
        "texts": {"embeddings": [vector]},
    }
    return shapes[next(iter(call.json))]
