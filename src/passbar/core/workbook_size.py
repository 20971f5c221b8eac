"""Refusing a workbook that is small on disk and huge in memory. Its reader would abort the process instead."""

import re
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path
from typing import IO

from passbar.core import limits
from passbar.core.errors import PassbarError
from passbar.core.files import display_path

_DECLARED_CORNER = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
# A cell that only has a format closes its own tag, and takes no memory.
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')


def _area(column: bytes, row: int) -> int:
    return row * sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(column)))


def _far_corner(sheet: IO[bytes]) -> tuple[bytes, int]:
    text = sheet.read(limits.MB)
    if (declared := _DECLARED_CORNER.search(text)) and _area(declared[1], int(declared[2])) <= limits.SHEET_CELLS:
        return declared[1], int(declared[2])
    columns, last_row = {b"A"}, 1
    while text:
        cells = _FILLED_CELL.findall(text)
        columns.update(column for column, _ in cells)
        last_row = max([last_row, *(int(row) for _, row in cells)])
        # The overlap keeps a tag whole where a read cuts it.
        text = (more := sheet.read(limits.MB)) and text[-200:] + more
    return max(columns, key=lambda column: _area(column, 1)), last_row


def require_readable_size(path: Path) -> None:
    # An .xls file is no archive, and the reader explains a damaged one.
    with suppress(zipfile.BadZipFile, zlib.error, RuntimeError), zipfile.ZipFile(path) as book:
        if (size := sum(part.file_size for part in book.infolist())) > limits.FILE_BYTES:
            raise PassbarError(
                f"{display_path(path)} unpacks to {size // limits.MB:,} MB, over the limit of "
                f"{limits.FILE_BYTES // limits.MB} MB. Split it."
            )
        for name in book.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                with book.open(name) as sheet:
                    column, row = _far_corner(sheet)
                if _area(column, row) > limits.SHEET_CELLS:
                    raise PassbarError(
                        f"{display_path(path)} has a sheet that reaches to {column.decode()}{row}, over the limit of "
                        f"{limits.SHEET_CELLS:,} cells. Clear any stray cell far from the table, or save it as .csv."
                    )
