"""The second layer: an auditing model's reading of each test, held against what the test's checks really do."""

import asyncio
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from passbar.audit.auditor import Auditor, Replies, Review, Rule
from passbar.audit.language import says
from passbar.audit.setting import Setting, plain_text
from passbar.audit.subject import Subject, Subjects, place_case, rule_finding
from passbar.core.errors import PassbarError
from passbar.core.findings import Finding
from passbar.core.plan import Case, Plan, Target
from passbar.core.results import Outcome, Reply, Sample, Score
from passbar.core.text import as_text, excerpt, quoted
from passbar.engine.produce import request_for, transformed, transforms_of
from passbar.engine.score import combine, score
from passbar.providers.runtime import Runtime

OPEN_CASES = 64


class Coverage(Struct):
    rule: str
    # The tests that put the rule at stake, by index.
    tests: list[int] = []


class Reading(Struct):
    findings: list[Finding] = []
    coverage: list[Coverage] = []
    # Tests for the rules that have none, in the suite's format.
    drafts: list[dict[str, Any]] = []
    # What could not be audited, and why. It is never taken for a clean result.
    errors: list[str] = []
    rules: list[Rule] = []


def most_calls(plan: Plan) -> int:
    """Two questions for each case and two for the suite, and each judge twice."""
    return 2 + sum(
        2 + 2 * sum(check.judge is not None for _, check in case.walk_checks()) for case in plan.cases if case.checks
    )


def _check_finding(
    subject: Subject, review: Review, rule: str | None, good: Score, bad: Score, replies: Replies, suspected: bool
) -> Finding | None:
    """An opinion alone is a warning. It becomes an error when the check's own behaviour, or the first layer, agrees."""
    fails_good = good.outcome is Outcome.FAIL and subject.decisive
    objects = review.verdict != "consistent"
    if not (objects or fails_good):
        return None
    shown = [says(rule)] if rule and objects else []
    if fails_good:
        shown.append(f"It fails this reply, written to keep every rule: {quoted(replies.compliant_reply, 240)}.")
    if fails_good and bad.outcome is Outcome.PASS:
        shown.append(f"It passes this one, written to break one: {quoted(replies.violating_reply, 160)}.")
    proven = objects and (fails_good or (suspected and rule is not None))
    corrected = review.corrected_value.strip() if objects else ""
    is_text = isinstance(subject.check.value, str) or (
        subject.check.script is not None and not subject.check.script.path
    )
    return Finding(
        kind={"contradicts": "contradicts-prompt", "unsupported": "unsupported"}.get(review.verdict, "fails-compliant"),
        severity="error" if proven else "warning",
        diagnosis=excerpt(review.reason, 300) if objects else "This check fails a reply that keeps the prompt's rules.",
        evidence=" ".join(shown) or "This is the auditor's opinion: the check passed a reply that keeps the rules.",
        fix=f"Use {quoted(corrected, 240)}." if corrected else "Loosen the check, or add what it needs to the prompt.",
        edit={"value": corrected} if proven and corrected and is_text else {},
    )


