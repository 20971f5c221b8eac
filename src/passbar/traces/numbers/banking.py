"""Cards, IBANs and other account numbers."""

import re
from collections.abc import Iterator

from passbar.traces.numbers.context import (
    ALNUM_GROUP,
    GROUP,
    Finding,
    after_words,
    ascii_pattern,
    digits_of,
    is_date_or_price,
    is_reference,
    luhn,
)

_after_card_word = after_words(r"cards?|visa|mastercard|amex|maestro|cc|pan|karte|carte|tarjeta", 20)
_after_iban_word = after_words("iban", 16)
_CARD_START = ascii_pattern(r"(?<!\d)(?:[2-6]\d{3}|1800)(?:\d{8,15}|(?:(?:[ .+\n-]| - |  )\d{1,8}){1,5})(?!\d)")
_ISSUER = ascii_pattern(
    r"4(?:\d{12}|\d{15}|\d{18})|(?:2[2-7]|5[0-8])\d{14}|3[47]\d{13}|3[0689]\d{12}(?:\d\d)?|(?:35|6\d)\d{14,17}"
    r"|(?:1800|2131)\d{11}|(?:5018|5020|5038|5893|6304|6390|6759|676[1-3])\d{8,15}"
)
_INSIDE_WORD = ascii_pattern(r"(?<=[a-z])|(?<=\d\.)|(?<=[0-9a-f]{8}-)|(?<=[0-9a-f]{8}-[0-9a-f]{4}-)").match


def find_cards(text: str, start: int, end: int) -> Iterator[Finding]:
    # An expiry date or a second card may follow in the same run, so every start and end between groups is tried.
    while match := _CARD_START.search(text, start, end):
        start, labelled = match.start() + 1, _after_card_word(text, match.start())
        if _INSIDE_WORD(text, match.start()) and not labelled:
            continue
        groups = list(GROUP.finditer(text, *match.span()))
        for count in range(len(groups), 0, -1):
            digits, stop = "".join(group[0] for group in groups[:count]), groups[count - 1].end()
            if any(len(group[0]) < 4 for group in groups[: count - 1]) or (text[stop : stop + 1] or " ") in "abcdef":
                continue
            # Someone who mistypes their card has still given most of it away.
            if (_ISSUER.fullmatch(digits) and luhn(digits)) or (labelled and len(digits) in (15, 16)):
                yield Finding(match.start(), stop, "CARD", digits)
                start = stop
                break


_IBAN = ascii_pattern(r"(?<![a-z0-9])(?![0-9a-f]{8}-[0-9a-f]{4}-)[a-z]{2} ?\d\d(?:[ -]?[a-z0-9]){11,30}")
_IBAN_LENGTHS = {
    country: length
    for length, countries in {
        15: "NO", 16: "BE", 18: "DK FI FO GL NL SD FK", 19: "MK SI", 20: "AT BA EE KZ LT LU XK MN",
        21: "CH HR LI LV", 22: "BG BH CR DE GB GE IE ME RS VA", 23: "AE GI IL IQ TL OM SO",
        24: "AD CZ ES MD PK RO SA SE SK TN VG", 25: "LY PT ST", 26: "IS TR", 27: "FR GR IT MC MR SM BI DJ",
        28: "AL AZ BY CY DO GT HU LB PL SV NI HN", 29: "BR EG PS QA UA", 30: "JO KW MU YE", 31: "MT SC", 32: "LC",
        33: "RU",
    }.items()
    for country in countries.split()
}  # fmt: skip


def find_ibans(text: str, start: int, end: int) -> Iterator[Finding]:
    # The run may be any part of the IBAN, whose other parts can be letters.
    position, last_start = max(start - 30, 0), start
    while (match := _IBAN.search(text, position, end + 30)) and match.start() <= last_start:
        position, length, value = match.start() + 1, _IBAN_LENGTHS.get(match[0][:2].upper()), ""
        for group in ALNUM_GROUP.finditer(text, *match.span()) if length else ():
            value += group[0].upper()
            if len(value) == length:
                remainder = int("".join(str(int(char, 36)) for char in value[4:] + value[:4])) % 97
                if remainder == 1 or _after_iban_word(text, match.start()):
                    yield Finding(match.start(), group.end(), "IBAN", value)


