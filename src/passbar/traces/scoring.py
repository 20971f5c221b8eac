"""Running a suite's checks and judges on stored traces, through the engine's own `score`."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextvars import ContextVar

from msgspec.structs import replace

from passbar.checks.base import fingerprint
from passbar.core.errors import PassbarError
from passbar.core.hashing import digest
from passbar.core.plan import Case, Check, Plan
from passbar.core.results import Outcome, Reply, Score
from passbar.core.text import excerpt
from passbar.core.traces import Trace, TraceFilter
from passbar.engine.executor import IN_PROCESS, Executor
from passbar.engine.run import open_cache
from passbar.providers.runtime import Runtime
from passbar.store.database import Store
from passbar.store.trace_queries import read_traces
from passbar.store.trace_scores import current_scores, received_between, save_trace_scores, stored_ids
from passbar.traces.variables import as_suite_sample

# Traces under way at once. The client's limits decide how many calls are really in flight.
OPEN_TRACES = 256
SAVE_EVERY_SECONDS = 0.25
POLL_SECONDS = 1.0
_being_scored: ContextVar[str] = ContextVar("being_scored")


def shared_checks(plan: Plan) -> dict[str, Check]:
    """The checks that every test has, by the name that their scores get. The others are about one test's question."""
    common = set.intersection(*({check.identity for check in case.checks} for case in plan.cases))
    checks = {check.identity: check for check in plan.cases[0].checks if check.identity in common}
    if not checks:
        raise PassbarError("No check holds for every test of this suite. Put those for traces under defaultTest.")
    uses = Counter(check.metric or check.name for check in checks.values())
    named: dict[str, Check] = {}
    for check in checks.values():
        name = check.metric or check.name
        name = name if uses[name] == 1 else excerpt(f"{check.metric} {check}" if check.metric else str(check), 60)
        named[f"{name} {check.identity[:4]}" if name in named else name] = check
    return named


def _reads_latency(check: Check) -> bool:
    return check.type == "latency" or any(map(_reads_latency, check.children))


class Scorer:
    """Use it within one event loop, inside `async with scorer.runtime`. It is also the runtime's cache."""

    def __init__(self, store: Store, plan: Plan, again: bool = False, executor: Executor = IN_PROCESS) -> None:
        self.checks = shared_checks(plan)
        self.counts: dict[str, Counter[Outcome]] = {name: Counter() for name in self.checks}
        self.scored = self.unchanged = 0
        self.spent = 0.0
        self.first_errors: dict[str, str] = {}
        self.runtime, self._executor = Runtime(plan, self), executor
        self._store, self._again, self._cache = store, again, open_cache(store, plan.environment())
        self._in_suites_words = as_suite_sample(plan)
        self._scores: list[tuple[str, Score]] = []
        self._replies: dict[str, Reply] = {}
        self._keys: dict[str, list[str]] = defaultdict(list)

    def get(self, key: str) -> Reply | None:
        self._keys[_being_scored.get()].append(key)
        return self._replies.get(key) or self._cache.get(key)

    def put(self, key: str, reply: Reply) -> None:
        self._keys[_being_scored.get()].append(key)
        self._replies[key] = reply

    def _save(self) -> None:
        if not self._scores and not self._keys:
            return
        with self._store.transaction():
            # What was said about a trace that has been deleted meanwhile must not bring its words back.
            alive = stored_ids(self._store, {trace_id for trace_id, _ in self._scores} | self._keys.keys())
            keys = [(trace_id, key) for trace_id in alive for key in set(self._keys.get(trace_id, ()))]
            for key in self._replies.keys() & {key for _, key in keys}:
                self._cache.put(key, self._replies[key])
            self._cache.flush()
            save_trace_scores(self._store, [row for row in self._scores if row[0] in alive], keys)
        for pending in (self._scores, self._replies, self._keys):
            pending.clear()

    async def _score(self, trace: Trace, earlier: dict[tuple[str, str], Score]) -> None:
        _being_scored.set(trace.trace_id)
        known = {
            name: one
            for name, check in self.checks.items()
            if (one := earlier.get((trace.trace_id, name))) and one.fingerprint == fingerprint(check)
        }
        due = [name for name in self.checks if name not in known or known[name].outcome is Outcome.ERROR]
        sample = self._in_suites_words(trace.sample())
        checks = tuple(self.checks[name] for name in due)
        # A trace with no answer stays in every denominator, as an error.
        given = await self._executor.score(sample, Case(sample.vars, checks), self.runtime) or [
            Score("", Outcome.ERROR, reason=sample.error or "", fingerprint=fingerprint(check)) for check in checks
        ]
        before = len(self._scores)
        for name, one in zip(due, given, strict=True):
            # An imported row with no duration took 0 ms, which would pass any limit.
            if not trace.latency_ms and not sample.error and _reads_latency(self.checks[name]):
                one = replace(one, outcome=Outcome.ERROR, value=0, reason="the trace has no timings")
            self.spent += 0 if one.cached else one.cost or 0
            one = self.runtime.secrets.redact(replace(one, name=name, parts=()))
            if name not in known or (known[name].outcome, known[name].reason) != (one.outcome, one.reason):
                self._scores.append((trace.trace_id, one))
            known[name] = one
        self.scored += len(self._scores) > before
        self.unchanged += len(self._scores) == before
        for name, one in known.items():
            self.counts[name][one.outcome] += 1
            if one.outcome is Outcome.ERROR and not sample.error:
                self.first_errors.setdefault(name, one.reason)

    async def score_traces(self, ids: Sequence[str]) -> None:
        """A check that has already scored a trace, and has not changed, is not run again."""
        for start in range(0, len(ids), OPEN_TRACES):
            some = ids[start : start + OPEN_TRACES]
            earlier = {} if self._again else current_scores(self._store, some)
            running = asyncio.gather(*(self._score(trace, earlier) for trace in read_traces(self._store, some)))
            try:
                while not running.done():
                    await asyncio.wait([running], timeout=SAVE_EVERY_SECONDS)
                    self._save()
                await running
            finally:
                running.cancel()
                self._save()

    async def follow(self, wanted: TraceFilter, settle: float, share: float, report: Callable[[], None]) -> None:
        """Score what is stored, then each trace once no span has come for it in `settle` seconds. Never returns."""
        cursor = 0.0
        while True:
            until = time.time() - settle
            arrived = received_between(self._store, wanted, cursor, until)
            if ids := [key for key in arrived if int(digest([wanted.seed, key])[:8], 16) < share * 16**8]:
                await self.score_traces(ids)
                report()
            cursor = until
            await asyncio.sleep(POLL_SECONDS)
