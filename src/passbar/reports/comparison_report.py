"""A comparison in the terminal. Its size is bounded unless everything is asked for."""

from itertools import chain

from rich.text import Text

from passbar.comparison.changes import Change, ColumnPair, Comparison, Kind
from passbar.comparison.details import Detail, explain
from passbar.comparison.gate import new_failures
from passbar.comparison.setup import prompt_edit, prompt_sentence
from passbar.core.results import Outcome
from passbar.core.text import excerpt
from passbar.reports import wording
from passbar.reports.figures import short_names
from passbar.reports.terminal import Terminal, table, text

SHOWN_CHANGES = 10
BRIEF_CHANGES = 6
SHOWN_PROMPT_LINES = 4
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
        pairs, rest = wording.worth_a_sentence(self._comparison.columns)
        for pair in pairs:
            name = f"{self.pair_name(pair)}: " if len(self._comparison.columns) > 1 else ""
            self._terminal.line(text(name, "bold"), wording.significance(pair))
        if rest:
            self._terminal.line(rest)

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
