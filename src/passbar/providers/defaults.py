"""The judge and the embedding model for suites that name none: those of the first vendor whose key is set."""

from collections.abc import Mapping

DEFAULT_JUDGES = {
    "OPENAI_API_KEY": "openai:chat:gpt-5.4-mini",
    "ANTHROPIC_API_KEY": "anthropic:messages:claude-sonnet-4-6",
    "GEMINI_API_KEY": "google:gemini-3.8-flash",
    "GOOGLE_API_KEY": "google:gemini-3.8-flash",
    "MISTRAL_API_KEY": "mistral:mistral-large-latest",
    "AWS_BEARER_TOKEN_BEDROCK": "bedrock:global.anthropic.claude-sonnet-4-6",
}
DEFAULT_EMBEDDERS = {
    "OPENAI_API_KEY": "openai:embedding:text-embedding-3-large",
    "GEMINI_API_KEY": "google:embedding:gemini-embedding-001",
    "GOOGLE_API_KEY": "google:embedding:gemini-embedding-001",
    "MISTRAL_API_KEY": "mistral:embedding:mistral-embed",
    "AWS_BEARER_TOKEN_BEDROCK": "bedrock:embeddings:amazon.titan-embed-text-v2:0",
}
# Never chosen for the user, since its first use downloads it.
LOCAL_EMBEDDER = "transformers:feature-extraction:sentence-transformers/all-MiniLM-L6-v2"


def default_judge(env: Mapping[str, str]) -> str | None:
    return env.get("PASSBAR_JUDGE") or _by_key(DEFAULT_JUDGES, env) or _on_azure(env, "chat", "DEPLOYMENT_NAME")


def default_embedder(env: Mapping[str, str]) -> str | None:
    chosen = env.get("PASSBAR_EMBEDDER") or _by_key(DEFAULT_EMBEDDERS, env)
    return chosen or _on_azure(env, "embedding", "EMBEDDING_DEPLOYMENT_NAME")


def _by_key(defaults: Mapping[str, str], env: Mapping[str, str]) -> str | None:
    return next((provider for key, provider in defaults.items() if env.get(key)), None)


def _on_azure(env: Mapping[str, str], api: str, variable: str) -> str | None:
    """Azure has no model that every account can call, so the deployment must be named."""
    deployment = env.get(f"AZURE_OPENAI_{variable}") or env.get(f"AZURE_{variable}")
    return f"azure:{api}:{deployment}" if deployment else None
