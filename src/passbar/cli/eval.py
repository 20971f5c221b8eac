"""`passbar eval`."""

import contextlib
import gc
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click
import msgspec
from msgspec.structs import replace

from passbar.cli.common import note, print_suite_notes, take
from passbar.cli.running import Reporting, reporting_options, run_and_report
from passbar.cli.suite_options import SuiteCommand, change_options, filter_options, source_options, suite_paths
from passbar.core.errors import PassbarError
from passbar.core.plan import Plan
from passbar.core.results import Outcome, Run
from passbar.providers import prices
from passbar.store.database import Store, database_url, default_file
from passbar.store.runs import find_run, run_source
from passbar.suite.load import load_suite, suite_name
from passbar.suite.selection import Selection

_REFUSED = {
    "share": "Passbar uploads nothing. To share results, write them with -o report.html, or run `passbar serve`.",
    "remote": "Passbar has no hosted service. Every call goes to a provider that the suite names.",
    "suggest_prompts": "Write the variants in `prompts`, and they become columns to compare.",
}


class Flags(msgspec.Struct):
    """The options that say how to run. Those that shape the plan go into a Selection."""

    configs: tuple[str, ...]
    filter_failing: str | None
    filter_failing_only: str | None
    filter_errors_only: str | None
    max_concurrency: int | None
    delay: float | None
    cache: bool | None
    resume: str | None
    retry_errors: bool
    dry_run: bool
    watch: bool
    write: bool | None
    table_cell_max_length: int | None


def _refuse(_: click.Context, option: click.Parameter, given: Any) -> None:
    if given:
        raise PassbarError(f"{option.opts[0]} is not supported. {_REFUSED[str(option.name)]}")


@click.command("eval", cls=SuiteCommand)
@source_options
@change_options
@filter_options
@click.option("-j", "--max-concurrency", type=click.IntRange(1), metavar="N", help="A hard cap on calls in flight.")
@click.option("--delay", type=click.FloatRange(0), metavar="MS", help="Make calls one at a time, this far apart.")
@click.option("--cache/--no-cache", default=None, help="Reuse replies that were already paid for.")
@click.option("--resume", is_flag=False, flag_value="latest", metavar="[RUN]", help="Finish a stopped run.")
@click.option("--retry-errors", is_flag=True, help="Run the latest run's errors again, and keep its other results.")
@click.option("--dry-run", is_flag=True, help="Show the calls, cost and addresses, and send nothing.")
@click.option("-w", "--watch", is_flag=True, help="Run again whenever one of the suite's files changes.")
@click.option("--write/--no-write", default=None, help="Store the run.")
@reporting_options
@click.option(
    "--table-cell-max-length",
    type=click.IntRange(1),
    metavar="N",
    help="Show outputs in the matrix, up to this long.",
)
@click.option("--share/--no-share", hidden=True, expose_value=False, callback=_refuse)
@click.option("--remote", is_flag=True, hidden=True, expose_value=False, callback=_refuse)
@click.option("--suggest-prompts", hidden=True, expose_value=False, callback=_refuse)
def evaluate(**options: Any) -> None:
    """Run a suite and say whether it may ship.

    Exits 0 if the gate passed, 100 if it failed, and 1 if the suite could not run.
    """
    flags, reporting = take(Flags, options), take(Reporting, options)
    selection = msgspec.convert(options, Selection)
    flags.resume = flags.resume or ("latest" if flags.retry_errors else None)
    if flags.resume and (flags.write is False or flags.watch):
        raise click.UsageError("--resume and --retry-errors finish one stored run. Drop --no-write and --watch.")
    if flags.cache is False or not (database_url() or default_file().exists()):
        # Nothing can come from the cache, so the price list may as well load while the suite does.
        prices.start_loading()
    if flags.watch:
        from passbar.cli.watch import keep_running

        keep_running(lambda loaded: _evaluate(flags, selection, reporting, loaded), list(map(Path, flags.configs)))
    code = _evaluate(flags, selection, reporting)
    # Everything is saved and closed. Python would now search all of its objects for garbage, only to exit.
    gc.freeze()
    raise SystemExit(code)


