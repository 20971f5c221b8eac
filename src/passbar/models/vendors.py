"""DeepEval's vendor classes. Each only spells a provider, so it is cached, paced and priced as that provider is."""

from collections.abc import Mapping
from typing import Any, ClassVar

from passbar.api.loops import await_on_engine, wait_for
from passbar.api.session import environment, session_for
from passbar.core.errors import did_you_mean
from passbar.core.plan import Settings
from passbar.core.text import as_text
from passbar.models.base_model import DeepEvalBaseLLM
from passbar.providers.base import Request
from passbar.providers.defaults import default_judge

# Constructor keywords, and the provider settings that they are.
_SHARED = {
    "api_key": "apiKey", "base_url": "apiBaseUrl", "temperature": "temperature", "max_tokens": "max_tokens",
    "cost_per_input_token": "inputCost", "cost_per_output_token": "outputCost", "max_retries": "maxRetries",
    "default_headers": "headers",
}  # fmt: skip


class VendorModel(DeepEvalBaseLLM):
    prefix: ClassVar[str]
    # DeepEval's variables for this vendor start with this, as in OPENAI_MODEL_NAME.
    variables: ClassVar[str]
    keywords: ClassVar[Mapping[str, str]] = {}

    def __init__(
        self, model: str | None = None, *, generation_kwargs: Mapping[str, Any] | None = None, **options: Any
    ) -> None:
        known = {**_SHARED, **self.keywords, "timeout": "timeoutMs"}
        for keyword in options.keys() - known.keys():
            raise TypeError(
                f'{type(self).__name__} has no option "{keyword}".{did_you_mean(keyword, known)} '
                'Any provider setting can be given as model={"id": ..., "config": {...}}.'
            )
        config = {known[keyword]: value for keyword, value in options.items() if value is not None}
        if "timeoutMs" in config:
            config["timeoutMs"] *= 1000
        env = environment()
        self.name = model or env.get(f"{self.variables}_MODEL_NAME") or self._usual_model(config)
        self.provider = self._provider(config | dict(generation_kwargs or {}), env)
        self.model = self.load_model()

    def _usual_model(self, config: dict[str, Any]) -> str:
        if usual := default_judge({f"{self.variables}_API_KEY": "any"}):
            return usual.rpartition(":")[2]
        raise ValueError(f"{type(self).__name__} needs model=, or {self.variables}_MODEL_NAME.")

    def _provider(self, config: dict[str, Any], env: Mapping[str, str]) -> dict[str, Any]:
        return {"id": f"{self.prefix}:{self.name}", "config": config}

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.provider['id']}>"

    def generate(self, prompt: str, schema: Any = None) -> tuple[Any, float | None]:
        """The answer, as an instance of the Pydantic class `schema` if one is given, and its cost."""
        return wait_for(self._asked(prompt, schema))

    async def a_generate(self, prompt: str, schema: Any = None) -> tuple[Any, float | None]:
        if type(self).generate is not VendorModel.generate and type(self).a_generate is VendorModel.a_generate:
            # It would pass over the subclass's `generate`.
            raise NotImplementedError
        return await await_on_engine(self._asked(prompt, schema))

    async def _asked(self, prompt: str, schema: Any) -> tuple[Any, float | None]:
        from passbar.api.judges import judge_spec

        config: dict[str, Any] = {"showThinking": False}
        if schema:
            described = {"name": "answer", "schema": schema.model_json_schema()}
            config["response_format"] = {"type": "json_schema", "json_schema": described}
        env = environment()
        # The caller may be the application under test, whose repeats must not be copies.
        async with session_for(env, Settings(cache=False)) as session:
            reply = await session.runtime.client.call(judge_spec(self.provider, env), Request(prompt, config=config))
        text = as_text(reply.output)
        return schema.model_validate_json(text) if schema else text, reply.cost

    @property
    def is_plain(self) -> bool:
        """False for a subclass with its own way to generate, which is then a custom judge."""
        return all(getattr(type(self), name) is getattr(VendorModel, name) for name in ("generate", "a_generate"))


