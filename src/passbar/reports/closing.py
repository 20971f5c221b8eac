"""The report that ends a run, for `eval` and pytest alike. The gate's line is always the last."""

from collections.abc import Sequence
from pathlib import Path

from passbar.comparison.changes import Comparison
from passbar.comparison.gate import since_previous
from passbar.core.results import Run
from passbar.engine.tally import summary_of
from passbar.reports import wording
from passbar.reports.comparison_report import ComparisonReport
from passbar.reports.judge_wording import run_line
from passbar.reports.run_report import RunReport
from passbar.reports.terminal import Terminal, text
from passbar.store.database import Store


def print_closing(
    terminal: Terminal,
    store: Store,
    run: Run,
    against_baseline: Comparison | None = None,
    matrix: bool = True,
    written: Sequence[Path] = (),
    notes: Sequence[str] = (),
    output_width: int | None = None,
) -> None:
    """`notes` are hints, shown just above the gate's line. `output_width` is as for `RunReport`."""
    report = RunReport(terminal, store, run, summary_of(store, run), output_width)
    report.heading()
    if run.complete:
        if matrix:
            report.matrix()
        if against_baseline:
            _print_against_baseline(terminal, report, run, against_baseline)
        else:
            report.failures()
            report.flaky()
            report.totals()
            print_since_previous(terminal, store, run)
    wrote = f"Wrote {', '.join(map(str, written))}." if written else None
    if asides := list(filter(None, (run_line(store, run), *notes, wrote))):
        terminal.line()
        for aside in asides:
            terminal.line(text(aside, "dim"))
    report.verdict()


def print_since_previous(terminal: Terminal, store: Store, run: Run) -> None:
    if (changes := since_previous(store, run)) and changes.before.stored:
        ComparisonReport(terminal, changes).brief(f"passbar compare {changes.before.stored.run.id} {run.id}")


def _print_against_baseline(terminal: Terminal, report: RunReport, run: Run, comparison: Comparison) -> None:
    changes = ComparisonReport(terminal, comparison)
    changes.setup()
    baseline = comparison.before.label.removeprefix("run ")
    changes.changes(see_all=f"passbar compare {baseline} {run.id} --all")
    report.never_excused({(c.case.key, c.after_column) for listed in comparison.changes.values() for c in listed})
    report.totals()
    changes.significance()
    counts = f"{wording.tally(comparison)}; {wording.remainder(comparison)}."
    terminal.line(text(f"Against {comparison.before.label}: ", "bold"), counts)
