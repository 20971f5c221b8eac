"""The one reader of CSV, TSV and spreadsheet files. Every cell is the text that was typed."""

import csv
import datetime
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from passbar.core import limits
from passbar.core.errors import InputError, Location, PassbarError, Problem, did_you_mean
from passbar.core.files import display_path, read_text, require_file
from passbar.core.table_layout import SEPARATORS, IsKnown, choose_separator, filled, header_index
from passbar.core.table_summaries import Totals, is_units_row, may_be_total
from passbar.core.text import number_text, quoted

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_SUFFIXES = (".csv", ".tsv", *WORKBOOK_SUFFIXES)
# What a spreadsheet would run as a formula, behind any apostrophes that already protect it.
FORMULA = re.compile(r"'*(?![+-]\d+(?:\.\d+)?\Z)(?:\s*[=+@-]|[\t\r])")
_SAMPLED_ROWS = 50
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
# What a table that was copied from a chat begins and ends with.
_FENCE = re.compile(r"```\w*\s*")
# Stands in as the separator of a one-column file.
_NO_SEPARATOR = "\x1f"


class Row(NamedTuple):
    # As a spreadsheet numbers it.
    number: int
    # Where it starts in a text editor, which is further down when cells above it hold line breaks.
    line: int
    cells: dict[str, str]


class _Record(NamedTuple):
    number: int
    line: int
    cells: list[str]


class Table:
    """A header, and rows that can be iterated once. Empty rows and columns, units and totals are left out.

    Rows that do not fit the header are reported together, in an InputError, after the last good row.
    """

    def __init__(
        self,
        file: str,
        header: _Record,
        names: list[str],
        records: Iterator[_Record],
        read_again: Callable[[], Iterator[_Record]],
    ) -> None:
        self.file = file
        self.where = Location(file, header.line)
        self.columns = [name for name in names if name]
        self._names = names
        self._records = records
        self._read_again = read_again
        if twice := next((name for name in self.columns if self.columns.count(name) > 1), None):
            raise InputError(Problem(self.where, f'two columns are called "{twice}". Rename or delete one.'))

    def __iter__(self) -> Iterator[Row]:
        names, width, problems = self._names, len(self._names), list[Problem]()
        regular = all(names)
        for number, line, cells in self._without_totals(problems):
            if regular and len(cells) == width:
                yield Row(number, line, dict(zip(names, cells, strict=True)))
                continue
            stray = [i for i, cell in enumerate(cells) if cell.strip() and (i >= width or not names[i])]
            if stray:
                message = (
                    f"row {number} has {quoted(cells[stray[0]])} in column {stray[0] + 1}, which has no header. "
                    "Name the column, or put double quotes around a cell that contains the separator, as 1,5 does."
                )
                problems.append(Problem(Location(self.file, line), message))
            else:
                padded = chain(cells, [""] * width)
                yield Row(number, line, {name: cell for name, cell in zip(names, padded, strict=False) if name})
        if problems:
            raise InputError(*problems)

    def _without_totals(self, problems: list[Problem]) -> Iterator[_Record]:
        closing: list[_Record] = []
        for record in self._records:
            if may_be_total(record.cells):
                closing.append(record)
                continue
            yield from closing
            closing.clear()
            yield record
        if not closing:
            return
        # The file is read again, so that only a table which may end in a total pays for adding up its columns.
        above = takewhile(lambda record: record.number < closing[0].number, self._read_again())
        totals = Totals((record.cells for record in above), len(self._names))
        for record in closing:
            try:
                if not totals.are_in(record.cells):
                    yield record
            except PassbarError as error:
                problems.append(Problem(Location(self.file, record.line), f"row {record.number} {error}"))


def header_key(name: str) -> str:
    """Equal for headers that differ only in letter case, or in spaces, hyphens and underscores between words."""
    return re.sub(r"(?<=[^\W_])[\s_-]+(?=[^\W_])", "", name.strip()).casefold()


def find_column(columns: Sequence[str], *names: str) -> str | None:
    """The first of these names that is a column, whatever its letter case or spacing."""
    by_key = {header_key(column): column for column in columns}
    return next(filter(None, (name if name in columns else by_key.get(header_key(name)) for name in names)), None)


def require_column(columns: Sequence[str], name: str, file: str) -> str:
    if not (found := find_column(columns, name)):
        hint = did_you_mean(name, columns) or f" Its columns are: {', '.join(columns)}."
        raise PassbarError(f'{file} has no column "{name}".{hint}')
    return found


def read_table(
    path: Path,
    known: Iterable[str] | Callable[[str], str | None] = (),
    *,
    sheet: str | None = None,
    separator: str | None = None,
    exported: bool = False,
) -> Table:
    """Open a table.

    `known` is the headers that the caller understands, or a function from a header to its proper spelling (None for
    an unknown one). They are returned in that spelling, and help to tell the header from a title. `sheet` is a name
    or a number from 1. `exported` removes the apostrophes that `write_table` puts before formulas in CSV.
    """
    if callable(known):
        spelling = known
    else:
        by_key = {header_key(name): name for name in known}

        def spelling(name: str) -> str | None:
            return by_key.get(header_key(name))

    def is_known(name: str) -> bool:
        return spelling(name) is not None

    def all_records() -> Iterator[_Record]:
        if path.suffix.lower() in WORKBOOK_SUFFIXES:
            return _sheet_records(path, sheet, is_known)
        found = _text_records(path, separator or os.environ.get("PROMPTFOO_CSV_DELIMITER"), is_known)
        return map(_unguarded, found) if exported else found

    file = display_path(require_file(path))
    first = list(islice(records := all_records(), _SAMPLED_ROWS))
    if not first:
        raise InputError(Problem(Location(file), "the table is empty. Its first row must name the columns."))
    index = header_index([record.cells for record in first], is_known)
    names = [name and (spelling(name) or name) for name in map(str.strip, first[index].cells)]
    below = [record.cells for record in first[index + 1 :]]
    start = index + 1 + (len(below) > 1 and is_units_row(below[0], below[1:]))
    return Table(file, first[index], names, chain(first[start:], records), lambda: islice(all_records(), start, None))


