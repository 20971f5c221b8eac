"""Totals over cells, gathered as they finish."""

from array import array
from collections import defaultdict
from collections.abc import Iterable

from passbar.core.intervals import repeated_rate, wilson
from passbar.core.results import Cell, ColumnSummary, Counts, Outcome, Run, Summary, named_totals, walk_scores
from passbar.engine.derived import derive
from passbar.store.cells import read_cells
from passbar.store.database import Store


def _count(counts: Counts, outcome: Outcome) -> None:
    if outcome is Outcome.PASS:
        counts.passed += 1
    elif outcome is Outcome.FAIL:
        counts.failed += 1
    elif outcome is Outcome.ERROR:
        counts.errors += 1
    else:
        counts.unchecked += 1


class Tally:
    def __init__(self, run: Run, cells: Iterable[Cell] = ()) -> None:
        self.counts = Summary(columns=[ColumnSummary() for _ in run.targets])
        self._derived_metrics = run.derived_metrics
        self._repeated = run.repeat > 1 or run.repeats_vary
        self._latencies = [array("d") for _ in run.targets]
        # For each column and case, [passes, outputs]. Only kept when cases repeat.
        self._by_case: list[dict[str, list[int]]] = [defaultdict(lambda: [0, 0]) for _ in run.targets]
        for cell in cells:
            self.add(cell)

    def add(self, cell: Cell) -> None:
        totals, column = self.counts, self.counts.columns[cell.column]
        _count(totals, cell.outcome)
        _count(column, cell.outcome)
        column.score_sum += cell.score
        if cell.outcome in (Outcome.FAIL, Outcome.ERROR) and cell.case.mandatory:
            totals.mandatory_failures += 1
        if self._repeated and cell.outcome is not Outcome.UNCHECKED:
            passes = self._by_case[cell.column][cell.case.key]
            passes[0] += cell.outcome is Outcome.PASS
            passes[1] += 1
        if cell.sample.reply.output is not None or cell.sample.reply.untransformed is not None:
            self._add_reply(cell, column)
        for one in walk_scores(cell.scores):
            column.checks_passed += one.outcome is Outcome.PASS
            column.checks_failed += one.outcome is Outcome.FAIL
            if one.model and one.model not in column.judge_models.setdefault(one.author, []):
                column.judge_models[one.author].append(one.model)
            if one.cost:
                totals.judge_cost += one.cost
                totals.spent += 0 if one.cached else one.cost
        if cell.named_scores:
            weighted = named_totals(cell.scores)
            for name, mean in cell.named_scores.items():
                column.named_sums[name] = column.named_sums.get(name, 0) + weighted.get(name, (mean,))[0]
                column.named_counts[name] = column.named_counts.get(name, 0) + 1

    def _add_reply(self, cell: Cell, column: ColumnSummary) -> None:
        reply = cell.sample.reply
        column.answered += 1
        column.cached += reply.cached
        column.cut_off += reply.cut_off
        column.input_tokens += reply.usage.input
        column.output_tokens += reply.usage.output
        column.latency_sum_ms += reply.latency_ms
        self._latencies[cell.column].append(reply.latency_ms)
        if reply.model and reply.model not in column.served_models:
            column.served_models.append(reply.model)
        if reply.cost is not None:
            column.priced += 1
            column.cost += reply.cost
            self.counts.spent += 0 if reply.cached else reply.cost

    def summary(self) -> Summary:
        for column, latencies, by_case in zip(self.counts.columns, self._latencies, self._by_case, strict=True):
            if column.checked:
                column.pass_rate = repeated_rate(by_case.values()) if by_case else wilson(column.passed, column.checked)
            column.derived = derive(self._derived_metrics, column.named_sums, column.total)
            if ordered := sorted(latencies):
                column.latency_median_ms = ordered[len(ordered) // 2]
                column.latency_p95_ms = ordered[int(len(ordered) * 0.95)]
        return self.counts


def summary_of(store: Store, run: Run) -> Summary:
    """The stored totals, or for a run that has not finished, those of its cells so far."""
    return run.summary or Tally(run, read_cells(store, run.id)).summary()
