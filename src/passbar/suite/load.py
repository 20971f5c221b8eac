"""From a suite's files to a plan that is ready to run."""

import contextlib
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from passbar.core.errors import Location, PassbarError, Problem
from passbar.core.files import read_text, split_reference
from passbar.core.plan import Case, Plan, Prompt, assign_keys
from passbar.engine.extensions import Extensions
from passbar.engine.memory import CONVERSATION
from passbar.scripting.errors import TemplateError
from passbar.scripting.templates import variables_of_prompt
from passbar.suite import review, settings
from passbar.suite.assertions import AssertionLoader
from passbar.suite.cases import CaseLoader
from passbar.suite.columns import suite_prompts, suite_targets
from passbar.suite.config_files import SUITE_NAMES, Config, each, find_suite, read_configs, suite_environment
from passbar.suite.format import CommandLineEntry, EvaluateOptionsEntry, SuiteEntry
from passbar.suite.layers import Layers, default_layers, has_no_tests, written_layers
from passbar.suite.providers import ProviderLoader
from passbar.suite.reader import Reader, listed
from passbar.suite.references import References
from passbar.suite.script_loading import try_loading_scripts
from passbar.suite.selection import Selection, select_cases, select_targets
from passbar.suite.test_files import TestSources

__all__ = ["SUITE_NAMES", "Suite", "find_suite", "load_checks", "load_suite", "suite_environment", "suite_name"]


class Suite(NamedTuple):
    plan: Plan
    warnings: list[Problem]
    output_paths: list[Path]
    # The judge that was chosen because the suite names none.
    unpinned_judge: str | None
    # The suite's commandLineOptions. Those that shape the plan are in it already.
    flags: CommandLineEntry
    # Its `redteam` block, with variables and references filled in, and where that is.
    redteam: tuple[Any, Location] | None
    # The paths and globs that it was read from.
    files: set[Path]


def suite_name(paths: Sequence[Path]) -> str:
    """What makes runs one history. A suite that is given wholly by flags is named by its folder."""
    return os.pathsep.join(str(path.absolute()) for path in paths) or str(Path.cwd())


def load_suite(
    path: Path | None,
    selection: Selection = Selection(),  # noqa: B008
    *,
    callable_providers: bool = True,
    start_hooks: bool | None = None,
    find_scripts: bool = False,
    scripts_run_here: bool = True,
    red_team_suffices: bool = False,
) -> Suite:
    """Raises InputError with every mistake that can be found without a call.

    Without `callable_providers`, no key and no judge is needed. `start_hooks` runs the suite's beforeAll hooks, or
    loads its checks' scripts, which is the default only for a suite that can be called. `find_scripts` adds script
    files to the result's `files`. Without `scripts_run_here`, they need not load on this machine. A suite that
    is only a red team has nothing to call, which is a mistake unless `red_team_suffices`.
    """
    paths = [Path(one).absolute() for one in (path, *selection.more_configs) if one]
    loader = _Loader(paths, selection, callable_providers)
    plan = loader.plan()
    if callable_providers and not red_team_suffices:
        loader.refuse_red_team_alone(plan)
    if callable_providers if start_hooks is None else start_hooks:
        if plan.extensions:
            # What a script needs in order to load may be what a hook sets up.
            plan = loader.after_hooks(plan)
        elif scripts_run_here:
            loader.try_scripts(plan)
    return loader.suite(plan, find_scripts)


def load_checks(path: Path, selection: Selection = Selection()) -> Suite:  # noqa: B008
    """A suite's cases with no columns, to check outputs that were made elsewhere. Only its judges need keys."""
    loader = _Loader([path.absolute()], selection, callable_providers=True, has_columns=False)
    return loader.suite(loader.plan(), find_scripts=False)


