"""A stored run in the terminal: the matrix, what went wrong, each column's totals and the gate. Its size is bounded."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from itertools import islice

from rich.text import Text

from passbar.core.results import Cell, Outcome, Run, Summary
from passbar.core.text import excerpt, plural
from passbar.reports.figures import column_cost, dollars, duration, interval, metric_sum, percent, short_names
from passbar.reports.run_facts import FEW_CASES, WORST_FIRST, run_title, wrong_cells, wrong_scores
from passbar.reports.terminal import Terminal, table, text
from passbar.reports.wording import outputs, own_reason
from passbar.store.cells import read_cells
from passbar.store.database import Store
from passbar.store.outcomes import count_cases, flaky_results
from passbar.store.tables import Cells

MATRIX_CASES = 50
MATRIX_COLUMNS = 8
MATRIX_CELLS = 2000
SHOWN_FAILURES = 20
OUTPUT_CHARS = 160


class RunReport:
    def __init__(
        self, terminal: Terminal, store: Store, run: Run, summary: Summary, output_width: int | None = None
    ) -> None:
        """With `output_width`, the matrix shows outputs too, and every output is cut at that many characters."""
        self._output_width = output_width
        self._terminal, self._store, self._run, self._summary = terminal, store, run, summary
        self._names = short_names(run.column_names())
        self._cases, self._repeats = count_cases(store, run.id)
        if not run.complete:
            self._cases, self._repeats = (
                max(self._cases, run.planned_cells // (len(run.targets) * run.repeat)),
                run.repeat,
            )

    def heading(self) -> None:
        run = self._run
        shape = [plural(self._cases, "case"), plural(len(run.targets), "column")]
        shape += [plural(self._repeats, "repeat")] if self._repeats > 1 else []
        self._terminal.line(text(run_title(run), "bold"), text(f"  {' x '.join(shape)}, run {run.id}", "dim"))

    def matrix(self) -> None:
        if self._cases > MATRIX_CASES or len(self._names) > MATRIX_COLUMNS or self._run.planned_cells > MATRIX_CELLS:
            return
        titles: dict[str, str] = {}
        results: dict[tuple[str, int], list[tuple[Outcome, bool]]] = defaultdict(list)
        shown: dict[tuple[str, int], Text] = {}
        for cell in read_cells(self._store, self._run.id):
            titles[cell.case.key] = cell.case.title
            results[cell.case.key, cell.column].append((cell.outcome, cell.sample.reply.cut_off))
            if self._output_width and cell.sample.text:
                output = text(f"\n{excerpt(cell.sample.text, self._output_width)}", "dim")
                shown.setdefault((cell.case.key, cell.column), output)
        grid = table("Case", *self._names)
        room = self._terminal.console.width - sum(min(max(len(name), 7), 24) + 2 for name in self._names)
        for key, title in titles.items():
            places = ((key, column) for column in range(len(self._names)))
            marks = (Text.assemble(self._matrix_mark(results[place]), shown.get(place, "")) for place in places)
            grid.add_row(text(excerpt(title, min(max(room, 24), 90))), *marks)
        self._terminal.line()
        self._terminal.show(grid)

    def _matrix_mark(self, results: list[tuple[Outcome, bool]]) -> Text:
        if not results:
            return text("not run", "dim")
        outcomes = [outcome for outcome, _ in results]
        worst = min(outcomes, key=WORST_FIRST.index)
        repeated = len(outcomes) > 1 and worst is not Outcome.UNCHECKED
        mark = self._terminal.mark(
            worst, f"{outcomes.count(Outcome.PASS)}/{len(outcomes)}" if repeated else worst.value
        )
        return mark + text(", cut off", "yellow") if any(cut_off for _, cut_off in results) else mark

    def failures(self, most: int | None = SHOWN_FAILURES) -> None:
        shown = self._list(wrong_cells(self._store, self._run, most), "Failures")
        self._more(self._summary.failed + self._summary.errors - shown)

    def never_excused(self, told: Container[tuple[str, int | None]]) -> None:
        """Mandatory failures and errors, which no baseline lets through, but for the (case key, column) in `told`."""
        if self._summary.mandatory_failures or self._summary.errors:
            blocking = Cells.mandatory | (Cells.outcome == Outcome.ERROR.value)
            cells = wrong_cells(self._store, self._run, None, blocking)
            self._list(islice((c for c in cells if (c.case.key, c.column) not in told), SHOWN_FAILURES), "Errors")

    def flaky(self, most: int | None = SHOWN_FAILURES) -> None:
        found = flaky_results(self._store, self._run.id) if self._repeats > 1 else []
        if found:
            self._terminal.line()
            self._terminal.line(
                text("Flaky", "bold yellow"), text("  passed in some repeats and failed in others", "dim")
            )
        for one in found[:most]:
            column = f"  {self._names[one.column]}" if len(self._names) > 1 else ""
            rate = text(f"{one.passed}/{one.total} ", "yellow")
            self._terminal.line(rate, excerpt(one.title), text(column, "dim"), indent=2)
        self._more(len(found) - len(found[:most]))

    def _more(self, hidden: int) -> None:
        if hidden > 0:
            self._terminal.line(text(f"... and {hidden:,} more: passbar show {self._run.id} --all", "dim"), indent=2)

    def _list(self, cells: Iterable[Cell], heading: str) -> int:
        shown, section, case = 0, None, None
        said: set[tuple[int, str]] = set()
        for cell in cells:
            if section != cell.case.mandatory:
                section = cell.case.mandatory
                self._terminal.line()
                self._terminal.line(text("Mandatory failures", "bold red") if section else text(heading, "bold"))
            if case != cell.case.key:
                case, said = cell.case.key, set()
                self._terminal.line(
                    text(excerpt(cell.case.title), "bold"), text(f"  {cell.case.origin.where}", "dim"), indent=2
                )
            # Repeats that go wrong in the same way are told once.
            if (cell.column, cell.reason) not in said:
                said.add((cell.column, cell.reason))
                self._explain(cell)
            shown += 1
        return shown

    def _explain(self, cell: Cell) -> None:
        terminal, sample = self._terminal, cell.sample
        repeat = f", repeat {cell.repeat + 1}" if self._repeats > 1 else ""
        notes = " (the reply was cut off)" if sample.reply.cut_off else ""
        terminal.line(
            terminal.mark(cell.outcome), f" {self._names[cell.column]}{repeat}", text(notes, "yellow"), indent=4
        )
        if reason := own_reason(cell):
            terminal.line(reason, indent=6)
        for check, score in wrong_scores(cell.case.checks, cell.scores):
            label = (score.metric or score.name) + (" error" if score.outcome is Outcome.ERROR else "")
            terminal.line(text(f"{label}: ", "cyan"), excerpt(score.reason, 600), indent=6)
            if check.judge and check.value and not isinstance(check.value, dict):
                terminal.line(text(f"rubric: {excerpt(str(check.value), 160)}", "dim"), indent=6)
        for label, output in outputs(None, cell, self._output_width or OUTPUT_CHARS):
            terminal.line(text(f"{label}: {output}", "dim"), indent=6)

    def totals(self) -> None:
        summary = self._summary
        grid = table("Column", "Passed", "Rate", "95% interval", "Errors", "Cost", "Median latency", right=range(1, 7))
        for name, column in zip(self._names, summary.columns, strict=True):
            rate, median = column.pass_rate, column.latency_median_ms
            latency = duration(median) if median else "-"
            grid.add_row(
                text(name),
                f"{column.passed:,}/{column.checked:,}",
                text(percent(rate.value), "bold") if rate else "-",
                interval(rate) if rate else "-",
                text(f"{column.errors:,}", "yellow" if column.errors else ""),
                column_cost(column),
                latency + (f" of {column.answered:,}" if 0 < column.answered < column.total else ""),
            )
        self._terminal.line()
        self._terminal.show(grid)
        self._metrics()
        for note in self._notes():
            self._terminal.line(text(note, "dim"))

    def _metrics(self) -> None:
        columns = self._summary.columns
        names = sorted({name for column in columns for name in column.named_sums})
        derived = list(dict.fromkeys(name for column in columns for name in column.derived))
        if (names or derived) and len(columns) <= MATRIX_COLUMNS:
            grid = table("Metric (sum)", *self._names, right=range(1, len(columns) + 1))
            for name in names[:MATRIX_CASES]:
                grid.add_row(text(name), *(metric_sum(column, name) for column in columns))
            for name in derived[:MATRIX_CASES]:
                values = (column.derived.get(name) for column in columns)
                grid.add_row(text(f"{name} (derived)"), *("-" if value is None else f"{value:.4g}" for value in values))
            self._terminal.line()
            self._terminal.show(grid)

    def _notes(self) -> Iterator[str]:
        summary, run = self._summary, self._run
        facts = (
            [f"Spent {dollars(summary.spent)}"] if summary.judge_cost or any(c.cost for c in summary.columns) else []
        )
        if cached := sum(column.cached for column in summary.columns):
            facts.append(f"{cached:,} of {plural(summary.total, 'output')} from the cache")
        if cut_off := sum(column.cut_off for column in summary.columns):
            facts.append(f"{cut_off:,} cut off at the output limit")
        if run.finished_at and run.finished_at > run.started_at:
            facts.append(f"took {duration((run.finished_at - run.started_at) * 1000)}")
        if facts:
            sentence = ", ".join(facts)
            yield f"{sentence[0].upper()}{sentence[1:]}."
        if summary.checked and self._cases < FEW_CASES:
            yield f"With only {plural(self._cases, 'case')}, the true pass rate could be anywhere in the interval."

    def verdict(self) -> None:
        gate, summary = self._run.gate, self._summary
        self._terminal.line()
        if gate is None:
            done = f"{summary.total:,} of {plural(self._run.planned_cells, 'result')} saved ({summary})"
            self._terminal.line(
                text("Incomplete: ", "bold yellow"), f"{done}. Finish it with `{self._run.resume_command}`."
            )
        else:
            word = text("Gate passed: ", "bold green") if gate.passed else text("Gate failed: ", "bold red")
            self._terminal.line(word, gate.reason + (f" ({summary})." if summary.checked else "."))
