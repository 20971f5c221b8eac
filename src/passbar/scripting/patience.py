"""How long to wait for a script that has hung before, so that one which hangs on every cell cannot take hours."""

from passbar.scripting.errors import ScriptError

FULL_WAITS = 2
SHORTEST_SHARE = 0.01
SLOWEST_CALL_MARGIN = 10
TIMEOUTS_WHEN_HOPELESS = 25


class Patience:
    """Each timeout halves the limit, but never to less than ten times the slowest call that did finish."""

    __slots__ = ("_full", "_slowest", "timeouts")

    def __init__(self, seconds: float) -> None:
        self._full = seconds
        self._slowest: float | None = None
        self.timeouts = 0

    def seconds(self) -> float:
        if self.timeouts < FULL_WAITS:
            return self._full
        if self._slowest is None and self.timeouts >= TIMEOUTS_WHEN_HOPELESS:
            raise ScriptError(f"not run, because the script has timed out {self.timeouts} times and never finished")
        share = max(0.5 ** (self.timeouts - FULL_WAITS + 1), SHORTEST_SHARE)
        return min(self._full, max(self._full * share, SLOWEST_CALL_MARGIN * (self._slowest or 0)))

    def finished(self, seconds: float) -> None:
        self._slowest = max(self._slowest or 0, seconds)
