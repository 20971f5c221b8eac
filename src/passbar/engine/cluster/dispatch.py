"""The driver: hands batches to Ray as tasks, and takes each result once, however often Ray has to run a task."""

import asyncio
import time
from collections.abc import Callable, Iterable
from contextvars import Context, copy_context
from itertools import count
from typing import Any, NamedTuple

import ray
from msgspec.structs import replace
from ray.exceptions import RayError, RayTaskError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from passbar.checks.geval import unpinned_criteria
from passbar.checks.geval_steps import steps_key, stored_steps
from passbar.core.errors import PassbarError, install_hint
from passbar.core.plan import Case, Job, Plan
from passbar.core.results import Cell, Sample, Score
from passbar.core.text import excerpt
from passbar.core.version import __version__
from passbar.engine.batches import batches, one_at_a_time, serial_first
from passbar.engine.cluster.link import DRIVER, Desk, Link, result_of
from passbar.engine.cluster.messages import Assignment, Briefing
from passbar.engine.cluster.portions import SHARES, portions
from passbar.engine.cluster.relay import Switchboard
from passbar.engine.cluster.shipment import Shipment
from passbar.engine.cluster.worker import work
from passbar.engine.executor import Earlier, Executor
from passbar.engine.preflight import providers_of
from passbar.engine.rows import compares_columns
from passbar.providers.runtime import Runtime

# How often Ray runs a batch again after its worker has died.
RETRIES = 5
RECOUNT_SECONDS = 1.0
# Each worker keeps three calls to the desk open.
_DESK_CALLS = 100_000


def _steps_of(cases: Iterable[Case]) -> dict[str, list[str]]:
    """A score's fingerprint holds them, and is made without waiting, so they cannot be asked for then."""
    checks = {check.identity: check for case in cases for _, check in case.walk_checks() if check.type == "g-eval"}
    return {
        steps_key(one.criteria, one.fields, check.judge): steps
        for check in checks.values()
        for one in unpinned_criteria(check)
        if check.judge and (steps := stored_steps(one.criteria, one.fields, check.judge))
    }


class _CellBatch:
    def __init__(self, jobs: list[Job], finished: Callable[[Cell], None], earlier: Earlier, started: float) -> None:
        self._jobs, self._finished, self._started = jobs, finished, started
        self.left = {(job.row, job.column): job for job in jobs}
        self._earlier = {place: earlier[place] for place in self.left if place in earlier}

    def assignment(self) -> Assignment:
        """After a worker has died, this is a small resumed run."""
        jobs = [job for job in self._jobs if (place := (job.row, job.column)) in self.left or place in self._earlier]
        steps = _steps_of(job.case for job in jobs)
        return Assignment(steps, jobs, dict(self._earlier), time.monotonic() - self._started)

    def take(self, place: tuple[int, int], fresh: Cell | None) -> None:
        case = self.left.pop(place).case
        cell = replace(fresh, case=case) if fresh else self._earlier[place]
        if case.setup.store_output_as or case.setup.in_conversation or compares_columns(case):
            self._earlier[place] = cell
        else:
            self._earlier.pop(place, None)
        self._finished(cell)


class _Unscored(NamedTuple):
    sample: Sample
    case: Case
    scores: asyncio.Future[tuple[Score, ...]]


class _SampleBatch:
    def __init__(self, unscored: Iterable[tuple[int, _Unscored]]) -> None:
        self.left = dict(unscored)

    def assignment(self) -> Assignment:
        samples = {number: (one.sample, one.case) for number, one in self.left.items()}
        return Assignment(_steps_of(case for _, case in samples.values()), samples=samples)

    def take(self, number: int, scores: tuple[Score, ...]) -> None:
        if not (wanted := self.left.pop(number).scores).done():
            wanted.set_result(scores)