class OpenAIModel(VendorModel):
    prefix, variables = "openai:chat", "OPENAI"
    keywords: ClassVar = {"_openai_api_key": "apiKey", "organization": "organization"}


GPTModel = OpenAIModel


class AnthropicModel(VendorModel):
    prefix, variables = "anthropic:messages", "ANTHROPIC"
    keywords: ClassVar = {"_anthropic_api_key": "apiKey"}


class GeminiModel(VendorModel):
    """On Vertex AI if it is given a project, or `use_vertexai`."""

    prefix, variables = "google", "GEMINI"
    keywords: ClassVar = {
        "project": "projectId", "location": "region", "service_account_key": "credentials", "use_vertexai": "vertex",
    }  # fmt: skip

    def _provider(self, config: dict[str, Any], env: Mapping[str, str]) -> dict[str, Any]:
        asked = env.get("GOOGLE_GENAI_USE_VERTEXAI", "").lower() in ("1", "true")
        if config.pop("vertex", asked or "projectId" in config):
            return {"id": f"vertex:{self.name}", "config": config}
        return super()._provider(config, env)


class AzureOpenAIModel(VendorModel):
    prefix, variables = "azure:chat", "AZURE"
    keywords: ClassVar = {
        "deployment_name": "deployment", "azure_ad_token": "token", "azure_openai_api_key": "apiKey",
        "azure_endpoint": "apiBaseUrl", "api_version": "apiVersion", "openai_api_version": "apiVersion",
    }  # fmt: skip

    def _usual_model(self, config: dict[str, Any]) -> str:
        named = config.get("deployment") or environment().get("AZURE_DEPLOYMENT_NAME")
        return named or super()._usual_model(config)

    def _provider(self, config: dict[str, Any], env: Mapping[str, str]) -> dict[str, Any]:
        deployment = config.pop("deployment", None) or env.get("AZURE_DEPLOYMENT_NAME") or self.name
        own = {"AZURE_OPENAI_AD_TOKEN": config.pop("token")} if "token" in config else {}
        return {"id": f"{self.prefix}:{deployment}", "config": config | {"modelName": self.name}, "env": own}


class AmazonBedrockModel(VendorModel):
    prefix, variables = "bedrock:converse", "AWS_BEDROCK"
    keywords: ClassVar = {
        "region": "region", "region_name": "region", "aws_access_key_id": "accessKeyId",
        "aws_secret_access_key": "secretAccessKey", "aws_session_token": "sessionToken",
    }  # fmt: skip

    def _provider(self, config: dict[str, Any], env: Mapping[str, str]) -> dict[str, Any]:
        region = {"region": env["AWS_BEDROCK_REGION"]} if env.get("AWS_BEDROCK_REGION") else {}
        return super()._provider(region | config, env)


class OllamaModel(VendorModel):
    prefix, variables = "ollama:chat", "OLLAMA"


class LocalModel(VendorModel):
    """Any server that speaks OpenAI's API."""

    # Not `openai:`, which would send OPENAI_API_KEY to that server.
    prefix, variables = "vllm", "LOCAL_MODEL"

    def __init__(self, model: str | None = None, *, format: str | None = None, **options: Any) -> None:
        env = environment()
        usual: dict[str, Any] = {"base_url": env.get("LOCAL_MODEL_BASE_URL"), "api_key": env.get("LOCAL_MODEL_API_KEY")}
        super().__init__(model or env.get("LOCAL_MODEL_NAME"), **(usual | options))


class DeepSeekModel(VendorModel):
    prefix, variables = "deepseek", "DEEPSEEK"


class GrokModel(VendorModel):
    prefix, variables = "xai", "GROK"


class KimiModel(VendorModel):
    prefix, variables = "moonshot", "MOONSHOT"


class OpenRouterModel(VendorModel):
    prefix, variables = "openrouter", "OPENROUTER"
