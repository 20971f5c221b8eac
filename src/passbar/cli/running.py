"""Running a loaded plan for a command: the gate's options, the progress bar, the files and the closing report."""

import asyncio
import contextlib
import logging
import signal
import threading
import time
from collections.abc import Awaitable, Callable, Iterator
from math import inf
from pathlib import Path
from types import FrameType

import click
import msgspec

from passbar.cli.common import json_option, print_json, with_options
from passbar.cli.executors import open_executor, ray_option
from passbar.cli.main import EXIT_GATE_FAILED, EXIT_INTERRUPTED
from passbar.comparison.changes import Comparison
from passbar.comparison.gate import hold_to_baseline
from passbar.comparison.side import Side
from passbar.core.plan import Plan
from passbar.core.results import Run
from passbar.engine.gate import required_rate
from passbar.engine.run import complete_run, reopen_run, runtime_for, start_run
from passbar.engine.tally import summary_of
from passbar.providers.client import env_number
from passbar.reports.closing import print_closing
from passbar.reports.comparison_json import describe_comparison
from passbar.reports.export import export_run, writer_for
from passbar.reports.judge_wording import run_marks
from passbar.reports.progress import progress_bar
from passbar.reports.run_json import describe_run
from passbar.reports.sources import open_baseline
from passbar.reports.terminal import Terminal, printable
from passbar.store.database import Store

# How long a run has to stop in good order before another Ctrl-C breaks in.
STOPPING_SECONDS = 2

reporting_options = with_options(
    click.option(
        "-o", "--output", "outputs", multiple=True, type=click.Path(path_type=Path), help="Write results to a file."
    ),
    click.option(
        "--pass-rate", type=click.FloatRange(0, 100), metavar="PERCENT", help="Share that must pass. Default: 100."
    ),
    click.option(
        "--baseline", metavar="RUN", help="Fail on what is worse than this run or file; allow known failures."
    ),
    click.option("--require-validated-judges", is_flag=True, help="Fail unless every judge is validated as it is now."),
    click.option("--table/--no-table", default=True, help="Print the matrix."),
    click.option("--progress-bar/--no-progress-bar", default=True, help="Show progress on a terminal."),
    click.option("--verbose", is_flag=True, help="Tell of each call, retry and result as it happens, on stderr."),
    ray_option,
    json_option,
)


class Reporting(msgspec.Struct):
    """The values of `reporting_options`."""

    outputs: tuple[Path, ...]
    pass_rate: float | None
    table: bool
    progress_bar: bool
    as_json: bool
    baseline: str | None = None
    require_validated_judges: bool = False
    ray: str | None = None
    verbose: bool = False


class _ShowLine(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        moment = click.style(time.strftime("%H:%M:%S", time.localtime(record.created)), dim=True)
        click.echo(f"{moment} {printable(record.getMessage())}", err=True)


@contextlib.contextmanager
def _log_shown() -> Iterator[None]:
    log, handler = logging.getLogger("passbar"), _ShowLine()
    log.addHandler(handler)
    log.setLevel(logging.DEBUG)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(logging.NOTSET)


@contextlib.contextmanager
def _baseline(reference: str | None, plan: Plan, resumed: Run | None) -> Iterator[Side | None]:
    if reference is None:
        yield None
        return
    # Always the user's store: under --no-write, the run itself goes to a temporary one.
    with (
        Store.open() as home,
        open_baseline(home, reference, plan.suite, resumed.started_at if resumed else inf) as side,
    ):
        yield side


def _notes(plan: Plan, store: Store, run: Run) -> list[str]:
    if not (run.summary and run.summary.failed):
        return []
    from passbar.audit.hint import audit_hint

    return [hint] if (hint := audit_hint(plan, store, run)) else []


def _report(
    plan: Plan,
    store: Store,
    run: Run,
    against_baseline: Comparison | None,
    reporting: Reporting,
    output_width: int | None,
) -> None:
    written = reporting.outputs if run.complete else ()
    for output in written:
        export_run(store, run, output, against_baseline)
    if not reporting.as_json:
        notes = _notes(plan, store, run)
        print_closing(Terminal(), store, run, against_baseline, reporting.table, written, notes, output_width)
        return
    described = describe_run(run, summary_of(store, run)) | {"judges": run_marks(store, run)}
    if against_baseline:
        described["baseline"] = describe_comparison(against_baseline)
    print_json(described)


@contextlib.contextmanager
def _one_interrupt_at_a_time() -> Iterator[None]:
    """asyncio answers a second Ctrl-C by raising wherever it is, which can lose a task's wake-up and hang the loop."""
    interrupt, heeded_at = signal.getsignal(signal.SIGINT), -inf
    if not callable(interrupt) or threading.current_thread() is not threading.main_thread():
        yield
        return

    def heed(number: int, frame: FrameType | None) -> None:
        nonlocal heeded_at
        if time.monotonic() - heeded_at > STOPPING_SECONDS:
            heeded_at = time.monotonic()
            interrupt(number, frame)

    signal.signal(signal.SIGINT, heed)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, interrupt)


async def _until_terminated(work: Awaitable[Run]) -> None:
    """CI stops a job with SIGTERM, which then acts as Ctrl-C does: results are saved and hooks clean up."""
    # Windows and threads other than the main one have no such handlers.
    with contextlib.suppress(RuntimeError):
        if task := asyncio.current_task():
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    with _one_interrupt_at_a_time():
        await work


def run_and_report(
    plan: Plan,
    store: Store,
    resumed: Run | None,
    reporting: Reporting,
    close: Callable[[Run, Comparison | None], None] | None = None,
    output_width: int | None = None,
) -> int:
    """Returns the exit code. `close` reports the run, in place of the usual files and report."""
    env = plan.environment()
    pass_rate = required_rate(reporting.pass_rate, reporting.baseline is not None, env)
    failed_code = int(env_number(env, "PROMPTFOO_FAILED_TEST_EXIT_CODE", EXIT_GATE_FAILED))
    for output in reporting.outputs:
        writer_for(output)
    with _baseline(reporting.baseline, plan, resumed) as baseline:
        with open_executor(reporting.ray, plan) as executor:
            runtime = runtime_for(plan)
            run = reopen_run(resumed, plan, store) if resumed else start_run(plan, store, runtime)
            with (
                contextlib.suppress(KeyboardInterrupt, asyncio.CancelledError),
                progress_bar(run.planned_cells, reporting.progress_bar and not reporting.verbose) as progress,
                _log_shown() if reporting.verbose else contextlib.nullcontext(),
            ):
                asyncio.run(_until_terminated(complete_run(run, plan, store, pass_rate, progress, executor, runtime)))
        comparison = hold_to_baseline(store, run, baseline) if baseline and run.complete else None
        if reporting.require_validated_judges and run.complete:
            from passbar.validation.marks import hold_to_validated_judges

            hold_to_validated_judges(store, run)
        if close:
            close(run, comparison)
        else:
            _report(plan, store, run, comparison, reporting, output_width)
    return EXIT_INTERRUPTED if run.gate is None else 0 if run.gate.passed else failed_code
