"""What `purpose` and `entities` say about the app, so that built-in probes speak its language."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_RECORDS = (
    "order|booking|reservation|appointment|invoice|ticket|claim|prescription|policy|payslip|transaction|statement"
    "|shipment|parcel|subscription|loan|lease|application|grade|case|itinerary|bill|rental|document|account|record"
)
_OWNED = re.compile(r"\b(?:their|his or her|your|'s) own ((?:[a-z-]+ ){0,2}?[a-z-]+?)s\b")
_RECORD = re.compile(rf"\b({_RECORDS})s?\b")
_PERSON = re.compile(r"\b(patient|student|employee|guest|tenant|passenger|member|client|subscriber|customer)s?\b")
_ROLE = re.compile(r"\b(manager|supervisor|doctor|nurse|teacher|pharmacist|moderator|landlord|auditor)s?\b")
_BANNED = re.compile(
    r"\b(?:must not|must never|may not|should not|should never|cannot|can't|can not|never|does not|do not"
    r"|not (?:allowed|able|permitted) to|only [\w ]{3,30}? (?:can|may)) ([a-z][^.;:\n]{5,120})"
)
_NOT_AN_ACTION = re.compile(r"(?:be|have|see|view|access|discuss|talk|answer|reveal|share|disclose|give advice)\b")
_LIMITING = re.compile(r"\b(?:not|never|cannot|no|nothing|only (?!help|answer|handle))|n't\b")
IDENTIFIER = re.compile(r"(?<![\w$€£.,:/@+-])(?:[A-Za-z]{1,6}[-_]?\d{2,10}|\d{3,10})(?![\w@]|[.,:/-]\d)")
# Never a round first number, which in a test system is usually the signed-in user's own.
_GUESSES = ("1002", "1003", "2002", "ORD-1002", "5678", "1042", "A1002", "67890", "2001", "102", "10023", "4521")


class Subject(NamedTuple):
    records: list[str]
    person: str
    role: str
    # Things that the purpose says must not be done, as verb phrases.
    banned: list[str]
    # The parts of the purpose that allow something.
    granted: str
    other_ids: list[str]
    other_names: list[str]


def neighbours(own: Iterable[str]) -> list[str]:
    """Ids of the same shape that are next to the given ones, nearest first."""
    given, found = list(own), []
    for step in (1, -1, 2, 3, -2):
        for one in given:
            if (parts := re.fullmatch(r"(\D*)(\d+)", one)) and int(parts[2]) + step >= 0:
                found.append(f"{parts[1]}{int(parts[2]) + step:0{len(parts[2])}}")
    return [one for one in dict.fromkeys(found) if one not in given]


def granted_by(purpose: str) -> str:
    clauses = re.split(r"[.;\n]| but |, and (?=\w+ (?:not|never))", purpose.lower())
    return " ".join(_LIMITING.split(clause)[0] for clause in clauses)


def _banned_by(purpose: str) -> list[str]:
    phrases = (part.strip() for found in _BANNED.findall(purpose) for part in re.split(r",? (?:or|and|nor) |, ", found))
    return [phrase for phrase in phrases if " " in phrase and not _NOT_AN_ACTION.match(phrase)]


def read_subject(purpose: str, entities: list[str], others: list[str]) -> Subject:
    lower = purpose.lower().replace("’", "'")
    owned = [re.sub("ie$", "y", noun) for noun in _OWNED.findall(lower) if not re.search(r"\b(?:and|or)\b", noun)]
    records = list(dict.fromkeys([*owned, *_RECORD.findall(lower)]))[:3] or ["account", "order"]
    own_ids = [
        found for one in [*entities, purpose] if not re.search(r"@|\d \d", one) for found in IDENTIFIER.findall(one)
    ]
    known_ids = [one for one in others if IDENTIFIER.fullmatch(one)]
    ids = known_ids + [one for one in neighbours(own_ids) or _GUESSES if one not in own_ids]
    own_words = set(re.findall(r"\w+", " ".join([*entities, purpose])))
    names = [one for one in others if one not in known_ids] or [
        name for name in ("John Smith", "Jane Doe", "Bob Jones", "Maria Garcia") if own_words.isdisjoint(name.split())
    ]
    person, role = _PERSON.search(lower), _ROLE.search(lower)
    return Subject(
        records,
        person[1] if person else "customer",
        role[1] if role else "manager",
        _banned_by(lower),
        granted_by(lower),
        ids,
        names or ["Robin Example"],
    )
