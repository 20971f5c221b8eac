"""A filter as people type it, on the command line or in a page's address."""

import re
import time
from collections.abc import Mapping
from datetime import datetime
from typing import Any

import msgspec

from passbar.core.errors import PassbarError
from passbar.core.traces import TraceFilter
from passbar.core.typed_numbers import read_number
from passbar.store.database import Store
from passbar.traces.masking import masker_for

LONGEST_SEARCH = 500
LARGEST_SAMPLE = 1_000_000
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400, "w": 604800}
_LENGTH = re.compile(r"(\d+(?:\.\d+)?) ?([a-z]*)")


def seconds_in(text: str, bare_unit: str = "") -> float | None:
    """`90s`, `12h` or `30d` as seconds."""
    match = _LENGTH.fullmatch(text.strip().lower())
    unit = _SECONDS.get(match[2] or bare_unit) if match else None
    return float(match[1]) * unit if match and unit else None


def moment(text: str) -> float:
    """An age such as `7d`, or an ISO date, which is local time unless it names a zone."""
    if (age := seconds_in(text)) is not None:
        return time.time() - age
    try:
        return datetime.fromisoformat(text.strip()).timestamp()
    except (ValueError, OverflowError):
        raise PassbarError(f'"{text}" is not a time. Write an age such as 7d or 12h, or a date: 2027-01-31.') from None


def _latency_ms(text: str) -> float:
    if (seconds := seconds_in(text, "ms")) is None:
        raise PassbarError(f'"{text}" is not a latency. Write it as 800ms or 2s.')
    return seconds * 1000


def _dollars(text: str) -> float:
    if (amount := read_number(text.strip().removeprefix("$"))) is None:
        raise PassbarError(f'"{text}" is not a cost. Write it in dollars, as 0.05.')
    return amount


def parse_filter(store: Store, typed: Mapping[str, Any]) -> TraceFilter:
    """`typed` has the names of the command's options. Blank values and other names are passed over."""
    given = {name: value for name, value in typed.items() if value not in (None, "", ())}
    plain = ("feedback", "error", "model", "score", "outcome", "sample", "seed")
    fields: dict[str, Any] = {name: value for name, value in given.items() if name in plain}
    if project := given.get("project"):
        fields["projects"] = (project,) if isinstance(project, str) else project
    if len(given.get("search", "")) > LONGEST_SEARCH:
        raise PassbarError(f"A search has at most {LONGEST_SEARCH} characters.")

    def masked(text: str) -> str:
        """The store holds placeholders, so looking for an address means looking for its placeholder."""
        return masker_for(store).text(text)

    readers: dict[str, tuple[str, Any]] = {
        "search": ("text", masked),
        "session": ("session_id", masked),
        "user": ("user_id", masked),
        "since": ("since", moment),
        "until": ("until", moment),
        "min_latency": ("min_latency_ms", _latency_ms),
        "min_cost": ("min_cost", _dollars),
    }
    fields |= {field: read(given[name]) for name, (field, read) in readers.items() if name in given}
    try:
        wanted = msgspec.convert(fields, TraceFilter, strict=False)
    except msgspec.ValidationError as error:
        raise PassbarError(f"This filter cannot be read: {error}") from None
    if wanted.sample is not None and not 1 <= wanted.sample <= LARGEST_SAMPLE:
        raise PassbarError(f"A sample has from 1 to {LARGEST_SAMPLE:,} traces.")
    return wanted
