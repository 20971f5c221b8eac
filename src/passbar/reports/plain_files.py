"""A run as CSV or plain text, each written a row at a time."""

import codecs
import csv
from collections.abc import Iterator
from itertools import groupby
from textwrap import indent
from typing import BinaryIO

from passbar.core.results import Cell, Outcome, Run, walk_scores
from passbar.core.table_writer import Value, guarded
from passbar.core.text import as_text, json_text
from passbar.engine.tally import summary_of
from passbar.reports.judge_wording import run_line, run_marks
from passbar.reports.run_facts import cell_title, run_title, wrong_reasons
from passbar.reports.terminal import printable
from passbar.store.cells import read_cells, variable_names
from passbar.store.database import Store

_CSV_FIELDS = ("Status", "Score", "Named Scores", "Grader Reason")


def _csv_fields(cell: Cell | None) -> list[Value]:
    if cell is None:
        return [None] * (1 + len(_CSV_FIELDS))
    named = json_text(cell.named_scores) if cell.named_scores else ""
    return [cell.sample.text, cell.outcome.upper(), cell.score, named, cell.reason]


def _csv_rows(store: Store, run: Run) -> Iterator[list[Value]]:
    variables, columns = variable_names(store, run.id), run.column_names()
    headers = (f"[{name}] {field}" for name in columns for field in ("Output", *_CSV_FIELDS))
    states = {mark.fingerprint: f"{mark.name}: {mark.state}" for mark in run_marks(store, run, corrected=False)}
    yield ["Description", *variables, *headers, *(["Judges"] if states else [])]
    for _, group in groupby(read_cells(store, run.id), key=lambda cell: cell.row):
        cells = {cell.column: cell for cell in group}
        first = next(iter(cells.values()))
        inputs = (as_text(first.sample.vars.get(name, "")) for name in variables)
        results = (field for column in range(len(columns)) for field in _csv_fields(cells.get(column)))
        used = (states.get(one.fingerprint) for cell in cells.values() for one in walk_scores(cell.scores))
        judges = ["; ".join(dict.fromkeys(filter(None, used)))] if states else []
        yield [first.case.description, *inputs, *results, *judges]


def write_csv(store: Store, run: Run, file: BinaryIO) -> None:
    # Excel needs the byte order mark to read UTF-8. Quoting every text keeps "a;=b" in one cell where ; separates.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file), quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(guarded, row) for row in _csv_rows(store, run))


def write_text(store: Store, run: Run, file: BinaryIO) -> None:
    def write(content: str, depth: int = 0) -> None:
        file.write(f"{indent(printable(content), ' ' * depth)}\n".encode())

    summary, names = summary_of(store, run), run.column_names()
    write(f"{run_title(run)}, run {run.id}")
    row = None
    for cell in read_cells(store, run.id):
        if row != cell.row:
            row = cell.row
            write(f"\n{cell_title(run, cell)}")
        write(f"[{cell.outcome.upper()}] {names[cell.column]}", 2)
        if cell.outcome in (Outcome.FAIL, Outcome.ERROR):
            write("\n".join(wrong_reasons(cell)) or cell.reason, 4)
        if output := cell.sample.text:
            write("\n".join(f"| {line}" for line in output.splitlines()), 4)
    write("")
    for name, column in zip(names, summary.columns, strict=True):
        write(f"{name}: {column}")
    if judges := run_line(store, run):
        write(judges)
    write(f"Gate {'passed' if run.gate.passed else 'failed'}: {run.gate.reason}." if run.gate else "Incomplete.")
