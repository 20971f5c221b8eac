"""Writing CSV, TSV and xlsx so that a spreadsheet shows every text as text, and `read_table` gets it back."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from passbar.core.errors import PassbarError
from passbar.core.files import draft_of
from passbar.core.tables import FORMULA

WRITTEN_SUFFIXES = (".csv", ".tsv", ".xlsx")
# Excel's own limits.
XLSX_CELL_CHARS = 32_767
XLSX_ROWS = 1_048_576

Value = str | float | None


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Value]]) -> None:
    """Stream rows to the format that the suffix names. A failure leaves any earlier file at `path` as it was."""
    suffix = path.suffix.lower()
    if suffix not in WRITTEN_SUFFIXES:
        raise PassbarError(f"a table cannot be written to {path.name}. Use a .csv, .tsv or .xlsx file.")
    with draft_of(path) as draft:
        if suffix == ".xlsx":
            _write_workbook(draft, columns, rows)
        else:
            _write_text(draft, chain([columns], rows), "\t" if suffix == ".tsv" else ",")


def guarded(value: Value) -> Value:
    """A CSV cell that a spreadsheet will not run. `read_table(exported=True)` undoes it."""
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value


def _write_text(path: Path, rows: Iterable[Sequence[Value]], separator: str) -> None:
    # Excel needs the byte order mark to read UTF-8. Quoting every text keeps "a;=b" in one cell where ; separates.
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.writer(stream, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows(map(guarded, row) for row in rows)


def _write_workbook(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Value]]) -> None:
    from xlsxwriter import Workbook

    # Packed in memory, since XlsxWriter hides a full disk behind an error of its own.
    packed = io.BytesIO()
    with Workbook(packed, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        # The text format also keeps what is typed into a cell later as text.
        text = book.add_format({"num_format": "@", "valign": "top"})
        bold = book.add_format({"bold": True})
        sheet.set_column(0, len(columns) - 1, 24, text)
        sheet.freeze_panes(1, 0)
        number = book.add_format({"valign": "top"})
        for row, values in enumerate(chain([columns], rows)):
            if row >= XLSX_ROWS:
                raise PassbarError(f"an .xlsx sheet holds {XLSX_ROWS:,} rows, and there are more. Use a .csv file.")
            for column, value in enumerate(values):
                if isinstance(value, int | float) and math.isfinite(value):
                    sheet.write_number(row, column, value, number)
                elif value is not None and (typed := str(value)):
                    if len(typed) > XLSX_CELL_CHARS:
                        raise PassbarError(
                            f'"{columns[column]}" in row {row + 1} is longer than the {XLSX_CELL_CHARS:,} characters '
                            "that an .xlsx cell holds. Use a .csv file."
                        )
                    style = text if row else bold
                    if typed.startswith("<r>") and typed.endswith("</r>"):
                        # XlsxWriter would copy such a text into the file as markup.
                        sheet.write_rich_string(row, column, typed[0], typed[1], typed[2:], style)
                    else:
                        sheet.write_string(row, column, typed, style)
    path.write_bytes(packed.getbuffer())