class _Examination:
    def __init__(self, plan: Plan, runtime: Runtime, auditor: Auditor, earlier: list[Finding]) -> None:
        self._plan, self._runtime, self._auditor = plan, runtime, auditor
        self._suspected = {
            (one.test, one.assertion) for one in earlier if one.kind in ("rewards-forbidden", "conflicting-figure")
        }
        self._subjects = Subjects(runtime)
        self._open = asyncio.Semaphore(OPEN_CASES)
        self.target: Target = plan.targets[0]
        self.rules: dict[int, str] = {}
        self.reading = Reading()

    async def _scores(self, case: Case, sample: Sample, text: str) -> tuple[Score, ...]:
        output: Any = text
        for script in transforms_of(case, self.target):
            output = await transformed(output, script, sample, self._runtime)
        reply = Reply(output, cost=0, finish_reason="stop")
        return await score(Sample("", sample.vars, sample.prompt, reply), case, self._runtime, self.target.provider)

    async def examine(self, case: Case) -> None:
        async with self._open:
            try:
                await self._examine(case)
            except PassbarError as error:
                self.reading.errors.append(f"{case.origin.where} {quoted(case.title)}: {error}")

    async def _examine(self, case: Case) -> None:
        request = await request_for(case, self.target, self._runtime)
        sample, prompt = Sample("", request.vars, request.prompt), plain_text(request.prompt)
        subjects = [one for one in self._subjects.of(Setting(case, self._plan)) if "." not in one.path]
        written = {
            one.position + 1: f"{one.check.name}: {one.probe.source[:4000] or as_text(one.probe.value)}"
            for one in subjects
        }
        replies = await self._auditor.replies(self.rules, prompt)
        reviews = await self._auditor.reviews(self.rules, prompt, written) if written else {}
        good, bad = await asyncio.gather(
            *(self._scores(case, sample, text) for text in (replies.compliant_reply, replies.violating_reply))
        )
        for number in set(replies.rules_at_stake) & set(self.rules):
            self.reading.coverage[number - 1].tests.append(case.origin.index)
        self.reading.findings += self._findings(case, subjects, reviews, replies, good, bad)
        for one in (*good, *bad):
            if one.outcome is Outcome.ERROR and one.author_kind == "judge":
                raise PassbarError(one.reason)

    def _findings(
        self,
        case: Case,
        subjects: list[Subject],
        reviews: dict[int, Review],
        replies: Replies,
        good: tuple[Score, ...],
        bad: tuple[Score, ...],
    ) -> Iterator[Finding]:
        for subject in subjects:
            review, at = reviews[subject.position + 1], subject.position
            suspected = (case.origin.index, at - case.origin.inherited) in self._suspected
            if finding := _check_finding(
                subject, review, self.rules.get(review.rule), good[at], bad[at], replies, suspected
            ):
                yield subject.place(finding)
        if (
            combine(bad, case.threshold)[0] is combine(good, case.threshold)[0] is Outcome.PASS
            and replies.violated_rule in self.rules
        ):
            finding = Finding(
                kind="misses-violation",
                severity="warning",
                diagnosis=f"This test passes a reply that breaks {quoted(self.rules[replies.violated_rule], 140)}.",
                evidence=f"Every check passes {quoted(replies.violating_reply, 240)}.",
                fix="Add a check that this reply fails.",
            )
            yield place_case(finding, case)


async def audit_with_model(plan: Plan, runtime: Runtime, auditor: Auditor, earlier: list[Finding]) -> Reading:
    """It reads the suite's first prompt. Raises PassbarError if the auditor cannot list its rules."""
    examination = _Examination(plan, runtime, auditor, earlier)
    reading, prompt = examination.reading, examination.target.prompt
    cases = [case for case in plan.cases if case.checks and case.setup.takes(examination.target)]
    text = plain_text(
        (await request_for(plan.cases[0], examination.target, runtime)).prompt if prompt.script else prompt.template
    )
    reading.rules = await auditor.rules(text)
    examination.rules = {number: rule.quote for number, rule in enumerate(reading.rules, 1)}
    reading.coverage = [Coverage(rule.quote) for rule in reading.rules]
    await asyncio.gather(*map(examination.examine, cases))
    for covered in reading.coverage:
        covered.tests = sorted(set(covered.tests))

    # A case that could not be examined may be the one that covers a rule.
    uncovered = (
        {}
        if reading.errors
        else {n: rule for n, rule in examination.rules.items() if not reading.coverage[n - 1].tests}
    )
    for rule in uncovered.values():
        reading.findings.append(
            rule_finding(
                "uncovered-rule",
                f"No test puts the rule {quoted(rule, 160)} at stake.",
                prompt,
                rule,
                "The auditor matched no case to it.",
            )
        )
    names = list(plan.cases[0].vars)
    try:
        for draft in await auditor.drafts(uncovered, text, names) if uncovered else ():
            inputs = {one.get("name"): one.get("value", "") for one in draft.inputs if one.get("name") in names}
            # Model-written text must not be read as a file's name when the draft is run.
            if not any(value.startswith("file://") for value in (*inputs.values(), draft.rubric)):
                checks = [{"type": "llm-rubric", "value": draft.rubric}]
                reading.drafts.append(
                    {
                        "description": draft.description,
                        "vars": inputs,
                        "assert": checks,
                        "metadata": {"rule": uncovered[draft.rule]},
                    }
                )
    except PassbarError as error:
        reading.errors.append(f"drafting cases: {error}")
    return reading
