"""Values as text. Suites were written against JavaScript, so numbers, booleans and JSON use its spelling."""

import math
from decimal import Decimal
from typing import Any

import msgspec

from passbar.core.errors import PassbarError
from passbar.core.limits import NESTING_DEPTH

# What `parse_json` returns for text that is not JSON, since None is JSON's own null.
NOT_JSON: Any = object()


def number_text(number: float) -> str:
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else "Infinity" if number > 0 else "-Infinity"
    if number == 0:
        return "0"
    shortest = Decimal(repr(number)).normalize()
    return format(shortest, "f" if 1e-6 <= abs(number) < 1e21 else "e")


def _with_javascript_numbers(value: Any) -> Any:
    if isinstance(value, float):
        return msgspec.Raw(number_text(value).encode()) if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: _with_javascript_numbers(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_with_javascript_numbers(item) for item in value]
    return value


def json_text(value: Any, indent: int = 0) -> str:
    """JSON as `JSON.stringify` writes it: compact, non-ASCII kept, and 2.0 as 2."""
    try:
        value = _with_javascript_numbers(value)
    except RecursionError:
        # The encoder goes as deep as the decoder does, so whatever was parsed can still be shown.
        return msgspec.json.encode(value, enc_hook=str).decode()
    encoded = msgspec.json.encode(value, enc_hook=str)
    return (msgspec.json.format(encoded, indent=indent) if indent else encoded).decode()


def parse_json(text: str | bytes) -> Any:
    """Strict JSON, or NOT_JSON."""
    try:
        return msgspec.json.decode(text)
    except (ValueError, RecursionError):
        return NOT_JSON


def require_shallow(value: Any, name: str) -> None:
    """Decoders take far deeper data than the code that walks it later has stack for."""
    level = [value]
    for _ in range(NESTING_DEPTH + 1):
        if not (containers := [one for one in level if isinstance(one, dict | list)]):
            return
        level = [item for one in containers for item in (one.values() if isinstance(one, dict) else one)]
    raise PassbarError(f"{name} is nested deeper than the limit of {NESTING_DEPTH} levels.")


def as_text(value: Any) -> str:
    """An output as checks read it: a string as it is, anything else as compact JSON."""
    return value if isinstance(value, str) else json_text(value)


def excerpt(text: str, width: int = 200) -> str:
    """One line of at most `width` characters."""
    line = " ".join(text[: width * 8].split())
    return line if len(line) <= width and len(text) <= width * 8 else line[: width - 1] + "…"


def quoted(value: Any, width: int = 80) -> str:
    text = msgspec.json.encode(value[: width + 1]).decode() if isinstance(value, str) else json_text(value)
    return text if len(text) <= width + 2 else text[:width] + "…"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")
