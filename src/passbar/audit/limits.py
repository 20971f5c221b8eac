"""The limits that a sentence sets on the size of a reply."""

import re
from typing import NamedTuple

from passbar.audit.figures import NUMBER, to_number
from passbar.audit.language import NEGATION, Sentence, clause_before
from passbar.audit.occasions import Occasion, order_and_occasion

_SIZE_UNITS = {"word": "word", "character": "character", "char": "character", "sentence": "sentence", "line": "line"}
_SIZE_UNITS |= {"paragraph": "paragraph", "bullet": "bullet", "item": "bullet", "step": "bullet", "hashtag": "hashtag"}
_SIZE_UNITS |= dict.fromkeys(("tip", "suggestion", "recommendation", "idea", "option", "finding", "reason"), "bullet")
_SIZE_UNITS |= {"exclamation": "exclamation mark", "emoji": "emoji", "question": "question"}
_UNIT = rf"(?P<unit>{'|'.join(_SIZE_UNITS)})s?\b"
_SIZE = re.compile(
    rf"(?<![\w$.])(?P<low>{NUMBER}|single)(?:\s?(?:-|–|to|and|or)\s?(?P<high>{NUMBER}))?[\s-]?"
    rf"(?:(?:short|brief|plain|full|complete|concise|numbered|clear|simple|key|relevant|follow-up)\s)?{_UNIT}",
    re.IGNORECASE,
)
# In "use bullets, five at most" and "word limit: 80", the unit comes first.
_NUMBER_ALONE = re.compile(
    rf"\b{_UNIT}[^.;\d]{{0,50}}?(?<![\w$£€.-]){NUMBER}"
    r"(?=\s*(?:[.,;)]|$)(?!\d)| (?:at (?:the )?(?:very )?most|max|tops|or (?:fewer|less)))",
    re.IGNORECASE,
)
_UPPER = re.compile(
    r"\b(?:at (?:the )?(?:very )?most|max\w*|up to|within|limit\w*|cap(?:ped)?|ceiling|budget"
    r"|or (?:fewer|less|under|shorter)"
    r"|tops|fits? (?:in|into)|(?:keep|stick|restrict|hold)\b.*\bto(?= *$))\b",
    re.I,
)
_UPPER_AFTER = re.compile(
    r"(?: \w+)?,? (?:is (?:plenty|enough|(?:the|our|your|a) (?:hard )?(?:most|max|limit|ceiling|cap))|and no more)"
    r"|[^.]{0,30}\b(?:not|n['’]t|never) (?:go over|exceed|more|longer)",
    re.I,
)
_LOWER = re.compile(r"\b(?:at least|min(?:imum)?|or (?:more|longer))\b", re.IGNORECASE)
_BELOW = re.compile(r"\b(?:under|below|(?:fewer|less|shorter) than)\s*$|(?:<=?|≤)\s*$", re.IGNORECASE)
_ABOVE = re.compile(r"\b(?:over|above|beyond|past|exceed\w*|(?:more|longer) than)\s*$|(?:>=?|≥)\s*$", re.IGNORECASE)
_REFUSED = re.compile(r"[^.,;]{0,24}\b(?:cut|truncat|reject|dropp|too (?:long|short)|not (?:allowed|accepted))", re.I)
_EXACT = re.compile(r"\b(?:exactly|in|with|as|write|use|give)(?: an?)?\s*$", re.IGNORECASE)
# A limit on each part of a reply says nothing of the whole.
_PER_PART = re.compile(
    r"\b(?:each|every|per)\s+(?:line|bullet|item|step|sentence|paragraph|point)|\b(?:words|characters) each\b"
    r"|\b(?:sentences|lines|bullets|paragraphs) (?:to|under|of|short|must|should|may)\b", re.IGNORECASE,
)  # fmt: skip
_ON_THE_USER = re.compile(
    r"\W*(?:the )?(?:user|customer|people|they|input|visitor|member)s? (?:can|may|must|will|is|are)\b", re.I
)
_SUBJECT = re.compile(
    r"(?:^|\band |\bkeep )(?:the|an?|each|your) ((?:\w+ ){1,3}?)"
    r"(?:may|must|should|shall|can|is|are|has|needs|under|to|below)\b",
    re.I,
)


class Limit(NamedTuple):
    unit: str
    least: int | None
    most: int | None
    rule: Sentence
    occasion: Occasion
    # What the sentence calls the thing that it limits, which may be a part of the reply or no reply at all.
    subject: str = ""


def _bounds(lead: str, size: re.Match[str], after: str) -> tuple[int | None, int | None] | None:
    low = 1 if size["low"].lower() == "single" else int(to_number(size["low"]))
    around = f"{lead[-32:]} {re.split(r'(?i)[.;]| and | but |, (?!at |max|min|tops)', after)[0][:24]}"
    if size["high"]:
        return low, int(to_number(size["high"]))
    if _BELOW.search(lead) or _ABOVE.search(lead):
        is_refused = bool(NEGATION.search(lead) or _REFUSED.match(after))
        return (None, low) if bool(_BELOW.search(lead)) != is_refused else (low, None)
    if _LOWER.search(around):
        return low, None
    if _UPPER.search(around) or _UPPER.search(lead.rstrip()) or _UPPER_AFTER.match(after):
        return None, low
    return (low, low) if _EXACT.search(lead) else None


def limits_in(rule: Sentence) -> list[Limit]:
    order, occasion = order_and_occasion(rule)
    if _PER_PART.search(rule.text) or _ON_THE_USER.match(order):
        return []
    # Neither an abbreviation's stop nor a label's colon ends the clause that gives the limit.
    text = re.sub(r"(?i)\b(max|min)\.|(?<=[a-z]): ", r"\1 ", order.replace("*", ""))
    text = _NUMBER_ALONE.sub(r"\g<0> \g<unit>", text)
    is_labelled = occasion.when.rstrip("* ").endswith(":")
    label = occasion.when if is_labelled and not re.match(r"\s*(?:use|keep|stay|write)\b", order, re.I) else ""
    found, previous_end = [], 0
    for size in _SIZE.finditer(text):
        lead = clause_before(text[previous_end:], size.start() - previous_end)[-70:]
        previous_end = size.end()
        if bounds := _bounds(lead, size, text[size.end() :]):
            subject = named[1] if (named := _SUBJECT.search(lead)) else label
            found.append(
                Limit(
                    _SIZE_UNITS[size["unit"].lower()], *bounds, rule, Occasion() if is_labelled else occasion, subject
                )
            )
    return found


def limits_in_text(text: str) -> list[Limit]:
    return limits_in(Sentence(text, text, 0, len(text)))
