"""The first layer: every finding that needs no model call."""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence

from passbar.audit.bans import ban_conflict
from passbar.audit.conflicting_figures import conflicting_figure
from passbar.audit.constant_checks import constant_check
from passbar.audit.contradictions import contradictions
from passbar.audit.demands import demand_conflict
from passbar.audit.field_checks import field_conflict
from passbar.audit.formats import format_conflict
from passbar.audit.health import passes_nonsense
from passbar.audit.history import History
from passbar.audit.rubrics import compound_rubric, rubric_conflict
from passbar.audit.rules import Rules
from passbar.audit.setting import Setting
from passbar.audit.size_limits import size_limit
from passbar.audit.subject import Subject, Subjects, gravest
from passbar.core.findings import Finding
from passbar.core.plan import Case, Plan
from passbar.providers.runtime import Runtime


async def _against_every_prompt(
    subject: Subject, detect: Callable[[Rules], Awaitable[Finding | None]]
) -> Finding | None:
    """A check that suits one of the suite's prompts is not wrong: it may be what tells them apart."""
    found = [await detect(rules) for rules in subject.setting.rule_sets]
    finding = next(filter(None, found), None)
    if finding and (not subject.decisive or any(one is None or one.severity == "warning" for one in found)):
        finding.severity, finding.edit = "warning", {}
    return finding


async def _fault_of(subject: Subject) -> Finding | None:
    constant = await constant_check(subject)
    if (constant and constant.severity == "error") or not subject.sees_the_reply:
        return constant

    async def in_conflict(rules: Rules) -> Finding | None:
        if not subject.probe.runnable:
            return rubric_conflict(subject, rules)
        found = None
        for detect in (size_limit, field_conflict, ban_conflict, demand_conflict, conflicting_figure, format_conflict):
            if found is None or found.severity == "warning":
                found = gravest([found, await detect(subject, rules)])
        return found

    return await _against_every_prompt(subject, in_conflict) or constant


async def _case_findings(subjects: list[Subject], history: History) -> list[Finding]:
    faults = {subject.path: await _fault_of(subject) for subject in subjects}
    unconvicted = [one for one in subjects if not ((fault := faults[one.path]) and fault.severity == "error")]
    for subject, finding in await contradictions(unconvicted):
        faults[subject.path] = finding
    found = []
    for subject in subjects:
        fault = None if subject.probe.timeout else faults[subject.path]
        if fault and (run := history.passed_before_the_prompt_changed(subject)):
            # The check may be doing its job: catching an edit that was not meant.
            fault.severity, fault.edit = "warning", {}
            fault.evidence += f" It passed in run {run}, and the prompt has changed since."
            fault.fix = f"Undo the change to the prompt if it was not meant. If it was: {fault.fix}"
        suspicions = (
            [] if fault and fault.severity == "error" else [*history.findings(subject), compound_rubric(subject)]
        )
        found += [subject.place(finding) for finding in (fault, *suspicions) if finding]
    if not any(faults.values()) and (lax := await passes_nonsense(subjects)):
        found.append(lax)
    return found


def merged(findings: Iterable[Finding]) -> list[Finding]:
    """One finding for each written assertion and kind, however many cases it reaches. Errors come first."""
    kept: dict[tuple[object, ...], Finding] = {}
    for finding in sorted(findings, key=lambda one: one.severity != "error"):
        about_a_check = finding.assertion is not None
        key = (
            finding.test,
            finding.assertion,
            finding.kind,
            finding.check if about_a_check else finding.diagnosis,
            finding.line,
        )
        if kept.setdefault(key, finding) is not finding:
            kept[key].case_keys += finding.case_keys
    return sorted(kept.values(), key=lambda one: (one.severity != "error", one.file, one.line))


async def audit_cases(cases: Sequence[Case], plan: Plan, runtime: Runtime, history: History) -> list[Finding]:
    subjects, found = Subjects(runtime), []
    for case in cases:
        found += await _case_findings(subjects.of(Setting(case, plan, history.cells_of(case))), history)
    # A check that many cases share is only constant if it is so for all of them, since variables fill it in.
    reach = Counter(case.origin.index for case in cases)
    inheriting = sum(case.origin.inherited > 0 for case in cases)
    return [
        finding
        for finding in merged(found)
        if finding.kind not in ("cannot-fail", "always-fails")
        or len(finding.case_keys) >= (inheriting if finding.test is None else reach[finding.test])
    ]
