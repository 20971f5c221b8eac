"""Judges as Python classes. A hosted or local model needs none: its provider id will do as `model=`."""

from passbar.models.base_model import DeepEvalBaseLLM
from passbar.models.vendors import (
    AmazonBedrockModel,
    AnthropicModel,
    AzureOpenAIModel,
    DeepSeekModel,
    GeminiModel,
    GPTModel,
    GrokModel,
    KimiModel,
    LocalModel,
    OllamaModel,
    OpenAIModel,
    OpenRouterModel,
)

__all__ = [
    "AmazonBedrockModel", "AnthropicModel", "AzureOpenAIModel", "DeepEvalBaseLLM", "DeepSeekModel", "GPTModel",
    "GeminiModel", "GrokModel", "KimiModel", "LocalModel", "OllamaModel", "OpenAIModel", "OpenRouterModel",
]  # fmt: skip
