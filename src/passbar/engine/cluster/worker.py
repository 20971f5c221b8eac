"""The Ray task. A worker process keeps its loop, scripts and models from one batch to the next."""

import asyncio
import contextlib
import traceback
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from passbar.checks import geval_steps
from passbar.core.errors import PassbarError
from passbar.core.ids import ordered_id
from passbar.core.plan import Case
from passbar.core.redaction import Secrets
from passbar.core.results import Cell, Sample
from passbar.core.version import __version__
from passbar.engine.cluster.link import DRIVER, Link
from passbar.engine.cluster.messages import Assignment, Briefing
from passbar.engine.cluster.relay import BorrowedSteps, RelayedClient, on_behalf_of
from passbar.engine.executor import execute
from passbar.engine.score import score
from passbar.providers.runtime import Runtime
from passbar.scripting.filters import use_filters

# Stands for a case that the driver has already.
SAME_CASE = Case()


class _Worker:
    def __init__(self, desk: Any) -> None:
        name = ordered_id()
        self._link = Link(desk, name, lambda _, what, arguments: getattr(self._runtime.client, what)(*arguments))
        self._steps = geval_steps.lender = BorrowedSteps(self._link)
        self._secrets = Secrets()
        self._ready = asyncio.ensure_future(self._set_up())
        desk.watch.remote(name, [desk.never.remote()])

    async def _set_up(self) -> None:
        briefing: Briefing = await self._link.ask(DRIVER, "briefing")
        if briefing.version != __version__:
            raise PassbarError(f"it has Passbar {__version__}, and needs this machine's {briefing.version}.")
        for place, target in briefing.links.items():
            # The workers of one node share the folder.
            with contextlib.suppress(FileExistsError):
                Path(place).parent.mkdir(parents=True, exist_ok=True)
                Path(place).symlink_to(target, target_is_directory=True)
        plan = self._plan = briefing.plan
        # Ray has set one core aside for this task.
        runtime = self._runtime = Runtime(plan, cores=1)
        runtime.client = RelayedClient(runtime.surroundings, plan.settings, self._link, briefing.instant)
        self._secrets = runtime.secrets
        use_filters(plan.filters, runtime.folder, runtime.env)

    async def work(self, batch: int) -> str | None:
        """Why it failed, if it did. Ray would log an exception, with any secret in it."""
        try:
            await self._link.unless_broken(self._work(batch))
        except Exception as error:
            return self._secrets.redact(str(error) if isinstance(error, PassbarError) else traceback.format_exc())
        return None

    async def _work(self, batch: int) -> None:
        await self._ready
        given: Assignment = await self._link.ask(DRIVER, "assignment", batch)
        self._steps.known = given.steps
        cases = {id(job.case): job.case for job in given.jobs}

        def finished(cell: Cell) -> None:
            place = cell.row, cell.column
            is_kept = given.earlier.get(place) is cell
            # This machine may have secrets of its own, which the driver does not know.
            fresh = None if is_kept else self._secrets.redact(replace(cell, case=SAME_CASE))
            self._link.tell(DRIVER, "result", batch, place, fresh)

        async def score_one(number: int, sample: Sample, case: Case) -> None:
            on_behalf_of.set(number)
            scores = await score(sample, case, self._runtime)
            self._link.tell(DRIVER, "result", batch, number, tuple(map(self._secrets.redact, scores)))

        plan = replace(self._plan, cases=list(cases.values()))
        await execute(given.jobs, plan, self._runtime, finished, given.earlier, given.elapsed)
        await asyncio.gather(*(score_one(number, *pair) for number, pair in given.samples.items()))
        await self._link.ask(DRIVER, "end", batch)


_runner = asyncio.Runner()
_workers: dict[Any, _Worker] = {}


def work(desk: Any, batch: int) -> str | None:
    """The arguments hold nothing of the suite, so a retry is given only what is still to do."""

    async def start() -> str | None:
        if desk not in _workers:
            _workers[desk] = _Worker(desk)
        return await _workers[desk].work(batch)

    return _runner.get_loop().run_until_complete(start())
