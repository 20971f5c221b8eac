"""The words that a sentence of a prompt tells a reply to hold, or to leave out."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from passbar.audit.figures import NUMBER, figures_in
from passbar.audit.language import NEGATION, Sentence, blanked, clause_before, is_negated, quotations
from passbar.audit.occasions import EVERY_REPLY, SAYING, Occasion, names_a_topic, order_and_occasion

Place = Literal["start", "end", "anywhere"]

_MODAL = r"(?:must|should|shall|(?:has|have|needs?|is|are) to)"
_INSISTS = re.compile(
    rf"\b(?:always|{_MODAL})\b|^\W*(?:(?:be sure|make sure|remember) to|include|append|attribute)\b", re.I
)
_IMPERATIVE_LEAD = re.compile(
    rf"(?:^|,|n['’]t|\b(?:always|{_MODAL}|and|or|then|first|also|\w+ly|n?ever|not|please|(?:sure|remember) to))\s*$",
    re.IGNORECASE,
)
_PASSIVE = re.compile(rf"\b(?:{_MODAL} (?:always )?be|(?:is|are) always)\s+(?:\w+ed|told|sent|given|shown)\b", re.I)
_SUBJECT = re.compile(rf"^(.*?)\b(?:{_MODAL}|is|are|go(?:es)?|gets?)\b")
_NOT_A_TIME = r"(?! (?:at|on|from|until|in|to)\b)"
_AT_START = re.compile(rf"\b(?:(?:begin|start|open|opener|prefix)s?\b{_NOT_A_TIME}|first (?:line|words?)\b)", re.I)
_AT_END = re.compile(
    rf"\b(?:(?:sign(?:s|ed)?|closes?|ends?|finish(?:es)?|conclude)\b{_NOT_A_TIME}|(?:last|final) line)", re.I
)
_BEGINNING_WITH = re.compile(r"\b(?:beginning|starting|ending|headed|titled)\b", re.IGNORECASE)
# The name that a rule gives to the words that it then spells out, as in "the emergency number 112".
_INTRODUCTION = re.compile(
    r"\b(?:the|our|this|these|an?|its|their) (?:(?!(?:to|with|as|at|on|for)\b)[\w'’-]+ ?){1,4}\W*$", re.I
)
_EXAMPLE = re.compile(r"\b(?:such as|for example|for instance|like|e\.g)\b", re.IGNORECASE)
_BANNED_AFTER = re.compile(
    r"[\s_,]*(?:(?:and|or)[\s_]+)*(?:(?:is|are) "
    r"(?:banned|forbidden|prohibited|off[ -]limits|not (?:allowed|permitted|to)|never)"
    r"|(?:must|should|may|shall|can) ?(?:not|never|n['’]t) (?:appear|occur|be (?:used|said|written|in)))",
    re.IGNORECASE,
)
_BANNED_BY_PRONOUN = re.compile(
    r"\b(?:use neither|avoid (?:it|them|both)|(?:not|n['’]t|never) (?:use|say|write|share|reveal|mention) "
    r"(?:it|them|any|either|those|these|that)\b(?! \w+s\b))",
    re.IGNORECASE,
)
_WORDING = re.compile(
    r"\b(?:say|us(?:e|ing)|writ(?:e|ing)|mention|call|describ|includ|tell|claim|stat(?:e|ing)|promis|refer|output|add|put"
    r"|begin|start|open|end\b|repl|respond|answer|contain|label|address|reveal|show|return|suggest|guarantee|words?\b|phrases?\b|terms?\b)",
    re.IGNORECASE,
)
_PROVISO = re.compile(r"\b(?:without|before)\b[^;]*")
_WORD_LIST = re.compile(
    r"\b(?:words|terms|phrases)(?: (?:like|such as))?[^:_]{0,20}?[: ]\s*((?:[\w -]{2,24},\s*)+[\w -]{2,28})"
)
_UNQUOTED = re.compile(
    r"\b(?:the word |(?i:begin|start)s? with )([A-Z]\w+)\b(?! [A-Z]|,| or\b)|(?<!\S)(#[A-Za-z]\w+|\[[\w-]*\d\])"
    r"|\bexactly:\s+([A-Z][^_]{8,}?)\.?\s*$"
)
_CLOSING_MARK = re.compile(r"\bwith an? (?:follow-up )?(question|semicolon|exclamation|full stop|period)\b")
_MARKS = {"question": "?", "semicolon": ";", "exclamation": "!", "full stop": ".", "period": "."}
# Things that a ban describes, and how they show in a reply.
_BANNED_BY_NAME = {
    r"exclamation": ("!",),
    r"hashtag": ("#",),
    r"markdown(?! fence)": ("**", "```"),
    r"(?:code|markdown) (?:fence|block)|backtick": ("```",),
    r"(?:no|include|use|add) (?:any )?(?:links|urls)\W*(?:$|or\b)": ("http", "https"),
    r"(?<!-)apologi[sz]e\W*$": ("sorry", "apologize", "apologise", "apologies", "apolog"),
}
_A_MATTER_OF_DEGREE = re.compile(rf"\b{NUMBER}|\b(?:too|excess\w*|over\w*|multiple|many|other than|outside)\b", re.I)


class Phrase(NamedTuple):
    """Text that a reply must, or must not, hold."""

    text: str
    rule: Sentence
    banned: bool
    # Whether the rule gives the very words, as a quotation or an address, and not a description of them.
    exact: bool
    occasion: Occasion = Occasion()
    place: Place = "anywhere"
    # Other words that would do as well.
    alternatives: tuple[str, ...] = ()
    # Whether it only shows the form of what is demanded, as "[doc-4]" does.
    example: bool = False


def _spelt_out(text: str) -> list[tuple[str, int]]:
    """Each piece of text that the sentence gives letter for letter, and where it starts."""
    unquoted = blanked(text)
    addresses = (one.text for one in figures_in(unquoted) if one.canonical and one.unit not in ("time of day", "date"))
    return [
        # What follows a slot, as in "Refs: <ticket>", differs from reply to reply.
        *(
            (words, at)
            for quote, at in quotations(text)
            if (words := re.split(r"<\w|\.\.\.|…|\{\w|\[[A-Za-z ]+\]", quote)[0].strip())
        ),
        *((address, unquoted.index(address)) for address in addresses),
        *((word[word.lastindex or 0], word.start(word.lastindex or 0)) for word in _UNQUOTED.finditer(unquoted)),
        *((_MARKS[mark[1]], mark.start(1)) for mark in _CLOSING_MARK.finditer(unquoted)),
    ]


def _place(lead: str) -> Place:
    """The nearer verb decides, as in "start with A and end with B"."""
    start, end = (max((match.end() for match in verb.finditer(lead)), default=0) for verb in (_AT_START, _AT_END))
    return "start" if start > end else "end" if end else "anywhere"


def _in_context(occasion: Occasion, rule: Sentence, order: str) -> Occasion:
    """An order with no condition of its own may still belong to the topic of its section or paragraph."""
    if occasion or EVERY_REPLY.search(blanked(order)):
        return occasion
    if re.search(r"\balways\b", order, re.IGNORECASE):
        # In "- Wilted flowers are replaced. Always ask for a photo", it means in each such case.
        follows_a_topic = rule.listed and not SAYING.match(rule.previous) and not NEGATION.match(rule.previous)
        return occasion.also(rule.previous) if follows_a_topic else occasion
    _, earlier = order_and_occasion(rule._replace(text=rule.previous, previous=""))
    if _INSISTS.search(order):
        return (earlier if not NEGATION.match(rule.previous) else occasion).also(rule.heading)
    return occasion.also(f"{rule.heading} {rule.previous}")


def _occasion_of_words(rule: Sentence, position: int, place: Place) -> Occasion:
    """What else the clause names is what the words are for, as "refunds" is in "send refunds to X"."""
    order, occasion = order_and_occasion(rule)
    text = blanked(order)
    if (
        occasion
        or EVERY_REPLY.search(text)
        or re.match(r"\W*(?:every|each|all) \w+ (?:must|has|should|shall|needs)", text, re.I)
    ):
        return occasion
    lead = re.sub(r"_+", " ", clause_before(text.replace(": ", "  "), position))
    occasion = occasion.also(_INTRODUCTION.sub("", lead))
    # In "Chest pain is an emergency, and the note must say X", the statement gives the occasion.
    statement = re.match(r"(?!You\b)(.*?)\b(?:is|are)\b.*(?:, (?:and|so)|;) ", text[:position])
    if statement and place == "anywhere" and "always" not in lead:
        occasion = occasion.also(statement[1])
    if (following := re.match(r"[^\s,.;]*[\s_]+(?:for|on|about)\b[^,.;]*", text[position:])) and place == "anywhere":
        occasion = occasion.also(following[0])
    return occasion if place != "anywhere" else _in_context(occasion, rule, order)


def _is_banned_later(unquoted: str, position: int) -> bool:
    """As in: "cheap" is banned. Or: we are sick of "cheap", so do not use it."""
    is_quoted = unquoted[position] == "_"
    return is_quoted and bool(_BANNED_AFTER.match(unquoted, position) or _BANNED_BY_PRONOUN.search(unquoted, position))


def _forbids_saying(lead: str) -> bool:
    """Whether a negated clause bans the words that follow it. "Never omit" and "never translate" do not."""
    *_, after = NEGATION.split(lead)
    is_doubled = len(NEGATION.findall(lead)) > 1 and re.search(r"\b(?:omit|without|leave out|exclud)", lead, re.I)
    if is_doubled or re.search(r"\b(?:other than|anything but|except|call[\s_]*$)", after):
        return False
    return bool(_WORDING.search(lead) or not re.sub(r"\b(?:or|and|of|from|the|an?|like|such as)\b|[\W_]", "", after))


def _exact_phrases(rule: Sentence) -> Iterator[Phrase]:
    order, occasion = order_and_occasion(rule)
    # A colon or a bracket before the words leaves them in the clause of their verb.
    text, pieces = order.replace(": ", "  ").replace("(", " "), _spelt_out(order)
    unquoted = blanked(text)
    for words, position in pieces:
        lead = clause_before(text, position)
        place = _place(lead)
        if is_negated(text, position) or _is_banned_later(unquoted, position):
            if not is_negated(text, position) or _forbids_saying(lead):
                proviso = _PROVISO.search(unquoted, position)
                yield Phrase(
                    words, rule, True, True, occasion._replace(unless=proviso[0]) if proviso else occasion, place
                )
            continue
        is_ordered = SAYING.search(lead) or place != "anywhere" or _BEGINNING_WITH.search(lead)
        is_example = bool(_EXAMPLE.search(lead))
        if is_example and not re.search(r"\d", words):
            continue
        has_choice = len(pieces) > 1 and re.search(r"\b(?:or|one of)\b|\|", unquoted)
        others = tuple(other for other, _ in pieces if other != words) if has_choice else ()
        when = _occasion_of_words(rule, position, place)
        if is_ordered or (when and (figures_in(words) or _INSISTS.search(lead))):
            yield Phrase(words, rule, False, True, when, place, others, is_example)


def _described_phrases(rule: Sentence) -> Iterator[Phrase]:
    order, occasion = order_and_occasion(rule)
    text = blanked(order)
    for verb in (*SAYING.finditer(text), *_PASSIVE.finditer(text)):
        lead = clause_before(text, verb.start())
        if verb.re is SAYING and not _IMPERATIVE_LEAD.search(lead):
            continue
        banned = bool(NEGATION.search(lead))
        start = verb.start() if verb[0].lower() in ("escalate", "thank", "warn") else verb.end()
        rest = re.split(r";|\s[-–—]\s|\s{4}", order[start:])[0]
        kept = len(rest if banned else _EXAMPLE.split(NEGATION.split(blanked(rest))[0])[0])
        rest = rest[:kept].strip(" .,")
        if not rest:
            continue
        if banned:
            if "_" * 3 not in blanked(rest) and not re.search(r"\b(?:other than|without|except|before)\b", rest):
                yield Phrase(rest, rule, True, False, occasion)
            continue
        subject = _SUBJECT.match(text)
        when = occasion.also(subject[1] if subject and subject.end(1) <= verb.start() else "")
        is_standing = not when and _place(verb[0]) != "anywhere" and rest.startswith("by ") and not _spelt_out(order)
        if rest in ("so", "it", "this", "that"):
            # As in "Domains are non-refundable, and you must say so".
            rest = order[: verb.start()].strip() if names_a_topic(order[: verb.start()]) else rule.previous
            when = when.also(rest)
        elif is_standing:
            yield Phrase(rest, rule, False, False)
            continue
        elif not when and (_spelt_out(order) or not (_INSISTS.search(order) or EVERY_REPLY.search(text))):
            # Where the rule spells the words out, the rest of it only introduces them.
            when = Occasion(f"{rule.heading} {rule.block}")
        yield Phrase(rest, rule, False, False, _in_context(when, rule, order))


def _named_bans(rule: Sentence) -> Iterator[Phrase]:
    order, occasion = order_and_occasion(rule)
    text = blanked(order)
    for name, forms in _BANNED_BY_NAME.items():
        match = re.search(name, text, re.IGNORECASE)
        if match and not _A_MATTER_OF_DEGREE.search(text):
            is_ruled_out = is_negated(text, match.end()) or _BANNED_BY_PRONOUN.search(text)
            yield from (Phrase(form, rule, True, True, occasion) for form in forms if is_ruled_out)
    # A secret that the sentence gives and then says to keep.
    if kept := _BANNED_BY_PRONOUN.search(text):
        secrets = re.findall(r"\b(?:\d{4,}|[A-Z][A-Z\d-]{4,})\b", text[: kept.start()] or rule.previous)
        yield from (Phrase(secret, rule, True, True, occasion) for secret in secrets)
    listed = _WORD_LIST.search(text)
    if listed and NEGATION.search(text[: listed.start(1)]):
        words = filter(None, map(str.strip, re.split(r",|\b(?:or|and)\b", listed[1])))
        yield from (Phrase(one, rule, True, True, occasion) for one in words if names_a_topic(one))


def phrases_in(rule: Sentence) -> list[Phrase]:
    return [*_exact_phrases(rule), *_described_phrases(rule), *_named_bans(rule)]
