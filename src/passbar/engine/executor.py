"""Filling cells in this process."""

import asyncio
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any

from msgspec.structs import replace

from passbar.core.errors import PassbarError
from passbar.core.ids import ordered_id
from passbar.core.plan import Case, Job, Plan
from passbar.core.results import Cell, Outcome, Sample, Score
from passbar.engine.batches import batches, one_at_a_time, remembers, serial_first
from passbar.engine.extensions import Extensions
from passbar.engine.memory import CONVERSATION, Memory
from passbar.engine.produce import produce, request_for
from passbar.engine.rows import compare_row, compares_columns
from passbar.engine.score import grade, make_cell, score
from passbar.providers.limiter import APP_CONCURRENCY
from passbar.providers.runtime import Runtime

# Cells under way at once. It bounds memory; the client's limits decide how many calls are really in flight.
OPEN_CELLS = 512

Earlier = Mapping[tuple[int, int], Cell]


async def fill_cell(job: Job, plan: Plan, runtime: Runtime, remembered: Mapping[str, Any] | None = None) -> Cell:
    target = plan.targets[job.column]
    sample = await produce(job.case, target, runtime, job.repeat, remembered)
    return await grade(job, sample, runtime, job.case.setup.provider or target.provider)


def needs_rows(plan: Plan) -> bool:
    """Whether a cell can depend on another one, so that a resumed run must go through its finished cells again."""
    return remembers(plan) or any(map(compares_columns, plan.cases))


async def execute(
    jobs: Iterable[Job],
    plan: Plan,
    runtime: Runtime,
    finished: Callable[[Cell], None],
    earlier: Earlier | None = None,
    elapsed: float = 0,
) -> None:
    """A cell in `earlier`, by row and column, goes to `finished` as it is, unless what it depends on has changed.

    `elapsed` is how many seconds of the run's time limit are used already.
    """
    cap = 1 if one_at_a_time(plan) else plan.settings.max_concurrency
    # With a cap of 1, each cell ends before the next begins, which stateful apps rely on.
    width = min(2 * cap - 1 if cap else OPEN_CELLS, plan.repeat * len(plan.cases) * len(plan.targets))
    filler = _Filler(plan, runtime, finished, earlier or {}, elapsed)
    if plan.extensions:
        # A beforeEach hook prepares for a call, so it must not run long before it.
        width = cap or APP_CONCURRENCY
    serial, jobs = serial_first(jobs, plan)
    await filler.fill(serial, one_at_a_time=True)
    is_plain = not (plan.extensions or plan.settings.max_run_s or needs_rows(plan))
    left_jobs = iter(jobs)
    left_batches = batches(left_jobs, plan)

    async def work() -> None:
        if is_plain:
            for job in left_jobs:
                finished(await fill_cell(job, plan, runtime))
                # A cached or instant cell never waits, and would otherwise keep saving and Ctrl-C from their turn.
                await asyncio.sleep(0)
        else:
            for batch in left_batches:
                await filler.fill(batch)

    async with asyncio.TaskGroup() as group:
        for _ in range(width):
            group.create_task(work())


class Executor:
    """Where the engine's work is done. This one does it in this process, and `engine.cluster` on Ray's workers."""

    async def fill(
        self, jobs: Iterable[Job], plan: Plan, runtime: Runtime, finished: Callable[[Cell], None], earlier: Earlier
    ) -> None:
        await execute(jobs, plan, runtime, finished, earlier)

    async def score(self, sample: Sample, case: Case, runtime: Runtime) -> tuple[Score, ...]:
        return await score(sample, case, runtime)


IN_PROCESS = Executor()


