"""What a prompt allows for each field of the JSON that it asks for."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from passbar.audit.figures import NUMBER, to_number
from passbar.audit.language import without_brackets
from passbar.audit.limits import limits_in_text
from passbar.audit.rules import Rules

_RANGE = re.compile(
    rf"(?<![\w.])(?P<low>{NUMBER})\s?(?:-|–|to|and|\.\.)\s?(?P<high>{NUMBER})(?![\d.]*[\s-]?(?:word|char|item|sentence))"
)
_CONDITION = re.compile(r"\b(?:if|when|whenever|unless|except)\b", re.IGNORECASE)
_LABELS = re.compile(r"""^[^,.;]{0,24}?(?:one of|either|[\w-]+\W?\s?\||["'][\w -]+["'](?:,| or) )""", re.IGNORECASE)


class Bounds(NamedTuple):
    # "number" for the value itself, else the unit of its size.
    unit: str
    least: float | None
    most: float | None
    rule: str


def _descriptions(key: str, rules: Rules) -> Iterator[tuple[str, str]]:
    """What follows the key, up to the next one, in each rule that always holds; and that rule."""
    name = re.compile(rf"\b{re.escape(key).replace('_', '[_ ]')}\b[\"'`*]*", re.IGNORECASE)
    others = "|".join(re.escape(other) for other in rules.keys if other != key) or "$^"
    for sentence in rules.sentences:
        if found := name.search(sentence.text):
            description = re.split(rf"(?:[,;.] |\band )\W?(?:{others})\b", sentence.text[found.end() :])[0]
            lead = without_brackets(sentence.text[: found.start()])
            if not _CONDITION.search(lead + description):
                yield description, sentence.text


def bounds_of(key: str, rules: Rules) -> Bounds | None:
    found = []
    for description, rule in _descriptions(key, rules):
        counted, count = re.subn(rf"({NUMBER}) {re.escape(key)}\b", r"\1 items", rule, flags=re.IGNORECASE)
        items = re.sub(rf"({NUMBER}) (?:short )?(?:strings|entries|elements|values)\b", r"\1 items", description)
        limits = [one for one in limits_in_text(counted) if count and one.unit == "bullet"] or limits_in_text(
            items.strip(" :(<\"'")
        )
        found += [Bounds(limit.unit, limit.least, limit.most, rule) for limit in limits]
        if not limits and (span := _RANGE.search(re.sub(r"(?<=\d) \([^)]*\)", "", description))):
            found.append(Bounds("number", to_number(span["low"]), to_number(span["high"]), rule))
    return found[0] if len(found) == 1 else None


def rule_of_labels(key: str, rules: Rules) -> str | None:
    """The rule that lists the values which a field may take."""
    return next((rule for description, rule in _descriptions(key, rules) if _LABELS.search(description)), None)
