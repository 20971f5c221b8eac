"""What only shows once a plan is whole: providers that cannot work, and variables that nothing defines."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from passbar.core.errors import Location, did_you_mean
from passbar.core.files import is_file_reference
from passbar.core.plan import NO_SETUP, Case, Plan, ProviderSpec, Script, Target, matches
from passbar.core.text import excerpt, json_text
from passbar.engine.derived import COUNT, Formula
from passbar.engine.memory import CONVERSATION
from passbar.engine.preflight import providers_of
from passbar.engine.score import COMPARING
from passbar.providers.runtime import Runtime
from passbar.scripting.templates import undefined_in
from passbar.suite.reader import Reader

Places = Sequence[tuple[ProviderSpec, Location]]
_INLINE_SETTINGS = ("transformResponse", "responseParser", "transformRequest", "validateStatus", "sessionParser")


def in_use(plan: Plan, places: Places) -> Places:
    used = {id(spec) for spec in providers_of(plan)}
    return [(spec, where) for spec, where in places if id(spec) in used]


def review_providers(plan: Plan, places: Places, reader: Reader) -> None:
    """Only those that will be called, so that a provider which a filter leaves out needs no key."""
    runtime = Runtime(plan)
    for spec, where in in_use(plan, places):
        settings = json_text([spec.id, spec.config])
        unset = [problem for tag, problem in reader.unset_env.items() if json_text(tag)[1:-1] in settings]
        for problem in unset:
            reader.problem(problem.where, problem.message)
        with reader.at(where):
            for warning in () if unset else runtime.client.provider(spec).warnings:
                reader.warn(where, runtime.secrets.redact(warning))


def review_filters(cases: Sequence[Case], targets: Sequence[Target], reader: Reader, are_replaced: bool) -> None:
    """A test's `providers` and `prompts` must name what the suite has, or the test would quietly not run."""
    for case in cases:
        setup, where = case.setup, case.origin.where
        if setup is NO_SETUP or (setup.providers is None and setup.prompts is None):
            continue
        lost = [
            ("provider", name, [target.provider.name for target in targets])
            for name in setup.providers or ()
            if not any(matches([name], target.provider.label, target.provider.id) for target in targets)
        ] + [
            ("prompt", name, [target.prompt.name for target in targets])
            for name in setup.prompts or ()
            if not any(target.prompt.is_among([name]) for target in targets)
        ]
        # With -p or -r, the suite's own names may rightly be gone.
        for noun, name, known in () if are_replaced else lost:
            hint = did_you_mean(name, known) or f" They are: {', '.join(dict.fromkeys(known))}."
            reader.problem(
                where, f'this test asks for the {noun} "{excerpt(name, 60)}", and none is called that.{hint}'
            )
        if not any(map(setup.takes, targets)):
            reader.warn(where, "this test's `providers` and `prompts` leave it no column, so it does not run.")


def _sends_prompt(target: Target) -> bool:
    spec = target.provider
    return not spec.id.startswith("http") or bool(
        re.search(r"\bprompt\b|transformRequest", json_text([spec.id, spec.config]))
    )


def review_cases(plan: Plan, check_variables: Mapping[str, set[str]], reader: Reader) -> None:
    # An HTTP app whose request is built from variables needs no prompt.
    wanted = [(target, undefined_in(target.prompt.template, {})) for target in plan.targets if _sends_prompt(target)]
    wanted_by_all = dict.fromkeys(name for _, names in wanted for name in names)
    supplied, warned = {"env", CONVERSATION}, set()
    for case in plan.cases:
        setup, where = case.setup, case.origin.where
        # A script may define any variable.
        if not (setup.transform_vars or plan.extensions):
            is_filtered = setup.prompts is not None or setup.providers is not None
            for name in (
                [n for one, names in wanted if setup.takes(one) for n in names] if is_filtered else wanted_by_all
            ):
                if name not in case.vars and name not in supplied and name not in warned and setup.output is None:
                    warned.add(name)
                    reader.warn(
                        where,
                        f'a prompt uses "{name}", which this test does not define.{did_you_mean(name, case.vars)}',
                    )
            for check in case.checks if check_variables else ():
                for name in check_variables.get(check.identity, ()):
                    if name not in case.vars and name not in supplied:
                        reader.warn(where, f'a check uses "{name}", which this test does not define.')
        supplied.add(setup.store_output_as)
        if not case.checks and any(name.lower() == "expected" for name in case.vars):
            reader.warn(where, '"expected" is only a variable, so nothing checks it. In a table, name it __expected.')
        if not case.checks and case.mandatory:
            reader.warn(where, "this test is mandatory but has no checks, so it cannot fail.")
        if any(check.type in COMPARING or check.children for check in case.checks):
            _review_comparisons(case, plan.targets, reader)


def _review_comparisons(case: Case, targets: Sequence[Target], reader: Reader) -> None:
    for path, check in case.walk_checks():
        if check.type not in COMPARING:
            continue
        if "." in path:
            reader.problem(case.place_of(path), f"{check.type} compares whole outputs. Move it out of the assert-set.")
        elif sum(map(case.setup.takes, targets)) == 1:
            reader.problem(
                case.place_of(path), f"{check.type} needs two columns to compare. Add a prompt or a provider."
            )
        elif check.type == "max-score" and all(other.type in COMPARING for other in case.checks):
            reader.problem(case.place_of(path), "max-score ranks columns by the test's other checks, and it has none.")


def review_formulas(plan: Plan, cases: Collection[Case], where: Location, reader: Reader) -> None:
    checks = {id(check): check for case in cases for _, check in case.walk_checks()}.values()
    known = {check.metric for check in checks if check.metric} | {COUNT}
    # Scripts, hooks and templates can report metrics under any name.
    is_open = plan.extensions or any(check.script or "{{" in (check.metric or "") for check in checks)
    for metric in plan.derived_metrics:
        for name in sorted(Formula(metric.formula).names - known):
            if (hint := did_you_mean(name, known)) or not is_open:
                reader.warn(
                    where, f'"{metric.name}" uses "{name}", which no check has as its metric, so it is 0.{hint}'
                )
        known.add(metric.name)


def scripts_of(plan: Plan, places: Places) -> Iterator[tuple[Script | None, Location]]:
    for spec, where in in_use(plan, places):
        yield spec.transform, where
    yield from ((target.prompt.script, target.prompt.where) for target in plan.targets)
    yield from ((script, Location()) for script in (*plan.extensions, *plan.filters.values()))
    for case in plan.cases:
        own = (case.transform, case.scoring, case.setup.transform_vars, *case.setup.var_scripts.values())
        yield from ((script, case.origin.where) for script in own)
        for path, check in case.walk_checks():
            yield from (
                (script, case.place_of(path)) for script in (check.script, check.transform, check.context_transform)
            )


def refuse_inline_javascript(plan: Plan, places: Places, reader: Reader) -> None:
    inline = [
        where
        for script, where in scripts_of(plan, places)
        if script and script.language == "javascript" and script.code
    ]
    for spec, where in in_use(plan, places):
        if any(
            isinstance(code := spec.config.get(key), str) and not is_file_reference(code) for key in _INLINE_SETTINGS
        ):
            inline.append(where)
    for where in inline:
        reader.problem(where, "--safe-mode does not run inline JavaScript. Move it to a file, or use another check.")
