"""Numbers as people and spreadsheets write them, with either decimal mark and with digits in groups."""

import math
import re
from collections.abc import Iterable
from unicodedata import normalize

_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([,. '’])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")
# A thousand in one country, and one in the next.
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_DECIMAL_MARK = re.compile(r"[+-]?\d*([.,])\d+")


def read_number(typed: str, whole: bool = False) -> float | None:
    """None for anything but a finite number. 1.200 has a decimal point, and 1,200 is too ambiguous to read.

    `whole` is for counts, which have no fraction, so that both of those are twelve hundred.
    """
    text = typed.strip() if typed.isascii() else normalize("NFKC", typed).replace("\N{MINUS SIGN}", "-").strip()
    if not whole and _EITHER.fullmatch(text):
        return None if "," in text else float(text)
    if grouped := _GROUPED.fullmatch(text):
        text = f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) and "_" not in text else None


def read_numbers(column: Iterable[str]) -> dict[str, float | None]:
    """Each distinct text as a number. Beside 1,5 the comma in 1,125 is decimal, and beside 1.5 it is not."""
    numbers = {text: read_number(text) for text in set(column)}
    if unsure := set(filter(_EITHER.fullmatch, numbers)):
        sure = [text for text, number in numbers.items() if number is not None and text not in unsure]
        marks = {found[1] for found in map(_DECIMAL_MARK.fullmatch, sure) if found}
        if len(marks) == 1:
            numbers |= {
                text: float(text.replace(",", ".")) if text[-4] in marks else read_number(text, True) for text in unsure
            }
    return numbers
