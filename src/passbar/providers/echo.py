from typing import Any

from passbar.core.results import Reply
from passbar.providers.base import Provider, Request, providers


class Echo(Provider):
    """Answers with the prompt: for trying templates and checks at no cost."""

    kind = "instant"

    def prepare(self, request: Request) -> Any:
        return request.prompt

    async def send(self, prepared: Any, request: Request) -> Reply:
        return Reply(prepared, cost=0, finish_reason="stop")

    def estimate_cost(self, input_tokens: int, output_tokens: int) -> float:
        return 0


providers.add("echo", Echo)
