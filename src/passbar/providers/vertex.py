"""Vertex AI: Gemini, Claude and embedding models in a Google Cloud project."""

import asyncio
import math
from datetime import UTC
from functools import partial
from importlib.util import find_spec
from typing import Any

from passbar.core.errors import PassbarError, install_hint
from passbar.core.files import FILE_PREFIX, read_text
from passbar.core.plan import ProviderSpec
from passbar.core.results import Reply, Usage
from passbar.core.text import parse_json
from passbar.providers.addressing import base_url, setting, split_id
from passbar.providers.anthropic import AnthropicMessages
from passbar.providers.base import Provider, Request, Surroundings, providers
from passbar.providers.errors import ProviderError
from passbar.providers.gemini import Gemini, GeminiEmbedding
from passbar.providers.model_api import Endpoint, ModelApi, picked
from passbar.providers.tokens import Grant, Token

_SCOPES = ["https://www.googleapis.com/auth/cloud-platform"]
_OWN_SETTINGS = ("projectId", "region", "apiVersion", "credentials", "keyFilename", "publisher", "anthropic_version")


class VertexClaude(AnthropicMessages):
    def body(self, request: Request, settings: dict[str, Any]) -> dict[str, Any]:
        body = super().body(request, settings)
        del body["model"]
        return body | {"anthropic_version": settings.get("anthropic_version", "vertex-2023-10-16")}


class VertexGeminiEmbedding(GeminiEmbedding):
    def body(self, request: Request, settings: dict[str, Any]) -> dict[str, Any]:
        config = picked(settings, self.settings)
        return {"content": {"parts": [{"text": request.prompt}]}} | ({"embedContentConfig": config} if config else {})

    def parse(self, answer: Any, shaping: dict[str, Any]) -> Reply:
        return super().parse(answer | {"embeddings": [answer["embedding"]]}, shaping)


class VertexTextEmbedding(GeminiEmbedding):
    def body(self, request: Request, settings: dict[str, Any]) -> dict[str, Any]:
        instance = {"content": request.prompt} | picked(settings, {"taskType": "task_type"})
        # By default, text past the model's limit is dropped without a word.
        parameters = {"autoTruncate": False} | picked(settings, ["outputDimensionality"])
        return {"instances": [instance], "parameters": parameters}

    def parse(self, answer: Any, shaping: dict[str, Any]) -> Reply:
        found = answer["predictions"][0]["embeddings"]
        return Reply(found["values"], Usage(int(found.get("statistics", {}).get("token_count", 0))), model=self.model)


def _model_api(api: str, model: str) -> tuple[type[ModelApi], str, str]:
    """The adapter, the publisher and the method."""
    if api == "embedding":
        if "gemini" in model:
            return VertexGeminiEmbedding, "google", "embedContent"
        return VertexTextEmbedding, "google", "predict"
    return (VertexClaude, "anthropic", "rawPredict") if "claude" in model else (Gemini, "google", "generateContent")


def _host(region: str) -> str:
    if region in ("us", "eu"):
        return f"https://aiplatform.{region}.rep.googleapis.com"
    return "https://aiplatform.googleapis.com" if region == "global" else f"https://{region}-aiplatform.googleapis.com"


def _credentials_file(spec: ProviderSpec, surroundings: Surroundings) -> dict[str, Any] | None:
    given = spec.config.get("credentials") or setting(
        spec, surroundings, "keyFilename", "GOOGLE_APPLICATION_CREDENTIALS"
    )
    if isinstance(given, str):
        is_inline = given.lstrip().startswith("{")
        given = parse_json(given if is_inline else read_text(surroundings.folder / given.removeprefix(FILE_PREFIX)))
    if given is not None and not isinstance(given, dict):
        raise PassbarError(f"the credentials of {spec.id} are not a JSON key file.")
    return given


def _fetch_token(key_file: dict[str, Any] | None) -> Grant:
    import google.auth
    from google.auth.exceptions import GoogleAuthError, TransportError
    from google.auth.transport.requests import Request as GoogleRequest

    auth: Any = google.auth
    try:
        credentials, _ = auth.load_credentials_from_dict(key_file, _SCOPES) if key_file else auth.default(_SCOPES)
        credentials.refresh(GoogleRequest())
    except (GoogleAuthError, ValueError) as error:
        fault: Any = "transient" if isinstance(error, TransportError) else "fatal"
        raise ProviderError(f"no Google Cloud token: {error}", fault) from None
    return credentials.token, credentials.expiry.replace(tzinfo=UTC).timestamp() if credentials.expiry else math.inf


def vertex(spec: ProviderSpec, surroundings: Surroundings) -> Provider:
    api, model = split_id(spec, ("chat", "embedding"), "chat")
    kind, publisher, method = _model_api(api, model)
    if kind is Gemini and model.startswith(("llama", "meta/", "mistral", "codestral")):
        raise PassbarError(
            f"vertex runs Gemini and Claude, not {model}. Use openai:chat:MODEL with Vertex's OpenAI address."
        )
    find = partial(setting, spec, surroundings)
    has_key = find("apiKey", spec.config.get("apiKeyEnvar", "VERTEX_API_KEY")) and "credentials" not in spec.config
    key_file = None if has_key else _credentials_file(spec, surroundings)
    project = find("projectId", "VERTEX_PROJECT_ID", "GOOGLE_PROJECT_ID", "GOOGLE_CLOUD_PROJECT")
    project = project or (key_file and (key_file.get("project_id") or key_file.get("quota_project_id")))
    if not (project or has_key):
        raise PassbarError(f"{spec.id} needs config.projectId or GOOGLE_CLOUD_PROJECT, or else VERTEX_API_KEY.")
    region = find("region", "VERTEX_REGION", "GOOGLE_CLOUD_LOCATION")
    region = region or ("us-central1" if kind is VertexTextEmbedding and project else "global")
    base = base_url(spec, surroundings, (), _host(region), ["VERTEX_API_HOST"])
    place = f"/projects/{project}/locations/{region}" if project else ""
    version, publisher = find("apiVersion", "VERTEX_API_VERSION") or "v1", find("publisher") or publisher
    url = f"{base}/{version}{place}/publishers/{publisher}/models/{model}:{method}"
    provider = kind(spec, surroundings, Endpoint("google", model, url, _OWN_SETTINGS))
    if has_key:
        provider.headers["x-goog-api-key"] = provider.find_key("VERTEX_API_KEY") or ""
    elif find_spec("google") and find_spec("google.auth"):
        surroundings.secrets.learn(key_file or {})
        provider.signer = Token(partial(asyncio.to_thread, _fetch_token, key_file), surroundings.secrets).bearer
    else:
        raise PassbarError(f"{spec.id} needs VERTEX_API_KEY, or google-auth. {install_hint('vertex')}")
    return provider


providers.add("vertex", vertex)
