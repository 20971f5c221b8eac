"""Amazon Bedrock: the Converse API for every text model, and InvokeModel for embeddings."""

import re
from typing import Any, ClassVar
from urllib.parse import quote

from passbar.core.plan import ProviderSpec
from passbar.core.results import Reply, Usage
from passbar.core.text import json_text
from passbar.providers.addressing import base_url, setting, split_id
from passbar.providers.answers import model_reply, no_answer
from passbar.providers.anthropic import FINISH_REASONS, fit_to_claude, schema_only
from passbar.providers.aws_signing import CREDENTIAL_SETTINGS, AwsSigner
from passbar.providers.base import Provider, Request, Surroundings, providers
from passbar.providers.messages import Media, Part, ToolCall, ToolResult, as_turns, inline_data
from passbar.providers.model_api import Endpoint, ModelApi, picked, stop_list
from passbar.providers.tools import split_tools, tool_call, tool_choice
from passbar.providers.transport import Response

_INFERENCE = {"max_tokens": "maxTokens", "temperature": "temperature", "top_p": "topP"}
_SENT_AS_GIVEN = ("toolConfig", "guardrailConfig", "performanceConfig", "serviceTier", "requestMetadata")
_GUARDRAIL = ("guardrailIdentifier", "guardrailVersion", "trace")
_FINISH_REASONS = FINISH_REASONS | dict.fromkeys(("guardrail_intervened", "content_filtered"), "content_filter")
_ARN_REGION = re.compile(r"arn:[\w-]+:bedrock:([\w-]+):")


class Converse(ModelApi):
    path = "converse"
    settings = (
        *_INFERENCE, *_SENT_AS_GIVEN, *_GUARDRAIL, "stop", "inferenceConfig", "additionalModelRequestFields", "top_k",
        "thinking", "reasoningConfig", "effort", "tools", "tool_choice", "response_format", "anthropic_version",
    )  # fmt: skip
    # Suites written for InvokeModel spell these as each model's maker does.
    aliases: ClassVar = {
        **dict.fromkeys(("maxTokens", "max_new_tokens", "max_gen_len", "max_completion_tokens"), "max_tokens"),
        **dict.fromkeys(("stopSequences", "stop_sequences"), "stop"),
        **dict.fromkeys(("interfaceConfig", "textGenerationConfig"), "inferenceConfig"),
        "topP": "top_p",
        "toolChoice": "tool_choice",
        "output_format": "response_format",
    }

    def body(self, request: Request, settings: dict[str, Any]) -> dict[str, Any]:
        chosen, grouped = self.chosen_settings(request), settings.get("inferenceConfig", {})
        grouped = {(self.aliases | {"maxTokenCount": "max_tokens"}).get(k, k): value for k, value in grouped.items()}
        settings = settings | grouped
        if "claude" in self.model or "thinking" in settings:
            settings = fit_to_claude(settings, chosen | grouped)
        body = _conversation(request.prompt) | picked(settings, _SENT_AS_GIVEN)
        inference = picked(settings, _INFERENCE)
        inference |= stop_list(settings, "stopSequences")
        output = picked(settings, ["effort"])
        if schema := schema_only(settings, "Bedrock"):
            described = {"name": settings["response_format"]["json_schema"]["name"], "schema": json_text(schema)}
            output["textFormat"] = {"type": "json_schema", "structure": {"jsonSchema": described}}
        additional = picked(settings, ("thinking", "reasoningConfig", "top_k"))
        additional |= settings.get("additionalModelRequestFields", {})
        sections = {"inferenceConfig": inference, "outputConfig": output, "additionalModelRequestFields": additional}
        if "guardrailIdentifier" in settings:
            guardrail = {name: str(value) for name, value in picked(settings, _GUARDRAIL).items()}
            sections["guardrailConfig"] = {"guardrailVersion": "DRAFT"} | guardrail
            sections["guardrailConfig"] |= {"trace": guardrail["trace"].lower()} if "trace" in guardrail else {}
        if settings.get("tools"):
            sections["toolConfig"] = _tool_config(settings["tools"], settings.get("tool_choice"))
        return body | {name: section for name, section in sections.items() if section}

    def advice(self, response: Response) -> str:
        needs_profile = "on-demand throughput" in response.text()
        return f" Use an inference profile, such as bedrock:us.{self.model}." * needs_profile

    def parse(self, answer: Any, shaping: dict[str, Any]) -> Reply:
        stop_reason, usage = answer["stopReason"], answer.get("usage") or {}
        if stop_reason.startswith("malformed"):
            raise no_answer(stop_reason)
        blocks = answer["output"]["message"]["content"]
        thoughts = [block["reasoningContent"].get("reasoningText") for block in blocks if "reasoningContent" in block]
        calls = [block["toolUse"] for block in blocks if "toolUse" in block]
        read, written = usage.get("cacheReadInputTokens") or 0, usage.get("cacheWriteInputTokens") or 0
        return model_reply(
            "".join(block.get("text", "") for block in blocks),
            shaping,
            Usage(usage.get("inputTokens", 0) + read + written, usage.get("outputTokens", 0), read, written),
            # The reply names no model, unless a prompt router chose one.
            model=answer.get("trace", {}).get("promptRouter", {}).get("invokedModelId") or self.model,
            finish_reason=_FINISH_REASONS.get(stop_reason, stop_reason),
            reasoning="\n".join(thought["text"] for thought in thoughts if thought),
            tool_calls=[tool_call(call["toolUseId"], call["name"], call["input"]) for call in calls],
        )


