"""Azure OpenAI: OpenAI's bodies, at a resource's own address and with a deployment for a model."""

from functools import partial
from urllib.parse import quote

from passbar.core.errors import PassbarError
from passbar.core.plan import ProviderSpec
from passbar.providers.addressing import base_url, setting, split_id
from passbar.providers.base import Provider, Surroundings, providers
from passbar.providers.hosts import APIS
from passbar.providers.model_api import Endpoint, ModelApi
from passbar.providers.tokens import Token, oauth_grant

API_VERSION = "2024-12-01-preview"
_HOST_VARIABLES = ("AZURE_API_HOST", "AZURE_OPENAI_API_HOST")
_URL_VARIABLES = ("AZURE_API_BASE_URL", "AZURE_OPENAI_API_BASE_URL", "AZURE_OPENAI_BASE_URL", "AZURE_OPENAI_ENDPOINT")
_OWN_SETTINGS = (
    "apiVersion", "azureClientId", "azureClientSecret", "azureTenantId", "azureAuthorityHost", "azureTokenScope",
)  # fmt: skip


def azure(spec: ProviderSpec, surroundings: Surroundings) -> Provider:
    api, deployment = split_id(spec, APIS, "chat")
    base = base_url(spec, surroundings, _URL_VARIABLES, "", _HOST_VARIABLES)
    if not base:
        raise PassbarError(f"{spec.id} needs the resource's address. Set config.apiHost or AZURE_API_HOST.")
    root, path = base.removesuffix("/openai/v1").removesuffix("/openai") + "/openai", APIS[api].path
    version = str(setting(spec, surroundings, "apiVersion", "OPENAI_API_VERSION") or "")
    if base.endswith("/openai/v1") or version in ("v1", "preview") or (api == "responses" and not version):
        url = f"{root}/v1/{path}" + "?api-version=preview" * (version == "preview")
    else:
        place = "" if api == "responses" else f"/deployments/{quote(deployment, safe='')}"
        url = f"{root}{place}/{path}?api-version={quote(version or API_VERSION, safe='')}"
    provider = APIS[api](spec, surroundings, Endpoint("azure", deployment, url, _OWN_SETTINGS, ["data_sources"]))
    _authorize(provider)
    return provider


def _authorize(provider: ModelApi) -> None:
    surroundings = provider.surroundings
    find = partial(setting, provider.spec, surroundings)
    tenant, client = find("azureTenantId", "AZURE_TENANT_ID"), find("azureClientId", "AZURE_CLIENT_ID")
    secret, token = find("azureClientSecret", "AZURE_CLIENT_SECRET"), provider.env.get("AZURE_OPENAI_AD_TOKEN")
    has_identity = bool(token or (tenant and client and secret))
    if key := provider.find_key("AZURE_API_KEY", "AZURE_OPENAI_API_KEY", required=not has_identity):
        provider.headers["api-key"] = key
    elif token:
        provider.headers["authorization"] = f"Bearer {token}"
    elif has_identity:
        authority = find("azureAuthorityHost", "AZURE_AUTHORITY_HOST") or "https://login.microsoftonline.com"
        scope = find("azureTokenScope", "AZURE_TOKEN_SCOPE") or "https://cognitiveservices.azure.com/.default"
        form = {"grant_type": "client_credentials", "client_id": client, "client_secret": secret, "scope": scope}
        url = f"{authority.rstrip('/')}/{tenant}/oauth2/v2.0/token"
        provider.signer = Token(partial(oauth_grant, surroundings.transport, url, form), surroundings.secrets).bearer


providers.add("azure", azure)
providers.add("azureopenai", azure)
