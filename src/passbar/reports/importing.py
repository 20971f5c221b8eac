"""Storing a results file as a run. Our own files carry their records whole; promptfoo's are translated."""

import contextlib
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import astuple, replace
from peewee import chunked

from passbar.core.errors import PassbarError
from passbar.core.files import display_path, require_file
from passbar.core.ids import ordered_id, short_id
from passbar.core.limits import NESTING_DEPTH
from passbar.core.results import Cell, Outcome, Run, Sample
from passbar.core.surrogates import without_half_pairs
from passbar.core.text import require_shallow
from passbar.engine.gate import decide
from passbar.engine.tally import Tally
from passbar.reports import promptfoo_results
from passbar.reports.results_file import ResultsFile, Unreadable, open_results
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

_AROUND = "with its results left out"

T = TypeVar("T")
_encode = msgspec.json.Encoder().encode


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


def _decode(content: bytes, kind: type[T], place: str) -> T:
    try:
        return msgspec.json.decode(without_half_pairs(content), type=kind)
    except ValueError as error:
        raise Unreadable(f"{place}: {error}") from None


def _require_shallow(name: str, *values: Any) -> None:
    encoded = _encode(values)
    # Few results have enough brackets to be worth walking.
    if encoded.count(b"[") + encoded.count(b"{") > NESTING_DEPTH:
        try:
            for value in msgspec.json.decode(encoded):
                require_shallow(value, name)
        except PassbarError as error:
            raise Unreadable(str(error).removesuffix(".")) from None


def _own_cells(file: ResultsFile) -> Iterator[Cell]:
    last = None
    for place, raw in file.rows():
        cell = _decode(raw, _OwnRow, place).cell()
        # The cells of a row share their case, so that it is hashed and stored once.
        last = replace(cell, case=last.case) if last and (last.row, last.case) == (cell.row, cell.case) else cell
        yield last


def _read(path: Path) -> tuple[Run, dict[str, Any], Iterator[Cell]]:
    file = open_results(path)
    if not (first := next(file.rows(), None)):
        raise Unreadable("it holds no results")
    records = _decode(first[1], _Probe, first[0]).passbar
    if records and records.run:
        # Nothing around our own results is needed, but damage there is still damage.
        _decode(file.document, Raw, _AROUND)
        run, source, cells = records.run, records.source, _own_cells(file)
    else:
        run, source, cells = promptfoo_results.translate(
            _decode(file.document, promptfoo_results.Document, _AROUND),
            lambda: (_decode(raw, promptfoo_results.Row, place) for place, raw in file.rows()),
            path,
        )
    _require_shallow("its suite", *source.values(), *(part for target in run.targets for part in astuple(target)))
    return run, source, cells


@contextlib.contextmanager
def _refusing(sentence: Callable[[object], str]) -> Iterator[None]:
    """Turns what is wrong with a file into an error. `sentence` is given the cause."""
    try:
        yield
    except Unreadable as error:
        raise PassbarError(sentence(error)) from None
    except RecursionError:
        raise PassbarError(sentence(f"it is nested deeper than the limit of {NESTING_DEPTH} levels")) from None


def _store(store: Store, run: Run, cells: Iterator[Cell], new_ids: bool, recount: bool = False) -> None:
    tally, places = Tally(run), set()
    for batch in chunked(cells, KEYS_PER_QUERY):
        for cell in batch:
            place = cell.row * len(run.targets) + cell.column
            if not 0 <= cell.row < MOST_ROWS or not 0 <= cell.column < len(run.targets) or place in places:
                raise Unreadable(f"testIdx {cell.row} with promptIdx {cell.column} is out of range, or comes twice")
            parts = cell.sample.vars, cell.scores, *astuple(cell.sample.reply), *astuple(cell.case)
            _require_shallow(f"the result with testIdx {cell.row}", *parts)
            places.add(place)
            tally.add(cell)
        if new_ids:
            batch = [replace(cell, sample=replace(cell.sample, id=ordered_id())) for cell in batch]
        # A labelled sample outlives its run, and still has its scores when the run comes back.
        kept = stored_samples(store, [cell.sample.id for cell in batch])
        save_cells(store, run.id, [replace(cell, scores=()) if cell.sample.id in kept else cell for cell in batch])
    if run.summary and run.summary.total != len(places):
        raise Unreadable(f"it has {len(places):,} of its run's {run.summary.total:,} results")
    if run.complete and (recount or not run.summary):
        run.summary = tally.summary()
        run.gate = run.gate or decide(run.summary)
        update_run(store, run)


def import_run(store: Store, path: Path, new_id: bool = False) -> Run:
    """All or nothing. With `new_id`, it is stored as a copy, beside any run of the same id."""
    name = display_path(path if path.is_file() else require_file(path))
    if is_baseline(path):
        raise PassbarError(f"{name} is a baseline file, which has no outputs. Only compare and --baseline take one.")
    advice = "A results file is the .json or .jsonl that `eval -o` writes."
    with _refusing(lambda cause: f"Cannot read {name} as results: {cause}. {advice}"):
        run, source, cells = _read(path)
        run.id = short_id() if new_id else run.id
        with store.transaction():
            if list_runs(store, Runs.id == run.id):
                raise AlreadyStored(f"Run {run.id} is already stored. --new-id stores {name} again as a copy.")
            create_run(store, run, source)
            _store(store, run, cells, new_id)
    return run


def import_pushed(store: Store, path: Path, run_id: str) -> bool:
    """Store a finished run that another machine sent. Returns False if that very run is already stored."""
    with _refusing(lambda cause: f"Cannot read what was sent as results: {cause}."):
        run, source, cells = _read(path)
        if run.id != run_id or not run.complete:
            raise Unreadable(f"it does not hold the finished run {run_id}")
        # One run with an impossible time or totals would break the list of runs for the whole team.
        if not all(0 < (at or 0) < time.time() + CLOCK_SKEW_SECONDS for at in (run.started_at, run.finished_at)):
            raise Unreadable("its time is not in the past. Check the clock of the machine that ran it")
        with store.transaction():
            for stored in list_runs(store, Runs.id == run.id):
                if (stored.started_at, stored.finished_at) == (run.started_at, run.finished_at):
                    return False
                raise AlreadyStored(f"Another run has the id {run.id}. `passbar import --new-id` makes a copy to push.")
            create_run(store, run, source)
            # With its own ids, a sender could attach cells and scores to a trace or a labelled output.
            _store(store, run, cells, new_ids=True, recount=True)
    return True
