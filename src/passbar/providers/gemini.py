"""Gemini's generateContent and embedding APIs, as Google AI Studio serves them."""

import mimetypes
import re
from typing import Any, ClassVar

from passbar.core.plan import ProviderSpec
from passbar.core.results import Reply, Usage
from passbar.core.text import parse_json
from passbar.providers.addressing import base_url, split_id
from passbar.providers.answers import model_reply, no_answer
from passbar.providers.base import Provider, Request, Surroundings, providers
from passbar.providers.messages import Media, Part, ToolCall, ToolResult, as_turns
from passbar.providers.model_api import Endpoint, ModelApi, picked, stop_list
from passbar.providers.tools import reply_schema, split_tools, tool_call, tool_choice, wants_json
from passbar.providers.transport import Response

_GENERATION = {
    "max_tokens": "maxOutputTokens", "temperature": "temperature", "top_p": "topP", "top_k": "topK", "seed": "seed",
    "presence_penalty": "presencePenalty", "frequency_penalty": "frequencyPenalty", "logprobs": "responseLogprobs",
    "top_logprobs": "logprobs", "thinkingConfig": "thinkingConfig", "responseMimeType": "responseMimeType",
}  # fmt: skip
_SENT_AS_GIVEN = ("safetySettings", "toolConfig", "cachedContent", "labels")
_FILTERED = ("SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "MODEL_ARMOR", "IMAGE_SAFETY")
_FINISH_REASONS = {"STOP": "stop", "MAX_TOKENS": "length", "CONTINUATION": "length"}
_FINISH_REASONS |= dict.fromkeys(_FILTERED, "content_filter")
_RETRY_DELAY = re.compile(r'"retryDelay":\s*"(\d+(?:\.\d+)?)s"')
# What Google documents for a function call that the model did not make itself, and so did not sign.
_UNSIGNED = "skip_thought_signature_validator"


class GoogleApi(ModelApi):
    def wait_after(self, response: Response) -> float | None:
        in_body = _RETRY_DELAY.search(response.text())
        return float(in_body[1]) if in_body else response.retry_after()


class Gemini(GoogleApi):
    settings = (
        *_GENERATION, *_SENT_AS_GIVEN, "stop", "generationConfig", "systemInstruction", "response_format",
        "responseSchema", "tools", "tool_choice",
    )  # fmt: skip
    aliases: ClassVar = {"maxOutputTokens": "max_tokens", "topP": "top_p", "topK": "top_k", "stopSequences": "stop"}

    def body(self, request: Request, settings: dict[str, Any]) -> dict[str, Any]:
        body = _conversation(request.prompt, settings.get("systemInstruction")) | picked(settings, _SENT_AS_GIVEN)
        generation = picked(settings, _GENERATION) | settings.get("generationConfig", {})
        generation |= stop_list(settings, "stopSequences")
        if schema := settings.get("responseSchema"):
            schema = parse_json(schema) if isinstance(schema, str) else schema
            generation |= {"responseMimeType": "application/json", "responseSchema": dict(schema)}
        if wants_json(settings):
            generation["responseMimeType"] = "application/json"
            if schema := reply_schema(settings):
                generation = {name: value for name, value in generation.items() if name != "responseSchema"}
                generation["responseJsonSchema"] = schema
        if generation:
            body["generationConfig"] = generation
        if settings.get("tools"):
            functions, others = split_tools(settings["tools"])
            names = {"name": "name", "description": "description", "parameters": "parametersJsonSchema"}
            declared = [picked(function, names) for function in functions]
            body["tools"] = [{"functionDeclarations": declared}] * bool(declared) + others
        mode, name = tool_choice(settings.get("tool_choice"))
        if mode:
            calling: dict[str, Any] = {"mode": "ANY" if mode == "required" else mode.upper()}
            body["toolConfig"] = {"functionCallingConfig": calling | ({"allowedFunctionNames": [name]} if name else {})}
        return body

    def parse(self, answer: Any, shaping: dict[str, Any]) -> Reply:
        usage, model = _usage(answer.get("usageMetadata") or {}), answer.get("modelVersion")
        if not answer.get("candidates"):
            reason = answer["promptFeedback"]["blockReason"]
            return Reply(
                "", usage, model=model, finish_reason="content_filter", refused=True, metadata={"blockReason": reason}
            )
        candidate = answer["candidates"][0]
        stop_reason = candidate.get("finishReason", "STOP")
        if stop_reason not in _FINISH_REASONS:
            raise no_answer(stop_reason)
        parts = (candidate.get("content") or {}).get("parts") or []
        if not parts and stop_reason == "STOP":
            raise no_answer("no content")
        calls = [part["functionCall"] for part in parts if "functionCall" in part]
        return model_reply(
            "".join(part.get("text", "") for part in parts if not part.get("thought")),
            shaping,
            usage,
            model=model,
            finish_reason=_FINISH_REASONS[stop_reason],
            reasoning="\n".join(part.get("text", "") for part in parts if part.get("thought")),
            tool_calls=[tool_call(call.get("id"), call["name"], call.get("args")) for call in calls],
            logprobs=_logprobs(candidate.get("logprobsResult") or {}),
        )


def _conversation(prompt: str, instruction: Any) -> dict[str, Any]:
    native = parse_json(prompt) if '"parts"' in prompt else None
    if isinstance(native, list) and all(isinstance(item, dict) and "parts" in item for item in native):
        native = {"contents": native} if all(item.get("role") != "system" for item in native) else None
    if isinstance(native, dict) and "contents" in native:
        contents = native["contents"]
        system = _instruction_parts(native.get("systemInstruction") or native.get("system_instruction"))
    else:
        turns = [(role, [_part(part) for part in parts]) for role, parts in as_turns(prompt)]
        contents = [{"role": "user" if r == "user" else "model", "parts": parts} for r, parts in turns if r != "system"]
        system = [part for role, parts in turns if role == "system" for part in parts]
    system = _instruction_parts(instruction) + system
    return {"contents": contents, "systemInstruction": {"parts": system}} if system else {"contents": contents}


def _instruction_parts(instruction: Any) -> list[Any]:
    parts = [{"text": instruction}] if isinstance(instruction, str) else instruction["parts"] if instruction else []
    return parts if isinstance(parts, list) else [parts]


def _part(part: Part) -> dict[str, Any]:
    match part:
        case str():
            return {"text": part}
        case Media(url, media_type, data):
            if data:
                return {"inlineData": {"mimeType": media_type, "data": data}}
            return {"fileData": {"fileUri": url, "mimeType": mimetypes.guess_type(url)[0] or "image/jpeg"}}
        case ToolCall():
            return {"functionCall": {"name": part.name, "args": part.arguments}, "thoughtSignature": _UNSIGNED}
        case ToolResult():
            return {"functionResponse": {"name": part.name, "response": {"output": part.text}}}
        case _:
            return {"text": part["text"]} if part.get("type") == "text" else part


def _usage(usage: dict[str, Any]) -> Usage:
    # Gemini counts thinking apart from the rest of the output.
    thoughts = usage.get("thoughtsTokenCount", 0)
    prompt = usage.get("promptTokenCount", 0) + usage.get("toolUsePromptTokenCount", 0)
    output = usage.get("candidatesTokenCount", 0) + thoughts
    return Usage(prompt, output, usage.get("cachedContentTokenCount", 0), reasoning=thoughts)


def _logprobs(result: dict[str, Any]) -> list[dict[str, Any]]:
    def token(candidate: dict[str, Any]) -> dict[str, Any]:
        # Google's JSON leaves out a field that is zero.
        return {"token": candidate.get("token", ""), "logprob": candidate.get("logProbability", 0.0)}

    rivals = (step.get("candidates", ()) for step in result.get("topCandidates", ()))
    return [
        token(chosen) | {"top_logprobs": [token(rival) for rival in next(rivals, ())]}
        for chosen in result.get("chosenCandidates", ())
    ]


class GeminiEmbedding(GoogleApi):
    settings = ("taskType", "outputDimensionality")
    aliases: ClassVar = {"dimensions": "outputDimensionality"}
    embeds = True

    def body(self, request: Request, settings: dict[str, Any]) -> dict[str, Any]:
        content = {"model": f"models/{self.model}", "content": {"parts": [{"text": request.prompt}]}}
        return {"requests": [content | picked(settings, self.settings)]}

    def parse(self, answer: Any, shaping: dict[str, Any]) -> Reply:
        return Reply(answer["embeddings"][0]["values"], _usage(answer.get("usageMetadata") or {}), model=self.model)


def google(spec: ProviderSpec, surroundings: Surroundings) -> Provider:
    api, model = split_id(spec, ("chat", "embedding"), "chat")
    model = model.removeprefix("models/")
    public = "https://generativelanguage.googleapis.com"
    base = base_url(spec, surroundings, ["GOOGLE_API_BASE_URL"], public, ["GOOGLE_API_HOST", "PALM_API_HOST"])
    kind, method = (GeminiEmbedding, "batchEmbedContents") if api == "embedding" else (Gemini, "generateContent")
    # Only v1beta has aliases such as gemini-flash-latest.
    url = f"{base}/{spec.config.get('apiVersion', 'v1beta')}/models/{model}:{method}"
    provider = kind(spec, surroundings, Endpoint("google", model, url, ["apiVersion"]))
    if key := provider.find_key("GOOGLE_API_KEY", "GEMINI_API_KEY", "PALM_API_KEY"):
        provider.headers["x-goog-api-key"] = key
    return provider


for _prefix in ("google", "gemini", "palm"):
    providers.add(_prefix, google)
