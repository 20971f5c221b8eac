"""A pytest session as one stored run, and what its gate does to pytest's exit code."""

import contextlib
import threading
import time
from typing import Any

import msgspec
import pytest
from msgspec.structs import replace

from passbar.api.runs import baseline_side, held_to, open_run
from passbar.core.errors import PassbarError
from passbar.core.hashing import digest
from passbar.core.plan import Plan
from passbar.core.results import Cell, Gate, Run
from passbar.core.text import plural
from passbar.engine.gate import required_rate
from passbar.engine.recorder import ALIVE_SECONDS, HEARTBEAT_SECONDS
from passbar.engine.run import finish_run
from passbar.engine.tally import summary_of
from passbar.reports.figures import interval, percent
from passbar.reports.judge_wording import run_line
from passbar.store.cells import save_cells
from passbar.store.database import Store, StoreError
from passbar.store.runs import mark_alive, update_run

_decode_cell = msgspec.json.Decoder(Cell).decode


class StoredSession:
    def __init__(self, config: pytest.Config, started_at: float) -> None:
        option = self._option = config.option
        self._suite, self._started_at = str(config.rootpath), started_at
        self._gated = option.passbar_pass_rate is not None or bool(option.passbar_baseline)
        self._gated |= option.passbar_require_validated_judges
        # Tests may change the working folder.
        self._outputs = [config.invocation_params.dir / path for path in option.passbar_output]
        self._filtered = bool(option.keyword or option.markexpr) or any("::" in name for name in config.args)
        self._run: Run | None = None
        # For each case and repeat, the test that gave it and its row.
        self._rows: dict[tuple[str, int], tuple[str, int]] = {}
        self._hashes: list[str] = []
        self._ended = threading.Event()
        self._heartbeat = threading.Thread(target=self._keep_alive, name="passbar-heartbeat", daemon=True)
        resources = contextlib.ExitStack()
        config.add_cleanup(resources.close)
        try:
            self._pass_rate = required_rate(option.passbar_pass_rate, bool(option.passbar_baseline), {})
            for path in self._outputs:
                from passbar.reports.export import writer_for

                writer_for(path)
            self._store = resources.enter_context(Store.open())
            self._baseline = resources.enter_context(baseline_side(self._store, option.passbar_baseline, self._suite))
        except PassbarError as error:
            raise pytest.UsageError(str(error)) from None

    def add(self, test: str, encoded: list[str], tags: dict[str, str]) -> None:
        cells = [self._with_row(test, _decode_cell(one)) for one in encoded]
        if self._run is None:
            plan = Plan(
                targets=[],
                cases=[replace(cells[0].case, checks=())],
                repeat=self._option.passbar_repeat,
                suite=self._suite,
                description=self._option.passbar_name,
                folder=self._suite,
                filtered=self._filtered,
            )
            self._run = open_run(plan, self._store)
            self._run.started_at = self._started_at
            self._heartbeat.start()
        self._run.alive_until = time.time() + ALIVE_SECONDS
        self._run.planned_cells, self._run.tags = len(self._rows), tags
        with self._store.transaction():
            save_cells(self._store, self._run.id, cells)
            update_run(self._store, self._run)

    def _keep_alive(self) -> None:
        """A slow test must not make the run read as stopped."""
        assert self._run
        while not self._ended.wait(HEARTBEAT_SECONDS):
            # A store that cannot be written is reported with the next result.
            with contextlib.suppress(StoreError), self._store.transaction():
                mark_alive(self._store, self._run.id, time.time() + ALIVE_SECONDS)
        self._store.close()

    def _with_row(self, test: str, cell: Cell) -> Cell:
        # Two tests that share a key, as twin rows of a dataset do, must both be counted.
        while self._rows.setdefault((cell.case.key, cell.repeat), (test, len(self._rows)))[0] != test:
            cell.case.key = digest([cell.case.key])[:16]
        row = self._rows[cell.case.key, cell.repeat][1]
        self._hashes.append(cell.case.content_hash())
        cell.case.origin = replace(cell.case.origin, index=row)
        return replace(cell, row=row)

    def finish(self, session: pytest.Session, other_failures: int) -> None:
        run, codes = self._run, pytest.ExitCode
        stopped_early = (
            bool(session.shouldfail or session.shouldstop) or 0 < (self._option.maxfail or 0) <= session.testsfailed
        )
        if run is None:
            if self._gated and session.exitstatus == codes.OK:
                session.exitstatus = codes.NO_TESTS_COLLECTED
            return
        self._ended.set()
        self._heartbeat.join()
        if session.exitstatus not in (codes.OK, codes.TESTS_FAILED) and not stopped_early:
            mark_alive(self._store, run.id, time.time())
            return
        run.plan_digest = digest(sorted(self._hashes))
        halted = "pytest stopped at a failure" if stopped_early else None
        finish_run(run, self._store, summary_of(self._store, run), self._pass_rate, halted)
        comparison = held_to(self._baseline, run, self._store)
        assert run.gate and run.summary
        if other_failures and run.gate.passed:
            run.gate = Gate(False, f"{plural(other_failures, 'test')} failed for a reason other than a metric")
            update_run(self._store, run)
        if self._option.passbar_require_validated_judges:
            from passbar.validation.marks import hold_to_validated_judges

            hold_to_validated_judges(self._store, run)
        if self._gated or run.summary.mandatory_failures:
            self._gated = True
            # With no failed test, a failure is another plugin's, such as a coverage limit.
            if not run.gate.passed or session.testsfailed:
                session.exitstatus = codes.OK if run.gate.passed else codes.TESTS_FAILED
        for path in self._outputs:
            from passbar.reports.export import export_run

            export_run(self._store, run, path, comparison)

    def describe(self, terminal: Any) -> None:
        terminal.write_sep("=", "passbar")
        if (run := self._run) is None:
            terminal.write_line("No test called assert_test, so there is no run.", yellow=True)
            return
        summary = summary_of(self._store, run)
        rate = summary.columns[0].pass_rate
        terminal.write_line(f"{summary}" + (f": {percent(rate.value)}, 95% interval {interval(rate)}" if rate else ""))
        if judges := run_line(self._store, run):
            # With no suite to find the judge in, the command must be told the metric.
            terminal.write_line(judges.replace("judge validate`", "judge validate --metric FILE.py:NAME`"))
        if run.gate and self._gated:
            passed = run.gate.passed
            terminal.write_line(
                f"Gate {'passed' if passed else 'failed'}: {run.gate.reason}.", green=passed, red=not passed
            )
        for path in self._outputs if run.complete else ():
            terminal.write_line(f"Wrote {path}.")
        state = "Stored" if run.complete else "Stored, incomplete,"
        terminal.write_line(f"{state} as run {run.id}. See it with `passbar show {run.id}` or `passbar view`.")
