"""Importing traces from files. Importing a file again changes nothing, so a mended file can simply be run again."""

import codecs
import gzip
import zlib
from collections import Counter
from collections.abc import Iterator
from io import BufferedIOBase
from pathlib import Path
from typing import Any

from msgspec import Struct

from passbar.core import limits
from passbar.core.errors import InputError, Location, PassbarError, Problem
from passbar.core.files import display_path, require_file
from passbar.core.hashing import digest
from passbar.core.tables import TABLE_SUFFIXES, read_table
from passbar.store.database import Store
from passbar.store.trace_scores import stored_ids
from passbar.traces import otlp
from passbar.traces.batch import Batch
from passbar.traces.ingest import RECORDS_PER_TRANSACTION, explain, ingest
from passbar.traces.records import COLUMNS, read_record

_LISTS = ("data", "traces", "runs", "observations", "scores")


class Imported(Struct):
    trace_ids: set[str] = set()
    spans: int = 0
    feedback: int = 0
    problems: list[Problem] = []


def _unwrapped(document: Any) -> list[Any]:
    """An API's answer keeps its records under a key."""
    if isinstance(document, dict) and "id" not in document:
        return next(
            (document[key] for key in _LISTS if isinstance(document.get(key), list) and "trace_id" not in document),
            [document],
        )
    return document if isinstance(document, list) else [document]


def _json_records(stream: BufferedIOBase, is_lines: bool) -> Iterator[tuple[int, str, Any]]:
    """Each record's line, its place in words where the line does not tell, and the record or why it is unreadable."""
    if not is_lines:
        if len(whole := stream.read(limits.FILE_BYTES + 1)) > limits.FILE_BYTES:
            raise otlp.TooLarge(limits.FILE_BYTES)
        try:
            records = _unwrapped(otlp.json_data(whole.removeprefix(codecs.BOM_UTF8)))
        except otlp.Undecodable as error:
            # Several tools name a file of lines .json.
            if "trailing characters" not in str(error):
                raise
        else:
            yield from ((0, f"record {number}: ", record) for number, record in enumerate(records, 1))
            return
        stream.seek(0)
    for number, line in enumerate(iter(lambda: stream.readline(otlp.BODY_BYTES + 1), b""), 1):
        if len(line) > otlp.BODY_BYTES:
            raise PassbarError(f"line {number} is over the limit of {otlp.BODY_BYTES // limits.MB} MB.")
        if line := line.removeprefix(codecs.BOM_UTF8).strip():
            try:
                yield from ((number, "", record) for record in _unwrapped(otlp.json_data(line)))
            except otlp.Undecodable as error:
                yield number, "", error


def _records(path: Path) -> Iterator[tuple[int, str, Any]]:
    is_zipped = path.suffix.lower() == ".gz"
    suffix = Path(path.stem if is_zipped else path).suffix.lower()
    if suffix in TABLE_SUFFIXES and not is_zipped:
        table = read_table(path, COLUMNS, exported=True)
        yield from ((row.line, "", row.cells) for row in table)
        return
    if suffix not in (".json", ".jsonl", ".ndjson", ".pb"):
        raise PassbarError("traces are read from .jsonl, .json or .pb files, gzipped or not, and from .csv and .xlsx.")
    # Lines are read one at a time, so their file may be of any size.
    with (gzip.open if is_zipped else open)(path if path.is_file() else require_file(path), "rb") as stream:
        if stream.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
            raise PassbarError("it is UTF-16 text. Save it as UTF-8.")
        stream.seek(0)
        if suffix == ".pb":
            yield 0, "", otlp.from_protobuf(stream.read(limits.FILE_BYTES), logs=".logs." in path.name)
        else:
            yield from _json_records(stream, suffix != ".json")


def _repeats_stored_trace(store: Store, record: Any) -> bool:
    """A row of our own table export sums a trace up. Added to that trace, it would count its tokens twice."""
    is_summary = isinstance(record, dict) and record.keys() >= {"trace_id", "final_output", "error_message"}
    return is_summary and "spans" not in record and bool(stored_ids(store, [str(record["trace_id"])]))


def import_file(store: Store, path: Path, project: str, done: Imported) -> None:
    """Good records are stored. Each bad one is added to `done.problems`."""
    file, batch, seen, count = display_path(path), Batch(), Counter[str](), 0

    def flush() -> None:
        nonlocal batch
        if rejected := ingest(store, batch):
            done.problems.append(Problem(Location(file), explain(rejected)))
        done.trace_ids.update(span.trace_id for span in batch.spans)
        done.spans += len(batch.spans)
        done.feedback += len(batch.feedback)
        batch = Batch()

    try:
        for line, place, record in _records(path):
            count += 1
            try:
                if isinstance(record, PassbarError):
                    raise record
                if _repeats_stored_trace(store, record):
                    continue
                if not isinstance(record, Batch):
                    seen[key := digest(record)[:16]] += 1
                    record = read_record(record, project, seen[key])
                batch.add(record)
            except PassbarError as error:
                done.problems.append(Problem(Location(file, line), f"{place}{error}"))
            if len(batch) >= RECORDS_PER_TRANSACTION:
                flush()
        if not count:
            raise PassbarError("it holds no records.")
    except InputError as error:
        done.problems += error.problems
    except (PassbarError, gzip.BadGzipFile, EOFError, zlib.error) as error:
        done.problems.append(Problem(Location(file), str(error)))
    flush()
