"""Running a plan from start to gate, or from where an earlier run stopped."""

import asyncio
import logging
import subprocess
import time
from collections.abc import Callable, Mapping
from hashlib import sha256
from pathlib import Path

import msgspec

from passbar.core.errors import PassbarError
from passbar.core.ids import short_id
from passbar.core.plan import Plan, Target
from passbar.core.redaction import without_secrets
from passbar.core.results import Cell, Outcome, Run, Summary
from passbar.core.text import excerpt
from passbar.engine.executor import IN_PROCESS, Executor, needs_rows
from passbar.engine.extensions import Extensions
from passbar.engine.gate import decide
from passbar.engine.preflight import providers_of
from passbar.engine.recorder import Recorder
from passbar.engine.tally import Tally
from passbar.providers.client import env_number
from passbar.providers.runtime import Runtime
from passbar.scripting.filters import use_filters
from passbar.store.cache import DEFAULT_LIFETIME_SECONDS, ReplyCache
from passbar.store.cells import read_cells
from passbar.store.database import DATABASE_ERRORS, Store
from passbar.store.runs import create_run, update_run
from passbar.store.tables import Cells

_log = logging.getLogger(__name__)


def open_cache(store: Store, env: Mapping[str, str]) -> ReplyCache:
    return ReplyCache(store, env_number(env, "PROMPTFOO_CACHE_TTL", DEFAULT_LIFETIME_SECONDS))


def plan_digest(plan: Plan) -> str:
    columns = [
        (one.provider.identity, one.prompt.template, one.prompt.script, one.prompt.config) for one in plan.targets
    ]
    hasher = sha256(msgspec.json.encode([columns, plan.repeat]))
    for case in plan.cases:
        hasher.update(case.content_hash().encode())
    return hasher.hexdigest()[:32]


def _git_commit(folder: str) -> str | None:
    try:
        found = subprocess.run(["git", "rev-parse", "HEAD"], cwd=folder, capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    return found.stdout.strip()


def runtime_for(plan: Plan) -> Runtime:
    """With every provider made, so that it knows their secrets, and one that cannot work is refused before any call."""
    runtime = Runtime(plan)
    for spec in providers_of(plan):
        runtime.client.provider(spec)
    return runtime


def start_run(plan: Plan, store: Store, runtime: Runtime | None = None) -> Run:
    """Store a new run with no cells yet. Give `complete_run` the same runtime, and its providers are made once."""
    if not plan.cases or not plan.targets:
        raise PassbarError("There is nothing to run: the plan has no cases or no targets.")
    secrets = (runtime or runtime_for(plan)).secrets
    run = Run(
        id=short_id(),
        suite=plan.suite,
        description=plan.description,
        targets=msgspec.convert(without_secrets(msgspec.to_builtins(plan.targets)), list[Target]),
        repeat=plan.repeat,
        planned_cells=plan.cell_count(),
        plan_digest=plan_digest(plan),
        git_commit=_git_commit(plan.folder),
        started_at=time.time(),
        derived_metrics=plan.derived_metrics,
        tags=plan.tags,
        datasets=plan.datasets,
        filtered=plan.filtered,
        repeats_vary=any(case.setup.repeat for case in plan.cases),
    )
    run = secrets.redact(run)
    create_run(store, run, secrets.redact(without_secrets(plan.source)))
    return run


def reopen_run(run: Run, plan: Plan, store: Store) -> Run:
    """Make a stored run ready to be continued."""
    if run.plan_digest != plan_digest(plan):
        raise PassbarError(
            f"Run {run.id} cannot be resumed, because its suite has changed since. "
            "Run again without --resume: model calls that were already made come from the cache."
        )
    run.finished_at = run.summary = run.gate = None
    update_run(store, run)
    return run


def _after_all(hooks: Extensions, run: Run, plan: Plan, store: Store) -> str | None:
    """Why the hook failed, if it did. The results are paid for, so they are still reported."""
    try:
        hooks.after_all(run.id, read_cells(store, run.id), plan)
    except PassbarError as error:
        return str(error)
    return None


def _account_of(cell: Cell, run: Run) -> str:
    said = f"{cell.outcome} {excerpt(cell.case.title, 80)} on {run.column_names()[cell.column]}"
    return f"{said}: {excerpt(cell.reason)}" if cell.outcome in (Outcome.FAIL, Outcome.ERROR) else said


def _first_of(error: BaseException) -> BaseException:
    return _first_of(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


async def complete_run(
    run: Run,
    plan: Plan,
    store: Store,
    pass_rate: float = 100,
    progress: Callable[[Summary], None] | None = None,
    executor: Executor = IN_PROCESS,
    runtime: Runtime | None = None,
) -> Run:
    """Fill every cell that is missing or has an error, then gate the run."""
    tally, kept, earlier, revisits = Tally(run), set(), {}, needs_rows(plan)
    for cell in read_cells(store, run.id, Cells.outcome != Outcome.ERROR.value):
        if revisits:
            earlier[cell.row, cell.column] = cell
        else:
            tally.add(cell)
            kept.add((cell.row, cell.column))
    use_filters(plan.filters, Path(plan.folder), plan.environment())
    recorder = Recorder(store, run.id, open_cache(store, plan.environment()))

    async with runtime or runtime_for(plan) as runtime:
        runtime.client.use_cache(recorder)
        is_logged = _log.isEnabledFor(logging.DEBUG)

        def finished(cell: Cell) -> None:
            if not earlier or earlier.get((cell.row, cell.column)) is not cell:
                cell = runtime.secrets.redact(cell)
                recorder.add(cell)
                if is_logged:
                    _log.debug("%s", _account_of(cell, run))
            tally.add(cell)
            if progress:
                progress(tally.counts)

        jobs = (job for job in plan.jobs() if (job.row, job.column) not in kept)
        hooks = Extensions.of(plan) if plan.extensions else None
        try:
            async with asyncio.TaskGroup() as group:
                saving = group.create_task(recorder.keep_saving())
                await executor.fill(jobs, plan, runtime, finished, earlier)
                saving.cancel()
        except* (PassbarError, *DATABASE_ERRORS) as errors:
            raise _first_of(errors) from None
        finally:
            try:
                recorder.save()
            finally:
                # Also after Ctrl-C or a full disk, since this is where hooks clean up.
                hook_failure = _after_all(hooks, run, plan, store) if hooks else None

    return finish_run(
        run, store, tally.summary(), pass_rate, runtime.client.halted or runtime.secrets.redact(hook_failure)
    )


def finish_run(run: Run, store: Store, summary: Summary, pass_rate: float = 100, halted: str | None = None) -> Run:
    """Gate a run whose cells are all stored."""
    run.summary = summary
    run.gate = decide(summary, pass_rate, halted)
    run.finished_at = time.time()
    update_run(store, run)
    return run