def _unguarded(record: _Record) -> _Record:
    return record._replace(cells=[cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell for cell in record[2]])


def _text_records(path: Path, separator: str | None, is_known: IsKnown) -> Iterator[_Record]:
    csv.field_size_limit(limits.FILE_BYTES)
    file = display_path(path)
    try:
        with path.open(encoding="utf-8-sig", newline="") as stream:
            top = stream.readline()
            declared, fenced = _SEPARATOR_LINE.fullmatch(top), _FENCE.fullmatch(top)

            def records(separator: str, *, strict: bool = False, spaced: bool = False) -> Iterator[_Record]:
                stream.seek(0)
                lines = islice(stream, 1 if declared else 0, None)
                reader = csv.reader(lines, delimiter=separator, strict=strict, skipinitialspace=spaced)
                found = _numbered(reader, file, 2 if declared else 1)
                return (one for one in found if not _FENCE.fullmatch("".join(one.cells))) if fenced else found

            def sample(separator: str) -> list[list[str]]:
                return [record.cells for record in islice(records(separator), _SAMPLED_ROWS)]

            separator = declared[1] if declared else "\t" if separator == r"\t" else separator
            if separator and (len(separator) > 1 or separator in '"\r\n'):
                raise PassbarError(f"{quoted(separator)} cannot separate cells. Choose one character, such as ;")
            readings = {candidate: sample(candidate) for candidate in separator or SEPARATORS}
            if any("\0" in cell for rows in readings.values() for row in rows[:1] for cell in row):
                raise PassbarError(f"{file} is not UTF-8 text. Save it as UTF-8.")
            try:
                separator = separator or choose_separator(readings, is_known)
            except PassbarError as error:
                raise InputError(Problem(Location(file, 1), str(error))) from None
            rows = readings.get(separator or "")
            header = rows[header_index(rows, is_known)] if rows else []
            # Someone who types "a, b" in the header does not mean the spaces below it either.
            spaced = len(header) > 1 and header[0][:1] != " " and all(name[:1] == " " for name in header[1:])
            for record in records(separator or _NO_SEPARATOR, strict=True, spaced=spaced):
                yield record if separator else record._replace(cells=[_NO_SEPARATOR.join(record.cells)])
    except UnicodeDecodeError:
        read_text(path)  # Raises the usual message, which names the line.
        raise


def _numbered(reader: Any, file: str, first_line: int) -> Iterator[_Record]:
    line = first_line
    try:
        for number, cells in enumerate(reader, 1):
            if any(map(str.strip, cells)):
                yield _Record(number, line, cells)
            line = reader.line_num + first_line
    except csv.Error:
        message = 'a cell opens with a double quote but does not end with one. Inside quotes, write " as "".'
        raise InputError(Problem(Location(file, line), message)) from None


def _sheet_records(path: Path, wanted: str | None, is_known: IsKnown) -> Iterator[_Record]:
    """Unless one is named, the first sheet with a known header, so that a cover sheet is passed over."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    from passbar.core.workbook_size import require_readable_size

    require_readable_size(path)
    file = display_path(path)
    try:
        with CalamineWorkbook.from_path(path) as book:
            sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            if wanted:
                names = [_sheet_name(wanted, [sheet.name for sheet in sheets], file)]
            else:
                names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
            loaded = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
            sheet = None
            for one in (one for one in loaded if one.start):
                top = (cell for row in islice(one.iter_rows(), _SAMPLED_ROWS) for cell in row)
                if any(isinstance(cell, str) and is_known(cell.strip()) for cell in top):
                    sheet = one
                    break
                sheet = sheet or one
    except CalamineError as error:
        raise PassbarError(f"{file} cannot be read as a workbook ({error}). Save it again as .xlsx or .csv.") from None
    rows: Iterable[list[Any]] = sheet.iter_rows(preserve_errors=True) if sheet else []
    for number, values in enumerate(rows, 1):
        cells = [value if type(value) is str else _cell_text(value) for value in values]
        if filled(cells):
            yield _Record(number, number, cells)


def _sheet_name(wanted: str, names: list[str], file: str) -> str:
    for name in names:
        if name.strip().casefold() == wanted.strip().casefold():
            return name
    with suppress(ValueError):
        if 1 <= int(wanted) <= len(names):
            return names[int(wanted) - 1]
    raise PassbarError(f'{file} has no sheet "{wanted}". Its sheets are: {", ".join(names)}.')


def _cell_text(value: Any) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        # Spreadsheets show 15 digits, which hides the binary noise in 0.1 + 0.2.
        return number_text(value if value.is_integer() else float(f"{value:.15g}"))
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ") if value.time() != datetime.time() else value.date().isoformat()
    # An error cell, such as #N/A, carries its text in `value`.
    return str(getattr(value, "value", value))
