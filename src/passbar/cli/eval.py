"""`passbar eval`."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
import msgspec
from msgspec.structs import replace

from passbar.cli.common import config_option, env_file_option, print_suite_notes, take
from passbar.cli.running import Reporting, reporting_options, run_and_report
from passbar.core.plan import Plan
from passbar.store.database import Store
from passbar.store.runs import find_run, run_source
from passbar.suite.load import find_suite, load_suite
from passbar.suite.selection import Selection


class Flags(msgspec.Struct):
    """The options that say how to run. Those that shape the plan go into a Selection."""

    config: Path | None
    max_concurrency: int | None
    delay: float | None
    cache: bool
    resume: str | None
    dry_run: bool
    write: bool


@click.command("eval")
@config_option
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
@reporting_options
def evaluate(**options: Any) -> None:
    """Run a suite and say whether it may ship.

    Exits 0 if the gate passed, 100 if it failed, and 1 if the suite could not run.
    """
    flags, reporting = take(Flags, options), take(Reporting, options)
    selection = msgspec.convert(options, Selection)
    path = find_suite(flags.config)
    with _store(flags.write) as store:
        resumed = find_run(store, flags.resume, str(path)) if flags.resume else None
        if resumed and selection == Selection():
            selection = msgspec.convert(run_source(store, resumed.id).get("selection", {}), Selection)
        suite = load_suite(path, selection)
        plan = _with_flags(suite.plan, flags)
        reporting.outputs = reporting.outputs or tuple(suite.output_paths)
        print_suite_notes(suite)
        if flags.dry_run:
            from passbar.cli.dry_run import print_dry_run

            print_dry_run(plan, store, reporting.as_json)
            return
        exit_code = run_and_report(plan, store, resumed, reporting)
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
