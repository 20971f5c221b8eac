"""Putting labelled outputs before a judge, through the engine's own `score`."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextvars import ContextVar
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from passbar.core.errors import PassbarError
from passbar.core.plan import Case
from passbar.core.results import Reply, Sample, Score
from passbar.engine.recorder import Recorder
from passbar.engine.run import open_cache
from passbar.engine.score import COMPARING, score
from passbar.providers.runtime import Runtime
from passbar.review.subjects import is_trace
from passbar.scripting.filters import use_filters
from passbar.store.database import Store
from passbar.store.trace_scores import save_trace_scores, stored_ids
from passbar.suite.providers import UNPINNED
from passbar.traces.variables import as_suite_sample
from passbar.validation.judges import Judge
from passbar.validation.splits import FILE_ROW

T = TypeVar("T")
Progress = Callable[[int, int], None] | None
# Outputs under way at once. The client's limits decide how many calls are really in flight.
WORKERS = 256
# Code of the user's own makes calls that nothing else paces.
UNPACED_WORKERS = 20
_subject: ContextVar[str] = ContextVar("subject")


def _is_trace(subject: str) -> bool:
    return bool(subject) and is_trace(subject) and not subject.startswith(FILE_ROW)


class _Replies:
    """The reply cache. It notes which replies are about a trace, so that deleting the trace deletes them."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self.about: set[tuple[str, str]] = set()

    def get(self, key: str) -> Reply | None:
        if _is_trace(subject := _subject.get()):
            self.about.add((subject, key))
        return self._recorder.get(key)

    def put(self, key: str, reply: Reply) -> None:
        self.get(key)
        self._recorder.put(key, reply)


async def run_each(
    store: Store, judge: Judge, subjects: Sequence[str], ask: Callable[[Runtime, int], Awaitable[T]], progress: Progress
) -> list[T]:
    """What `ask` gives for each index of `subjects`, with secrets removed."""
    plan, spec = judge.plan, judge.check.judge
    if spec == UNPINNED:
        raise PassbarError(f'"{judge.name}" needs a model. Name one with --grader, or in defaultTest.options.provider.')
    use_filters(plan.filters, Path(plan.folder), plan.environment())
    recorder = Recorder(store, "", open_cache(store, plan.environment()))
    replies, waiting, done = _Replies(recorder), enumerate(subjects), dict[int, T]()

    async def work() -> None:
        for index, subject in waiting:
            _subject.set(subject)
            done[index] = runtime.secrets.redact(await ask(runtime, index))
            if progress:
                progress(len(done), len(subjects))

    async with Runtime(plan, replies) as runtime:
        if spec:
            runtime.client.provider(spec)
        workers = WORKERS if spec else plan.settings.max_concurrency or UNPACED_WORKERS
        try:
            async with asyncio.TaskGroup() as group:
                saving = group.create_task(recorder.keep_saving())
                await asyncio.wait([group.create_task(work()) for _ in range(min(workers, len(subjects)))])
                saving.cancel()
        except* PassbarError as errors:
            raise errors.exceptions[0] from None
        finally:
            recorder.save()
            traces = stored_ids(store, {subject for subject, _ in replies.about})
            save_trace_scores(store, [], [pair for pair in replies.about if pair[0] in traces])
        if runtime.client.halted:
            raise PassbarError(f"The judge stopped answering, so nothing was recorded: {runtime.client.halted}")
    return [done[index] for index in range(len(subjects))]


async def score_samples(
    store: Store, judge: Judge, samples: Sequence[Sample], repeats: int = 1, progress: Progress = None
) -> list[list[Score]]:
    """For each repeat, a score for each sample."""
    if judge.check.type in COMPARING:
        raise PassbarError(f"{judge.check.type} compares outputs with each other. Use `passbar judge pairwise`.")

    in_suites_words = as_suite_sample(judge.plan)
    samples = [in_suites_words(one) if _is_trace(one.id) else one for one in samples]
    if len(variables := {name for case in judge.plan.cases for name in case.vars}) == 1:
        # A file may call the suite's only variable "input", as an exported sheet does.
        samples = [
            replace(one, vars=dict.fromkeys(variables, one.prompt) | one.vars)
            if one.prompt and one.id.startswith(FILE_ROW)
            else one
            for one in samples
        ]

    async def ask(runtime: Runtime, index: int) -> Score:
        repeat, at = divmod(index, len(samples))
        [given] = await score(samples[at], Case(samples[at].vars, (judge.check,)), runtime, None, repeat)
        return given

    scores = await run_each(store, judge, [sample.id for sample in samples] * repeats, ask, progress)
    return [scores[start : start + len(samples)] for start in range(0, len(scores), len(samples))]
