"""The base class of custom judges."""

from typing import Any


class DeepEvalBaseLLM:
    """Define `generate`, `a_generate` or both. Several calls may be in flight at once, in threads if they block.

    Each takes the prompt and, if it names that parameter, a Pydantic class as `schema`. It returns an instance of
    that class, or text that holds the JSON.
    """

    def __init__(self, model: str | None = None, *_: Any, **__: Any) -> None:
        self.name = model
        self.model = self.load_model()

    def load_model(self, *args: Any, **kwargs: Any) -> Any:
        return None

    def get_model_name(self, *args: Any, **kwargs: Any) -> str:
        return getattr(self, "name", None) or type(self).__name__

    def generate(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} defines neither generate nor a_generate")

    async def a_generate(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError
