"""Running a loaded plan for a command: the gate's options, the progress bar, the files and the closing report."""

import asyncio
import contextlib
from pathlib import Path

import click
import msgspec

from passbar.cli.common import describe_run, json_option, print_json, with_options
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

reporting_options = with_options(
    click.option(
        "-o", "--output", "outputs", multiple=True, type=click.Path(path_type=Path), help="Write results to a file."
    ),
    click.option(
        "--pass-rate", type=click.FloatRange(0, 100), metavar="PERCENT", help="Share that must pass. Default: 100."
    ),
    click.option("--table/--no-table", default=True, help="Print the matrix."),
    click.option("--progress-bar/--no-progress-bar", default=True, help="Show progress on a terminal."),
    json_option,
)


class Reporting(msgspec.Struct):
    """The values of `reporting_options`."""

    outputs: tuple[Path, ...]
    pass_rate: float | None
    table: bool
    progress_bar: bool
    as_json: bool


def _pass_rate(given: float | None, env: dict[str, str]) -> float:
    rate = env_number(env, "PROMPTFOO_PASS_RATE_THRESHOLD", 100) if given is None else given
    # 0.9 would let nearly everything through, and is almost surely meant as 90.
    if 0 < rate < 1 or not 0 <= rate <= 100:
        raise PassbarError(f"The pass rate is a percentage from 0 to 100, not {rate:g}. For nine in ten, write 90.")
    return rate


def run_and_report(plan: Plan, store: Store, resumed: Run | None, reporting: Reporting) -> int:
    """Returns the exit code."""
    env = plan.environment()
    pass_rate = _pass_rate(reporting.pass_rate, env)
    failed_code = int(env_number(env, "PROMPTFOO_FAILED_TEST_EXIT_CODE", EXIT_GATE_FAILED))
    for output in reporting.outputs:
        writer_for(output)
    run = reopen_run(resumed, plan, store) if resumed else start_run(plan, store)
    with contextlib.suppress(KeyboardInterrupt), progress_bar(run.planned_cells, reporting.progress_bar) as progress:
        asyncio.run(complete_run(run, plan, store, pass_rate, progress))
    written = reporting.outputs if run.complete else ()
    for output in written:
        export_run(store, run, output)
    summary = summary_of(store, run)
    if reporting.as_json:
        print_json(describe_run(run, summary))
    else:
        terminal = Terminal()
        report = RunReport(terminal, store, run, summary)
        report.heading()
        if run.complete:
            if reporting.table:
                report.matrix()
            report.failures()
            report.totals()
        for output in written:
            terminal.line(text(f"Wrote {output}.", "dim"))
        report.verdict()
    return EXIT_INTERRUPTED if run.gate is None else 0 if run.gate.passed else failed_code
