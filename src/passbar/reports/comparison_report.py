"""A comparison in the terminal, and as `--json` prints it. Both are bounded unless everything is asked for."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from rich.text import Text

from passbar.comparison.changes import Change, ColumnPair, Comparison, Kind
from passbar.comparison.details import Detail, explain
from passbar.comparison.gate import new_failures
from passbar.comparison.setup import prompt_edit, prompt_sentence
from passbar.comparison.side import Result
from passbar.core.results import Cell, Outcome
from passbar.core.text import excerpt
from passbar.reports import wording
from passbar.reports.figures import short_names
from passbar.reports.terminal import Terminal, table, text

SHOWN_CHANGES = 10
BRIEF_CHANGES = 6
SHOWN_PROMPT_LINES = 4
# Changes of each kind whose outputs and checks go into the JSON. Every change is listed.
DETAILED_IN_JSON = 200
_COLOURS = {Kind.REGRESSED: "red", Kind.ERRORED: "yellow", Kind.FLAKY: "yellow", Kind.FIXED: "green"}


class ComparisonReport:
    def __init__(self, terminal: Terminal, comparison: Comparison) -> None:
        self._terminal, self._comparison = terminal, comparison
        names = list(dict.fromkeys(column.name for column in comparison.before.columns + comparison.after.columns))
        self._short = dict(zip(names, short_names(names), strict=True))
        columns = {change.column for change in chain(*comparison.changes.values())}
        self._several = len(columns | {pair.after.name for pair in comparison.columns}) > 1

    def pair_name(self, pair: ColumnPair) -> str:
        return " → ".join(dict.fromkeys(self._short[column.name] for column in (pair.before, pair.after)))

    def setup(self) -> None:
        comparison, terminal = self._comparison, self._terminal
        if not comparison.setup:
            return
        terminal.line()
        terminal.line(text("What changed", "bold"))
        edits = {prompt_sentence(p.before, p.after): prompt_edit(p.before, p.after) for p in comparison.columns}
        for note in comparison.setup:
            terminal.line(note, indent=2)
            for lines, label, colour in zip(edits.get(note, ()), ("was:", "now:"), ("red", "green"), strict=False):
                for line in lines[:SHOWN_PROMPT_LINES]:
                    terminal.line(text(f"{label} {excerpt(line, 200)}", colour), indent=4)

    def changes(self, most: int | None = SHOWN_CHANGES, see_all: str = "--all lists them") -> None:
        for kind, changes in self._comparison.changes.items():
            if not changes:
                continue
            self._terminal.line()
            heading = text(wording.HEADINGS[kind], f"bold {_COLOURS.get(kind, '')}")
            self._terminal.line(heading, text(f" {len(changes):,}", "dim"))
            for detail in explain(self._comparison, changes[:most]):
                self._explain(detail)
            if most is not None and len(changes) > most:
                self._terminal.line(text(f"... and {len(changes) - most:,} more: {see_all}", "dim"), indent=2)

    def _headline(self, change: Change) -> list[Text | str]:
        mark = self._terminal.mark(change.after.outcome if change.after else Outcome.UNCHECKED)
        column = self._short[change.column] if self._several else ""
        notes = [wording.mandatory_note(change), column, wording.movement(change), wording.edit_note(change)]
        return [mark, " ", excerpt(change.title, 120), text(f"  {', '.join(filter(None, notes))}", "dim")]

    def _explain(self, detail: Detail) -> None:
        change, before, after, flips = detail
        terminal = self._terminal
        terminal.line(*self._headline(change), indent=2)
        if not wording.needs_detail(change):
            return
        if after and (reason := wording.own_reason(after)):
            terminal.line(reason, indent=4)
        for flip in flips:
            label, words = wording.flip_words(flip, bool(before and before.scores))
            terminal.line(text(f"{label}: ", "cyan"), words, indent=4)
        for label, output in wording.outputs(before, after, 160):
            terminal.line(text(f"{label + ':':<8}{output}", "dim"), indent=4)

    def figures(self) -> None:
        pairs, terminal = self._comparison.columns, self._terminal
        measures = wording.measures(pairs)
        grid = table("Column", "Before", "After", *measures, right=range(1, 5))
        for pair in pairs:
            rates = wording.passes(pair.before_counts), text(wording.passes(pair.after_counts), "bold")
            grid.add_row(text(self.pair_name(pair)), *rates, *(text(show(pair)) for show in measures.values()))
        terminal.line()
        terminal.show(grid)
        self.significance()

    def significance(self) -> None:
        self._terminal.line()
        for pair in self._comparison.columns:
            name = f"{self.pair_name(pair)}: " if len(self._comparison.columns) > 1 else ""
            self._terminal.line(text(name, "bold"), wording.significance(pair))

    def verdict(self) -> None:
        comparison = self._comparison
        calm = "bold yellow" if any(new_failures(comparison)) or comparison.changes[Kind.ERRORED] else "bold green"
        word = text("Worse: ", "bold red") if comparison.worse else text("No regressions: ", calm)
        self._terminal.line()
        self._terminal.line(word, f"{wording.tally(comparison)}; {wording.remainder(comparison)}.")

    def brief(self, command: str) -> None:
        """A few lines for the end of a run. `command` shows the rest."""
        comparison, terminal = self._comparison, self._terminal
        terminal.line()
        terminal.line(text(f"Since {comparison.before.label}: ", "bold"), f"{wording.tally(comparison)}.")
        for note in comparison.setup[:BRIEF_CHANGES]:
            terminal.line(text(note, "dim"), indent=2)
        changes = list(chain(*comparison.changes.values()))
        shown = changes[:BRIEF_CHANGES]
        width = max((len(change.kind) for change in shown), default=0)
        for change in shown:
            kind = text(f"{change.kind:<{width}} ", _COLOURS.get(change.kind, ""))
            terminal.line(kind, *self._headline(change), indent=2)
        if changes:
            more = f"... and {len(changes) - len(shown):,} more" if len(changes) > len(shown) else "Details"
            terminal.line(text(f"{more}: {command}", "dim"), indent=2)


def _describe_result(result: Result | None, cell: Cell | None) -> dict[str, Any] | None:
    if result is None:
        return None
    counts = {"outcome": result.outcome, "passed": result.passed, "failed": result.failed, "errors": result.errors}
    return counts | {"output": cell.sample.reply.output, "reason": cell.reason} if cell else counts


def _describe_change(detail: Detail) -> dict[str, Any]:
    change, before, after, flips = detail
    return {
        "description": change.title,
        "column": change.column,
        "key": change.case.key,
        "mandatory": change.case.mandatory,
        "edits": change.edits,
        "before": _describe_result(change.before, before),
        "after": _describe_result(change.after, after),
        "checks": [
            {
                "check": str(check),
                "before": old and old.outcome,
                "after": new and new.outcome,
                "reason": new and new.reason,
            }
            for check, old, new in flips
        ],
    }


def _describe_pair(pair: ColumnPair) -> dict[str, Any]:
    return {
        "column": pair.after.name,
        "paired_with": pair.before.name,
        "before": pair.before_counts,
        "after": pair.after_counts,
        "test": pair.test,
        "verdict": pair.test and pair.test.verdict,
        "explanation": wording.significance(pair),
        "mean_cost": pair.cost,
        "median_latency_ms": pair.latency_ms,
    }


def describe_comparison(comparison: Comparison, detailed: int | None = DETAILED_IN_JSON) -> dict[str, Any]:
    def listed(changes: Sequence[Change]) -> list[dict[str, Any]]:
        head = changes[:detailed]
        rest = (Detail(change, None, None, []) for change in changes[len(head) :])
        return [_describe_change(detail) for detail in chain(explain(comparison, head), rest)]

    before, after = (
        side.stored.run.id if side.stored else side.label for side in (comparison.before, comparison.after)
    )
    changes = {kind.value: listed(changes) for kind, changes in comparison.changes.items()}
    return {
        "before": before,
        "after": after,
        **changes,
        "setup": comparison.setup,
        "columns": [_describe_pair(pair) for pair in comparison.columns],
        "unchanged": comparison.unchanged,
        "still_failing": comparison.still_failing,
        "not_run": comparison.not_run,
    }
