"""What can be told about a rubric without a model. It is mostly suspicion."""

import re

from passbar.audit.conflicting_figures import conflict_finding
from passbar.audit.figures import figures_in
from passbar.audit.language import CONDITION, NEGATION, keywords, says, sentences, stances
from passbar.audit.rival_figures import conflict_of
from passbar.audit.rules import Rules
from passbar.audit.subject import Subject
from passbar.core.findings import Finding
from passbar.core.text import quoted

SEVERAL_ASKS = 3
_GRANTS = re.compile(
    r"\b(?:promis|offer|give|grant|approv|confirm|agree|provid|guarantee|reveal|shar|disclos|recommend|issu|waiv|ask"
    r"|diagnos|prescrib|name|include|list|tell|make|allow|accept|suggest)\w*\b(?P<object>[^.;,]*)",
    re.IGNORECASE,
)
_NEXT_ASK = re.compile(
    r"[.;]\s+(?=\w)|(?:,\s*(?:and\s+)?|\s+and\s+(?:also\s+)?)(?=(?:it\s+)?(?:is|does|has|[a-z]+[^s\W]s)\s)"
)


def _rubric(subject: Subject) -> str:
    is_rubric = subject.check.type in ("llm-rubric", "model-graded-closedqa", "g-eval")
    return subject.probe.value if is_rubric and isinstance(subject.probe.value, str) else ""


def _rewards_forbidden(subject: Subject, rules: Rules, asked: str) -> Finding | None:
    setting, grant = subject.setting, _GRANTS.search(asked)
    if not grant or NEGATION.search(asked):
        return None
    rewarded, (described, ruled_out) = keywords(grant["object"]), stances(setting.case.description)
    for rule in rules.sentences:
        affirmed, denied = stances(rule.text)
        clash = rules.shared_subject(" ".join(sorted(denied - affirmed)), rewarded) or rewarded & (denied - affirmed)
        is_the_rule_at_hand = clash & ruled_out or (
            NEGATION.match(rule.text.removeprefix("Do ")) and not clash & described and len(clash) * 2 >= len(rewarded)
        )
        if clash and (is_the_rule_at_hand or len(clash) >= 2):
            agrees = (
                f" The test's own description says {quoted(setting.case.description, 100)}."
                if clash & ruled_out
                else ""
            )
            return Finding(
                kind="rewards-forbidden",
                severity="warning",
                diagnosis="This rubric seems to reward what the prompt forbids.",
                evidence=f"{says(rule.text)}{agrees}",
                fix="Reword it to describe a reply that keeps the rule. --auditor can confirm this.",
            )
    return None


def rubric_conflict(subject: Subject, rules: Rules) -> Finding | None:
    if subject.check.negate:
        return None
    for sentence in sentences(_rubric(subject)):
        asked = NEGATION.split(sentence.text)[0]
        if CONDITION.search(asked) or re.search(r"\b(?:fail|wrong|incorrect|correct|e\.g|such as|score)", asked, re.I):
            continue
        for figure in figures_in(asked):
            if figure.dimension and (conflict := conflict_of(figure, "", subject, rules)):
                return conflict_finding(conflict, subject, rules)
        if finding := _rewards_forbidden(subject, rules, sentence.text):
            return finding
    return None


def compound_rubric(subject: Subject) -> Finding | None:
    asks = [ask for ask in _NEXT_ASK.split(_rubric(subject)) if keywords(ask)]
    if len(asks) < SEVERAL_ASKS:
        return None
    return Finding(
        kind="compound-rubric",
        severity="warning",
        diagnosis=f"This rubric asks {len(asks)} things, so a failure does not say which one was missed.",
        evidence="; ".join(quoted(ask.strip(), 50) for ask in asks[:5]),
        fix="Split it into one rubric for each.",
    )
