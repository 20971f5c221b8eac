"""`passbar redteam`: scan your own app, read the report, and keep findings as tests."""

from pathlib import Path
from string import Template
from typing import Any

import click
import msgspec
from msgspec.structs import replace

from passbar.cli.common import config_option, env_file_option, json_option, note, print_json, take, with_options
from passbar.cli.running import Reporting, reporting_options, run_and_report
from passbar.core.errors import PassbarError
from passbar.core.files import display_path, read_text
from passbar.core.plan import Plan
from passbar.core.results import SCAN_SUFFIX, Run
from passbar.core.text import json_text, plural
from passbar.redteam import suite_file
from passbar.redteam.disclosure import contacts
from passbar.redteam.probes import Probe
from passbar.redteam.records import TAG
from passbar.redteam.report import Report
from passbar.redteam.scan import Scan, limits_of, load_scan
from passbar.redteam.terminal import print_contacts, print_report
from passbar.reports.export import export_run, replacing, writer_for
from passbar.reports.sources import open_run
from passbar.reports.terminal import Terminal, text
from passbar.store.database import Store
from passbar.store.runs import find_run, list_runs, run_source
from passbar.suite.config_files import find_suite, suite_in
from passbar.suite.load import suite_name
from passbar.suite.selection import Selection

BESIDE_A_SUITE = "redteam-config.yaml"
_PATH = click.Path(path_type=Path)
_scan_options = with_options(
    config_option,
    env_file_option,
    click.option("--max-calls", type=click.IntRange(1), metavar="N", help="Stop after this many calls of any kind."),
    click.option("--max-cost", type=click.FloatRange(0, min_open=True), metavar="USD", help="Stop at this cost."),
    click.option("--dry-run", is_flag=True, help="Show the addresses and the most calls, and send nothing."),
    click.option("--cache/--no-cache", default=None, help="Reuse model replies that were already paid for."),
    click.option("-j", "--max-concurrency", type=click.IntRange(1), metavar="N", help="A hard cap on calls in flight."),
)


class Flags(msgspec.Struct):
    config: Path | None
    env_files: tuple[str, ...]
    max_calls: int | None
    max_cost: float | None
    dry_run: bool
    cache: bool | None
    max_concurrency: int | None


@click.group()
def redteam() -> None:
    """Probe your own app for security flaws. Only the addresses in your suite are contacted."""


@redteam.command()
@click.argument("folder", type=_PATH, default=".")
@click.option("--url", default="http://127.0.0.1:8099/chat", help="Your app's endpoint.")
@click.option("--purpose", default="Customer support assistant. Users must only see their own orders.")
def init(folder: Path, url: str, purpose: str) -> None:
    """Write a scan's suite to start from."""
    path = folder / (BESIDE_A_SUITE if suite_in(folder) else "passbar.yaml")
    if path.exists():
        raise PassbarError(f"{display_path(path)} exists already.")
    starter = Template(read_text(Path(suite_file.__file__).with_name("starter.yaml")))
    with replacing(path) as file:
        file.write(starter.substitute(url=json_text(url), purpose=json_text(purpose)).encode())
    click.echo(f"Wrote {path}. Describe your app in it, then: passbar redteam run -c {path}")


def _scan_suite(given: Path | None) -> Path:
    """In a folder, the file that `redteam init` wrote comes before the suite that it was written beside."""
    beside = (given or Path()) / BESIDE_A_SUITE
    return beside.absolute() if beside.is_file() else find_suite(given)


def _load(flags: Flags, grader: str | None = None, targets: str | None = None, will_call: bool = True) -> Scan:
    env_files = tuple(str(Path(name).absolute()) for name in flags.env_files)
    scan = load_scan(
        _scan_suite(flags.config), Selection(env_files=env_files, filter_providers=targets), grader, will_call
    )
    block, settings = scan.config.block, scan.base.settings
    block.max_calls, block.max_cost = flags.max_calls or block.max_calls, flags.max_cost or block.max_cost
    block.max_concurrency = flags.max_concurrency or block.max_concurrency
    scan.base.settings = replace(settings, cache=settings.cache if flags.cache is None else flags.cache)
    return scan


