"""Sharing a queue between people: who gets which item next, and how far along it is."""

import time
from collections import Counter, defaultdict
from collections.abc import Collection

from msgspec import Struct

from passbar.review.criteria import Criterion, Schema
from passbar.review.queues import Queue
from passbar.store.database import Store
from passbar.store.queues import finishers, holds, lock_queue, people_wanted, set_holds

# A page renews its holds while it is open and in view. After this long, they go back to everyone.
HOLD_SECONDS = 180


class Progress(Struct, frozen=True):
    """Equal outputs count once, since one label covers them all."""

    items: int
    # Items that have as many people's labels as they need.
    finished: int
    by_person: dict[str, int]


class Handout(Struct, frozen=True):
    subjects: list[str]
    # Items that this person could still label, other than those they have or were just given.
    left: int
    done: int
    skipped: int
    with_others: int


def required(queue: Queue, schema: Schema) -> list[Criterion]:
    """What must be answered to finish an item. Notes are optional, unless they are all that is asked."""
    criteria = [schema.get(name) for name in queue.criteria]
    return [criterion for criterion in criteria if criterion.kind != "note"] or criteria


def _state(store: Store, queue: Queue) -> tuple[dict[str, int], dict[str, set[str]]]:
    """By subject: how many people it needs, and who has finished it."""
    wanted: dict[str, int] = {}
    for subject, people in people_wanted(store, queue.name):
        wanted[subject] = max(people, wanted.get(subject, 0))
    finished = defaultdict(set)
    for subject, person in finishers(store, queue.name, [one.name for one in required(queue, Schema(store))]):
        finished[subject].add(person)
    return wanted, dict(finished)


def progress_of(store: Store, queue: Queue) -> Progress:
    wanted, finished = _state(store, queue)
    complete = sum(len(people) >= wanted.get(subject, 1) for subject, people in finished.items())
    return Progress(len(wanted), complete, dict(Counter(person for people in finished.values() for person in people)))


def hand_out(store: Store, queue: Queue, person: str, count: int, has: Collection[str] = ()) -> Handout:
    """Hold up to `count` more items for someone, and renew their hold on those that their page `has`."""
    nobody: set[str] = set()
    with store.transaction():
        lock_queue(store, queue.name)
        (wanted, finished), now = _state(store, queue), time.time()
        skipped, held = set(), defaultdict(set)
        for subject, holder, is_skip, until in holds(store, queue.name):
            if holder == person and is_skip:
                skipped.add(subject)
            elif holder != person and until > now:
                held[subject].add(holder)
        has, free = wanted.keys() & has, []
        done = passed_over = with_others = 0
        for subject, people in wanted.items():
            labellers = finished.get(subject, nobody)
            if subject in has:
                continue
            if person in labellers:
                done += 1
            elif len(labellers) >= people:
                continue
            elif subject in skipped:
                passed_over += 1
            elif subject in held and len(labellers | held[subject]) >= people:
                with_others += 1
            else:
                free.append(subject)
        given = free[:count]
        set_holds(store, queue.name, person, [*has, *given], now + HOLD_SECONDS)
    return Handout(given, len(free) - len(given), done, passed_over, with_others)
