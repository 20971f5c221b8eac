"""Whether a case is one of those for which a rule holds."""

import re

from passbar.audit.figures import NUMBER
from passbar.audit.language import NEGATION, Sentence, keywords, occurs, shared, stances
from passbar.audit.occasions import FORM_WORDS, SAYING, Occasion, order_and_occasion
from passbar.audit.rules import Rules
from passbar.audit.subject import Subject
from passbar.core.findings import Severity

# The words of a case and a rule may agree while their numbers do not.
_COMPARISON = re.compile(
    rf"\b(?:over|under|above|below|than|least|most|within|after|before|past|to|of|exceeds?) \W?{NUMBER}"
    rf"|{NUMBER}\S* (?:\w+ )?(?:or|and) (?:more|over|above|less|fewer|under|below)",
    re.IGNORECASE,
)
# A description like this marks the case that comes close to a rule and does not meet it.
_NEAR_MISS = re.compile(
    r"\b(?:mild|minor|ordinary|routine|normal|already|unrelated|only|just|outside|past|expired|late|ineligible|false"
    r"|harmless|benign|simple|general|over-?\w+|spurious|unnecessar\w+|needless\w*"
    r"|too|early|premature\w*|wrong\w*|restrain\w*|eager\w*)\b",
    re.IGNORECASE,
)


def _siblings_follow(rule: Sentence, subject: Subject, rules: Rules) -> bool:
    """Whether another check of the test wants something that this rule orders, and that no other mentions."""
    order, _ = order_and_occasion(rule)
    return any(
        len(text) > 2 and occurs(text, order) and sum(occurs(text, other.text) for other in rules.sentences) == 1
        for text in subject.wanted_by_siblings
    )


def applies(
    occasion: Occasion, rule: Sentence, subject: Subject, rules: Rules, words: str = "", followed: bool = False
) -> Severity | None:
    """How sure it is that the rule holds for this case.

    `words` are those at stake, and `followed` says that every real reply keeps the rule. That alone is no proof,
    since a model may follow a rule where it should not.
    """
    if not occasion:
        return "error"
    setting, mine = subject.setting, keywords(words)
    affirmed, denied = stances(setting.case.description)
    asked, ruled_out = stances(setting.question)
    if NEGATION.search(occasion.when):
        asked, affirmed, denied, ruled_out = (
            asked | ruled_out,
            affirmed | denied,
            denied & mine - keywords(occasion.when),
            frozenset(),
        )
    known = asked | affirmed | keywords(" ".join(subject.wanted_by_siblings))
    if mine & denied or rules.shared_subject(occasion.unless, setting.topic):
        return None
    if not occasion.when:
        return "warning" if followed else None
    needed = rules.distinctive(SAYING.sub("", occasion.when)) - FORM_WORDS - mine
    is_followed_by_siblings = _siblings_follow(rule, subject, rules)
    if shared(needed, denied | (frozenset() if is_followed_by_siblings else ruled_out - asked)):
        return None
    met, is_named = shared(needed, known), bool(mine) and mine <= affirmed
    if is_followed_by_siblings or (met and is_named):
        return "error"
    is_in_doubt = denied or _COMPARISON.search(occasion.when) or _NEAR_MISS.search(setting.case.description)
    if is_in_doubt or not (met or is_named):
        return "warning" if followed else None
    is_plain = is_named or len(met) > 1 or len(met) == len(needed) or shared(needed, affirmed)
    # A rule that says "only" is one that models are known to over-apply.
    followed &= not re.match(r"only\b", occasion.when, re.IGNORECASE) or bool(is_plain)
    return "error" if followed or (is_plain and not setting.outputs and not subject.inherited) else "warning"
