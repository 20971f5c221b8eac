"""A run or a comparison as GitHub-flavoured Markdown, short enough for a pull request's comment."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from passbar.comparison.changes import Comparison, Kind
from passbar.comparison.details import Detail, explain
from passbar.core.results import Cell, Outcome, Run, Summary
from passbar.core.text import excerpt, plural
from passbar.engine.tally import summary_of
from passbar.reports import wording
from passbar.reports.figures import column_cost, duration, interval, short_names
from passbar.reports.judge_wording import run_line
from passbar.reports.run_facts import run_title, wrong_cells, wrong_reasons
from passbar.reports.terminal import printable
from passbar.store.cells import read_cells
from passbar.store.database import Store
from passbar.store.outcomes import flaky_results

# GitHub refuses a comment of more than 65,536 characters.
MOST_CHARS = 60_000
SHOWN_ITEMS = 10
MATRIX_CELLS = 120
# Markup, and what starts a link, an emoji or a formula. Other punctuation is left alone, to keep the source readable.
_SPECIAL = re.compile(r"[\\`*_\[\]|~#$]|:(?=[^\s\d])|(?<=[wW]{3})\.|^[-+=]|(?<=\d)[.)](?= )")
_MARKS = {Outcome.PASS: "✅ pass", Outcome.FAIL: "❌ fail", Outcome.ERROR: "⚠️ error", Outcome.UNCHECKED: "unchecked"}


def _escaped(content: str, width: int) -> str:
    return html.escape(_SPECIAL.sub(r"\\\g<0>", printable(excerpt(content, width))), quote=False)


def plain(content: str, width: int = 200) -> str:
    """One line that renders as it reads. The comment keeps GitHub from notifying whoever an @ names."""
    return _escaped(content, width).replace("@", "@<!-- -->")


def _code(content: str) -> str:
    return f"<code>{_escaped(content, 200)}</code>"


def _table(headers: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (headers, ["---"] * len(headers), *rows))


def _section(heading: str, items: list[str], count: int, folded: bool = False) -> str:
    body = "\n".join(items + ([f"- … and {count - len(items):,} more"] if count > len(items) else []))
    if folded:
        return f"<details><summary>{heading} ({count:,})</summary>\n\n{body}\n\n</details>"
    return f"### {heading} ({count:,})\n\n{body}"


def _item(title: str, notes: list[str], lines: list[str]) -> str:
    head = f"- **{plain(title, 120) or '(no name)'}** · {plain(', '.join(filter(None, notes)))}"
    return "\n".join([head, *(f"  - {line}" for line in lines)])


def _change(detail: Detail) -> str:
    change, before, after, flips = detail
    lines = []
    if wording.needs_detail(change):
        lines += [plain(reason, 300)] if after and (reason := wording.own_reason(after)) else []
        lines += [plain(": ".join(wording.flip_words(flip, bool(before and before.scores))), 300) for flip in flips[:3]]
        lines += [f"{label}: {_code(output)}" for label, output in wording.outputs(before, after, 200)]
    notes = [wording.mandatory_note(change), change.column, wording.movement(change), wording.edit_note(change)]
    return _item(change.title, notes, lines)


def _failure(cell: Cell, column: str) -> str:
    lines = [plain(reason, 300)] if (reason := wording.own_reason(cell)) else []
    lines += [plain(reason, 300) for reason in wrong_reasons(cell)[:3]]
    lines += [f"{label}: {_code(output)}" for label, output in wording.outputs(None, cell, 200)]
    return _item(cell.case.title, [column, cell.outcome], lines)


def _comparison_blocks(comparison: Comparison) -> Iterator[str]:
    counts = f"{wording.tally(comparison)}; {wording.remainder(comparison)}."
    yield f"Against {plain(comparison.before.label)}: {counts}"
    measures = wording.measures(comparison.columns)
    rows = (
        [plain(pair.name), wording.passes(pair.before_counts), wording.passes(pair.after_counts)]
        + [plain(show(pair)) for show in measures.values()]
        for pair in comparison.columns
    )
    yield _table(["Column", "Before", "After", *measures], rows)
    pairs, rest = wording.worth_a_sentence(comparison.columns)
    sentences = [f"{plain(pair.name)}: {plain(wording.significance(pair), 400)}" for pair in pairs]
    yield "\n".join(f"- {sentence}" for sentence in (*sentences, rest) if sentence)
    if comparison.setup:
        yield "### What changed\n\n" + "\n".join(f"- {plain(note, 300)}" for note in comparison.setup)
    for kind, changes in comparison.changes.items():
        if changes:
            first = changes[0].after
            urgent = kind is not Kind.FLAKY and first is not None and first.outcome in (Outcome.FAIL, Outcome.ERROR)
            items = [_change(detail) for detail in explain(comparison, changes[:SHOWN_ITEMS])]
            yield _section(wording.HEADINGS[kind], items, len(changes), folded=not urgent)


def _totals(names: list[str], summary: Summary) -> str:
    rows = (
        [
            plain(name),
            wording.passes(column),
            interval(column.pass_rate) if column.pass_rate else "-",
            f"{column.errors:,}",
            plain(column_cost(column)),
            "-" if column.latency_median_ms is None else plain(duration(column.latency_median_ms)),
        ]
        for name, column in zip(names, summary.columns, strict=True)
    )
    return _table(["Column", "Passed", "95% interval", "Errors", "Cost", "Median latency"], rows)


def _matrix(store: Store, run: Run, names: list[str]) -> str:
    rows: dict[int, list[str]] = defaultdict(lambda: [""] * (len(names) + 1))
    for cell in read_cells(store, run.id):
        rows[cell.row][0] = plain(cell.case.title, 120)
        shown = cell.sample.error or cell.sample.text
        rows[cell.row][cell.column + 1] = _MARKS[cell.outcome] + (f" {_code(shown)}" if shown.strip() else "")
    grid = _table(["Case", *map(plain, names)], rows.values())
    return f"<details><summary>Every result</summary>\n\n{grid}\n\n</details>"


def _run_blocks(store: Store, run: Run, comparison: Comparison | None) -> Iterator[str]:
    summary, names = summary_of(store, run), short_names(run.column_names())
    verdict = "⚠️ Incomplete" if run.gate is None else "✅ Gate passed" if run.gate.passed else "❌ Gate failed"
    yield f"## {verdict}: {plain(run_title(run))}"
    reason = run.gate.reason if run.gate else f"{summary.total:,} of {plural(run.planned_cells, 'result')} saved"
    yield plain(reason[0].upper() + reason[1:], 1500) + (f" ({summary})." if summary.checked else ".")
    yield from _comparison_blocks(comparison) if comparison else [_totals(names, summary)]
    if judges := run_line(store, run):
        yield plain(judges.replace("`", ""), 1500)
    if wrong := summary.failed + summary.errors:
        items = [_failure(cell, names[cell.column]) for cell in wrong_cells(store, run, 2 * SHOWN_ITEMS)]
        excusable = comparison is not None and not (summary.mandatory_failures or summary.errors)
        yield _section("Not passing", items, wrong, folded=excusable)
    if not comparison and (flaky := flaky_results(store, run.id)):
        items = [_item(one.title, [names[one.column], f"{one.passed}/{one.total}"], []) for one in flaky[:SHOWN_ITEMS]]
        yield _section("Flaky", items, len(flaky))
    if summary.total <= MATRIX_CELLS:
        yield _matrix(store, run, names)


def _write(blocks: Iterable[str], footer: str, file: BinaryIO) -> None:
    room, dropped = MOST_CHARS, ""
    for block in blocks:
        if len(block) > room:
            dropped = " Some sections are left out for length."
        else:
            room -= file.write(f"{block}\n\n".encode())
    file.write(f"<sub>{footer}{dropped}</sub>\n".encode())


def write_markdown(store: Store, run: Run, file: BinaryIO, comparison: Comparison | None = None) -> None:
    commit = f", commit {plain(run.git_commit[:7])}" if run.git_commit else ""
    _write(_run_blocks(store, run, comparison), f"Passbar run {plain(run.id)}{commit}.", file)


def write_comparison(comparison: Comparison, file: BinaryIO) -> None:
    heading = f"## {'❌ Worse' if comparison.worse else '✅ No regressions'}: {plain(comparison.after.label)}"
    _write([heading, *_comparison_blocks(comparison)], "Compared by Passbar.", file)
