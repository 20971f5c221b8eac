"""Labels out to a spreadsheet and back in: a row for each output and person, a column for each criterion.

A row's id ends in a mark for each answer that it left with. Only cells that were edited are imported, so an old sheet
does not undo what people have done since.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby, product
from pathlib import Path

from msgspec import Struct
from peewee import chunked

from passbar.core.errors import InputError, PassbarError, Problem, did_you_mean, near_miss
from passbar.core.hashing import digest
from passbar.core.table_writer import XLSX_CELL_CHARS, Value, write_table
from passbar.core.tables import Row, Table, read_table, require_column
from passbar.review.criteria import NOTE, RESERVED_NAMES, Criterion, Schema
from passbar.review.labels import Change, labels_of, person_name, set_labels
from passbar.review.queues import Queue, queue_subjects
from passbar.review.subjects import input_text
from passbar.store.database import KEYS_PER_QUERY, Store
from passbar.store.labels import label_rows, read_samples, sources_of

MOST_REPEATS = 5


class Imported(Struct, frozen=True):
    given: int
    withdrawn: int
    unchanged: int
    ignored_columns: list[str]


def _mark(person: str, criterion: str, answer: str) -> str:
    return digest([person, criterion, answer])[:6]


def _clipped(text: str) -> str:
    # Half the limit, because a spreadsheet counts an emoji as two characters.
    most = XLSX_CELL_CHARS // 2 - 20
    return text if len(text) <= most else f"{text[:most]} [cut short]"


def export_labels(store: Store, path: Path, queue: Queue | None = None, person: str | None = None) -> int:
    """A queue's items, or everything labelled. With `person`, nobody else's labels show. Returns the row count."""
    if queue:
        subjects = list(dict.fromkeys(queue_subjects(store, queue.name)))
        criteria = list(queue.criteria)
    else:
        given = [(row[0], row[1]) for row in label_rows(store)]
        if not given:
            raise PassbarError("there are no labels yet. To hand out a sheet to fill in, export a queue.")
        subjects, criteria = list(dict(given)), sorted({criterion for _, criterion in given})
    criteria = [*(name for name in criteria if name != NOTE.name), NOTE.name]
    count = 0

    def rows() -> Iterator[Sequence[Value]]:
        nonlocal count
        for some in chunked(subjects, KEYS_PER_QUERY):
            samples, sources, labels = read_samples(store, some), sources_of(store, some), labels_of(store, some)
            for subject in some:
                answers = {(label.person, label.criterion): label.answer for label in labels.get(subject, ())}
                sample = samples[subject]
                texts = [_clipped(text) for text in (input_text(sample), sample.text or sample.error or "")]
                for name in [person] if person else sorted({who for who, one in answers if one in criteria}) or [""]:
                    cells = [answers.get((name, criterion), "") for criterion in criteria]
                    marks = [_mark(name, *pair) for pair in zip(criteria, cells, strict=True) if pair[1]]
                    count += 1
                    row_id = "/".join([subject, queue.name if queue else "", *marks])
                    yield [*texts, *cells, name, sources[subject][0], row_id]

    write_table(path, ["input", "output", *criteria, "person", "source", "id"], rows())
    return count


def import_labels(store: Store, path: Path, person: str, sheet: str | None = None, own_only: bool = False) -> Imported:
    """All or nothing. `person` is the author of rows that name none, and with `own_only` of every change."""
    schema = Schema(store)
    table = read_table(path, [*RESERVED_NAMES, *schema.current], sheet=sheet, exported=True)
    criteria, ignored = _columns(table, schema)
    rows: list[Row] = []
    unread: Sequence[Problem] = ()
    try:
        rows.extend(_without_texts(row) for row in table)
    except InputError as error:
        unread = error.problems
    # The numbers of the rows that have each fault.
    faults: dict[str, set[int]] = defaultdict(set)
    with store.transaction():
        edits = _Edits(store, {_read_id(row)[0] for row in rows}, person)
        for row, criterion in product(rows, criteria):
            try:
                edits.read(row, schema.get(criterion))
            except PassbarError as error:
                faults[str(error)].add(row.number)
        for change, number in edits.changes.values() if own_only else ():
            if change.person.casefold() != person.casefold():
                faults[f"it is in the name of {change.person}, and you are signed in as {person}."].add(number)
        if faults or unread:
            # Not an InputError, which stops after the first few.
            lines = [*_fault_lines(faults), *(problem.message for problem in unread)]
            raise PassbarError("\n".join([*(f"{table.file}, {line}" for line in lines), "nothing was imported."]))
        changes = [change for change, _ in edits.changes.values()]
        set_labels(store, changes)
    withdrawn = sum(change.answer is None for change in changes)
    return Imported(len(changes) - withdrawn, withdrawn, edits.unchanged, ignored)


def _without_texts(row: Row) -> Row:
    """They are most of a sheet, and are only there to be read by people."""
    return row._replace(cells={name: cell for name, cell in row.cells.items() if name not in ("input", "output")})


def _fault_lines(faults: Mapping[str, Collection[int]]) -> list[str]:
    """A line for each row, in order. A fault that many rows share is said once."""
    lines = []
    for fault, numbers in faults.items():
        if len(numbers) > MOST_REPEATS:
            lines.append((min(numbers), f"rows {_ranges(numbers)}: {fault}"))
        else:
            lines += [(number, f"row {number}: {fault}") for number in numbers]
    return [line for _, line in sorted(lines)]


def _ranges(numbers: Collection[int]) -> str:
    """Such as "2-40, 43"."""
    runs = ([n for _, n in run] for _, run in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _read_id(row: Row) -> tuple[str, str, list[str]]:
    """The subject, the queue and the marks."""
    subject, queue, *marks = (row.cells["id"].strip() + "/").split("/")
    return subject.lower(), queue, marks


class _Edits:
    """The cells that differ both from what was exported and from what is stored."""

    def __init__(self, store: Store, subjects: set[str], default_person: str) -> None:
        self._stored = sources_of(store, subjects)
        self._current = {(row[0], row[1], row[2]): row[3] for row in label_rows(store, self._stored)}
        self._people = {name for _, _, name in self._current}
        self._spellings = {name.casefold(): name for name in self._people}
        self._default_person = default_person
        # By subject, criterion and person, each with the number of its row.
        self.changes: dict[tuple[str, str, str], tuple[Change, int]] = {}
        self.unchanged = 0

    def read(self, row: Row, criterion: Criterion) -> None:
        subject, queue, marks = _read_id(row)
        if subject not in self._stored:
            raise PassbarError(
                "the id names no output that is queued or labelled here. Keep the id column as it was exported. "
                "For a sheet from another store, make its queue first."
            )
        person = person_name(row.cells.get("person", "").strip() or self._default_person)
        if person not in self._people:
            person = self._spellings.setdefault(person.casefold(), person)
        key, typed = (subject, criterion.name, person), row.cells[criterion.name]
        current = self._current.get(key)

        def was_exported(answer: str | None) -> bool:
            return answer is not None and _mark(person, criterion.name, answer) in marks

        # An answer to an older version of the criterion may no longer fit, and is still no mistake.
        answer = typed if was_exported(typed) else criterion.read(typed) if typed.strip() else None
        if answer is None and not was_exported(current):
            return
        if answer == current or was_exported(answer):
            self.unchanged += 1
            return
        first, number = self.changes.setdefault(
            key, (Change(subject, criterion.name, answer, person, queue), row.number)
        )
        if first.answer != answer:
            raise PassbarError(f'row {number} gives another "{criterion.name}" for the same output and person.')


def _columns(table: Table, schema: Schema) -> tuple[list[str], list[str]]:
    """The columns that are criteria, and those that mean nothing here."""
    require_column(table.columns, "id", table.file)
    criteria = [name for name in table.columns if name in schema.current]
    ignored = [name for name in table.columns if name not in (*criteria, *RESERVED_NAMES)]
    absent = {*schema.current, "person"} - set(table.columns)
    problems = [
        f'"{name}" is not a criterion.{did_you_mean(name, absent)}' for name in ignored if near_miss(name, absent)
    ]
    if not criteria and not problems:
        problems.append(f"no column is a criterion. The criteria are: {', '.join(schema.current)}.")
    if problems:
        raise InputError(*(Problem(table.where, problem) for problem in problems))
    return criteria, ignored
