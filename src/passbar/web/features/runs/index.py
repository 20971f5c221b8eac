"""Filtering a run of any size in a few milliseconds.

A run is read once, in blocks of rows and in the background. Each row's facets and tags stay in memory, and its
text goes to a temporary file, so long outputs take none. Blocks of an unfinished run are read again as they grow.
"""

import tempfile
import threading
import time
import weakref
from array import array
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, groupby
from operator import itemgetter
from typing import Any, NamedTuple

import msgspec

from passbar.core.results import Run
from passbar.core.text import as_text
from passbar.reports.html.facets import TagChoices, facet_counts, meets, row_facets, tags_of
from passbar.store.browsing import count_cells, count_rows, read_searchable
from passbar.store.database import Store

KEPT_RUNS = 8
BLOCK_CELLS = 500
_IN_MEMORY_BYTES = 256 * 1024
# Neither byte occurs in UTF-8, so no tag can pose as two, or as the end of a row.
_END, _TAG = b"\xff", b"\xfe"


class _Case(msgspec.Struct, gc=False):
    description: str = ""
    id: str = ""
    vars: dict[str, Any] = {}
    metadata: dict[str, Any] = {}


class _Reply(msgspec.Struct, gc=False):
    output: Any = ""


_decode_case = msgspec.json.Decoder(_Case).decode
_decode_reply = msgspec.json.Decoder(_Reply).decode


class Filter(NamedTuple):
    facets: int = 0
    # As "key=value".
    tag: str = ""
    text: str = ""


class Found(NamedTuple):
    rows: list[int]
    counts: dict[str, int]
    tags: dict[str, list[str]]
    cells: int
    # False while the run is still being read, when all of this covers only its first rows.
    whole: bool


@dataclass
class _Block:
    cells: int
    rows: "array[int]"
    facets: bytes
    tags: bytes
    # Where each row's text ends, after a leading 0.
    ends: "array[int]"
    # Its text's place in the file, and the room that it has there to grow.
    offset: int
    room: int


def _searchable(text: str) -> bytes:
    return b" ".join(text.casefold().encode().split())


class RunIndex:
    def __init__(self, store: Store, run_id: str, width: int, final_cells: int | None) -> None:
        self._store, self._run_id, self._final_cells = store, run_id, final_cells
        self._block_rows = max(BLOCK_CELLS // width, 1)
        self._full_block = self._block_rows * width
        self._blocks: dict[int, _Block] = {}
        self._tags = TagChoices()
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._file_end = 0
        self._lock = threading.Lock()
        self._reader: threading.Thread | None = None
        self._whole = False
        self._fault: Exception | None = None

    def find(self, wanted: Filter, patience: float | None = None) -> Found:
        """Waits until the whole run has been read, or for `patience` seconds."""
        with self._lock:
            if not (self._reader and self._reader.is_alive()) and self._is_behind():
                self._reader = threading.Thread(target=self._catch_up, daemon=True)
                self._reader.start()
        if self._reader:
            self._reader.join(patience)
        with self._lock:
            if fault := self._fault:
                self._fault, self._whole = None, False
                raise fault
            blocks = [block for _, block in sorted(self._blocks.items())]
            facets = b"".join(block.facets for block in blocks)
            counts = facet_counts({value: facets.count(value) for value in set(facets)})
            rows = [row for block in blocks for row in self._matches(block, wanted)]
            return Found(rows, counts, self._tags.by_key(), self._cell_count(), self._whole)

    def _cell_count(self) -> int:
        return sum(block.cells for block in self._blocks.values())

    def _is_behind(self) -> bool:
        known = self._cell_count()
        return not self._whole or (known != self._final_cells and known != count_cells(self._store, self._run_id))

    def _matches(self, block: _Block, wanted: Filter) -> list[int]:
        accepted = {facets for facets in set(block.facets) if meets(facets, wanted.facets)}
        places = [place for place, facets in enumerate(block.facets) if facets in accepted]
        if wanted.tag:
            tag, tags = _TAG + wanted.tag.encode() + _TAG, block.tags.split(_END)
            places = [place for place in places if tag in tags[place]]
        if places and (needle := _searchable(wanted.text)):
            self._file.seek(block.offset)
            find, ends = self._file.read(block.ends[-1]).find, block.ends
            places = [place for place in places if find(needle, ends[place], ends[place + 1]) >= 0]
        return [block.rows[place] for place in places]

    def _catch_up(self) -> None:
        try:
            for start in range(0, count_rows(self._store, self._run_id), self._block_rows):
                rows, known = range(start, start + self._block_rows), self._blocks.get(start)
                if known and (
                    known.cells == self._full_block or known.cells == count_cells(self._store, self._run_id, rows)
                ):
                    continue
                with self._lock:
                    self._read_block(rows, known)
                # Locks are not fair: without a pause, a waiting request might never get its turn.
                time.sleep(0.0005)
            self._whole = True
        except Exception as fault:
            self._fault = fault
        finally:
            # This thread's own connection.
            self._store.close()

    def _read_block(self, rows: range, known: _Block | None) -> None:
        cells = read_searchable(self._store, self._run_id, rows)
        numbers, facets, texts, tagged = array("i"), bytearray(), [], []
        for number, group in groupby(cells, key=itemgetter(0)):
            row = list(group)
            case = _decode_case(row[0][6])
            tags = list(tags_of(case.metadata))
            self._tags.add(tags)
            parts = [case.description, case.id, *map(as_text, case.vars.values())]
            for _, _, outcome, _, reason, reply, _ in row:
                parts += [as_text(_decode_reply(reply).output), reason if outcome in ("fail", "error") else ""]
            numbers.append(number)
            facets.append(row_facets(frozenset([cell[2] for cell in row]), bool(row[0][3])))
            texts.append(_searchable("\0".join(parts)))
            tagged.append(_TAG.join([b"", *(f"{key}={value}".encode() for key, value in tags), b""]))
        text, ends = b"".join(texts), array("q", accumulate(map(len, texts), initial=0))
        if known and len(text) <= known.room:
            offset, room = known.offset, known.room
        else:
            offset, room = self._file_end, len(text) * (2 if self._final_cells is None else 1)
            self._file_end += room
        self._file.seek(offset)
        self._file.write(text)
        self._blocks[rows.start] = _Block(len(cells), numbers, bytes(facets), _END.join(tagged), ends, offset, room)


@lru_cache(maxsize=KEPT_RUNS)
def _index(store: Store, run_id: str, width: int, final_cells: int | None, finished_at: float | None) -> RunIndex:
    return RunIndex(store, run_id, width, final_cells)


def index_of(store: Store, run: Run) -> RunIndex:
    """Finishing a run again, as after a resume, gives it a new index."""
    return _index(store, run.id, max(len(run.targets), 1), run.summary.total if run.summary else None, run.finished_at)