class Cluster(Executor):
    """For one plan, one Runtime and one event loop."""

    def __init__(self, plan: Plan, shipment: Shipment, is_node: bool) -> None:
        self.shipment, self._plan = shipment, plan
        # On the driver's node, the desk outlives every worker node.
        here = is_node and NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=False)
        desk: Any = ray.remote(Desk)
        self._desk = desk.options(num_cpus=0, max_concurrency=_DESK_CALLS, scheduling_strategy=here or None).remote()
        self._task: Any = ray.remote(num_cpus=1, max_retries=RETRIES)(work)
        self._link: Link | None = None
        self._numbers = count()
        self._batches: dict[int, _CellBatch | _SampleBatch] = {}
        self._unscored: list[tuple[int, _Unscored]] = []
        self._contexts: dict[int, Context] = {}
        self._scoring: set[asyncio.Task[None]] = set()
        self._fault: Exception | None = None

    def cores(self) -> int:
        return int(ray.cluster_resources().get("CPU", 0))

    async def fill(
        self, jobs: Iterable[Job], plan: Plan, runtime: Runtime, finished: Callable[[Cell], None], earlier: Earlier
    ) -> None:
        started = time.monotonic()
        # One worker keeps the order, and whatever state the app holds from one call to the next.
        serial, rest = (list(jobs), ()) if one_at_a_time(plan) else serial_first(jobs, plan)
        for cut in ([serial] if serial else [], portions(batches(rest, plan), self.cores)):
            await self._run_all((_CellBatch(some, finished, earlier, started) for some in cut), runtime)

    async def score(self, sample: Sample, case: Case, runtime: Runtime) -> tuple[Score, ...]:
        """Samples that are offered together are sent together."""
        if sample.error or not case.checks:
            return ()
        number, unscored = next(self._numbers), _Unscored(sample, case, asyncio.get_running_loop().create_future())
        if not self._unscored:
            self._scoring.add(task := asyncio.create_task(self._score_waiting(runtime)))
            task.add_done_callback(self._scoring.discard)
        self._unscored.append((number, unscored))
        self._contexts[number] = copy_context()
        try:
            return await unscored.scores
        finally:
            del self._contexts[number]

    async def _score_waiting(self, runtime: Runtime) -> None:
        waiting, self._unscored = self._unscored, []
        try:
            await self._run_all(map(_SampleBatch, portions(([one] for one in waiting), self.cores)), runtime)
        except Exception as error:
            for _, one in waiting:
                if not one.scores.done():
                    one.scores.set_exception(error)

    async def _run_all(self, todo: Iterable[_CellBatch | _SampleBatch], runtime: Runtime) -> None:
        if not self._link:
            self._link, self._runtime = Link(self._desk, DRIVER, self._serve), runtime
            self._switchboard = Switchboard(self._link, runtime)
        try:
            await self._link.unless_broken(self._keep_submitting(todo))
        except BaseException as error:
            self._link.close()
            if isinstance(error, RayError | ConnectionError):
                raise PassbarError(_explain(error)) from None
            raise

    async def _keep_submitting(self, todo: Iterable[_CellBatch | _SampleBatch]) -> None:
        running: set[asyncio.Task[None]] = set()

        async def wait_until_at_most(most: Callable[[], int]) -> None:
            while len(running) > most():
                done, _ = await asyncio.wait(running, timeout=RECOUNT_SECONDS, return_when=asyncio.FIRST_COMPLETED)
                for task in done:
                    running.remove(task)
                    task.result()

        try:
            for batch in todo:
                running.add(asyncio.create_task(self._run(batch)))
                # More are submitted than can run, so that no core waits, and an autoscaler sees the demand.
                await wait_until_at_most(lambda: SHARES * self.cores())
            await wait_until_at_most(lambda: 0)
        finally:
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)

    async def _run(self, batch: _CellBatch | _SampleBatch) -> None:
        self._batches[number := next(self._numbers)] = batch
        try:
            failure = await result_of(self._task.remote(self._desk, number))
        finally:
            del self._batches[number]
        if self._fault:
            raise self._fault
        if failure or batch.left:
            raise PassbarError(self._runtime.secrets.redact(f"A Ray worker failed: {failure or 'it left work undone'}"))

    async def _serve(self, worker: str, what: str, arguments: tuple[Any, ...]) -> Any:
        match what, arguments:
            case "briefing", _:
                return self._briefing()
            case "assignment", (number,):
                return self._batches[number].assignment()
            case "result", (number, key, result):
                self._take(number, key, result)
            case "call" | "once" | "steps", (sample, *rest):
                # The cache learns from the context whose sample a reply belongs to.
                context = self._contexts[sample].copy() if sample in self._contexts else None
                return await asyncio.create_task(getattr(self._switchboard, what)(worker, *rest), context=context)
        # A worker's "end" needs only an answer, which tells it that its results have arrived.
        return None

    def _take(self, number: int, key: Any, result: Any) -> None:
        # A worker that died may have sent this just before its successor did.
        if (batch := self._batches.get(number)) and key in batch.left:
            try:
                batch.take(key, result)
            except Exception as error:
                self._fault = error

    def _briefing(self) -> Briefing:
        sent, provider = self.shipment, self._runtime.client.provider
        plan = replace(self._plan, cases=[], source={}, folder=sent.folder, env=sent.variables)
        instant = {spec.identity for spec in providers_of(self._plan) if provider(spec).kind == "instant"}
        return Briefing(__version__, plan, sent.links, instant)


def _explain(error: Exception) -> str:
    if "No module named 'passbar" in str(error):
        return f"Each of the cluster's nodes needs Passbar {__version__} too. {install_hint('ray')}"
    cause = error.cause if isinstance(error, RayTaskError) else error
    return f"Ray gave up: {excerpt(str(cause), 400)}\nWhat was finished is stored, and `--resume` continues a run."
