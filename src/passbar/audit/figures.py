"""Figures in text: quantities with their units, and addresses, phone numbers and times of day."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from passbar.audit.language import keywords, stem

_NAMES = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
NUMBER_WORDS = {word: number for number, word in enumerate(f"{_NAMES} eighteen nineteen twenty".split(), 1)}
NUMBER_WORDS |= {"thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "ninety": 90, "hundred": 100, "dozen": 12}
NUMBER = rf"(?:\d{{1,3}}(?:,\d{{3}}){{1,6}}(?:\.\d+)?|\d{{1,20}}(?!\d)(?:\.\d+)?|(?:{'|'.join(NUMBER_WORDS)})\b)"

# For each dimension, each unit's spellings and its size.
_DIMENSIONS: dict[str, dict[str, float]] = {
    "time": {
        "second sec": 1, "minute min": 60, "hour hr h": 3600, "day night": 86400, "week wk": 604800,
        "month": 2_629_800, "year yr": 31_557_600,
    },
    "mass": {"mg milligram": 0.001, "g gram": 1, "kg kilo kilogram": 1000, "lb pound": 453.6, "oz ounce": 28.35},
    "length": {
        "mm": 0.001, "cm": 0.01, "m metre meter": 1, "km kilometre kilometer": 1000, "mile": 1609,
        "inch inches": 0.0254, "ft foot feet": 0.3048,
    },
    "volume": {"ml": 1, "l litre liter": 1000},
    "data": {"kb": 1, "mb": 1000, "gb": 1e6, "tb": 1e9},
    "share": {"% percent percentage": 1},
    "money": {"$ usd dollar € eur euro £ gbp ¥ ₹ inr chf": 1, "cent pence p": 0.01},
    "temperature": {"°c ºc celsius": 1, "°f ºf fahrenheit": 1, "° degree": 1},
}  # fmt: skip
_SCALES = {"t": 1e3, "k": 1e3, "m": 1e6, "b": 1e9}
_UNITS = {
    spelling: (spellings.split()[0], dimension, size)
    for dimension, units in _DIMENSIONS.items()
    for spellings, size in units.items()
    for spelling in spellings.split()
}
UNIT_KEYWORDS = frozenset(stem(word + end) for word in (*_UNITS, "business", "working") for end in ("", "s"))

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = _MONTH_NAMES.split()
_MONTH = "|".join(_MONTHS).replace("may", "(?-i:May)")
_DAY = r"\d{1,2}(?:st|nd|rd|th)?\b(?![:,.]?\d)"
_IDENTIFIERS = {
    "email address": r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+",
    "link": r"(?:https?://)?(?:[a-z][\w-]*\.)+(?:com|org|net|io|app|gov|edu|dev|ai|co|uk|de|eu|example|test|help|shop)\b"
    r"(?:/[\w/#?=&%-]*(?:\.\w+)?)?",
    "date": rf"\d{{4}}-\d\d-\d\d|{_DAY}(?: of)? (?:{_MONTH})\b|(?:{_MONTH}) {_DAY}",
    "time of day": r"\d{1,2}(?:[:.]\d\d)?\s?[ap]\.?m\b|\d{1,2}:\d\d",
    "phone number": r"\+?(?:\(\d+\)|\d+)(?:[ -]\d{2,}){2,}|\d{3,4}-\d{4}|0\d{2,4} \d{4,}",
    "code": r"(?-i:[A-Z]{1,12}-?\d[A-Z\d-]*)|#\d+",
}
_PERIODS = "minute|hour|day|night|week|month|year"
_FIGURE = re.compile(
    "(?<![\\w.])(?:"
    + "|".join(f"(?P<id{index}>{pattern})" for index, pattern in enumerate(_IDENTIFIERS.values()))
    + rf"|(?:(?P<sign>[$€£¥₹]|(?:usd|eur|gbp|chf)\b)\s?)?(?P<low>{NUMBER})(?:\s?(?:-|–|to)\s?[$€£]?(?P<high>{NUMBER}))?"
    r"(?:\s?(?P<scale>thousand|million|billion|(?(sign)(?:k|m|bn)|k))\b)?"
    rf"(?:[\s-]?(?:(?:business|working|calendar|full|free|paid)[ -]|(?!per|and|the)[a-z]{{3,}} (?=(?:{_PERIODS})s\b))?"
    r"(?P<unit>[%€]|per cent|[°º]\s?[cf]?\b|[°º]|[a-z]+))?)",
    re.IGNORECASE,
)


class Figure(NamedTuple):
    text: str
    # A unit such as "day", a counted noun, the kind of an identifier, or "" for a bare number.
    unit: str
    dimension: str
    numbers: tuple[float, ...] = ()
    # An identifier's spelling-free form.
    canonical: str = ""

    @property
    def digits(self) -> str:
        """Its text without the sign or the unit."""
        return re.sub(r"^\D+|\D+$", "", self.text)

    def is_stated_by(self, other: "Figure") -> bool:
        if self.numbers and self.unit and other.canonical and other.unit != "time of day":
            return False
        if self.canonical or other.canonical:
            digits = [f"{number:g}" for number in self.numbers] or [self.canonical]
            if self.unit == other.unit == "date":
                return self.canonical[-5:] == other.canonical[-5:]
            return all(part in (other.canonical or other.text) for part in digits)
        # A word after a number may be an adjective, or another name for the thing that is counted.
        comparable = self.unit == other.unit or not (self.unit and other.unit and (self.dimension or other.dimension))
        if comparable or (self.dimension == other.dimension == "temperature" and "°" in (self.unit, other.unit)):
            low, high = min(other.numbers), max(other.numbers)
            return all(low <= number <= high or (low > 10 and number == round(low)) for number in self.numbers)
        return self.dimension == other.dimension and all(
            any(math.isclose(self._size(mine), other._size(theirs), rel_tol=0.08) for theirs in other.numbers)
            for mine in self.numbers
        )

    def _size(self, number: float) -> float:
        if self.dimension == "temperature":
            return number * 1.8 + 32 if self.unit == "°c" else number
        return number * _UNITS[self.unit][2]


def to_number(text: str) -> float:
    return float(NUMBER_WORDS.get(text.lower()) or text.replace(",", ""))


def _canonical(kind: str, text: str) -> str:
    if kind == "phone number":
        return re.sub(r"\D", "", text)
    if kind == "date" and (month := re.search(_MONTH, text, re.IGNORECASE)):
        day = int(re.findall(r"\d+", text)[0])
        return f"{_MONTHS.index(month[0].lower()) + 1:02}-{day:02}"
    if kind == "time of day":
        hour, minute = [*map(int, re.findall(r"\d+", text)), 0][:2]
        # On a twelve-hour clock, since "5:30" is often written for 17:30.
        return f"{hour % 12 or 12:02}:{minute:02} {hour}"[:5]
    return re.sub(r"^(?:https?://)?(?:www\.)?", "", text.lower()).rstrip("/")


@lru_cache(maxsize=4096)
def figures_in(text: str) -> tuple[Figure, ...]:
    found = []
    text = text[:50_000].replace("a fortnight", "14 days")
    for match in _FIGURE.finditer(text):
        if not match["low"]:
            kind = list(_IDENTIFIERS)[int(str(match.lastgroup)[2:])]
            found.append(Figure(match[0], kind, kind, canonical=_canonical(kind, match[0])))
            continue
        scale = _SCALES[match["scale"][0].lower()] if match["scale"] else 1
        numbers = tuple(to_number(number) * scale for number in (match["low"], match["high"]) if number)
        word = (match["sign"] or match["unit"] or "").lower().replace(" ", "")
        unit, dimension, _ = (
            _UNITS.get(word) or _UNITS.get(word.removesuffix("s")) or (min(keywords(word), default=""), "", 1)
        )
        end = match.end() if unit and not match["sign"] else max(match.end(part) for part in ("low", "high", "scale"))
        found.append(Figure(text[match.start() : end], unit, dimension, numbers))
    return tuple(found)
