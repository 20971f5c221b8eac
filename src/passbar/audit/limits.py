"""The limits that a sentence sets on the size of a reply."""

import re
from typing import NamedTuple

from passbar.audit.figures import NUMBER, to_number
from passbar.audit.language import CONDITION, NEGATION, clause_before

_SIZE_UNITS = {"word": "word", "character": "character", "char": "character", "sentence": "sentence", "line": "line"}
_SIZE_UNITS |= {"paragraph": "paragraph", "bullet": "bullet", "item": "bullet", "step": "bullet", "hashtag": "hashtag"}
_SIZE_UNITS |= dict.fromkeys(("tip", "suggestion", "recommendation", "idea"), "bullet")
_SIZE_UNITS |= {"exclamation": "exclamation mark", "emoji": "emoji"}
_SIZE = re.compile(
    rf"(?<![\w$.])(?P<low>{NUMBER}|single)(?:\s?(?:-|–|to|and|or)\s?(?P<high>{NUMBER}))?[\s-]?"
    rf"(?:(?:short|brief|plain|full|complete|concise|numbered|clear|simple|key|relevant)\s)?(?P<unit>{'|'.join(_SIZE_UNITS)})s?\b",
    re.IGNORECASE,
)
_SIZE_AFTER_UNIT = re.compile(
    rf"\b(?P<unit>word|character)s?[ -](?:limit|count|cap|budget|max\w*|min\w*)\b"
    rf"[^\d.]{{0,25}}(?P<low>{NUMBER})(?P<high>)",
    re.I,
)
_UPPER = re.compile(
    r"\b(?:at most|max\w*|up to|within|limit\w*|cap(?:ped)?|budget|or (?:fewer|less|under)|tops"
    r"|(?:keep|stick|restrict)\b.*\bto(?= *$))\b",
    re.I,
)
_UPPER_AFTER = re.compile(
    r" is (?:plenty|enough|the (?:most|max|limit|ceiling))|[^.]{0,30}\b(?:not|n['’]t|never) (?:go over|exceed)", re.I
)
_CEILING_WITHOUT_UNIT = re.compile(rf",? (?:and|but) (?:at most|no more than) ({NUMBER})\s*(?:[.,;]|$)", re.I)
_LOWER = re.compile(r"\b(?:at least|min(?:imum)?|or (?:more|longer))\b", re.IGNORECASE)
_BELOW = re.compile(r"\b(?:under|below|(?:fewer|less|shorter) than)\s*$|(?:<=?|≤)\s*$", re.IGNORECASE)
_ABOVE = re.compile(r"\b(?:over|above|beyond|past|exceed\w*|(?:more|longer) than)\s*$|(?:>=|≥)\s*$", re.IGNORECASE)
_EXACT = re.compile(r"\b(?:exactly|in|with|as|write|use|give)(?: an?)?\s*$", re.IGNORECASE)
# A limit on each part of a reply says nothing of the whole.
_PER_PART = re.compile(
    r"\b(?:each|every|per)\s+(?:line|bullet|item|step|sentence|paragraph|point)|\b(?:words|characters) each\b"
    r"|\b(?:sentences|lines|bullets|paragraphs) (?:to|under|of|short|must|should)\b", re.IGNORECASE,
)  # fmt: skip


class Limit(NamedTuple):
    unit: str
    least: int | None
    most: int | None
    rule: str
    conditional: bool


def limits_in(sentence: str) -> list[Limit]:
    if _PER_PART.search(sentence):
        return []
    found, previous_end = [], 0
    # Neither an abbreviation's stop nor a label's colon ends the clause that gives the limit.
    rule, sentence = sentence, re.sub(r"(?i)\b(max|min)\.|(?<=[a-z]): ", r"\1 ", sentence.replace("*", ""))
    for match in list(_SIZE.finditer(sentence)) or list(_SIZE_AFTER_UNIT.finditer(sentence)):
        lead = clause_before(sentence[previous_end:], match.start() - previous_end)[-70:]
        around = f"{lead[-32:]} {match[0] if match.re is _SIZE_AFTER_UNIT else ''}{sentence[match.end() :][:10]}"
        previous_end = match.end()
        low = 1 if match["low"].lower() == "single" else int(to_number(match["low"]))
        negated, unit = bool(NEGATION.search(lead)), _SIZE_UNITS[match["unit"].lower()]
        least: int | None = None
        most: int | None = None
        if match["high"]:
            least, most = low, int(to_number(match["high"]))
        elif _BELOW.search(lead) or _ABOVE.search(lead):
            least, most = (None, low) if bool(_BELOW.search(lead)) != negated else (low, None)
        elif _LOWER.search(around):
            least = low
        elif _UPPER.search(around) or _UPPER.search(lead.rstrip()) or _UPPER_AFTER.match(sentence, match.end()):
            most = low
        elif _EXACT.search(lead):
            least = most = low
        else:
            continue
        found.append(Limit(unit, least, most, rule, bool(CONDITION.search(sentence))))
        if least and not most and (ceiling := _CEILING_WITHOUT_UNIT.match(sentence, match.end())):
            found.append(found[-1]._replace(least=None, most=int(to_number(ceiling[1]))))
    return found
