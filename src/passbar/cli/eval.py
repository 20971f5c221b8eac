"""`passbar eval`."""

import asyncio
import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
import msgspec
from msgspec.structs import replace

from passbar.cli.common import config_option, describe_run, env_file_option, json_option, print_json, print_suite_notes
from passbar.cli.main import EXIT_GATE_FAILED, EXIT_INTERRUPTED
from passbar.cli.progress import progress_bar
from passbar.core.errors import PassbarError
from passbar.core.plan import Plan
from passbar.core.results import Run
from passbar.engine.run import complete_run, reopen_run, start_run
from passbar.engine.tally import summary_of
from passbar.providers.client import env_number
from passbar.reports.export import export_run, writer_for
from passbar.reports.run_report import RunReport
from passbar.reports.terminal import Terminal, text
from passbar.store.database import Store
from passbar.store.runs import find_run, run_source
from passbar.suite.load import find_suite, load_suite
from passbar.suite.selection import Selection


class Flags(msgspec.Struct):
    """The options that say how to run and report. Those that shape the plan go into a Selection."""

    config: Path | None
    outputs: tuple[Path, ...]
    max_concurrency: int | None
    delay: float | None
    cache: bool
    pass_rate: float | None
    resume: str | None
    dry_run: bool
    write: bool
    table: bool
    progress_bar: bool
    as_json: bool


@click.command("eval")
@config_option
@click.option(
    "-o", "--output", "outputs", multiple=True, type=click.Path(path_type=Path), help="Write results to a file."
)
@click.option(
    "--pass-rate", type=click.FloatRange(0, 100), metavar="PERCENT", help="Share that must pass. Default: 100."
)
@click.option("--filter-pattern", metavar="REGEX", help="Only tests whose description matches.")
@click.option("--repeat", type=click.IntRange(1), metavar="N", help="Run each case N times.")
@click.option("--grader", metavar="PROVIDER", help="The judge, in place of defaultTest's.")
@env_file_option
@click.option("-j", "--max-concurrency", type=click.IntRange(1), metavar="N", help="A hard cap on calls in flight.")
@click.option("--delay", type=click.FloatRange(0), metavar="MS", help="Make calls one at a time, this far apart.")
@click.option("--cache/--no-cache", default=True, help="Reuse replies that were already paid for.")
@click.option("--resume", is_flag=False, flag_value="latest", metavar="[RUN]", help="Finish a stopped run.")
@click.option("--dry-run", is_flag=True, help="Show the calls, cost and addresses, and send nothing.")
@click.option("--write/--no-write", default=True, help="Store the run.")
@click.option("--table/--no-table", default=True, help="Print the matrix.")
@click.option("--progress-bar/--no-progress-bar", default=True, help="Show progress on a terminal.")
@json_option
def evaluate(**options: Any) -> None:
    """Run a suite and say whether it may ship.

    Exits 0 if the gate passed, 100 if it failed, and 1 if the suite could not run.
    """
    flags = Flags(*(options.pop(name) for name in Flags.__struct_fields__))
    selection = msgspec.convert(options, Selection)
    path = find_suite(flags.config)
    with _store(flags.write) as store:
        resumed = find_run(store, flags.resume, str(path)) if flags.resume else None
        if resumed and selection == Selection():
            selection = msgspec.convert(run_source(store, resumed.id).get("selection", {}), Selection)
        suite = load_suite(path, selection)
        plan, outputs = _with_flags(suite.plan, flags), flags.outputs or tuple(suite.output_paths)
        for output in outputs:
            writer_for(output)
        print_suite_notes(suite)
        if flags.dry_run:
            from passbar.cli.dry_run import print_dry_run

            print_dry_run(plan, store, flags.as_json)
            return
        exit_code = _run_and_report(plan, store, resumed, flags, outputs)
    raise SystemExit(exit_code)


@contextlib.contextmanager
def _store(keep: bool) -> Iterator[Store]:
    with contextlib.ExitStack() as stack:
        store = Store.open() if keep else Store(Path(stack.enter_context(tempfile.TemporaryDirectory()), "run.db"))
        yield stack.enter_context(store)


def _with_flags(plan: Plan, flags: Flags) -> Plan:
    settings = replace(
        plan.settings,
        cache=plan.settings.cache and flags.cache,
        max_concurrency=flags.max_concurrency or plan.settings.max_concurrency,
        delay_ms=plan.settings.delay_ms if flags.delay is None else flags.delay,
    )
    return replace(plan, settings=settings)


def _pass_rate(flags: Flags, env: dict[str, str]) -> float:
    rate = env_number(env, "PROMPTFOO_PASS_RATE_THRESHOLD", 100) if flags.pass_rate is None else flags.pass_rate
    # 0.9 would let nearly everything through, and is almost surely meant as 90.
    if 0 < rate < 1 or not 0 <= rate <= 100:
        raise PassbarError(f"The pass rate is a percentage from 0 to 100, not {rate:g}. For nine in ten, write 90.")
    return rate


def _run_and_report(plan: Plan, store: Store, resumed: Run | None, flags: Flags, outputs: tuple[Path, ...]) -> int:
    env = plan.environment()
    pass_rate, failed_code = (
        _pass_rate(flags, env),
        int(env_number(env, "PROMPTFOO_FAILED_TEST_EXIT_CODE", EXIT_GATE_FAILED)),
    )
    run = reopen_run(resumed, plan, store) if resumed else start_run(plan, store)
    with contextlib.suppress(KeyboardInterrupt), progress_bar(run.planned_cells, flags.progress_bar) as progress:
        asyncio.run(complete_run(run, plan, store, pass_rate, progress))
    written = outputs if run.complete else ()
    for output in written:
        export_run(store, run, output)
    summary = summary_of(store, run)
    if flags.as_json:
        print_json(describe_run(run, summary))
    else:
        terminal = Terminal()
        report = RunReport(terminal, store, run, summary)
        report.heading()
        if run.complete:
            if flags.table:
                report.matrix()
            report.failures()
            report.totals()
        for output in written:
            terminal.line(text(f"Wrote {output}.", "dim"))
        report.verdict()
    return EXIT_INTERRUPTED if run.gate is None else 0 if run.gate.passed else failed_code
