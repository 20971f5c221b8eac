"""A run as JUnit XML: a testsuite for each column, a testcase for each cell."""

import re
from collections import Counter
from datetime import UTC, datetime
from typing import BinaryIO
from xml.sax.saxutils import escape, quoteattr

from passbar.comparison.changes import Comparison
from passbar.comparison.gate import new_failures
from passbar.core.results import Cell, Counts, Outcome, Run
from passbar.core.text import excerpt
from passbar.engine.tally import summary_of
from passbar.reports.judge_wording import run_line
from passbar.reports.run_facts import cell_title, run_title, wrong_reasons
from passbar.store.cells import read_cells
from passbar.store.database import Store
from passbar.store.outcomes import read_outcomes
from passbar.store.tables import Cells

# libxml2, which many CI servers read with, refuses a text of more than 10 MB.
MOST_CHARS = 1_000_000
# XML 1.0 cannot hold these, even as references.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _text(content: str) -> str:
    clipped = content if len(content) <= MOST_CHARS else content[:MOST_CHARS] + "…"
    return escape(_FORBIDDEN.sub("\ufffd", clipped), {"\r": "&#13;"})


def _attribute(content: str) -> str:
    return quoteattr(_FORBIDDEN.sub("\ufffd", content))


def _totals(counts: Counts, known: int, milliseconds: float) -> str:
    return (
        f'tests="{counts.total}" failures="{counts.failed - known}" errors="{counts.errors}" '
        f'skipped="{counts.unchecked + known}" time="{milliseconds / 1000:.3f}"'
    )


def _testcase(cell: Cell, name: str, column: str, known: bool) -> str:
    inner = ""
    if cell.outcome is not Outcome.PASS:
        message = _attribute(("Known failure: " if known else "") + excerpt(cell.reason, 500))
        if known or cell.outcome is Outcome.UNCHECKED:
            inner = f"<skipped message={message}/>"
        else:
            tag = "failure" if cell.outcome is Outcome.FAIL else "error"
            reasons = "\n".join(wrong_reasons(cell))
            inner = f"<{tag} message={message}>{_text(reasons or cell.reason)}</{tag}>"
    if output := cell.sample.text:
        inner += f"<system-out>{_text(output)}</system-out>"
    seconds = cell.sample.reply.latency_ms / 1000
    return f'    <testcase name={_attribute(name)} classname={column} time="{seconds:.3f}">{inner}</testcase>\n'


def _known_failures(store: Store, run: Run, comparison: Comparison) -> set[tuple[int, int]]:
    new = {(change.case.key, change.after_column) for change in new_failures(comparison)}
    failed = read_outcomes(store, run.id, Cells.outcome == Outcome.FAIL.value, ~Cells.mandatory)
    return {(row, column) for row, column, key, *_ in failed if (key, column) not in new}


def write_junit(store: Store, run: Run, file: BinaryIO, comparison: Comparison | None = None) -> None:
    """Failures that a baseline excuses are written as skipped, so that the CI server agrees with the gate."""
    summary = summary_of(store, run)
    known = _known_failures(store, run, comparison) if comparison else set()
    known_in = Counter(column for _, column in known)
    started = datetime.fromtimestamp(run.started_at, UTC).strftime("%Y-%m-%dT%H:%M:%S")
    totals = _totals(summary, len(known), sum(column.latency_sum_ms for column in summary.columns))
    judges = run_line(store, run)
    file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n')
    file.write(f"<testsuites name={_attribute(run_title(run))} {totals}>\n".encode())
    for index, (name, column) in enumerate(zip(map(_attribute, run.column_names()), summary.columns, strict=True)):
        totals = _totals(column, known_in[index], column.latency_sum_ms)
        file.write(f'  <testsuite name={name} {totals} timestamp="{started}">\n'.encode())
        if judges:
            file.write(f'    <properties><property name="judges" value={_attribute(judges)}/></properties>\n'.encode())
        # CI servers merge testcases of one name, which would hide a failure behind a pass.
        seen: Counter[int] = Counter()
        for cell in read_cells(store, run.id, Cells.column == index):
            title = cell_title(run, cell)
            seen[hash(title)] += 1
            title += f" #{seen[hash(title)]}" if seen[hash(title)] > 1 else ""
            file.write(_testcase(cell, title, name, (cell.row, index) in known).encode())
        file.write(b"  </testsuite>\n")
    file.write(b"</testsuites>\n")
