"""Finding personal numbers in text: cards, IBANs, national ids, phone numbers and IP addresses.

Order numbers, dates and prices are digits too. So a number counts only by its check digit, its own layout, or the
word before it.
"""

import ipaddress
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple


class Finding(NamedTuple):
    start: int
    end: int
    kind: str
    # Equal for two spellings of one value.
    value: str


def _pattern(source: str) -> re.Pattern[str]:
    # ASCII, so that a number which touches Chinese or Japanese text still has a boundary there.
    return re.compile(source, re.ASCII | re.IGNORECASE)


def _label(words: str, gap: int) -> Callable[[str, int], bool]:
    """Whether one of these words stands shortly before a position, with no other number between."""
    search = re.compile(rf"(?:(?<![A-Za-z])|(?=[A-Z][a-z]))(?i:{words})(?![a-z])[^\d@]{{0,{gap}}}$").search
    return lambda text, start: search(text, max(start - gap - 24, 0), start) is not None


_after_phone_word = _label(
    r"(?:tele|cell|i)?phones?|tel|mob|mobile|cell|call(?:ed|ing|back)?|caller|ring|dial|text|sms|whatsapp|fax|msisdn"
    r"|reach(?:ed|able)?|contact|my number|telefon[eo]?|tel[eé]fono|t[eé]l[eé]phone|t[eé]l|handy|celular|m[oó]vil"
    r"|电话|手机|電話|телефон",
    24,
)
_after_card_word = _label(r"cards?|visa|mastercard|amex|maestro|cc|pan|karte|carte|tarjeta", 20)
_after_iban_word = _label("iban", 16)
_after_version_word = _label(r"v|ver|version|build|release|firmware|section|chrome|safari", 4)
_IS_REFERENCE = _pattern(
    r"(?:(?<![a-z])(?:order|invoice|booking|ticket|tracking|ref|reference|case|sku|isbn|ean|upc|serial|transaction"
    r"|receipt|confirmation|parcel|shipment|item|part|po)s?(?:[ _-]?(?:number|no|nr|num|id|code|ref))?(?: is| was)?"
    r"[\s.:=#\"']{0,5}|[#$€£¥₹] ?|(?<![a-z])(?:usd|eur|gbp|inr) ?)$"
).search


def _is_reference(text: str, start: int) -> bool:
    return _IS_REFERENCE(text, max(start - 32, 0), start) is not None


_NOT_DIGIT = re.compile(r"\D")
_GROUP = _pattern(r"\d+")
_ALNUM_GROUP = _pattern(r"[a-z0-9]+")


def _digits(text: str) -> str:
    return _NOT_DIGIT.sub("", text)


def luhn(digits: str) -> bool:
    doubled = sum((0, 2, 4, 6, 8, 1, 3, 5, 7, 9)[int(digit)] for digit in digits[-2::-2])
    return (doubled + sum(map(int, digits[::-2]))) % 10 == 0


# A run of digits and the marks that people put between them. Most rules look only inside one.
_RUN = _pattern(r"\d(?:[ ().\-/+\n]{0,3}\d){3,}+")
_CARD_START = _pattern(r"(?<!\d)(?:[2-6]\d{3}|1800)(?:\d{8,15}|(?:(?:[ .+\n-]| - |  )\d{1,8}){1,5})(?!\d)")
_ISSUER = _pattern(
    r"4(?:\d{12}|\d{15}|\d{18})|(?:2[2-7]|5[0-8])\d{14}|3[47]\d{13}|3[0689]\d{12}(?:\d\d)?|(?:35|6\d)\d{14,17}"
    r"|(?:1800|2131)\d{11}|(?:5018|5020|5038|5893|6304|6390|6759|676[1-3])\d{8,15}"
)


def _stands_alone(text: str, start: int, end: int) -> bool:
    """False inside a longer id, a UUID or a decimal."""
    return not (_JOINED_BEFORE(text, start) or _JOINED_AFTER(text, end))


_JOINED_BEFORE = _pattern(r"(?<=[a-z0-9])|(?<=[a-z0-9]-)|(?<=\d\.)").match
_JOINED_AFTER = _pattern(r"(?!(?:x|ext\.?) ?\d{1,5}\b)[a-z0-9]|[-.]\d").match
_INSIDE_WORD = _pattern(r"(?<=[a-z])|(?<=\d\.)|(?<=[0-9a-f]{8}-)|(?<=[0-9a-f]{8}-[0-9a-f]{4}-)").match