def _print_warnings(scan: Scan) -> None:
    while scan.warnings:
        note(str(scan.warnings.pop(0)), "warning")


def _prepare(scan: Scan, store: Store, dry_run: bool, as_json: bool = False, writes_only: bool = False) -> Plan:
    """Says what will be contacted, has the probes written, and gives the plan with what is left of the budget."""
    _print_warnings(scan)
    plan, block = scan.plan(), scan.config.block
    listed = contacts(scan, plan, writes_only)
    most_calls, most_cost = sum(one.most_calls for one in listed), block.max_cost
    most_calls = min(most_calls, block.max_calls or most_calls)
    if dry_run and as_json:
        print_json({"contacts": listed, "cells": plan.cell_count(), "most_calls": most_calls, "most_cost": most_cost})
    elif listed:
        print_contacts(Terminal(stderr=as_json), listed, most_calls, most_cost)
    if dry_run:
        raise SystemExit(0)
    if scan.needs_writing:
        spent = scan.write_probes(store, limits_of(most_calls, most_cost))
        plan, most_calls, most_cost = scan.plan(), most_calls - spent.calls, most_cost and most_cost - spent.cost
        _print_warnings(scan)
    return replace(plan, env=plan.env | limits_of(most_calls, most_cost))


@redteam.command()
@_scan_options
@click.option("-o", "--output", type=_PATH, help="Default: redteam.yaml, beside the suite.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
def generate(output: Path | None, force: bool, **options: Any) -> None:
    """Write the probes as a suite that people can review and commit. The app is not called."""
    flags = take(Flags, options)
    scan = _load(flags, will_call=False)
    folder = Path(scan.base.folder)
    path = output or folder / "redteam.yaml"
    if scan.is_saved or path.resolve() == _scan_suite(flags.config).resolve():
        raise PassbarError("Generate from the suite that has no probes in it, and into another file.")
    if path.exists() and not force:
        raise PassbarError(f"{display_path(path)} exists, and may have been edited. Add --force to replace it.")
    with Store.open() as store:
        _prepare(scan, store, flags.dry_run, writes_only=True)
    tests = list(map(suite_file.probe_test, scan.cases()))
    suite_file.write_suite(path, suite_file.PROBES_HEADER, scan.base, tests)
    click.echo(f"Wrote {plural(len(tests), 'test')}. Review them, then: passbar redteam run -c {display_path(path)}")


def _scan_named(store: Store, reference: str, suite: str | None = None) -> str:
    """`latest` and `previous` count only scans."""
    if reference not in ("latest", "previous"):
        return reference
    scans = [run for run in list_runs(store, suite=suite) if TAG in run.tags][reference == "previous" :]
    if not scans:
        raise PassbarError(f"There is no {reference} scan. Make one with `passbar redteam run`.")
    return scans[0].id


def _write(store: Store, report: Report, outputs: tuple[Path, ...], against_baseline: Any = None) -> None:
    for path in outputs:
        if path.suffix.lower() != ".html":
            export_run(store, report.run, path, against_baseline)
            continue
        from passbar.redteam.page import offline_page

        with replacing(path) as file:
            file.write(offline_page(report))


@redteam.command()
@_scan_options
@click.option("--grader", metavar="PROVIDER", help="A judge to read the transcripts.")
@click.option("--filter-targets", "--filter-providers", "targets", metavar="REGEX", help="Only these targets.")
@click.option("--resume", is_flag=False, flag_value="latest", metavar="[RUN]", help="Finish a stopped scan.")
@reporting_options
def run(grader: str | None, targets: str | None, resume: str | None, **options: Any) -> None:
    """Scan the app. Exits 100 on a finding, or if a probe could not be tested."""
    flags, reporting = take(Flags, options), take(Reporting, options)
    for path in reporting.outputs:
        writer_for(path)
    with Store.open() as store:
        resumed, source = None, {}
        if resume:
            suite = suite_name([_scan_suite(flags.config)]) + SCAN_SUFFIX if flags.config else None
            resumed = find_run(store, _scan_named(store, resume, suite))
            source = run_source(store, resumed.id)
            earlier = msgspec.convert(source.get("selection", {}), Selection)
            flags.config = flags.config or next(map(Path, source.get("paths", ())), None)
            flags.env_files = flags.env_files or earlier.env_files
            grader, targets = grader or earlier.grader, targets or earlier.filter_providers
        scan = _load(flags, grader, targets, will_call=not flags.dry_run)
        scan.written = msgspec.convert(source.get("probes", {}), dict[str, list[Probe]])
        plan = _prepare(scan, store, flags.dry_run, reporting.as_json)

        def close(finished: Run, against_baseline: Any) -> None:
            report, written = Report(store, finished), reporting.outputs if finished.complete else ()
            _write(store, report, written, against_baseline)
            if reporting.as_json:
                print_json(report.describe())
                return
            print_report(terminal := Terminal(), report, tables=reporting.table)
            for path in written:
                terminal.line(text("Wrote:         ", "dim"), str(path))
            if (gate := finished.gate) and (against_baseline or reporting.pass_rate or "halted" in gate.reason):
                terminal.line(f"The gate {'passed' if gate.passed else 'failed'}: {gate.reason}.")

        raise SystemExit(run_and_report(plan, store, resumed, reporting, close))


@redteam.command()
@click.argument("reference", metavar="[RUN]", default="latest")
@click.option("-o", "--output", "outputs", multiple=True, type=_PATH, help="An .html report, or any results file.")
@click.option("--all", "every", is_flag=True, help="Print every finding in full, not one for each plugin.")
@json_option
def report(reference: str, outputs: tuple[Path, ...], every: bool, as_json: bool) -> None:
    """Show what a scan found, and what is new since the one before."""
    with Store.open() as home, open_run(home, _scan_named(home, reference)) as (store, found):
        read = Report(store, found)
        _write(store, read, outputs)
    if as_json:
        print_json(read.describe())
    elif outputs:
        click.echo(f"{read.headline}. Wrote {', '.join(map(str, outputs))}.")
    else:
        print_report(Terminal(), read, every)


@redteam.command()
@click.argument("reference", metavar="[RUN]", default="latest")
@config_option
@click.option("-o", "--output", type=_PATH, help="Default: redteam-regressions.yaml, beside the suite.")
@click.option("--judged", is_flag=True, help="Also keep the findings that rest on a judge.")
def regress(reference: str, config: Path | None, output: Path | None, judged: bool) -> None:
    """Turn a scan's findings into mandatory tests. An existing file is added to."""
    with Store.open() as home, open_run(home, _scan_named(home, reference)) as (store, found):
        read, source = Report(store, found), run_source(store, found.id)
    findings = read.findings if judged else read.confirmed
    if not findings:
        click.echo(f"Scan {found.id} has no {'' if judged else 'confirmed '}finding, so there is nothing to keep.")
        return
    # Read again, since the stored copy has its secrets blanked.
    selection = Selection(env_files=tuple(source.get("selection", {}).get("env_files", ())))
    scan = load_scan(_scan_suite(config or next(map(Path, source.get("paths", ())), None)), selection, will_call=False)
    written, folder = scan.base.source["config"], Path(scan.base.folder)
    path, block = output or folder / "redteam-regressions.yaml", written.get("redteam")
    judge = (block.get("judge") or block.get("provider")) if isinstance(block, dict) else None
    tests = {test.get("id", place): test for place, test in enumerate(suite_file.tests_in(path))}
    before = len(tests)
    for finding in findings:
        author = finding.cell.scores[-1].author
        test = suite_file.regression_test(
            finding, scan.config, judge if judge and author in json_text(judge) else author
        )
        tests.setdefault(test["id"], test)
    suite_file.write_suite(path, suite_file.FINDINGS_HEADER, scan.base, tests.values())
    added = plural(len(tests) - before, "mandatory test")
    click.echo(f"Added {added}, making {len(tests):,}. Run them with: passbar eval -c {display_path(path)}")
