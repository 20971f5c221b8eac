"""What an audit says about a test."""

from typing import Any, Literal

from msgspec import Struct

Severity = Literal["error", "warning"]


class Finding(Struct, kw_only=True):
    """An error has evidence that the test is wrong. A warning is a suspicion."""

    kind: str
    severity: Severity
    # One sentence each: what is wrong, how the user can see it, and what to do.
    diagnosis: str
    evidence: str
    fix: str
    # New values for the assertion's keys, where the fix is mechanical.
    edit: dict[str, Any] = {}
    # Indexes from 0, as written. No test means defaultTest or the whole suite; no assertion means the whole test.
    test: int | None = None
    assertion: int | None = None
    description: str = ""
    check: str = ""
    file: str = ""
    line: int = 0
    case_keys: list[str] = []
