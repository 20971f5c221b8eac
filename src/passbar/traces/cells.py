"""Times and amounts, as exports and spreadsheets write them."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any
from unicodedata import normalize

from passbar.core.errors import PassbarError
from passbar.core.typed_numbers import read_number
from passbar.traces.messages import first

_UNKNOWN = ("", "-", "na", "n/a", "nan", "null", "none")
_MONTH_FORMS = [
    date.replace("MONTH", month) + clock
    for date in ("%d MONTH %Y", "%d-MONTH-%Y", "MONTH %d %Y")
    for month in ("%b", "%B")
    for clock in ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
]
_NUMERIC_DATE = re.compile(
    r"(\d{1,4})([./-])(\d\d?)\2(\d{1,4}),?(?: +(\d\d?):(\d\d)(?::(\d\d))? ?([ap]m)?)?", re.IGNORECASE
)


def _written_date(text: str) -> datetime:
    """Dates as spreadsheets rewrite them."""
    if not (match := _NUMERIC_DATE.fullmatch(text)):
        for form in _MONTH_FORMS:
            with suppress(ValueError):
                return datetime.strptime(text.replace(",", ""), form)
        raise ValueError
    one, two, three = int(match[1]), int(match[3]), int(match[4])
    if len(match[1]) == 4:
        year, month, day = one, two, three
    elif match[2] == "." or one > 12 or one == two:
        year, month, day = three, two, one
    elif two > 12:
        year, month, day = three, one, two
    else:
        raise PassbarError(f'the date "{text}" may be day or month first. Write it as 2027-01-31.')
    hour = int(match[5] or 0)
    hour = hour % 12 + 12 * (match[8].lower() == "pm") if match[8] else hour
    return datetime(year + 2000 * (year < 100), month, day, hour, int(match[6] or 0), int(match[7] or 0))


def nanoseconds(value: Any) -> int:
    """A time with no zone is UTC, as it is in both tools' exports."""
    if value is None:
        return 0
    with suppress(ValueError, OverflowError):
        text = str(value).strip()
        if re.fullmatch(r"\d{9,19}(\.\d+)?", text):
            # Seconds, milliseconds, microseconds or nanoseconds: only one of them lands in our times.
            number = float(text)
            return next(int(number * scale) for scale in (10**9, 10**6, 10**3, 1) if number * scale < 1e19)
        try:
            moment = datetime.fromisoformat(text.removesuffix(" UTC"))
        except ValueError:
            moment = _written_date(text)
        if 1970 <= moment.year < 2262:
            return round(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1e6) * 1000
    raise PassbarError("its time cannot be read. Write it as 2027-01-31T14:05:00Z.")


def amount(record: dict[str, Any], *names: str) -> float | None:
    if (value := first(record, *names)) is None:
        return None
    text = normalize("NFKC", str(value)).replace(" ", "").removeprefix("$")
    if text.lower() in _UNKNOWN:
        return None
    # Milliseconds can have a fraction, but hardly one of three digits after a comma.
    is_whole = names[0].endswith("tokens") or (names[0].endswith("_ms") and "," in text)
    if (number := read_number(text, is_whole)) is not None and 0 <= number < 1e12:
        return number
    raise PassbarError(f"its {names[0]} is not a number in plain form, such as 1200 or 1.2.")
