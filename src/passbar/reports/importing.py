"""Storing a results file as a run. Our own files carry their records whole; promptfoo's are translated."""

import codecs
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace
from peewee import chunked

from passbar.core.errors import PassbarError
from passbar.core.files import display_path, require_file
from passbar.core.ids import ordered_id, short_id
from passbar.core.results import Cell, Outcome, Run, Sample
from passbar.engine.gate import decide
from passbar.engine.tally import Tally
from passbar.reports import promptfoo_results
from passbar.reports.results_json import Records
from passbar.reports.sources import is_baseline
from passbar.store.cells import save_cells, stored_samples
from passbar.store.database import KEYS_PER_QUERY, Store
from passbar.store.runs import create_run, list_runs, update_run
from passbar.store.tables import Runs

# How far ahead of ours the clock of a machine that pushes a run may be.
CLOCK_SKEW_SECONDS = 86400
# The viewer walks every row number up to a run's last.
MOST_ROWS = 10_000_000

T = TypeVar("T")
Rows = Callable[[], Iterator[tuple[str, Any]]]


class _Results(Struct):
    results: list[Raw]


class _Document(Struct):
    results: _Results


class _Probe(Struct):
    passbar: Records | None = None


class _Output(Struct):
    output: Any = None
    error: str | None = None


class _Prompt(Struct):
    raw: str


class _Test(Struct):
    vars: dict[str, Any]


class _Grading(Struct):
    reason: str


class _OwnRow(Struct, rename="camel"):
    id: str
    test_idx: int
    prompt_idx: int
    repeat_index: int
    outcome: Outcome
    score: float
    named_scores: dict[str, float]
    vars: dict[str, Any]
    test_case: _Test
    prompt: _Prompt
    response: _Output
    grading_result: _Grading
    passbar: Records

    def cell(self) -> Cell:
        records = self.passbar
        prompt = self.prompt.raw if records.prompt is None else records.prompt
        reply = replace(records.reply, output=self.response.output)
        records.case.vars = self.test_case.vars
        return Cell(
            self.test_idx, self.prompt_idx, self.repeat_index, records.case,
            Sample(self.id, self.vars, prompt, reply, self.response.error), records.scores,
            self.outcome, self.score, self.grading_result.reason, self.named_scores,
        )  # fmt: skip


class AlreadyStored(PassbarError):
    pass


class _Unreadable(Exception):
    pass


def _decode(content: Any, kind: type[T], place: str = "") -> T:
    try:
        return msgspec.json.decode(content, type=kind)
    except (ValueError, RecursionError) as error:
        raise _Unreadable(f"{place}: {error}" if place else error) from None


def _open(path: Path) -> tuple[bytes, Rows]:
    """The whole document, if it is one, and a way to go over its undecoded results, each with its place."""
    if path.suffix.lower() == ".jsonl":

        def lines() -> Iterator[tuple[str, bytes]]:
            with path.open("rb") as file:
                for number, line in enumerate(file, 1):
                    if content := line.removeprefix(codecs.BOM_UTF8).strip():
                        yield f"line {number}", content

        return b"{}", lines
    content = path.read_bytes().removeprefix(codecs.BOM_UTF8)
    results = _decode(content, _Document).results.results
    return content, lambda: ((f"result {number}", raw) for number, raw in enumerate(results, 1))


def _read(path: Path) -> tuple[Run, dict[str, Any], Iterator[Cell]]:
    document, rows = _open(path)
    for place, first in rows():
        records = _decode(first, _Probe, place).passbar
        if records and records.run:
            return records.run, records.source, (_decode(raw, _OwnRow, place).cell() for place, raw in rows())
        return promptfoo_results.translate(
            _decode(document, promptfoo_results.Document),
            lambda: (_decode(raw, promptfoo_results.Row, place) for place, raw in rows()),
            path,
        )
    raise _Unreadable("it holds no results")


def _store(store: Store, run: Run, cells: Iterator[Cell], new_ids: bool, recount: bool = False) -> None:
    tally, places = Tally(run), set()
    for batch in chunked(cells, KEYS_PER_QUERY):
        for cell in batch:
            place = cell.row * len(run.targets) + cell.column
            if not 0 <= cell.row < MOST_ROWS or not 0 <= cell.column < len(run.targets) or place in places:
                raise _Unreadable(f"testIdx {cell.row} with promptIdx {cell.column} is out of range, or comes twice")
            places.add(place)
            tally.add(cell)
        if new_ids:
            batch = [replace(cell, sample=replace(cell.sample, id=ordered_id())) for cell in batch]
        # A labelled sample outlives its run, and still has its scores when the run comes back.
        kept = stored_samples(store, [cell.sample.id for cell in batch])
        save_cells(store, run.id, [replace(cell, scores=()) if cell.sample.id in kept else cell for cell in batch])
    if run.summary and run.summary.total != len(places):
        raise _Unreadable(f"it has {len(places):,} of its run's {run.summary.total:,} results")
    if run.complete and (recount or not run.summary):
        run.summary = tally.summary()
        run.gate = run.gate or decide(run.summary)
        update_run(store, run)


def import_run(store: Store, path: Path, new_id: bool = False) -> Run:
    """All or nothing. With `new_id`, it is stored as a copy, beside any run of the same id."""
    name = display_path(path if path.is_file() else require_file(path))
    if is_baseline(path):
        raise PassbarError(f"{name} is a baseline file, which has no outputs. Only compare and --baseline take one.")
    try:
        with path.open("rb") as file:
            if file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
                raise _Unreadable("it is UTF-16 text, not UTF-8")
        run, source, cells = _read(path)
        run.id = short_id() if new_id else run.id
        with store.transaction():
            if list_runs(store, Runs.id == run.id):
                raise AlreadyStored(f"Run {run.id} is already stored. --new-id stores {name} again as a copy.")
            create_run(store, run, source)
            _store(store, run, cells, new_id)
    except _Unreadable as error:
        raise PassbarError(
            f"Cannot read {name} as results: {error}. A results file is the .json or .jsonl that `eval -o` writes."
        ) from None
    return run


def import_pushed(store: Store, path: Path, run_id: str) -> bool:
    """Store a finished run that another machine sent. Returns False if that very run is already stored."""
    try:
        run, source, cells = _read(path)
        if run.id != run_id or not run.complete:
            raise _Unreadable(f"it does not hold the finished run {run_id}")
        # One run with an impossible time or totals would break the list of runs for the whole team.
        if not all(0 < (at or 0) < time.time() + CLOCK_SKEW_SECONDS for at in (run.started_at, run.finished_at)):
            raise _Unreadable("its time is not in the past. Check the clock of the machine that ran it")
        with store.transaction():
            for stored in list_runs(store, Runs.id == run.id):
                if (stored.started_at, stored.finished_at) == (run.started_at, run.finished_at):
                    return False
                raise AlreadyStored(f"Another run has the id {run.id}. `passbar import --new-id` makes a copy to push.")
            create_run(store, run, source)
            # With its own ids, a sender could attach cells and scores to a trace or a labelled output.
            _store(store, run, cells, new_ids=True, recount=True)
    except _Unreadable as error:
        raise PassbarError(f"Cannot read what was sent as results: {error}.") from None
    return True
