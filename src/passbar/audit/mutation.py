"""The third layer: break one rule of the prompt at a time, and see whether any case notices."""

import re
from collections.abc import Callable, Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from passbar.audit.auditor import Rule
from passbar.audit.language import keywords, sentences
from passbar.audit.setting import plain_text
from passbar.audit.subject import rule_finding
from passbar.core.errors import PassbarError
from passbar.core.findings import Finding
from passbar.core.plan import Plan, Target
from passbar.core.results import Cell, Outcome
from passbar.core.text import json_text, parse_json, plural, quoted
from passbar.engine.executor import execute
from passbar.providers.runtime import Runtime
from passbar.scripting.templates import is_template, map_strings

_OPPOSITES = {
    "never": "always", "always": "never", "do not": "do", "don't": "do", "must not": "must", "must": "must not",
    "are not": "are", "is not": "is", "at most": "at least", "at least": "at most", "maximum": "minimum",
    "no more than": "more than", "under": "over", "cannot": "can", "can": "cannot", "are": "are not", "is": "is not",
}  # fmt: skip
_PREAMBLE = re.compile(r"You are\b|.*:$|\W*$")


class Mutant(Struct):
    rule: str
    change: Literal["removed", "inverted"]
    replacement: str = ""
    result: Literal["noticed", "unnoticed", "not tested"] = "not tested"
    noticed_by: list[str] = []
    outputs_changed: int = 0


class Mutation(Struct):
    column: str
    mutants: list[Mutant]
    stable_cases: int = 0
    # Cases that gave different verdicts on the unchanged prompt. Their flips count for nothing.
    flaky: list[str] = []


def _inverted(rule: str) -> str:
    for word, opposite in _OPPOSITES.items():
        if match := re.search(rf"\b{word}\b", rule, re.IGNORECASE):
            return (
                rule[: match.start()]
                + (opposite.capitalize() if match[0][0].isupper() else opposite)
                + rule[match.end() :]
            )
    return ""


def rules_by_reading(template: str) -> list[Rule]:
    """With no auditor, each sentence that is not the role, a heading or a placeholder is taken for a rule."""
    texts = [sentence.text for sentence in sentences(plain_text(template))]
    return [
        Rule(text, _inverted(text))
        for text in texts
        if not is_template(text) and not _PREAMBLE.match(text) and keywords(text)
    ]


def _mutated(template: str, mutant: Mutant) -> str:
    pattern = re.compile(r"\s+".join(map(re.escape, mutant.rule.split())))

    def change(text: str) -> str:
        return pattern.sub(lambda _: mutant.replacement, text, count=1)

    document = parse_json(template)
    return json_text(map_strings(document, change)) if isinstance(document, list) else change(template)


def plan_mutation(plan: Plan, rules: list[Rule] | None) -> tuple[Plan, Mutation]:
    """The first column alone is mutated: the question is about the cases, and each more column multiplies the cost."""
    target = plan.targets[0]
    template = target.prompt.template
    mutants = []
    for rule in rules_by_reading(template) if rules is None else rules:
        mutants.append(Mutant(rule.quote, "removed"))
        if rule.inverted and not is_template(rule.inverted):
            mutants.append(Mutant(rule.quote, "inverted", rule.inverted))
    mutants = [
        mutant
        for mutant in mutants
        if not is_template(mutant.rule)
        and _mutated(template, mutant) != _mutated(template, replace(mutant, replacement=mutant.rule))
    ]
    if not mutants or target.prompt.script:
        raise PassbarError("There is nothing to mutate: the suite's first prompt is built by code, or states no rules.")
    single = replace(plan, targets=[target], repeat=1, cases=[case for case in plan.cases if case.checks])
    return single, Mutation(target.provider.name, mutants)


def most_runs(mutation: Mutation) -> int:
    """Two of the unchanged prompt, and one for each mutant."""
    return 2 + len(mutation.mutants)


async def _run(plan: Plan, runtime: Runtime, draw: int, keys: set[str] | None = None) -> dict[str, Cell]:
    cells: dict[str, Cell] = {}
    jobs = (
        job._replace(repeat=draw) for job in plan.jobs() if job.repeat == 0 and (keys is None or job.case.key in keys)
    )
    await execute(jobs, plan, runtime, lambda cell: cells.update({cell.case.key: cell}))
    return cells


async def mutate(plan: Plan, mutation: Mutation, runtime: Runtime, after_each: Callable[[], None]) -> None:
    first, second = await _run(plan, runtime, 0), await _run(plan, runtime, 1)
    after_each()
    passes = {key: [run[key].outcome is Outcome.PASS for run in (first, second)] for key in first}
    stable = {key for key, passed in passes.items() if all(passed)}
    mutation.stable_cases = len(stable)
    mutation.flaky = [first[key].case.title for key, passed in passes.items() if any(passed) and not all(passed)]
    if not stable:
        raise PassbarError(
            "No case passes twice with the unchanged prompt, so no case could notice a change. Run `passbar eval`."
        )
    original = plan.targets[0]
    # Later turns depend on earlier ones, whatever their verdicts.
    chained = any(case.setup.in_conversation or case.setup.store_output_as for case in plan.cases)
    for mutant in mutation.mutants:
        prompt = replace(original.prompt, template=_mutated(original.prompt.template, mutant))
        ran = await _run(
            replace(plan, targets=[Target(original.provider, prompt)]), runtime, 0, None if chained else stable
        )
        cells = [ran[key] for key in first if key in stable]
        mutant.noticed_by = [cell.case.title for cell in cells if cell.outcome is Outcome.FAIL]
        mutant.outputs_changed = sum(cell.sample.text != first[cell.case.key].sample.text for cell in cells)
        if mutant.noticed_by or not any(cell.outcome is Outcome.ERROR for cell in cells):
            mutant.result = "noticed" if mutant.noticed_by else "unnoticed"
        after_each()


def unnoticed_rules(plan: Plan, mutation: Mutation) -> Iterator[Finding]:
    for rule in dict.fromkeys(mutant.rule for mutant in mutation.mutants):
        own = [mutant for mutant in mutation.mutants if mutant.rule == rule]
        if all(mutant.result == "unnoticed" for mutant in own):
            changed = max(mutant.outputs_changed for mutant in own)
            evidence = (
                f"With it {' or '.join(mutant.change for mutant in own)}, {plural(changed, 'output')} changed "
                f"and all {mutation.stable_cases} stable cases still passed."
            )
            yield rule_finding(
                "unnoticed-rule",
                f"No case notices the loss of {quoted(rule, 160)}.",
                plan.targets[0].prompt,
                rule,
                evidence,
            )