def _cards(text: str, start: int, end: int) -> Iterator[Finding]:
    # An expiry date or a second card may follow in the same run, so every start and end between groups is tried.
    while match := _CARD_START.search(text, start, end):
        start, labelled = match.start() + 1, _after_card_word(text, match.start())
        if _INSIDE_WORD(text, match.start()) and not labelled:
            continue
        groups = list(_GROUP.finditer(text, *match.span()))
        for count in range(len(groups), 0, -1):
            digits, stop = "".join(group[0] for group in groups[:count]), groups[count - 1].end()
            if any(len(group[0]) < 4 for group in groups[: count - 1]) or (text[stop : stop + 1] or " ") in "abcdef":
                continue
            # Someone who mistypes their card has still given most of it away.
            if (_ISSUER.fullmatch(digits) and luhn(digits)) or (labelled and len(digits) in (15, 16)):
                yield Finding(match.start(), stop, "CARD", digits)
                start = stop
                break


_IBAN = _pattern(r"(?<![a-z0-9])(?![0-9a-f]{8}-[0-9a-f]{4}-)[a-z]{2} ?\d\d(?:[ -]?[a-z0-9]){11,30}")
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


def _ibans(text: str, start: int, end: int) -> Iterator[Finding]:
    # The run may be any part of the IBAN, whose other parts can be letters.
    position, last_start = max(start - 30, 0), start
    while (match := _IBAN.search(text, position, end + 30)) and match.start() <= last_start:
        position, length, value = match.start() + 1, _IBAN_LENGTHS.get(match[0][:2].upper()), ""
        for group in _ALNUM_GROUP.finditer(text, *match.span()) if length else ():
            value += group[0].upper()
            if len(value) == length:
                remainder = int("".join(str(int(char, 36)) for char in value[4:] + value[:4])) % 97
                if remainder == 1 or _after_iban_word(text, match.start()):
                    yield Finding(match.start(), group.end(), "IBAN", value)


def _verhoeff(digits: str) -> bool:
    check = 0
    for index, digit in enumerate(map(int, reversed(digits))):
        for _ in range(index % 8):
            digit = (1, 5, 7, 6, 2, 8, 3, 0, 9, 4)[digit]
        # Multiplication in the symmetries of a pentagon: 0 to 4 are its rotations, 5 to 9 its reflections.
        check = (check + digit if check < 5 else check - digit) % 5 + 5 * ((check < 5) != (digit < 5))
    return check == 0


def _spanish_letter(value: str) -> bool:
    return "TRWAGMYFPDXBNJZSQVHLCKE"[int(value[:-1].translate(str.maketrans("XYZ", "012"))) % 23] == value[-1]


def _french_key(value: str) -> bool:
    return 97 - int(value[:13]) % 97 == int(value[13:])


def _finnish_check(value: str) -> bool:
    return "0123456789ABCDEFHJKLMNPRSTUVWXY"[int(value[:6] + value[-4:-1]) % 31] == value[-1]


def _chinese_check(value: str) -> bool:
    return sum((10 if char == "X" else int(char)) << (17 - place) for place, char in enumerate(value)) % 11 == 1


