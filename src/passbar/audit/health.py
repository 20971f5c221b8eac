"""Weaknesses of a suite that make no single check wrong."""

import re
from collections.abc import Iterator
from pathlib import Path

from passbar.audit.filler import UNRELATED
from passbar.audit.subject import Subject, place_case
from passbar.core.files import display_path
from passbar.core.findings import Finding
from passbar.core.hashing import digest
from passbar.core.plan import NO_SETUP, Case, Plan
from passbar.core.results import Run
from passbar.core.text import as_text, plural, quoted
from passbar.engine.preflight import providers_of

RUNS_WITHOUT_FAILURE = 3
_MOVING_ALIAS = re.compile(r"[-:]latest$")


def _warning(kind: str, diagnosis: str, evidence: str, fix: str) -> Finding:
    return Finding(kind=kind, severity="warning", diagnosis=diagnosis, evidence=evidence, fix=fix)


def _undecided(case: Case) -> Finding | None:
    if not any(check.weight for check in case.checks):
        evidence = "All of its checks have a weight of 0." if case.checks else "It has no checks."
        return _warning("unchecked", "Nothing decides this test.", evidence, "Add a check, or remove the test.")
    if case.threshold is None or 0 < case.threshold <= 1 or case.scoring:
        return None
    lax = case.threshold <= 0
    return Finding(
        kind="cannot-fail" if lax else "cannot-pass",
        severity="error",
        diagnosis=f"This test cannot {'fail' if lax else 'pass'}, whatever its checks say.",
        evidence=f"Only its score counts, which runs from 0 to 1, and its threshold is {case.threshold:g}.",
        fix="Use a threshold above 0 and at most 1, or none.",
    )


async def passes_nonsense(subjects: list[Subject]) -> Finding | None:
    """A test that only forbids things is satisfied by an app that says nothing."""
    subjects = [one for one in subjects if not one.check.children]
    if not subjects or not all(one.probe.runnable and one.sees_the_reply for one in subjects):
        return None
    for subject in subjects:
        if not (await subject.probe.passes("") and await subject.probe.passes(UNRELATED)):
            return None
    evidence = "Each of its checks passes an empty reply, and one about clouds."
    finding = _warning(
        "passes-empty",
        "This test passes a reply that says nothing.",
        evidence,
        "Add a check for what a right reply has.",
    )
    return place_case(finding, subjects[0].setting.case)


def _unused_variables(plan: Plan) -> Iterator[Finding]:
    # Code and apps are given every variable, and may read any of them.
    specs = list(providers_of(plan))
    if plan.extensions or any(t.prompt.script or re.match(r"file:|python:|exec:", t.provider.id) for t in plan.targets):
        return
    shared = set(
        re.findall(
            r"\w+", as_text([[t.prompt.template for t in plan.targets], [[s.id, s.config, s.transform] for s in specs]])
        )
    )
    users: dict[str, list[Case]] = {}
    for case in plan.cases:
        spare = [name for name in case.vars if not set(re.findall(r"\w+", name)) <= shared]
        checks = [check for _, check in case.walk_checks()]
        reads_any = any((c.script and c.script.path) or (c.judge and c.type != "llm-rubric") for c in checks)
        if spare and not reads_any and case.setup == NO_SETUP:
            own = set(re.findall(r"\w+", as_text([checks, case.transform, list(case.vars.values())])))
            for name in spare:
                if name not in own:
                    users.setdefault(name, []).append(case)
    for name, cases in users.items():
        evidence = f"No prompt, provider or check mentions it. It is set in {plural(len(cases), 'case')}."
        finding = _warning(
            "unused-variable",
            f"The variable {quoted(name)} reaches nothing.",
            evidence,
            "Use it, correct its name, or move it to metadata.",
        )
        yield place_case(finding, cases[0])


def _duplicates(plan: Plan) -> Iterator[Finding]:
    first: dict[str, Case] = {}
    for case in plan.cases:
        inputs = {name: " ".join(as_text(value).lower().split()) for name, value in case.vars.items()}
        original = first.setdefault(
            digest([inputs, sorted(check.identity for check in case.checks), case.setup, case.transform]), case
        )
        if original is not case and not case.setup.in_conversation:
            evidence = f"It has the same inputs and checks as {quoted(original.title)} at {original.origin.where}."
            yield place_case(
                _warning(
                    "duplicate",
                    "This test repeats another, and so counts twice in the pass rate.",
                    evidence,
                    "Remove one.",
                ),
                case,
            )


def _of_the_whole(plan: Plan, unpinned_judge: str | None, runs: list[Run]) -> Iterator[Finding]:
    aliases = [
        check.judge.id
        for case in plan.cases
        for check in case.checks
        if check.judge and _MOVING_ALIAS.search(check.judge.id)
    ]
    if unpinned_judge or aliases:
        evidence = "Some judged checks name no judge." if unpinned_judge else f"{aliases[0]} is an alias that moves."
        fix = "Name an exact model in defaultTest.options.provider."
        yield _warning("unpinned-judge", "The judge can change without the suite changing.", evidence, fix)
    if len(runs) >= RUNS_WITHOUT_FAILURE and all(
        run.summary and run.summary.checked and not run.summary.failed for run in runs
    ):
        evidence = f"None of its last {len(runs)} runs has a failure."
        fix = "Add cases from real failures, or try `passbar audit --mutate`."
        yield _warning(
            "never-failed", "This suite has never failed, so it may be too easy to catch a regression.", evidence, fix
        )


def suite_health(plan: Plan, unpinned_judge: str | None, runs: list[Run]) -> Iterator[Finding]:
    for case in plan.cases:
        if finding := _undecided(case):
            yield place_case(finding, case)
    yield from _duplicates(plan)
    yield from _unused_variables(plan)
    for finding in _of_the_whole(plan, unpinned_judge, runs):
        finding.file, finding.line = display_path(Path(plan.suite)), 1
        yield finding