class _Loader:
    def __init__(
        self, paths: list[Path], selection: Selection, callable_providers: bool, has_columns: bool = True
    ) -> None:
        self._paths, self._callable, self._has_columns = paths, callable_providers, has_columns
        folder = paths[0].parent if paths else Path.cwd()
        reader = self._reader = Reader(folder, suite_environment(folder, selection.env_files))
        references = References(reader)
        configs, self._written = read_configs(paths, selection.env_files, reader, references)
        configs = self._configs = configs or [Config(SuiteEntry(), {}, Location(), "")]
        self._options = settings.merged_options(
            configs, "evaluate_options", EvaluateOptionsEntry, "evaluateOptions", reader
        )
        self._flags = settings.merged_options(
            configs, "command_line_options", CommandLineEntry, "commandLineOptions", reader
        )
        selection = self._selection = selection.over(self._flags)
        settings.note_unused_blocks(configs, self._flags, reader)
        # Templates are compiled as they are loaded, so their filters come first.
        self._filters = settings.template_filters(configs, reader)
        self._extensions = settings.extensions(configs, selection.extensions, reader) if has_columns else []
        self._providers = ProviderLoader(reader, need_judge=callable_providers)
        self._assertions = AssertionLoader(reader, self._providers)
        self._prompts = suite_prompts(configs, selection, reader) if has_columns else []
        self._formulas = [one for raw, where, _ in each(configs, "derived_metrics") for one in listed(raw, where)]
        self._sources = TestSources(reader, references, _variables_of(self._prompts))
        self._sources.datasets |= selection.datasets
        self._defaults = list(default_layers(configs, selection, references, reader))
        self._has_no_tests = has_no_tests(configs, selection)
        # Only hooks need the tests as they were written. Without any, each is dropped once it is loaded.
        tests = enumerate(written_layers(configs, selection, self._sources, references, reader))
        self._tests: Iterable[tuple[int, Layers]] = list(tests) if self._extensions else tests

    def _cases(self) -> list[Case]:
        reader = self._reader
        has_conversations = any(CONVERSATION in self._text_of(prompt) for prompt in self._prompts)
        self._case_loader = CaseLoader(reader, self._providers, self._assertions, self._defaults, has_conversations)
        cases: list[Case] = []
        for index, layers in self._tests:
            try:
                cases += self._case_loader.cases(layers, index)
            except PassbarError as error:
                reader.record(error, layers[-1].where)
        assign_keys(cases)
        return cases

    def _text_of(self, prompt: Prompt) -> str:
        script = prompt.script
        return read_text(self._reader.folder / script.path) if script and script.path else prompt.template

    def plan(self, after_hooks: bool = False) -> Plan:
        reader, selection, configs = self._reader, self._selection, self._configs
        targets = suite_targets(configs, selection, self._prompts, self._providers, reader) if self._has_columns else []
        cases = self._cases()
        if targets:
            review.review_filters(cases, targets, reader, are_replaced=bool(selection.providers or selection.prompts))
        sound = not reader.has_problems
        # A hook may still add tests. What it adds is not filtered.
        awaits_tests = self._extensions and not after_hooks
        if sound and not cases and not awaits_tests:
            reader.problem(configs[0].place("tests"), "there are no tests here, so there is nothing to run.")
        descriptions = [str(config.entry.description) for config in configs if config.entry.description != ""]
        datasets = self._sources.datasets
        plan = Plan(
            targets=select_targets(targets, selection) if sound and targets else targets,
            cases=select_cases(cases, selection) if sound and cases and not after_hooks else cases,
            repeat=selection.repeat or self._options.repeat or 1,
            settings=settings.call_settings(self._options, self._flags, reader.env),
            suite=suite_name(self._paths),
            description=selection.description or ", ".join(descriptions),
            folder=str(reader.folder),
            env={name: value for name, value in reader.env.items() if os.environ.get(name) != value},
            secrets=reader.secrets,
            source={
                "config": self._written,
                "paths": list(map(str, self._paths)),
                "selection": msgspec.to_builtins(replace(selection, datasets=datasets)),
            },
            filters=self._filters,
            extensions=self._extensions,
            derived_metrics=settings.derived_metrics(self._formulas, reader),
            tags=settings.tags(configs) | selection.tags,
            datasets=datasets,
        )
        plan.filtered = len(plan.cases) < len(cases) or len(plan.targets) < len(targets)
        if sound and self._has_columns and plan.cases and next(plan.jobs(), None) is None:
            reader.problem(configs[0].top, "no test runs on any of the columns, so there is nothing to run.")
        self._review(plan, cases)
        return plan

    def _review(self, plan: Plan, all_cases: list[Case]) -> None:
        reader, places = self._reader, self._providers.places
        if self._selection.safe_mode:
            review.refuse_inline_javascript(plan, places, reader)
        if self._callable:
            review.review_providers(plan, places, reader)
        if self._has_columns:
            review.review_cases(plan, self._assertions.variables, reader)
        if plan.derived_metrics:
            review.review_formulas(plan, all_cases, self._formulas[0][1], reader)
        reader.raise_problems()

    def refuse_red_team_alone(self, plan: Plan) -> None:
        for _, where, _ in each(self._configs, "redteam") if self._has_no_tests else ():
            if plan.extensions or any(case.checks for case in plan.cases):
                self._reader.warn(where, "`passbar redteam run` runs the `redteam` block. `eval` runs only `tests`.")
            else:
                self._reader.problem(where, "this suite has no tests, only a red team. Run `passbar redteam run`.")
        self._reader.raise_problems()

    def try_scripts(self, plan: Plan) -> None:
        try_loading_scripts(plan, self._providers.places, self._reader)
        self._reader.raise_problems()

    def after_hooks(self, plan: Plan) -> Plan:
        """Hooks may start servers or make data, so they run only once the suite is known to be sound."""
        from passbar.suite.before_all import Editable, edited_by_hooks

        chosen = {case.origin.index for case in plan.cases}
        tests = [(index, layers) for index, layers in self._tests if index in chosen]
        before = Editable(tests, self._defaults, self._prompts, self._formulas)
        hooks = Extensions(plan, lambda raw, case: self._case_loader.check(raw, case))
        try:
            after = edited_by_hooks(before, plan, hooks, self._reader)
            if after == before and plan.cases:
                return plan
            self._tests, self._defaults, self._prompts, self._formulas = after
            return replace(self.plan(after_hooks=True), filtered=plan.filtered)
        except BaseException:
            hooks.close()
            raise

    def suite(self, plan: Plan, find_scripts: bool) -> Suite:
        reader, places = self._reader, self._providers.places
        if find_scripts:
            named = [script.path for script, _ in review.scripts_of(plan, places) if script and script.path]
            named += [split_reference(spec.id.removeprefix("python:"))[0] for spec, _ in places]
            reader.files |= {reader.folder / name for name in named}
        flags = replace(self._flags, progress_bar=self._flags.progress_bar and self._options.show_progress_bar)
        redteam = next(((raw, where) for raw, where, _ in each(self._configs, "redteam")), None)
        outputs = settings.output_paths(self._configs, flags)
        return Suite(plan, reader.warnings, outputs, self._providers.unpinned_judge, flags, redteam, reader.files)


def _variables_of(prompts: Sequence[Prompt]) -> set[str]:
    names: set[str] = set()
    for prompt in prompts:
        # A template that does not compile has been reported already.
        with contextlib.suppress(TemplateError):
            names |= variables_of_prompt(prompt.template)
    return names
