"""Giving, changing and reading labels."""

import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import starmap

from msgspec import Struct
from peewee import chunked

from passbar.core.errors import PassbarError
from passbar.core.results import Outcome, Sample, Score
from passbar.review.criteria import NOTE, Criterion, Schema
from passbar.store.database import KEYS_PER_QUERY, Store
from passbar.store.labels import answer_counts, applied_events, label_rows, read_samples, sources_of, write_labels
from passbar.store.queues import set_skipped
from passbar.store.scores import score_row

LONGEST_NAME = 100


class Label(Struct, frozen=True, gc=False):
    """One person's current answer to one criterion on one output."""

    subject: str
    criterion: str
    person: str
    # "pass", "fail", a choice, a number or a note.
    answer: str
    # The criterion's version that they saw.
    version: int
    # Where it was given. Empty for an output that someone picked out.
    queue: str
    created_at: float


class Change(Struct, frozen=True, gc=False):
    subject: str
    # Empty to skip the item in its queue, or with no answer to take the skip back.
    criterion: str
    # None withdraws the person's label.
    answer: str | None
    person: str = ""
    queue: str = ""
    version: int | None = None
    # A change with an id is applied once, however often it is sent.
    id: str = ""


class LabelledSample(Struct, frozen=True):
    # Its id is the subject.
    sample: Sample
    labels: list[Label]

    def answers(self, criterion: str) -> dict[str, str]:
        """By person."""
        return {label.person: label.answer for label in self.labels if label.criterion == criterion}

    @property
    def notes(self) -> list[str]:
        return list(self.answers(NOTE.name).values())


def person_name(typed: str) -> str:
    name = " ".join(typed.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise PassbarError(f"a label needs its author's name, of at most {LONGEST_NAME} characters.")
    return name


def apply_changes(store: Store, changes: Sequence[Change]) -> dict[int, str]:
    """Apply changes in order, in one transaction. Returns why each refused one was refused, by its index."""
    refused: dict[int, str] = {}
    scores, now = [], time.time()
    latest: dict[tuple[str, str, str], tuple[str, int, str, float] | None] = {}
    with store.transaction():
        schema, stored = Schema(store), sources_of(store, {change.subject for change in changes})
        earlier = applied_events(store, [change.id for change in changes if change.id])
        events: set[str] = set()
        for index, change in enumerate(changes):
            if change.id in earlier or change.id in events:
                continue
            try:
                person = person_name(change.person)
                if change.subject not in stored:
                    raise PassbarError("its output is not in the store. Its trace may have been deleted.")
                if change.criterion:
                    criterion = schema.get(change.criterion, change.version)
                    answer = None if change.answer is None else criterion.read(change.answer)
                    scores.append(score_row(change.subject, None, _score(criterion, answer, person, change.queue)))
                    current = None if answer is None else (answer, criterion.version, change.queue, now)
                    latest[change.subject, criterion.name, person] = current
                else:
                    set_skipped(store, change.queue, person, change.subject, change.answer is not None)
            except PassbarError as error:
                refused[index] = str(error)
            else:
                events.add(change.id or "-")
        given = [(*key, *current) for key, current in latest.items() if current]
        write_labels(store, scores, given, [key for key, current in latest.items() if not current], events - {"-"})
    return refused


def set_labels(store: Store, changes: Sequence[Change]) -> None:
    """All or nothing. A second label by the same person replaces their first, which stays in the scores table."""
    with store.transaction():
        if refused := apply_changes(store, changes):
            raise PassbarError("\n".join(dict.fromkeys(refused.values())))


def _score(criterion: Criterion, answer: str | None, person: str, queue: str) -> Score:
    outcome, value = Outcome.UNCHECKED, 0.0
    if answer and criterion.kind == "pass-fail":
        outcome, value = Outcome(answer), float(answer == Outcome.PASS)
    elif answer and criterion.kind == "number":
        value = float(answer)
    reason = "withdrawn" if answer is None else "" if criterion.kind == "pass-fail" else answer
    details = {"answer": answer, "queue": queue}
    return Score(criterion.name, outcome, value, reason, "person", person, str(criterion), details=details)


def labels_of(
    store: Store, subjects: Iterable[str] | None = None, criteria: Collection[str] | None = None
) -> dict[str, list[Label]]:
    """Current labels by subject. None means every subject, or every criterion."""
    found: dict[str, list[Label]] = {}
    for label in starmap(Label, label_rows(store, None if subjects is None else dict.fromkeys(subjects), criteria)):
        found.setdefault(label.subject, []).append(label)
    return found


def label_counts(store: Store, schema: Schema) -> dict[str, dict[str, int]]:
    """For each criterion, how many labels give each answer. Notes are counted together."""
    counts: dict[str, dict[str, int]] = {name: {} for name in schema.current}
    for name, answer, count in sorted(answer_counts(store, counts)):
        key = "written" if schema.get(name).kind == "note" else answer
        counts[name][key] = counts[name].get(key, 0) + count
    return counts


def labelled_samples(
    store: Store, criterion: str | None = None, subjects: Iterable[str] | None = None
) -> Iterator[LabelledSample]:
    """Each output that has a label for the criterion, once, with all of its labels."""
    rows = label_rows(store, None if subjects is None else dict.fromkeys(subjects), [criterion] if criterion else None)
    for some in chunked(dict.fromkeys(row[0] for row in rows), KEYS_PER_QUERY):
        samples, labels = read_samples(store, some), labels_of(store, some)
        yield from (LabelledSample(samples[key], labels[key]) for key in some if key in samples and key in labels)
