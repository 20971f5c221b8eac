"""Finding the results in a .json or .jsonl file, so that they are read one at a time, however the file is laid out."""

import codecs
import json
import re
from array import array
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from passbar.core import limits

_READ_BYTES = 2**20
# A number, word or escape that starts this near the end of what has been read may go on past it.
_MARGIN = 32
_NEXT_MARK = re.compile(r"[^ \t\r\n]")
# msgspec cannot say where a value ends. The standard decoder can, and with this hook it keeps no objects.
_decode_one = json.JSONDecoder(object_pairs_hook=len).raw_decode


class Unreadable(Exception):
    """Its text says what is wrong with the file."""


class ResultsFile(NamedTuple):
    # The JSON around the results.
    document: bytes
    # Goes over the undecoded results, each with its place, as often as it is called.
    rows: Callable[[], Iterator[tuple[str, bytes]]]


def _require_within_limit(size: int, part: str) -> None:
    """A file may be of any size, but each of its parts is read whole."""
    if size > limits.FILE_BYTES:
        raise Unreadable(f"{part} is over the limit of {limits.FILE_BYTES // 2**20} MB")


class _Scanner:
    """Steps over JSON values. Bytes are read as Latin-1, so that a place in the text is a place in the file."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._text, self._at, self._offset = file, "", 0, file.tell()

    @property
    def place(self) -> int:
        return self._offset + self._at

    def _read_more(self) -> bool:
        held = len(self._text) - self._at
        _require_within_limit(held, f"the value at byte {self.place:,}")
        if more := self._file.read(min(max(_READ_BYTES, held), limits.FILE_BYTES + 1 - held)):
            self._text, self._offset, self._at = self._text[self._at :] + more.decode("latin-1"), self.place, 0
        return bool(more)

    def take(self, mark: str) -> bool:
        """Step over any white space, and over `mark` if that comes next."""
        while not (found := _NEXT_MARK.search(self._text, self._at)):
            self._at = len(self._text)
            if not self._read_more():
                raise Unreadable("it is cut off" if self.place else "it is empty")
        self._at = found.end() if found[0] == mark else found.start()
        return found[0] == mark

    def expect(self, mark: str) -> None:
        if not self.take(mark):
            raise Unreadable(f'expected "{mark}" at byte {self.place:,}')

    def value(self) -> object:
        self.take("")
        while True:
            try:
                value, end = _decode_one(self._text, self._at)
            except json.JSONDecodeError as error:
                if error.pos < len(self._text) - _MARGIN and not error.msg.startswith("Unterminated"):
                    raise Unreadable(f"it is not valid JSON at byte {self._offset + error.pos:,}") from None
                if not self._read_more():
                    raise Unreadable("it is cut off, or damaged at its end") from None
            except ValueError:
                raise Unreadable(f"a number after byte {self.place:,} is too long") from None
            else:
                if end < len(self._text) - _MARGIN or not self._read_more():
                    self._at = end
                    return value

    def enter(self, key: str, opening: str) -> None:
        """Go into the value of a key of the object that is open."""
        while not self.take("}"):
            found = self.value() == key
            self.expect(":")
            if found and self.take(opening):
                return
            self.value()
            self.take(",")
        raise Unreadable("it has no list at results.results")


def _open_json(path: Path) -> ResultsFile:
    with path.open("rb") as file:
        start = file.seek(len(codecs.BOM_UTF8) * file.read(3).startswith(codecs.BOM_UTF8))
        scanner, begins, ends = _Scanner(file), array("q"), array("q")
        scanner.expect("{")
        scanner.enter("results", "{")
        scanner.enter("results", "[")
        opened = scanner.place
        while not scanner.take("]"):
            if ends:
                scanner.expect(",")
            begins.append(scanner.place)
            scanner.value()
            ends.append(scanner.place)
        size = path.stat().st_size
        _require_within_limit(opened + size - scanner.place, "what surrounds its results")
        document = _between(file, start, opened) + b"]" + _between(file, scanner.place, size)

    def rows() -> Iterator[tuple[str, bytes]]:
        with path.open("rb") as file:
            for number, (begin, end) in enumerate(zip(begins, ends, strict=True), 1):
                yield f"result {number}", _between(file, begin, end)

    return ResultsFile(document, rows)


def _between(file: BinaryIO, begin: int, end: int) -> bytes:
    file.seek(begin)
    return file.read(end - begin)


def open_results(path: Path) -> ResultsFile:
    with path.open("rb") as file:
        if file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
            raise Unreadable("it is UTF-16 text, not UTF-8")
    if path.suffix.lower() != ".jsonl":
        return _open_json(path)

    def lines() -> Iterator[tuple[str, bytes]]:
        with path.open("rb") as file:
            for number, line in enumerate(iter(lambda: file.readline(limits.FILE_BYTES + 1), b""), 1):
                _require_within_limit(len(line), f"line {number}")
                if content := line.removeprefix(codecs.BOM_UTF8).strip():
                    yield f"line {number}", content

    return ResultsFile(b"{}", lines)