# Layout, and the test that the bare value must pass where the layout alone is not telling.
_ID_LAYOUTS: dict[str, tuple[str, Callable[[str], bool] | None]] = {
    "united_states": (r"\d{3}-\d\d-\d{4}|\d{3} \d\d \d{4}|\d{3}\.\d\d\.\d{4}", None),
    "united_kingdom": (r"(?-i:[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-DT]|[a-z]{2}\d{6}[a-d](?![0-9a-f]))", None),
    "canada": (r"\d{3}-\d{3}-\d{3}|\d{3} \d{3} \d{3}(?! \d)", luhn),
    "india": (r"(?<!\d )[2-9]\d{3}[ -]\d{4}[ -]\d{4}(?! \d{4})", _verhoeff),
    "india_tax": (r"(?-i:[A-Z]{3}[ABCFGHLJPT][A-Z]\d{4}[A-Z])", None),
    "brazil": (r"\d{3}\.\d{3}\.\d{3}-\d\d", None),
    "spain": (r"(?:\d|[XYZ]-?)\d{7}-?[A-Z]", _spanish_letter),
    "italy": (r"[A-Z]{6}\d\d[A-EHLMPRST]\d\d[A-Z]\d{3}[A-Z]", None),
    "france": (r"[12] ?\d\d ?\d\d ?\d\d ?\d{3} ?\d{3} ?\d\d", _french_key),
    "sweden": (r"(?:19|20)?\d\d[01]\d[0-3]\d-\d{4}", lambda value: luhn(value[-10:])),
    "switzerland": (r"756\.\d{4}\.\d{4}\.\d\d", None),
    "singapore": (r"(?-i:[STFGM]\d{7}[A-Z])", None),
    "korea": (r"\d\d[01]\d[0-3]\d-[1-4]\d{6}", None),
    "mexico": (r"[A-Z]{4}\d{6}[HMX][A-Z]{5}[A-Z\d]\d", None),
    "chile": (r"\d\d?\.\d{3}\.\d{3}-[\dK]", None),
    "belgium": (r"\d\d\.[01]\d\.[0-3]\d-\d{3}\.\d\d", None),
    "finland": (r"[0-3]\d[01]\d{3}[-+A]\d{3}[\dA-Y]", _finnish_check),
    "emirates": (r"784-(?:19|20)\d\d-\d{7}-\d", None),
    "pakistan": (r"[1-8]\d{4}-\d{7}-\d", None),
    "china": (r"[1-9]\d{5}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dX]", _chinese_check),
}  # fmt: skip
_ID = _pattern(r"\b(?:" + "|".join(f"(?P<{name}>{layout})" for name, (layout, _) in _ID_LAYOUTS.items()) + r")\b")
_ID_WORDS = (
    r"ssn|social[ _]?security|national[ _]?(?:id|insurance|identity)|nino|ni number|nhs|passport|aadhaa?r|tax[ _]?id"
    r"|itin|(?-i:SIN|TIN|TFN)|social insurance|cpf|dni|bsn|pesel|personnummer|steuer-?id|identity card|id card"
    r"|driv(?:er'?s?|ing)[ _]?licen[sc]e|medicare|(?:my|personal|citizen|resident|government|state)[ _]id"
    r"|curp|rut|cpr|cnic|nric|hkid|nie|nif|pps|oib|cnp|f[oø]dselsnummer|personalausweis|kimlik|emirates id"
)
_LABELLED_ID = _pattern(
    rf"\b(?:[a-z]+_)?(?:{_ID_WORDS})(?:[ _]?(?:number|no|num|id|card))?(?: is| was)?[\s.:=#\"'(),]{{0,6}}"
    r"(?!\d{4}-\d\d-\d\d)((?:[a-z]{1,5}-?)?\d(?:[ .-]?\d){4,17}[a-z0-9]{0,6})\b"
)


def _national_ids(text: str, start: int, end: int) -> Iterator[Finding]:
    for match in _ID.finditer(text, max(start - 8, 0), end + 8):
        value, test = "".join(_ALNUM_GROUP.findall(match[0])).upper(), _ID_LAYOUTS[str(match.lastgroup)][1]
        alone = _stands_alone(text, *match.span()) and not _is_reference(text, match.start())
        if alone and (test is None or test(value)):
            yield Finding(*match.span(), "NATIONAL_ID", value)
    for match in _LABELLED_ID.finditer(text, max(start - 48, 0), end + 8):
        yield Finding(*match.span(1), "NATIONAL_ID", "".join(_ALNUM_GROUP.findall(match[1])).upper())


