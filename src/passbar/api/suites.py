"""`run_suite`: a YAML suite from Python."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from passbar.api.loops import awaitable, blocking
from passbar.api.results import RunResult
from passbar.api.runs import baseline_side, held_to
from passbar.core.results import Cell
from passbar.engine.gate import required_rate
from passbar.engine.run import complete_run, runtime_for, start_run
from passbar.store.cells import read_cells
from passbar.store.database import Store
from passbar.suite.load import find_suite, load_suite
from passbar.suite.selection import Selection


@dataclass(frozen=True, repr=False)
class SuiteResult(RunResult):
    def cells(self) -> Iterator[Cell]:
        """Each case on each column, with its output and scores. They are read from the store a page at a time."""
        with Store.open() as store:
            yield from read_cells(store, self.run.id)


async def _run_suite(
    path: str | Path | None = None,
    *,
    pass_rate: float | None = None,
    baseline: str | Path | None = None,
    repeat: int | None = None,
    grader: str | None = None,
    cache: bool = True,
    max_concurrency: int | None = None,
) -> SuiteResult:
    """Run and store a suite, as `passbar eval` does. A mistake in it raises PassbarError; a failed gate does not."""
    suite = load_suite(find_suite(Path(path) if path else None), Selection(repeat=repeat, grader=grader))
    for warning in suite.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    if suite.unpinned_judge:
        print(f"note: the suite names no judge, so {suite.unpinned_judge} is used.", file=sys.stderr)
    own = suite.plan.settings
    settings = replace(own, cache=own.cache and cache, max_concurrency=max_concurrency or own.max_concurrency)
    plan = replace(suite.plan, settings=settings)
    rate = required_rate(pass_rate, baseline is not None, plan.environment())
    with Store.open() as store, baseline_side(store, str(baseline) if baseline else None, plan.suite) as side:
        runtime = runtime_for(plan)
        run = await complete_run(start_run(plan, store, runtime), plan, store, rate, runtime=runtime)
        held_to(side, run, store)
    return SuiteResult(run)


run_suite = blocking(_run_suite, "run_suite")
a_run_suite = awaitable(_run_suite, "a_run_suite")
