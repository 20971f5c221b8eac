"""Phone numbers."""

import re
from collections.abc import Iterator

from passbar.traces.numbers.context import (
    GROUP,
    Finding,
    after_words,
    ascii_pattern,
    digits_of,
    is_date_or_price,
    is_reference,
    stands_alone,
)

_after_phone_word = after_words(
    r"(?:tele|cell|i)?phones?|tel|mob|mobile|cell|call(?:ed|ing|back)?|caller|ring|dial|text|sms|whatsapp|fax|msisdn"
    r"|reach(?:ed|able)?|contact|my number|telefon[eo]?|tel[eé]fono|t[eé]l[eé]phone|t[eé]l|handy|celular|m[oó]vil"
    r"|电话|手机|電話|телефон",
    24,
)
_INTERNATIONAL = ascii_pattern(
    r"(?:(?:\((?=\+[\d ]{1,7}\)))?\+ ?|(?<![\w.-])00(?!\d-\d{7}-) ?)[1-9](?:[ ().\-/]{0,3}\d){6,18}"
)
_LOCAL_LAYOUTS = ascii_pattern(
    r"(?<![\d+])(?:"
    r"(?:(?:00)?1[ .-]?)?(?:\(\d{3}\)[ .-]?|[2-9]\d\d[ ./-])\d{3}[ .-]\d{4}"  # North America
    r"|\(\d{2,6}\)[ .-]?\d{2,5}[ .-]?\d{3,4}"  # an area code in brackets
    r"|0[1-9](?:[ .-]\d\d){4}"  # France
    r"|0[1-9]\d{0,3}(?: ?/ ?|[ -])(?:\d{2,4}[ -]\d{3,4}|\d{3} \d\d \d\d|\d{5,8})"  # a trunk zero
    r"|0[1-9]\d{0,2}\.\d{3,4}\.\d{3,4}|0[1-9]\d{8,9}"
    r"|(?<!\d )[6-9]\d{4}[ -]\d{5}(?! \d{5})|1[3-9]\d[ -]\d{4}[ -]\d{4}"  # India and China
    r"|\d\d (?!19\d\d-|20\d\d-)9?\d{4}-\d{4}"  # Brazil
    r")(?!\d)"
)
_ANY_PHONE = ascii_pattern(r"(?<![\d+])(?:\((?=\d{1,6}\)))?\d(?:[ ().-]{0,2}\d){6,13}(?!\d)")


def _international(text: str, match: re.Match[str]) -> Finding | None:
    import phonenumbers

    # A number that follows the phone's, after a space, is in the match too: the numbering plan says where to cut.
    possible = None
    for group in reversed(list(GROUP.finditer(text, *match.span()))):
        digits = digits_of(text[match.start() : group.end()].replace("(0)", "")).removeprefix("00")
        if not 8 <= len(digits) <= 15:
            continue
        try:
            number = phonenumbers.parse(f"+{digits}")
        except phonenumbers.NumberParseException:
            continue
        found = Finding(match.start(), group.end(), "PHONE", str(number.national_number))
        if phonenumbers.is_valid_number(number):
            return found
        if not possible and "+" in match[0] and phonenumbers.is_possible_number(number):
            possible = found
    return possible


def _local_value(written: str) -> str:
    digits = digits_of(written).lstrip("0")
    return digits[1:] if len(digits) == 11 and digits[0] == "1" else digits


def find_phones(text: str, start: int, end: int) -> Iterator[Finding]:
    start = max(start - 3, 0)
    for match in _INTERNATIONAL.finditer(text, start, end):
        is_amount = len(digits_of(match[0])) < 10 and is_date_or_price(match[0].lstrip("(+ "))
        is_other = is_amount or (match[0][0] == "0" and is_reference(text, match.start()))
        if not is_other and (found := _international(text, match)):
            yield found
    for match in _LOCAL_LAYOUTS.finditer(text, start, end):
        # "#" stands before a reference, but also ends "phone #".
        is_wanted = not is_reference(text, match.start()) or text.endswith(("one #", "one # "), 0, match.start())
        if is_wanted and len(digits_of(match[0])) >= 9 and stands_alone(text, *match.span()):
            yield Finding(*match.span(), "PHONE", _local_value(match[0]))
    for match in _ANY_PHONE.finditer(text, start, end):
        labelled = _after_phone_word(text, match.start()) and not is_reference(text, match.start())
        if labelled and stands_alone(text, *match.span()) and not is_date_or_price(match[0]):
            yield Finding(*match.span(), "PHONE", _local_value(match[0]))
