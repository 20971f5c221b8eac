"""Filling cells in this process."""

import asyncio
from collections.abc import Callable, Iterator

from passbar.core.plan import Job, Plan
from passbar.core.results import Cell
from passbar.engine.produce import produce
from passbar.engine.score import make_cell, score
from passbar.providers.runtime import Runtime

# Cells under way at once. It bounds memory; the client's limits decide how many calls are really in flight.
OPEN_CELLS = 512


async def fill_cell(job: Job, plan: Plan, runtime: Runtime) -> Cell:
    target = plan.targets[job.column]
    sample = await produce(job.case, target, runtime, job.repeat)
    return make_cell(job, sample, await score(sample, job.case, runtime, target.provider, job.repeat))


async def execute(jobs: Iterator[Job], plan: Plan, runtime: Runtime, finished: Callable[[Cell], None]) -> None:
    async def work() -> None:
        for job in jobs:
            finished(await fill_cell(job, plan, runtime))
            # A cached or instant cell never waits, and would otherwise keep saving and Ctrl-C from their turn.
            await asyncio.sleep(0)

    # A delay spaces calls out, which it can only do if they are made one at a time.
    cap = 1 if plan.settings.delay_ms else plan.settings.max_concurrency
    async with asyncio.TaskGroup() as group:
        # With a cap of 1, each cell ends before the next begins, which stateful apps rely on.
        for _ in range(min(2 * cap - 1 if cap else OPEN_CELLS, len(plan.cases) * len(plan.targets) * plan.repeat)):
            group.create_task(work())