_INTERNATIONAL = _pattern(r"(?:\(?\+ ?|(?<![\w.-])00(?!\d-\d{7}-) ?)[1-9](?:[ ().\-/]{0,3}\d){6,18}")
_LOCAL_LAYOUTS = _pattern(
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
_ANY_PHONE = _pattern(r"(?<![\d+])\(?\d(?:[ ().-]{0,2}\d){6,13}(?!\d)")
_DATE_OR_PRICE = _pattern(
    r"(?:19|20)\d\d[.-]\d\d?[.-]\d\d?\b|\d\d?[.-]\d\d?[.-](?:19|20)\d\d\b|\d+\.\d\d?$|\d\.\d+$|20\d\d[01]\d[0-3]\d$"
    r"|\d\d?\.\d\d ?- ?\d\d?\.\d\d$|(?:19|20)\d\d ?- ?(?:19|20)\d\d$"
).match


def _international(text: str, match: re.Match[str]) -> Finding | None:
    import phonenumbers

    # A number that follows the phone's, after a space, is in the match too: the numbering plan says where to cut.
    possible = None
    for group in reversed(list(_GROUP.finditer(text, *match.span()))):
        digits = _digits(text[match.start() : group.end()].replace("(0)", "")).removeprefix("00")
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
    digits = _digits(written).lstrip("0")
    return digits[1:] if len(digits) == 11 and digits[0] == "1" else digits


def _phones(text: str, start: int, end: int) -> Iterator[Finding]:
    start = max(start - 3, 0)
    for match in _INTERNATIONAL.finditer(text, start, end):
        is_amount = len(_digits(match[0])) < 10 and _DATE_OR_PRICE(match[0].lstrip("(+ "))
        is_other = is_amount or (match[0][0] == "0" and _is_reference(text, match.start()))
        if not is_other and (found := _international(text, match)):
            yield found
    for match in _LOCAL_LAYOUTS.finditer(text, start, end):
        # "#" stands before a reference, but also ends "phone #".
        is_wanted = not _is_reference(text, match.start()) or text.endswith(("one #", "one # "), 0, match.start())
        if is_wanted and len(_digits(match[0])) >= 9 and _stands_alone(text, *match.span()):
            yield Finding(*match.span(), "PHONE", _local_value(match[0]))
    for match in _ANY_PHONE.finditer(text, start, end):
        labelled = _after_phone_word(text, match.start()) and not _is_reference(text, match.start())
        if labelled and _stands_alone(text, *match.span()) and not _DATE_OR_PRICE(match[0]):
            yield Finding(*match.span(), "PHONE", _local_value(match[0]))


_IPV4 = _pattern(r"(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)")
_IPV6_HINT = _pattern(r":(?::|[0-9a-f]{1,4}:[0-9a-f]{1,4}:)").search
_IPV6 = _pattern(r"(?<![0-9a-z])(?:[0-9a-f]{1,4}|:(?=:))(?::[0-9a-f]{0,4}){2,7}(?![0-9a-z])")


def _address(match: re.Match[str], written: str) -> Iterator[Finding]:
    try:
        address = ipaddress.ip_address(written)
    except ValueError:
        return
    # These name no one, and help when reading an error.
    if not address.is_loopback and not address.is_unspecified:
        yield Finding(match.start(), match.start() + len(written), "IP", str(address))


def _ipv4(text: str, start: int, end: int) -> Iterator[Finding]:
    for match in _IPV4.finditer(text, start, end):
        if not _after_version_word(text, match.start()):
            yield from _address(match, match[0])


def _ipv6(text: str) -> Iterator[Finding]:
    for match in _IPV6.finditer(text) if _IPV6_HINT(text) else ():
        written = match[0] if match[0].endswith("::") else match[0].rstrip(":")
        # A slice such as [1::2] is a valid address too.
        if len(written.partition(":")[0]) == 4 or written.count(":") > 3:
            yield from _address(match, written)


# Ids that are mostly letters, and so make no run.
_LETTERED_ID_HINT = re.compile(r"\d{3}[A-Za-z]\b").finditer


def find_numbers(text: str) -> Iterator[Finding]:
    """Findings may overlap. Of two that start together and are as long, the earlier is the surer."""
    if ":" in text:
        yield from _ipv6(text)
    for match in _LETTERED_ID_HINT(text):
        yield from _national_ids(text, max(match.start() - 6, 0), match.end())
    for run in _RUN.finditer(text):
        start, end = run.span()
        if end - start >= 12:
            yield from _cards(text, start, end)
        yield from _ibans(text, start, end)
        if end - start >= 5:
            yield from _national_ids(text, start, end)
        if end - start >= 7:
            yield from _ipv4(text, start, end)
            yield from _phones(text, start, end)