def _evaluate(
    flags: Flags, selection: Selection, reporting: Reporting, loaded: Callable[[set[Path]], None] | None = None
) -> int:
    """Returns the exit code. `loaded` is told of the suite's files before the run starts."""
    paths = suite_paths(flags.configs, is_optional=bool(flags.resume or selection.providers or selection.model_outputs))
    selection, resumed = _with_earlier_results(selection, flags, paths), None
    if flags.resume:
        resumed, paths, selection = _resumed(flags, paths, selection)
    suite = load_suite(
        paths[0] if paths else None,
        replace(selection, more_configs=tuple(map(str, paths[1:]))),
        start_hooks=not flags.dry_run,
        find_scripts=flags.watch,
        scripts_run_here=(reporting.ray or "local").partition(":")[0] == "local",
    )
    if loaded:
        loaded(suite.files)
    plan = _with_flags(suite.plan, flags)
    reporting = replace(
        reporting,
        outputs=reporting.outputs or tuple(suite.output_paths),
        table=reporting.table and suite.flags.table,
        progress_bar=reporting.progress_bar and suite.flags.progress_bar,
        verbose=reporting.verbose or suite.flags.verbose,
    )
    print_suite_notes(suite)
    if selection.filter_sample and selection.filter_sample_seed is None:
        note(f"add --filter-sample-seed {plan.source['selection']['filter_sample_seed']} to draw this sample again.")
    with _store(bool(resumed) or (suite.flags.write if flags.write is None else flags.write)) as store:
        if not flags.dry_run:
            width = flags.table_cell_max_length or suite.flags.table_cell_max_length
            return run_and_report(plan, store, resumed, reporting, output_width=width)
        from passbar.cli.dry_run import print_dry_run

        print_dry_run(plan, store, reporting.as_json)
        return 0


def _resumed(flags: Flags, paths: list[Path], selection: Selection) -> tuple[Run, list[Path], Selection]:
    """The run, with the files and flags that it was started with."""
    with Store.open() as store:
        run = find_run(store, str(flags.resume), suite_name(paths) if paths else None)
        source = run_source(store, run.id)
    if run.is_scan:
        raise PassbarError(f"Run {run.id} is a red-team scan. `{run.resume_command}` finishes it.")
    stored = msgspec.convert(source.get("selection", {}), Selection)
    if not flags.configs and "paths" in source:
        paths = list(map(Path, source["paths"]))
    return run, paths, replace(stored, **selection.given())


def _with_earlier_results(selection: Selection, flags: Flags, paths: list[Path]) -> Selection:
    wanted = [
        (flags.filter_failing, (Outcome.FAIL, Outcome.ERROR), "failure or error"),
        (flags.filter_failing_only, (Outcome.FAIL,), "failure"),
        (flags.filter_errors_only, (Outcome.ERROR,), "error"),
    ]
    if not (wanted := [one for one in wanted if one[0]]):
        return selection
    from passbar.reports.sources import open_run
    from passbar.store.cells import read_cells
    from passbar.store.tables import Cells

    keys: set[str] = set()
    for reference, outcomes, _ in wanted:
        with Store.open() as home, open_run(home, str(reference), suite_name(paths)) as (store, run):
            chosen = Cells.outcome.in_([outcome.value for outcome in outcomes])
            keys |= {cell.case.key for cell in read_cells(store, run.id, chosen)}
    if not keys:
        raise PassbarError(f"The run {wanted[0][0]} has no {wanted[0][2]}, so there is nothing to run again.")
    return replace(selection, filter_keys=tuple(sorted(keys)))


@contextlib.contextmanager
def _store(keep: bool) -> Iterator[Store]:
    with contextlib.ExitStack() as stack:
        store = Store.open() if keep else Store(Path(stack.enter_context(tempfile.TemporaryDirectory()), "run.db"))
        yield stack.enter_context(store)


def _with_flags(plan: Plan, flags: Flags) -> Plan:
    settings = replace(
        plan.settings,
        cache=plan.settings.cache if flags.cache is None else flags.cache,
        max_concurrency=flags.max_concurrency or plan.settings.max_concurrency,
        delay_ms=plan.settings.delay_ms if flags.delay is None else flags.delay,
    )
    return replace(plan, settings=settings)
