"""The hosts that speak OpenAI's APIs. Each is only data."""

from dataclasses import dataclass

from passbar.core.plan import ProviderSpec
from passbar.providers.addressing import base_url, setting, split_id
from passbar.providers.base import Provider, Surroundings, providers
from passbar.providers.model_api import Endpoint
from passbar.providers.openai import OpenAIChat, OpenAICompletion, OpenAIEmbedding
from passbar.providers.openai_responses import OpenAIResponses
from passbar.providers.transport import is_loopback

APIS: dict[str, type[OpenAIChat | OpenAIResponses | OpenAICompletion | OpenAIEmbedding]] = {
    "chat": OpenAIChat,
    "responses": OpenAIResponses,
    "completion": OpenAICompletion,
    "embedding": OpenAIEmbedding,
}
_OPEN_MODELS = ("top_k", "min_p", "repetition_penalty", "chat_template_kwargs")


@dataclass(frozen=True)
class Host:
    # Its name in the price list, or "" if it has none there.
    vendor: str
    base_url: str
    key_variable: str
    url_variables: tuple[str, ...] = ()
    # Settings beyond OpenAI's, sent as they are written.
    body_settings: tuple[str, ...] = ()

    def __call__(self, spec: ProviderSpec, surroundings: Surroundings) -> Provider:
        api, model = split_id(spec, APIS, "chat")
        is_openai = self.vendor == "openai"
        host_variables = ["OPENAI_API_HOST"] if is_openai else []
        base = base_url(spec, surroundings, self.url_variables, self.base_url, host_variables, "/v1")
        endpoint = Endpoint(self.vendor, model, f"{base}/{APIS[api].path}", ["organization"], self.body_settings)
        provider = APIS[api](spec, surroundings, endpoint)
        # Software that people run themselves may have no keys at all.
        if key := provider.find_key(self.key_variable, required=not is_loopback(self.base_url)):
            provider.headers["authorization"] = f"Bearer {key}"
        if is_openai:
            if organization := setting(spec, surroundings, "organization", "OPENAI_ORGANIZATION", "OPENAI_ORG_ID"):
                provider.headers["openai-organization"] = organization
            if project := provider.env.get("OPENAI_PROJECT_ID"):
                provider.headers["openai-project"] = project
        return provider


def _self_hosted(name: str, port: int, path: str = "/v1") -> Host:
    variables = (f"{name}_BASE_URL", f"{name}_API_BASE")
    return Host("", f"http://localhost:{port}{path}", f"{name}_API_KEY", variables, _OPEN_MODELS)


HOSTS = {
    "openai": Host("openai", "https://api.openai.com/v1", "OPENAI_API_KEY", ("OPENAI_API_BASE_URL", "OPENAI_BASE_URL")),
    "openrouter": Host(
        "openrouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY",
        body_settings=(*_OPEN_MODELS, "provider", "models", "route", "transforms", "reasoning"),
    ),
    "groq": Host(
        "groq", "https://api.groq.com/openai/v1", "GROQ_API_KEY",
        body_settings=("reasoning_format", "include_reasoning"),
    ),
    "deepseek": Host("deepseek", "https://api.deepseek.com", "DEEPSEEK_API_KEY", body_settings=("thinking",)),
    "xai": Host("x-ai", "https://api.x.ai/v1", "XAI_API_KEY", body_settings=("search_parameters",)),
    "mistral": Host(
        "mistral", "https://api.mistral.ai/v1", "MISTRAL_API_KEY", ("MISTRAL_API_BASE_URL",),
        ("safe_prompt", "random_seed", "prompt_mode"),
    ),
    "togetherai": Host("together", "https://api.together.xyz/v1", "TOGETHER_API_KEY", (), _OPEN_MODELS),
    "fireworks": Host("fireworks", "https://api.fireworks.ai/inference/v1", "FIREWORKS_API_KEY", (), _OPEN_MODELS),
    "cerebras": Host("cerebras", "https://api.cerebras.ai/v1", "CEREBRAS_API_KEY"),
    "perplexity": Host(
        "perplexity", "https://api.perplexity.ai", "PERPLEXITY_API_KEY",
        body_settings=("search_domain_filter", "search_recency_filter"),
    ),
    "moonshot": Host("moonshotai", "https://api.moonshot.ai/v1", "MOONSHOT_API_KEY"),
    "alibaba": Host("", "https://dashscope-intl.aliyuncs.com/compatible-mode/v1", "DASHSCOPE_API_KEY"),
    "nvidia": Host("", "https://integrate.api.nvidia.com/v1", "NVIDIA_API_KEY", (), _OPEN_MODELS),
    "hyperbolic": Host("", "https://api.hyperbolic.xyz/v1", "HYPERBOLIC_API_KEY", (), _OPEN_MODELS),
    "huggingface": Host("", "https://router.huggingface.co/v1", "HF_TOKEN"),
    "aimlapi": Host("", "https://api.aimlapi.com/v1", "AIML_API_KEY"),
    "cometapi": Host("", "https://api.cometapi.com/v1", "COMETAPI_KEY"),
    "minimax": Host("", "https://api.minimax.io/v1", "MINIMAX_API_KEY"),
    "novita": Host("", "https://api.novita.ai/openai/v1", "NOVITA_API_KEY", (), _OPEN_MODELS),
    "docker": Host("", "http://localhost:12434/engines/v1", "DOCKER_MODEL_RUNNER_API_KEY", (), _OPEN_MODELS),
    "litellm": _self_hosted("LITELLM", 4000, path=""),
    "vllm": _self_hosted("VLLM", 8000),
    "llamacpp": _self_hosted("LLAMACPP", 8080),
    "lmstudio": _self_hosted("LMSTUDIO", 1234),
    "localai": _self_hosted("LOCALAI", 8080),
}  # fmt: skip
_OTHER_NAMES = {"together": "togetherai", "hf": "huggingface", "llama": "llamacpp"}
_OTHER_NAMES |= dict.fromkeys(("alicloud", "aliyun", "dashscope"), "alibaba")

for _prefix in (*HOSTS, *_OTHER_NAMES):
    providers.add(_prefix, HOSTS[_OTHER_NAMES.get(_prefix, _prefix)])
