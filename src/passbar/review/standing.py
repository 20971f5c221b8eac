"""Where a queue stands: its progress, what people answered, and how well they agree."""

from collections import Counter

from msgspec import Struct

from passbar.core.intervals import Rate, wilson
from passbar.core.results import Outcome
from passbar.review.agreement import Agreement, agreements
from passbar.review.criteria import Criterion, Schema
from passbar.review.labels import labels_of
from passbar.review.queues import Queue, queue_subjects, reached
from passbar.review.work import Progress, progress_of
from passbar.store.database import Store

DISPUTED = "disputed"


class Answers(Struct, frozen=True):
    criterion: Criterion
    # Items by the answer that most of their labellers gave, or DISPUTED for a tie.
    counts: dict[str, int]
    # An estimate for the population, so only a random queue has one. A tie does not pass.
    pass_rate: Rate | None
    agreements: list[Agreement]


class Standing(Struct, frozen=True):
    queue: Queue
    progress: Progress
    answers: list[Answers]


def majority(answers: list[str]) -> str:
    (answer, count), *others = Counter(answers).most_common(2)
    return DISPUTED if others and others[0][1] == count else answer


def standing_of(store: Store, queue: Queue) -> Standing:
    schema, subjects = Schema(store), queue_subjects(store, queue.name)
    found = []
    for criterion in (schema.get(name) for name in queue.criteria if schema.get(name).kind != "note"):
        labels = labels_of(store, subjects, [criterion.name])
        given = [labels.get(subject, []) for subject in subjects]
        counts = Counter(majority([label.answer for label in some]) for some in given if some)
        fair = given if all(given) else given[: reached(queue.name, subjects, labels)]
        verdicts = [majority([label.answer for label in some]) for some in fair if some]
        estimable = verdicts and criterion.kind == "pass-fail" and queue.sampling.method == "random"
        rate = wilson(verdicts.count(Outcome.PASS.value), len(verdicts)) if estimable else None
        found.append(Answers(criterion, dict(counts.most_common()), rate, agreements(labels, criterion.name)))
    return Standing(queue, progress_of(store, queue), found)
