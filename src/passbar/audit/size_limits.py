"""Length checks that point the opposite way to the prompt's limit, or use another number."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from passbar.audit.applicability import applies
from passbar.audit.filler import sized
from passbar.audit.language import NEGATION, keywords, says
from passbar.audit.limits import Limit, limits_in_text
from passbar.audit.probe import Probe
from passbar.audit.rules import Rules
from passbar.audit.subject import Subject, gravest
from passbar.core.findings import Finding, Severity
from passbar.core.text import plural

# Tests often allow some slack, since models count badly. Beyond this, the check no longer tests the rule.
LOOSEST_SLACK = 1.5
STRICTEST_MARGIN = 0.8
_OPPOSITES = {">": "<=", ">=": "<=", "<": ">=", "<=": ">="}
_NAMES_A_LIMIT = re.compile(r"\b(?:limit|max\w*|min(?:imum)?|cap|at most|at least|length|word count)\b", re.IGNORECASE)
_TAKES_A_PART = re.compile(r"\[-?\d+\]|\.(?:slice|substring|pop|shift|at|group)\(")
_MEASURES = {"length", "len", "split", "count", "splitlines", "findall", "match", "sum"}


class _Ruler:
    """Tries a check on replies of chosen sizes, with and without the words that it also looks for."""

    def __init__(self, probe: Probe, unit: str) -> None:
        self._probe, self._unit = probe, unit
        words = " ".join(text for text in probe.exact_texts if len(text) > 2)
        self._openings = ["", words] if words else [""]
        # A check that counts one kind of bullet is only tried on that kind.
        markers = tuple(text.lstrip()[:1] for text in probe.texts if text.lstrip()[:1] in "-*•1")
        self._markers = markers if unit == "bullet" and markers else ("",)

    def _texts(self, count: int) -> Iterator[str]:
        for opening in self._openings:
            yield from (text for text in sized(self._unit, count, opening) if text.startswith(self._markers))

    async def any_pass(self, *counts: int) -> int | None:
        for count in counts:
            if await self._probe.first(self._texts(count)) is not None:
                return count
        return None

    async def flips_between(self, passing: int, failing: int) -> bool:
        """Whether that difference in size alone decides the verdict, in every form of reply that passes."""
        verdicts = [
            (await self._probe.passes(good), await self._probe.passes(bad))
            for good, bad in islice(zip(self._texts(passing), self._texts(failing), strict=False), 24)
        ]
        return sum(verdict == (True, False) for verdict in verdicts) >= 2 and (True, True) not in verdicts


def allowed_sizes(limit: Limit, numbers: list[int]) -> list[int]:
    """Sizes that keep to the limit. Its very edge is left out, since `>= 150` passes there and is still inverted."""
    low, high = limit.least or 1, limit.most or (limit.least or 1) * 10
    if limit.least != limit.most and high - low > 1:
        low, high = low + (limit.least is not None), high - (limit.most is not None)
    return sorted(
        {low, (low + high) // 2, high, *(n + step for n in numbers for step in (-1, 0, 1) if low <= n + step <= high)}
    )


def _flipped(subject: Subject, limit: Limit, too_long: bool) -> dict[str, Any]:
    check, bound = subject.check, limit.most if too_long else limit.least
    if check.type == "word-count" and limit.unit == "word":
        value = {key: size for key, size in (("min", limit.least), ("max", limit.most)) if size}
        return {"type": check.type} if check.negate else {"value": value}
    if check.negate:
        return {"type": check.type}
    code = check.script.code if check.script else ""
    comparisons = list(re.finditer(rf"(?<![=<>])([<>]=?)(?=\s*{bound}\b)", code))
    if len(comparisons) != 1:
        return {}
    found = comparisons[0]
    return {"value": code[: found.start()] + _OPPOSITES[found[1]] + code[found.end() :]}


async def _inverted(subject: Subject, limit: Limit, source: str) -> Finding | None:
    ruler, numbers = _Ruler(subject.probe, limit.unit), subject.probe.sizes
    allowed = allowed_sizes(limit, numbers)
    if await ruler.any_pass(*allowed) is not None:
        return None
    near = [number + step for number in numbers for step in (1, 0, -1)]
    beyond = (
        [size for size in (limit.most + 1, *near, limit.most * 3, limit.most * 20) if size > limit.most]
        if limit.most
        else []
    )
    short = [size for size in (limit.least - 1, *near, 1) if 0 < size < limit.least] if limit.least else []
    passing = await ruler.any_pass(*beyond, *short)
    if passing is None:
        return None
    too_long = passing in beyond
    # A cap in one unit does not make a floor in another unreachable, since filler can be terse.
    if (
        not too_long
        and limit.unit not in ("word", "character")
        and not {limit.least, limit.least and limit.least - 1} & set(numbers)
    ):
        return None
    return Finding(
        kind="inverted-limit",
        severity="error",
        diagnosis=f"This check passes only replies that break the limit in the {source}.",
        evidence=f"{says(limit.rule.text, source)} A reply of {plural(allowed[len(allowed) // 2], limit.unit)} "
        f"fails the check, and one of {passing:,} passes.",
        fix=f"Make it pass at {'most ' + str(limit.most) if too_long else 'least ' + str(limit.least)} {limit.unit}s.",
        edit=_flipped(subject, limit, too_long),
    )


async def _other_number(subject: Subject, limit: Limit) -> Finding | None:
    ruler, upper = _Ruler(subject.probe, limit.unit), limit.most is not None
    stated = (limit.most if upper else limit.least) or 0
    outward = 1 if upper else -1
    if any(
        abs(size - stated) <= 1
        for other in subject.siblings
        for size in other.probe.sizes
        if size > 1 and (stated > 9 or size == stated)
    ):
        return None
    lines = _Ruler(subject.probe, "line")
    for number in subject.probe.sizes:
        # A reply has more lines than bullets, so a cap on its lines may rightly be far higher.
        if limit.unit == "bullet" and await lines.flips_between(number - outward, number + outward):
            continue
        edge = number if await ruler.flips_between(number, number + outward) else number - outward
        if min(number, stated) < 2 or not (edge == number or await ruler.flips_between(edge, number)):
            continue
        looseness = edge / stated if upper else stated / edge
        description = subject.setting.case.description
        own_limit = str(number) in description + subject.setting.input
        if looseness >= LOOSEST_SLACK and abs(edge - stated) > 1:
            sure, effect = not own_limit, "passes replies that break it"
        elif looseness < STRICTEST_MARGIN and not own_limit:
            sure, effect = (
                bool(_NAMES_A_LIMIT.search(description)) or (subject.inherited and not subject.has_passed),
                "fails replies that keep to it",
            )
        else:
            return None
        between = (edge + stated) // 2
        return Finding(
            kind="conflicting-figure",
            severity="error" if sure else "warning",
            diagnosis=f"This check's limit of {plural(number, limit.unit)} is not the prompt's {stated:,}, "
            f"so it {effect}.",
            evidence=f"{says(limit.rule.text)} A reply of {plural(between, limit.unit)} "
            f"{'passes' if looseness > 1 else 'fails'} the check.",
            fix=f"Use {stated}, or change the prompt.",
            edit=subject.replacing(str(number), str(stated)),
        )
    return None


def _measures_size(probe: Probe) -> bool:
    mentions = probe.mentions
    measures = probe.check.type == "regex" or mentions.operations & _MEASURES
    return bool(measures and mentions.numbers) and not {"JSON", "json"} & mentions.names


async def size_limit(subject: Subject, rules: Rules) -> Finding | None:
    if not _measures_size(subject.probe):
        return None
    description = subject.setting.case.description
    if not rules.limits:
        # A deployed app's prompt is not in the suite, but a test's description may quote its limit.
        described = (
            limits_in_text(description)
            if _NAMES_A_LIMIT.search(description) and not NEGATION.search(description)
            else []
        )
        for limit in described:
            if {limit.least, limit.most} & set(subject.probe.sizes) and (
                finding := await _inverted(subject, limit, "test's description")
            ):
                return finding
        return None
    binding = [(limit, severity) for limit in rules.limits if (severity := _binds(limit, subject, rules))]
    return gravest([await _against(limit, severity, binding, subject) for limit, severity in binding])


def _has_its_number(subject: Subject, limit: Limit) -> bool:
    sizes = filter(None, (limit.least, limit.most))
    return any(abs(size - number) <= (size > 9) for size in sizes for number in subject.probe.sizes)


def _binds(limit: Limit, subject: Subject, rules: Rules) -> Severity | None:
    """How sure it is that this limit is the one which the check measures, in this case."""
    probe, description = subject.probe, subject.setting.case.description
    same_number = _has_its_number(subject, limit)
    takes_a_part = bool(_TAKES_A_PART.search(probe.source))
    if limit.subject:
        names_the_part = keywords(limit.subject) & keywords(f"{description} {probe.source}")
        return "error" if same_number and (takes_a_part or names_the_part or not rules.has_parts) else None
    if takes_a_part and not same_number:
        return None
    # The user may ask for another length than the usual one.
    asked = limits_in_text(subject.setting.question[:500])
    if not same_number and any(one.unit == limit.unit for one in asked):
        return None
    severity = applies(limit.occasion, limit.rule, subject, rules, followed=same_number)
    if limit.occasion and same_number and (subject.inherited or _NAMES_A_LIMIT.search(description)):
        return "error"
    return severity or (None if limit.occasion.when else "warning")


async def _against(
    limit: Limit, severity: Severity, binding: list[tuple[Limit, Severity]], subject: Subject
) -> Finding | None:
    """A floor and a ceiling both hold, but of two ceilings either may be meant."""
    rivals = [
        other
        for other, _ in binding
        if other != limit
        and other.unit == limit.unit
        and (other.occasion or limit.occasion or (other.most is None) == (limit.most is None))
    ]
    found = await _inverted(subject, limit, "prompt")
    if found and not limit.occasion and not all([await _inverted(subject, other, "prompt") for other in rivals]):
        return None
    if not (found or rivals or limit.subject):
        found = await _other_number(subject, limit)
    # Real replies that pass a check with another number suggest that the limit is on something else.
    is_doubted = subject.has_passed and found and found.kind == "inverted-limit" and not _has_its_number(subject, limit)
    if found and (severity == "warning" or is_doubted):
        found.severity, found.edit = "warning", {}
    return found