def _conversation(prompt: str) -> dict[str, Any]:
    system: list[Any] = []
    messages: list[dict[str, Any]] = []
    for role, parts in as_turns(prompt):
        blocks = [_block(part) for part in parts]
        if role == "system":
            system += blocks
        elif messages and messages[-1]["role"] == role:
            # Converse needs the roles to alternate.
            messages[-1]["content"] += blocks
        else:
            messages.append({"role": role, "content": blocks})
    return {"messages": messages, "system": system} if system else {"messages": messages}


def _block(part: Part) -> dict[str, Any]:
    match part:
        case str():
            return {"text": part}
        case Media():
            form, source = part.media_type.rpartition("/")[2], {"bytes": inline_data(part, "Bedrock")}
            if form == "pdf":
                return {"document": {"format": form, "name": "document", "source": source}}
            return {"image": {"format": form.replace("jpg", "jpeg"), "source": source}}
        case ToolCall():
            return {"toolUse": {"toolUseId": part.id, "name": part.name, "input": part.arguments}}
        case ToolResult():
            return {"toolResult": {"toolUseId": part.id, "content": [{"text": part.text}]}}
        case _:
            return {"text": part["text"]} if part.get("type") == "text" else part


def _tool_config(tools: Any, choice: Any) -> dict[str, Any]:
    (functions, others), (mode, name) = split_tools(tools), tool_choice(choice)
    # Converse has no way to offer tools and forbid their use.
    if mode == "none":
        return {}
    specs = [
        picked(f, ("name", "description", "strict")) | {"inputSchema": {"json": f["parameters"]}} for f in functions
    ]
    config: dict[str, Any] = {"tools": [{"toolSpec": spec} for spec in specs] + others}
    if choice:
        plain = {"any" if mode == "required" else mode: {}} if mode else choice
        config["toolChoice"] = {"tool": {"name": name}} if name else plain
    return config


class BedrockEmbedding(ModelApi):
    """Titan's body, or Cohere's for its models."""

    path = "invoke"
    settings = ("dimensions", "normalize", "input_type")
    embeds = True

    def body(self, request: Request, settings: dict[str, Any]) -> dict[str, Any]:
        if "cohere." in self.model:
            return {"texts": [request.prompt], "input_type": settings.get("input_type", "search_document")}
        return {"inputText": request.prompt} | picked(settings, ("dimensions", "normalize"))

    def parse(self, answer: Any, shaping: dict[str, Any]) -> Reply:
        vectors = answer.get("embeddings") or [answer["embedding"]]
        vector = (vectors["float"] if isinstance(vectors, dict) else vectors)[0]
        return Reply(vector, Usage(answer.get("inputTextTokenCount") or 0), model=self.model)


def bedrock(spec: ProviderSpec, surroundings: Surroundings) -> Provider:
    api, model = split_id(spec, ("converse", "completion", "embedding"), "converse")
    signer = AwsSigner(spec, surroundings)
    in_arn = _ARN_REGION.match(model)
    region = spec.config.get("region") or (in_arn and in_arn[1])
    region = region or setting(spec, surroundings, "region", "AWS_BEDROCK_REGION", "AWS_REGION", "AWS_DEFAULT_REGION")
    signer.region = region or signer.region_of_profile() or "us-east-1"
    public = f"https://bedrock-runtime.{signer.region}.amazonaws.com" + ".cn" * signer.region.startswith("cn-")
    default = setting(spec, surroundings, "endpoint", "AWS_ENDPOINT_URL_BEDROCK_RUNTIME") or public
    kind = BedrockEmbedding if api == "embedding" else Converse
    url = f"{base_url(spec, surroundings, (), default)}/model/{quote(model, safe='')}/{kind.path}"
    own_settings = (*CREDENTIAL_SETTINGS, "region", "endpoint", "inferenceModelType")
    provider = kind(spec, surroundings, Endpoint("aws", model, url, own_settings))
    names_identity = spec.config.keys() & CREDENTIAL_SETTINGS
    if not names_identity and (key := provider.find_key("AWS_BEARER_TOKEN_BEDROCK", required=False)):
        provider.headers["authorization"] = f"Bearer {key}"
    else:
        signer.require_botocore()
        provider.signer = signer.sign
    return provider


providers.add("bedrock", bedrock)
