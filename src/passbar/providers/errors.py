from typing import Literal

from passbar.core.errors import PassbarError

# overloaded: slow down and retry. transient: retry. timeout: retry once at most. fatal: every later call would fail.
Fault = Literal["overloaded", "transient", "timeout", "permanent", "fatal"]


class ProviderError(PassbarError):
    """A call gave no usable reply."""

    def __init__(
        self, message: str, fault: Fault = "permanent", *, retry_after: float | None = None, status: int | None = None
    ) -> None:
        super().__init__(message)
        self.fault = fault
        self.retry_after = retry_after
        self.status = status
