"""`passbar audit`."""

import asyncio
import sys
from pathlib import Path
from typing import Any

import click
import msgspec
import yaml

from passbar.audit.fixes import patches_for
from passbar.audit.layers import run_audit
from passbar.audit.report import Audit, print_audit, print_patches, print_verdict
from passbar.cli.common import config_option, env_file_option, json_option, note, print_json
from passbar.cli.main import EXIT_COULD_NOT_RUN, EXIT_GATE_FAILED
from passbar.core.errors import PassbarError
from passbar.core.plan import Plan, ProviderSpec
from passbar.core.text import plural
from passbar.providers.defaults import default_judge
from passbar.reports.terminal import Terminal, text
from passbar.store.database import Store
from passbar.suite.config_files import command_on
from passbar.suite.load import find_suite, load_suite
from passbar.suite.selection import Selection

SUITES_JUDGE = "judge"


class Flags(msgspec.Struct):
    config: Path | None
    env_files: tuple[str, ...]
    auditor: str | None
    mutate: bool
    max_calls: int
    drafts: Path | None
    fix: bool
    dry_run: bool
    everything: bool
    as_json: bool

    def consent(self, budget: str, calls: int) -> bool:
        note(budget, "budget")
        if calls > self.max_calls and not self.dry_run:
            raise PassbarError(f"That is over --max-calls {self.max_calls}. Raise it to go ahead.")
        return not self.dry_run


def _auditor(plan: Plan, name: str) -> ProviderSpec:
    if name != SUITES_JUDGE:
        return ProviderSpec(name)
    judges = (
        check.judge for case in plan.cases for _, check in case.walk_checks() if check.judge and check.type != "similar"
    )
    if judge := next(judges, None):
        return judge
    if default := default_judge(plan.environment()):
        return ProviderSpec(default)
    raise PassbarError("The suite has no judge to audit with. Name a model, as in --auditor openai:chat:MODEL.")


def _described(result: Audit) -> dict[str, Any]:
    described = msgspec.structs.asdict(result) | {"not_audited": result.untested}
    del described["reading"]
    return described | (
        {"coverage": result.reading.coverage, "drafts": result.reading.drafts} if result.reading else {}
    )


@click.command()
@config_option
@env_file_option
@click.option(
    "--auditor",
    is_flag=False,
    flag_value=SUITES_JUDGE,
    metavar="[PROVIDER]",
    help="Also ask a model: the suite's judge, or this one.",
)
@click.option(
    "--drafts",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the auditor's cases for uncovered rules to this YAML file.",
)
@click.option(
    "--mutate", is_flag=True, help="Also break each rule of the prompt, and report those that no case notices."
)
@click.option(
    "--max-calls",
    type=click.IntRange(1),
    default=2000,
    show_default=True,
    help="Refuse a layer that could make more calls.",
)
@click.option("--fix", is_flag=True, help="Show a diff of the mechanical fixes, and apply it.")
@click.option("--dry-run", is_flag=True, help="Show the call budget and the diff, but make no call and change no file.")
@click.option("--all", "everything", is_flag=True, help="Show every warning.")
@json_option
def audit(**options: Any) -> None:
    """Find the tests that are wrong. Without --auditor or --mutate it makes no model call and needs no key.

    Exits 100 if a test is provably wrong. Warnings do not fail it.
    """
    flags = Flags(**options)
    if flags.drafts and (not flags.auditor or flags.drafts.exists()):
        raise click.UsageError("--drafts needs --auditor, and the name of a file that does not exist yet.")
    path, selection = find_suite(flags.config), Selection(env_files=flags.env_files)
    suite = load_suite(path, selection, callable_providers=flags.mutate)
    auditor = _auditor(suite.plan, flags.auditor) if flags.auditor else None
    with Store.open() as store:
        result = asyncio.run(run_audit(suite, store, auditor, flags.mutate, flags.consent))
    terminal = Terminal(stderr=flags.as_json)
    if not flags.as_json:
        print_audit(terminal, result, flags.everything)
    _write_drafts(result, flags.drafts, terminal)
    if flags.fix and _fix(result, flags, terminal) and not (auditor or flags.mutate):
        # One edit can correct a check that several tests share, and can uncover another fault.
        corrected = load_suite(path, selection, callable_providers=False)
        with Store.open() as store:
            result = asyncio.run(run_audit(corrected, store, None, False, flags.consent))
    if flags.as_json:
        print_json(_described(result))
    else:
        print_verdict(terminal, result, command_on(path, "audit", "--fix"))
    raise SystemExit(EXIT_GATE_FAILED if result.errors else EXIT_COULD_NOT_RUN if result.untested else 0)


def _write_drafts(result: Audit, path: Path | None, terminal: Terminal) -> None:
    drafts = result.reading.drafts if result.reading else []
    if drafts and path:
        heading = "# Drafted by a model for rules that no test covers. Review each before adding it to the suite.\n"
        path.write_text(heading + yaml.safe_dump(drafts, sort_keys=False, allow_unicode=True), encoding="utf-8")
    if drafts:
        where = f"They are in {path}." if path else "Write them out with --drafts FILE."
        terminal.line(text(f"The auditor drafted {plural(len(drafts), 'case')}. {where}", "dim"))


def _fix(result: Audit, flags: Flags, terminal: Terminal) -> bool:
    """Whether any file was changed."""
    patches = patches_for(result.findings)
    print_patches(terminal, patches)
    if not patches:
        terminal.line(text("No finding has a fix that can be applied mechanically.", "dim"))
    elif not flags.dry_run and (not sys.stdin.isatty() or click.confirm("Apply this?", default=True, err=True)):
        for patch in patches:
            patch.apply()
            result.findings = [finding for finding in result.findings if finding not in patch.fixed]
            terminal.line(text(f"Corrected {plural(len(patch.fixed), 'check')} in {patch.file}.", "green"))
        return True
    return False