class _Filler:
    """Fills cells that have hooks, a deadline, or other cells to depend on."""

    def __init__(
        self, plan: Plan, runtime: Runtime, finished: Callable[[Cell], None], earlier: Earlier, elapsed: float
    ) -> None:
        self._plan, self._runtime, self._finished, self._earlier = plan, runtime, finished, earlier
        self._hooks = Extensions.of(plan) if plan.extensions else None
        self._one_at_a_time = one_at_a_time(plan) or bool(self._hooks)
        limit = plan.settings.max_run_s
        self._deadline = asyncio.get_running_loop().time() + limit - elapsed if limit else None

    async def fill(self, batch: Sequence[Job], one_at_a_time: bool = False) -> None:
        memory = Memory()
        for _, group in groupby(batch, key=lambda job: job.row):
            row = list(group)
            if one_at_a_time or self._one_at_a_time or len(row) == 1:
                cells = [await self._cell(job, memory) for job in row]
            else:
                cells = await asyncio.gather(*(self._cell(job, memory) for job in row))
            if compares_columns(row[0].case) and not all(map(self._is_earlier, cells)):
                cells = await compare_row(
                    [await self._undecided(*pair) for pair in zip(row, cells, strict=True)], self._runtime
                )
            for cell in cells:
                self._finished(cell if self._is_earlier(cell) else await self._closed(cell))
            await asyncio.sleep(0)

    def _is_earlier(self, cell: Cell) -> bool:
        return self._earlier.get((cell.row, cell.column)) is cell

    async def _cell(self, job: Job, memory: Memory) -> Cell:
        try:
            if self._deadline and asyncio.get_running_loop().time() >= self._deadline:
                cell = self._earlier.get((job.row, job.column)) or self._out_of_time(job)
            else:
                async with asyncio.timeout_at(self._deadline):
                    cell = await self._kept_or_new(job, memory.recall(job, self._plan.targets[job.column]))
        except TimeoutError:
            cell = self._out_of_time(job)
        except PassbarError as error:
            cell = _unanswered(job, str(error))
        memory.keep(job, cell.sample)
        return cell

    def _out_of_time(self, job: Job) -> Cell:
        return _unanswered(job, f"the run reached its time limit of {self._plan.settings.max_run_s:g} s")

    async def _kept_or_new(self, job: Job, remembered: dict[str, Any]) -> Cell:
        if (kept := self._earlier.get((job.row, job.column))) and await self._still_holds(kept, job, remembered):
            return kept
        if self._hooks:
            job = job._replace(case=await self._hooks.before_each(job.case))
        return await fill_cell(job, self._plan, self._runtime, remembered)

    async def _still_holds(self, kept: Cell, job: Job, remembered: dict[str, Any]) -> bool:
        """An earlier turn that was run again may have changed what this one is asked."""
        if not remembered:
            return True
        request = await request_for(kept.case, self._plan.targets[job.column], self._runtime, job.repeat, remembered)
        stored = {name: value for name, value in remembered.items() if name != CONVERSATION}
        now = [request.prompt, stored]
        return self._runtime.secrets.redact(now) == [
            kept.sample.prompt,
            {name: kept.sample.vars.get(name) for name in stored},
        ]

    async def _undecided(self, job: Job, cell: Cell) -> Cell:
        """A kept cell must be compared afresh. Scores are never rewritten, so they go on a copy of its sample."""
        if not self._is_earlier(cell):
            return cell
        provider = job.case.setup.provider or self._plan.targets[cell.column].provider
        sample = replace(cell.sample, id=ordered_id(), reply=replace(cell.sample.reply, cached=True))
        return await grade(job, sample, self._runtime, provider)

    async def _closed(self, cell: Cell) -> Cell:
        if self._hooks:
            try:
                cell = await self._hooks.after_each(cell, self._plan.targets[cell.column])
            except PassbarError as error:
                cell = replace(cell, outcome=Outcome.ERROR, score=0, reason=str(error))
        if cell.case.setup.in_conversation and CONVERSATION not in cell.case.vars:
            # The earlier turns are stored already, each in its own cell.
            variables = {name: value for name, value in cell.sample.vars.items() if name != CONVERSATION}
            cell = replace(cell, sample=replace(cell.sample, vars=variables))
        return cell


def _unanswered(job: Job, error: str) -> Cell:
    return make_cell(job, Sample(ordered_id(), job.case.vars, error=error), ())
