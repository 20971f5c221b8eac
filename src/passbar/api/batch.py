"""`evaluate`: many test cases at once, as one stored run."""

import asyncio
import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from passbar.api.configs import AsyncConfig, CacheConfig, DisplayConfig, ErrorConfig
from passbar.api.hooks import as_tags
from passbar.api.loops import awaitable, blocking
from passbar.api.observed import Scored
from passbar.api.results import EvaluationResult, TestResult, metric_data
from passbar.api.runs import baseline_side, held_to, open_run
from passbar.api.scoring import Entry, checks_of
from passbar.api.session import Session, caching, environment, session_for
from passbar.core.plan import Origin, Plan, Settings, assign_keys
from passbar.core.results import Cell, Outcome, Run, Summary
from passbar.engine.executor import OPEN_CELLS
from passbar.engine.gate import required_rate
from passbar.engine.recorder import Recorder
from passbar.engine.run import finish_run
from passbar.engine.tally import Tally
from passbar.errors import MissingTestCaseParamsError, PassbarError
from passbar.reports.progress import progress_bar
from passbar.store.database import Store
from passbar.test_case import AnyTestCase, ConversationalTestCase

if TYPE_CHECKING:
    from passbar.comparison.changes import Comparison
    from passbar.metrics.base_metric import BaseMetric


# The closing report is slow to import, so that is done while the first calls are being answered.
REPORT_MODULES = ("passbar.reports.closing", "passbar.validation.marks")
REPORT_IMPORT_SECONDS = 0.3


async def _evaluate(
    test_cases: Iterable[AnyTestCase | Scored],
    metrics: Sequence["BaseMetric"] | None = None,
    *,
    hyperparameters: Mapping[str, Any] | None = None,
    identifier: str | None = None,
    async_config: AsyncConfig | None = None,
    display_config: DisplayConfig | None = None,
    cache_config: CacheConfig | None = None,
    error_config: ErrorConfig | None = None,
    pass_rate: float | None = None,
    baseline: str | Path | None = None,
) -> EvaluationResult:
    """Score each test case with each metric, and store the run. A failure or a judge's error does not raise.

    `identifier` and `hyperparameters` label the run. `pass_rate`, a percentage, and `baseline`, a run or a file, set
    the gate that the result's `passed` reports.
    """
    given, shared = getattr(test_cases, "test_cases", test_cases), metrics or ()
    scored = [one if isinstance(one, Scored) else Scored(one, shared) for one in given]
    pace, display = async_config or AsyncConfig(), display_config or DisplayConfig()
    cache, env = cache_config or CacheConfig(), environment()
    entries = _entries(scored, env, error_config or ErrorConfig())
    settings = Settings(
        cache.use_cache and cache.write_cache and caching(env), pace.max_concurrent if pace.run_async else 1
    )
    plan = Plan(
        targets=[],
        cases=[entry.case for entry in entries],
        suite=_caller(),
        description=identifier or "",
        env=env,
        tags=as_tags(hyperparameters),
    )
    rate = required_rate(pass_rate, baseline is not None, env)
    async with session_for(env, settings, shared=False) as session:
        store = session.store
        with baseline_side(store, str(baseline) if baseline else None, plan.suite) as side:
            run = open_run(plan, store)
            for module in REPORT_MODULES if display.print_results else ():
                asyncio.get_running_loop().call_later(REPORT_IMPORT_SECONDS, import_module, module)
            with progress_bar(len(entries), display.show_indicator) as progress:
                results, summary = await _fill(entries, run, session, pace, progress)
            finish_run(run, store, summary, rate, session.runtime.client.halted)
            report(store, run, held_to(side, run, store), display)
    return EvaluationResult(run, results)


evaluate = blocking(_evaluate, "evaluate")
a_evaluate = awaitable(_evaluate, "a_evaluate")


def _caller() -> str:
    """What makes two runs share a history: the pytest test, else the script, else a notebook's folder."""
    test = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" ")[0]
    return str(Path(test or getattr(sys.modules["__main__"], "__file__", None) or ".").absolute())


def _entries(scored: Sequence[Scored], env: dict[str, str], errors: ErrorConfig) -> list[Entry]:
    lists = {id(metrics): metrics for _, metrics, crash in scored if metrics or not crash}
    checks = {key: checks_of(metrics, env) for key, metrics in lists.items()}
    skip = errors.skip_on_missing_params
    entries = [Entry(one, checks.get(id(metrics), ()), skip, crash) for one, metrics, crash in scored]
    if not entries:
        raise ValueError("there are no test cases, so there is nothing to evaluate.")
    for index, entry in enumerate(entries):
        entry.case.origin = Origin(index=index)
        # An empty output is the application's doing, not a mistake in the batch.
        missing = next(filter(None, entry.missing), "") if entry.sample.reply.output != "" else ""
        if missing and not errors.ignore_errors:
            raise MissingTestCaseParamsError(f'Test case {index}, "{entry.case.title}": {missing}')
    assign_keys([entry.case for entry in entries])
    return entries


async def _fill(
    entries: list[Entry], run: Run, session: Session, pace: AsyncConfig, progress: Callable[[Summary], None] | None
) -> tuple[list[TestResult], Summary]:
    recorder, tally = Recorder(session.store, run.id, session.cache), Tally(run)
    results: dict[int, TestResult] = {}
    waiting, turn = enumerate(entries), asyncio.Lock()

    async def work() -> None:
        for row, entry in waiting:
            if pace.throttle_value and row:
                async with turn:
                    await asyncio.sleep(pace.throttle_value)
            cell = await entry.fill(session, row)
            recorder.add(cell)
            tally.add(cell)
            results[row] = _result(entry, cell)
            if progress:
                progress(tally.counts)
            # A cached case never waits, and would otherwise keep saving and Ctrl-C from their turn.
            await asyncio.sleep(0)

    try:
        async with asyncio.TaskGroup() as group:
            saving = group.create_task(recorder.keep_saving())
            workers = min(OPEN_CELLS, len(entries)) if pace.run_async else 1
            await asyncio.wait([group.create_task(work()) for _ in range(workers)])
            saving.cancel()
    except* PassbarError as errors:
        raise errors.exceptions[0] from None
    finally:
        recorder.save()
    return [results[row] for row in range(len(entries))], tally.summary()


def _result(entry: Entry, cell: Cell) -> TestResult:
    case = entry.test_case
    copied = ("input", "actual_output", "expected_output", "context", "retrieval_context", "turns", "metadata")
    fields: dict[str, Any] = {name: getattr(case, name, None) for name in copied}
    return TestResult(
        name=case.name or f"test_case_{cell.row}",
        index=cell.row,
        outcome=cell.outcome,
        success=cell.outcome is Outcome.PASS,
        metrics_data=[metric_data(metric, score) for metric, score in zip(entry.metrics, cell.scores, strict=True)],
        conversational=isinstance(case, ConversationalTestCase),
        **fields,
    )


def report(store: Store, run: Run, against_baseline: "Comparison | None", display: DisplayConfig) -> None:
    written = []
    if display.results_folder:
        written.append(Path(display.results_folder, display.results_subfolder or "", f"{run.id}.json"))
    if display.file_output_dir:
        written.append(Path(display.file_output_dir, f"{run.id}.{display.file_type or 'md'}"))
    for path in written:
        from passbar.reports.export import export_run

        path.parent.mkdir(parents=True, exist_ok=True)
        export_run(store, run, path, against_baseline)
    if display.print_results:
        from passbar.reports.closing import print_closing
        from passbar.reports.terminal import Terminal

        print_closing(Terminal(), store, run, against_baseline, bool(display.verbose_mode), written)
