"""How many calls may be in flight to one endpoint and model."""

import asyncio
from collections import deque

MODEL_START = 16
MODEL_CEILING = 256
APP_CONCURRENCY = 4

# A round this much slower than the quickest one means that the server is queueing our calls.
SLOW_ROUND_RATIO = 3.0
SLOW_ROUND_SECONDS = 1.0
SLOW_ROUND_CUT = 0.75


class Limiter:
    """Doubles each round trip until the first push-back. After one, it creeps up, faster with each clean round."""

    def __init__(self, start: int, ceiling: int) -> None:
        self.limit = min(start, ceiling)
        self._ceiling = ceiling
        self._in_flight = 0
        self._waiters: deque[asyncio.Future[None]] = deque()
        # What the next clean round adds. None until the first push-back.
        self._step: int | None = None
        self._round_calls = 0
        self._round_seconds = 0.0
        self._quickest_round = float("inf")
        self.successes = 0
        # Calls in a row that used up their retries.
        self.lost_calls = 0

    async def __aenter__(self) -> None:
        if self._in_flight < self.limit and not self._waiters:
            self._in_flight += 1
        else:
            await self._take_turn(first=False)

    async def __aexit__(self, *_: object) -> None:
        self._in_flight -= 1
        self._admit()

    def _admit(self) -> None:
        while self._waiters and self._in_flight < self.limit:
            if not (turn := self._waiters.popleft()).done():
                self._in_flight += 1
                turn.set_result(None)

    async def _take_turn(self, first: bool) -> None:
        turn = asyncio.get_running_loop().create_future()
        (self._waiters.appendleft if first else self._waiters.append)(turn)
        self._admit()
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                await self.__aexit__()
            raise

    async def refused(self, wait_seconds: float) -> None:
        """Lower the limit to the calls that the server did take, wait, and come back at the head of the queue."""
        self._cut_to(self._in_flight - 1)
        if self._in_flight == 1:
            # Nothing gets through. Giving up the last slot would only run the whole queue into the same refusal.
            await asyncio.sleep(wait_seconds)
            return
        self._in_flight -= 1
        try:
            await asyncio.sleep(wait_seconds)
            await self._take_turn(first=True)
        except asyncio.CancelledError:
            # The caller's `async with` still gives a slot back.
            self._in_flight += 1
            raise

    def succeeded(self, seconds: float) -> None:
        self.successes += 1
        self.lost_calls = 0
        self._round_calls += 1
        self._round_seconds += seconds
        if self._step is None and self._waiters:
            # One more slot for each success doubles the limit in a round trip.
            self.limit = min(self.limit + 1, self._ceiling)
        if self._round_calls >= (MODEL_START if self._step is None else self.limit):
            self._end_round()

    def _end_round(self) -> None:
        mean = self._round_seconds / self._round_calls
        if self._round_calls >= MODEL_START:
            self._quickest_round = min(self._quickest_round, mean)
        self._round_calls, self._round_seconds = 0, 0.0
        if mean > max(SLOW_ROUND_SECONDS, SLOW_ROUND_RATIO * self._quickest_round) and self.limit > MODEL_START:
            self._cut_to(int(self.limit * SLOW_ROUND_CUT))
        elif self._step is not None and self._waiters:
            self.limit = min(self.limit + self._step, self._ceiling)
            self._step = min(self._step * 2, self.limit)

    def _cut_to(self, limit: int) -> None:
        self.limit = max(min(self.limit, limit), 1)
        self._step = 1
        self._round_calls, self._round_seconds = 0, 0.0
