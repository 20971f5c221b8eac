"""How many calls may be in flight to one endpoint and model."""

import asyncio
from collections import deque

MODEL_START = 16
MODEL_CEILING = 256
APP_CONCURRENCY = 4

BACK_OFF = 0.75
# A round this much slower than the quickest one means that the server is queueing our calls.
SLOW_ROUND_RATIO = 3.0
SLOW_ROUND_SECONDS = 1.0


class Limiter:
    """Doubles each round trip until the first push-back. After one, it creeps up, faster with each clean round.

    A round is `limit` successes of calls that were sent under the present limit.
    """

    def __init__(self, start: int, ceiling: int) -> None:
        self.limit = min(start, ceiling)
        self._ceiling = ceiling
        self._in_flight = 0
        self._waiters: deque[asyncio.Future[None]] = deque()
        self._step: int | None = None
        self._round_calls = 0
        self._round_seconds = 0.0
        self._quickest_round = float("inf")
        # Counts cuts of the limit. A burst of refusals to calls sent before a cut is one push-back, not many.
        self.epoch = 0
        self.successes = 0
        # Calls in a row that used up their retries.
        self.lost_calls = 0

    async def __aenter__(self) -> None:
        if self._in_flight < self.limit and not self._waiters:
            self._in_flight += 1
            return
        turn = asyncio.get_running_loop().create_future()
        self._waiters.append(turn)
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                await self.__aexit__()
            raise

    async def __aexit__(self, *_: object) -> None:
        self._in_flight -= 1
        while self._waiters and self._in_flight < self.limit:
            if not (turn := self._waiters.popleft()).done():
                self._in_flight += 1
                turn.set_result(None)

    def succeeded(self, epoch: int, seconds: float) -> None:
        self.successes += 1
        self.lost_calls = 0
        if epoch != self.epoch:
            return
        self._round_calls += 1
        self._round_seconds += seconds
        if self._step is None and self._waiters:
            # One more slot for each success doubles the limit in a round trip.
            self.limit = min(self.limit + 1, self._ceiling)
        if self._round_calls >= (MODEL_START if self._step is None else self.limit):
            self._end_round()

    def _end_round(self) -> None:
        mean = self._round_seconds / self._round_calls
        self._round_calls, self._round_seconds = 0, 0.0
        self._quickest_round = min(self._quickest_round, mean)
        if mean > max(SLOW_ROUND_SECONDS, SLOW_ROUND_RATIO * self._quickest_round) and self.limit > MODEL_START:
            self.pushed_back(self.epoch)
        elif self._step is not None and self._waiters:
            self.limit = min(self.limit + self._step, self._ceiling)
            self._step = min(self._step * 2, max(self.limit // 4, 1))

    def pushed_back(self, epoch: int) -> None:
        if epoch == self.epoch:
            self.epoch += 1
            self.limit = max(int(min(self.limit, self._in_flight) * BACK_OFF), 1)
            self._step = 1
            self._round_calls, self._round_seconds = 0, 0.0
