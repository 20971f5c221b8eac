"""What the rules for numbers share: a number's digits, and what the words around it say that it is."""

import re
from collections.abc import Callable
from typing import NamedTuple


class Finding(NamedTuple):
    start: int
    end: int
    kind: str
    # Equal for two spellings of one value.
    value: str


def ascii_pattern(source: str) -> re.Pattern[str]:
    # ASCII, so that a number which touches Chinese or Japanese text still has a boundary there.
    return re.compile(source, re.ASCII | re.IGNORECASE)


def after_words(words: str, gap: int) -> Callable[[str, int], bool]:
    """Whether one of these words stands shortly before a position, with no other number between."""
    search = re.compile(rf"(?:(?<![A-Za-z])|(?=[A-Z][a-z]))(?i:{words})(?![a-z])[^\d@]{{0,{gap}}}$").search
    return lambda text, start: search(text, max(start - gap - 24, 0), start) is not None


_IS_REFERENCE = ascii_pattern(
    r"(?:(?<![a-z])(?:order|invoice|booking|ticket|tracking|ref|reference|case|sku|isbn|ean|upc|serial|transaction"
    r"|receipt|confirmation|parcel|shipment|item|part|po)s?(?:[ _-]?(?:number|no|nr|num|id|code|ref))?(?: is| was)?"
    r"[\s.:=#\"']{0,5}|[#$€£¥₹] ?|(?<![a-z])(?:usd|eur|gbp|inr) ?)$"
).search


def is_reference(text: str, start: int) -> bool:
    return _IS_REFERENCE(text, max(start - 32, 0), start) is not None


_NOT_DIGIT = re.compile(r"\D")
GROUP = ascii_pattern(r"\d+")
ALNUM_GROUP = ascii_pattern(r"[a-z0-9]+")


def digits_of(text: str) -> str:
    return _NOT_DIGIT.sub("", text)


def luhn(digits: str) -> bool:
    doubled = sum((0, 2, 4, 6, 8, 1, 3, 5, 7, 9)[int(digit)] for digit in digits[-2::-2])
    return (doubled + sum(map(int, digits[::-2]))) % 10 == 0


def stands_alone(text: str, start: int, end: int) -> bool:
    """False inside a longer id, a UUID or a decimal."""
    return not (_JOINED_BEFORE(text, start) or _JOINED_AFTER(text, end))


_JOINED_BEFORE = ascii_pattern(r"(?<=[a-z0-9])|(?<=[a-z0-9]-)|(?<=\d\.)").match
_JOINED_AFTER = ascii_pattern(r"(?!(?:x|ext\.?) ?\d{1,5}\b)[a-z0-9]|[-.]\d").match
is_date_or_price = ascii_pattern(
    r"(?:19|20)\d\d[.-]\d\d?[.-]\d\d?\b|\d\d?[.-]\d\d?[.-](?:19|20)\d\d\b|\d+\.\d\d?$|\d\.\d+$|20\d\d[01]\d[0-3]\d$"
    r"|\d\d?\.\d\d ?- ?\d\d?\.\d\d$|(?:19|20)\d\d ?- ?(?:19|20)\d\d$"
).match
