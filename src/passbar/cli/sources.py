"""The options with which `queue create` and `dataset add` choose outputs: traces, or a run's cells."""

from typing import Any

import click

from passbar.cli.common import with_options
from passbar.cli.trace_options import take_trace_filter, trace_filter_options
from passbar.comparison.matching import find_column
from passbar.core.results import Outcome, Run
from passbar.core.traces import TraceFilter
from passbar.review.pools import picked_traces, run_pool, trace_pool
from passbar.review.queues import Pool
from passbar.store.database import Store
from passbar.store.runs import find_run

source_options = with_options(
    click.option("--run", metavar="RUN", help="A run's cells. --outcome and --column narrow them."),
    click.option("--column", metavar="NAME", help="One column of the run: its name, or its number from 1."),
    click.option("--trace", multiple=True, metavar="ID", help="One trace. Repeat it for more."),
    click.option("--traces", is_flag=True, help="Every trace, or those that the options below select."),
    trace_filter_options,
)


def take_pool(store: Store, options: dict[str, Any]) -> tuple[Pool | None, Run | None]:
    """What `source_options` chose, if anything, and the run if it is a run's cells."""
    reference, column, picked, every = (options.pop(name) for name in ("run", "column", "trace", "traces"))
    outcome = options["outcome"]
    if reference:
        options["outcome"] = None
    wanted = take_trace_filter(store, options)
    filtered = every or wanted != TraceFilter()
    if bool(reference) + bool(picked) + filtered > 1 or (column and not reference):
        raise click.UsageError("Choose one source: --run (with --column or --outcome), --trace, or a trace filter.")
    if reference:
        run = find_run(store, reference)
        return run_pool(store, run, column_index(run, column), outcome and Outcome(outcome)), run
    return picked_traces(store, picked) if picked else trace_pool(store, wanted) if filtered else None, None


def column_index(run: Run, typed: str | None) -> int | None:
    return None if typed is None else find_column(run.column_names(), typed, f"run {run.id}")
