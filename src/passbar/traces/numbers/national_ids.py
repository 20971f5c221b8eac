"""The numbers that states give to people."""

from collections.abc import Callable, Iterator

from passbar.traces.numbers.context import ALNUM_GROUP, Finding, ascii_pattern, is_reference, luhn, stands_alone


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
_ID = ascii_pattern(r"\b(?:" + "|".join(f"(?P<{name}>{layout})" for name, (layout, _) in _ID_LAYOUTS.items()) + r")\b")
_ID_WORDS = (
    r"ssn|social[ _]?security|national[ _]?(?:id|insurance|identity)|nino|ni number|nhs|passport|aadhaa?r|tax[ _]?id"
    r"|itin|(?-i:SIN|TIN|TFN)|social insurance|cpf|dni|bsn|pesel|personnummer|steuer-?id|identity card|id card"
    r"|driv(?:er'?s?|ing)[ _]?licen[sc]e|medicare|(?:my|personal|citizen|resident|government|state)[ _]id"
    r"|curp|rut|cpr|cnic|nric|hkid|nie|nif|pps|oib|cnp|f[oø]dselsnummer|personalausweis|kimlik|emirates id"
)
_LABELLED_ID = ascii_pattern(
    rf"\b(?:[a-z]+_)?(?:{_ID_WORDS})(?:[ _]?(?:number|no|num|id|card))?(?: is| was)?[\s.:=#\"'(),]{{0,6}}"
    r"(?!\d{4}-\d\d-\d\d)((?:[a-z]{1,5}-?)?\d(?:[ .-]?\d){4,17}[a-z0-9]{0,6})\b"
)


def find_national_ids(text: str, start: int, end: int) -> Iterator[Finding]:
    for match in _ID.finditer(text, max(start - 8, 0), end + 8):
        value, test = "".join(ALNUM_GROUP.findall(match[0])).upper(), _ID_LAYOUTS[str(match.lastgroup)][1]
        alone = stands_alone(text, *match.span()) and not is_reference(text, match.start())
        if alone and (test is None or test(value)):
            yield Finding(*match.span(), "NATIONAL_ID", value)
    for match in _LABELLED_ID.finditer(text, max(start - 48, 0), end + 8):
        yield Finding(*match.span(1), "NATIONAL_ID", "".join(ALNUM_GROUP.findall(match[1])).upper())
