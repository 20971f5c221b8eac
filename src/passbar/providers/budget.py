"""A ceiling on the calls that one run makes, retries included, and on what they cost."""

import contextlib
from collections.abc import Callable, Iterator

from passbar.core.results import Reply
from passbar.providers.base import Provider, Request
from passbar.providers.errors import ProviderError

MAX_CALLS, MAX_COST = "PASSBAR_MAX_CALLS", "PASSBAR_MAX_COST"
# On the high side, so that a call which is let through fits.
_CHARACTERS_PER_TOKEN = 3
_OUTPUT_TOKENS = 1024


class BudgetSpent(ProviderError):
    """The call was not made."""


class Budget:
    def __init__(self, most_calls: float, most_cost: float) -> None:
        self._most_calls, self._most_cost = most_calls, most_cost
        self.calls, self.cost = 0, 0.0
        self._held = self._dearest = 0.0

    @contextlib.contextmanager
    def call(self, provider: Provider, request: Request) -> Iterator[Callable[[Reply], None]]:
        """Holds the call's likely price while it is in flight, so that many at once cannot overshoot together."""
        if self.calls >= self._most_calls:
            raise BudgetSpent("not called, because the call budget is spent")
        price = 0.0
        if self._most_cost < float("inf"):
            tokens = len(request.prompt) // _CHARACTERS_PER_TOKEN
            estimate = provider.estimate_cost(tokens, provider.config.get("max_tokens") or _OUTPUT_TOKENS)
            price = max(estimate or 0, self._dearest)
            if self.cost + self._held + price > self._most_cost:
                raise BudgetSpent("not called, because the cost budget is spent")
        self.calls += 1
        self._held += price
        try:
            yield self._pay
        finally:
            self._held -= price

    def _pay(self, reply: Reply) -> None:
        self.cost += reply.cost or 0
        self._dearest = max(self._dearest, reply.cost or 0)