_ACCOUNT = r"acc(?:oun)?ts?|acc|a/c|routing|konto|compte|cuenta|cont[ao]|rekening|[Сс]ч[её]та?"
# These name a number wherever they stand, unlike "account" alone.
_ACCOUNT_NUMBER = (
    rf"(?:{_ACCOUNT}|transit|checking|savings)[ ._-]{{0,2}}(?:numbers?|nummer|num|nos?|nr|id)"
    r"|bank[ _]?details|sort[ _-]?code"
    r"|(?:n[uú]m[eé]ro|n[°º]) d[aei] (?:compte|cuenta|conta|conto)|bsb|aba|bban|blz|bankleitzahl|clabe"
    r"|[Нн]омер сч[её]та|账号|帐号|账户|帳號|口座番号|계좌 ?번호"
)
_account_word = re.compile(f"{_ACCOUNT}|{_ACCOUNT_NUMBER}").search
_right_after_account_word = ascii_pattern(
    rf"(?:(?<![a-z])|(?-i:(?=[A-Z][a-z])))(?:(?P<sure>{_ACCOUNT_NUMBER})|{_ACCOUNT})"
    r"(?: is| was|'s)?[\s.:=#*|\"'(\[-]{0,8}$"
).search
_after_account_number_word = after_words(_ACCOUNT_NUMBER, 32)
_before_account_number_word = ascii_pattern(rf" (?:is (?:my|our|the|your) (?:bank )?|\()(?:{_ACCOUNT_NUMBER})\b").match
_ACCOUNT_DIGITS = ascii_pattern(
    r"(?<![a-z0-9])(?:[a-z]{1,5}[-_]?)?(?:\d{2,6}(?: \d{2,10}(?![-.,:/]?\d))++|\d++(?:[-./]\d++)*+)(?:-?[a-z])?+"
    r"(?![a-z0-9]|-[a-z0-9]|,\d{2,3}\b)"
)
_NEXT_IN_LIST = ascii_pattern(r" ?(?:[,/&]|,? ?(?:and|or|to)) ?")


def mentions_account(text: str) -> bool:
    """One pass that spares a table of figures the search around each."""
    return _account_word(text.lower()) is not None


def _is_account(text: str, match: re.Match[str]) -> bool:
    size = len(digits_of(match[0]))
    if label := _right_after_account_word(text, max(match.start() - 40, 0), match.start()):
        if label["sure"]:
            return size >= 5
        # Eight digits in a row may spell a date, and after "account" they are not one.
        return size >= 6 and (match[0].isdigit() or not is_date_or_price(match[0]))
    is_named = _after_account_number_word(text, match.start()) or _before_account_number_word(text, match.end())
    return bool(is_named) and size >= 6 and not is_date_or_price(match[0]) and not is_reference(text, match.start())


def find_accounts(text: str, start: int, end: int) -> Iterator[Finding]:
    """Account and routing numbers have no layout of their own, so only a word beside them tells."""
    for first in _ACCOUNT_DIGITS.finditer(text, max(start - 6, 0), end + 6):
        match = first if first.end() > start and _is_account(text, first) else None
        while match:
            yield Finding(*match.span(), "ACCOUNT", "".join(ALNUM_GROUP.findall(match[0])).upper())
            # One label may stand before several numbers.
            joint = _NEXT_IN_LIST.match(text, match.end())
            match = joint and _ACCOUNT_DIGITS.match(text, joint.end())
            if match and (len(digits_of(match[0])) < 6 or is_date_or_price(match[0])):
                break
