"""Queues of outputs to label, and the record of how each was drawn."""

import math
import random
import re
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import starmap
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from peewee import chunked

from passbar.core.errors import PassbarError, did_you_mean
from passbar.core.results import Sample
from passbar.core.text import plural
from passbar.review.criteria import OVERALL, Schema
from passbar.review.labels import Label, person_name
from passbar.review.subjects import keep_subjects
from passbar.store.database import KEYS_PER_QUERY, Store, pack
from passbar.store.queues import item_rows, people_wanted, queue_bodies, remove_queue, save_queue

DEFAULT_SIZE = 100
LARGEST_QUEUE = 100_000
# "new" is the address of the page that makes one.
_NAME = re.compile(r"(?!new$)\w[\w.-]{0,99}")


class Population(Struct, frozen=True, kw_only=True):
    """What a queue was drawn from."""

    kind: Literal["run", "traces"]
    description: str
    size: int = 0
    run_id: str = ""
    # None is every column.
    column: int | None = None
    # What narrowed it: a trace filter's fields, or a run's `outcome`. Rates then hold only for what it selects.
    filter: dict[str, Any] = {}


class Sampling(Struct, frozen=True, kw_only=True):
    """Which statistics the labels support follows from this."""

    method: Literal["random", "by-verdict", "hand-picked"]
    population: Population
    seed: int | None = None
    # For by-verdict: the judge's fingerprint and name, and how many of each verdict there were and were drawn.
    judge: str = ""
    judge_name: str = ""
    verdicts: dict[str, int] = {}
    drawn: dict[str, int] = {}

    def __str__(self) -> str:
        if self.method == "hand-picked":
            return f"hand-picked from {self.population.description}"
        within = f" within each verdict of {self.judge_name or 'the judge'}" if self.method == "by-verdict" else ""
        return f"random{within} (seed {self.seed}) from {self.population.size:,} in {self.population.description}"


class Queue(Struct, frozen=True, kw_only=True):
    name: str
    criteria: tuple[str, ...]
    sampling: Sampling
    size: int
    # The share of items that more than one person labels, and how many people that is.
    overlap: float = 0
    people: int = 2
    # Empty means anyone.
    assigned: tuple[str, ...] = ()
    created_at: float = 0

    def is_open_to(self, person: str) -> bool:
        return not self.assigned or person.casefold() in map(str.casefold, self.assigned)


class Item(NamedTuple):
    """Items are in random order, so the first ones are a random sample too. Equal outputs share a subject."""

    position: int
    subject: str
    # The cell's sample, or the trace.
    sample_id: str
    source: str
    # The judge's verdict when it was drawn, in a by-verdict queue.
    verdict: str
    people: int


class Pool(Struct, frozen=True):
    """Outputs to draw from."""

    population: Population
    sample_ids: list[str]
    # Gives the samples with these ids, each with its source.
    load: Callable[[Sequence[str]], list[tuple[Sample, str]]]
    hand_picked: bool = False
    # A judge's verdict by sample id. With these, a queue is drawn within each verdict.
    verdicts: dict[str, str] = {}
    judge: str = ""
    judge_name: str = ""


def create_queue(
    store: Store,
    name: str,
    pool: Pool,
    criteria: Sequence[str] = (),
    *,
    size: int | Mapping[str, int] = DEFAULT_SIZE,
    seed: int | None = None,
    overlap: float = 0,
    people: int = 2,
    assigned: Iterable[str] = (),
) -> Queue:
    """Draw a queue. For a pool with verdicts, `size` is shared evenly between them, or is a count for each."""
    if not _NAME.fullmatch(name):
        raise PassbarError(f'"{name}" cannot name a queue. Use letters, digits, dots and hyphens, and not "new".')
    if not (0 <= overlap <= 1 and people >= 2):
        raise PassbarError("overlap is from 0 to 100 percent, and takes at least two people.")
    schema = Schema(store)
    names = tuple(dict.fromkeys(schema.get(criterion).name for criterion in criteria or [OVERALL.name]))
    chosen, sampling = _draw(pool, size, random.randrange(10**6) if seed is None else seed)
    if not chosen:
        raise PassbarError(f"there is nothing to label in {pool.population.description}.")
    if len(chosen) > LARGEST_QUEUE:
        raise PassbarError(f"a queue holds at most {plural(LARGEST_QUEUE, 'item')}.")
    with store.transaction():
        if queue_bodies(store, name):
            raise PassbarError(f'there is already a queue "{name}". Choose another name.')
        rows: list[tuple[Any, ...]] = []
        for some in chunked(chosen, KEYS_PER_QUERY):
            loaded = pool.load(some)
            for (sample, source), subject in zip(loaded, keep_subjects(store, loaded), strict=True):
                at = len(rows)
                # Spread evenly, so that agreement can be measured before the queue is finished.
                shared = math.ceil(round((at + 1) * overlap, 6)) > math.ceil(round(at * overlap, 6))
                verdict = pool.verdicts.get(sample.id, "")
                rows.append((name, at, subject, sample.id, source, verdict, people if shared else 1))
        queue = Queue(
            name=name, criteria=names, sampling=sampling, size=len(rows), overlap=overlap, people=people,
            assigned=tuple(map(person_name, assigned)), created_at=time.time(),
        )  # fmt: skip
        save_queue(store, name, queue.created_at, pack(queue), rows)
    return queue


def _draw(pool: Pool, size: int | Mapping[str, int], seed: int) -> tuple[list[str], Sampling]:
    population = replace(pool.population, size=len(pool.sample_ids))
    if pool.hand_picked:
        return pool.sample_ids, Sampling(method="hand-picked", population=population)
    generator = random.Random(seed)
    if not pool.verdicts:
        count = min(size if isinstance(size, int) else sum(size.values()), population.size)
        return generator.sample(pool.sample_ids, count), Sampling(method="random", population=population, seed=seed)
    groups: dict[str, list[str]] = {}
    for sample_id in pool.sample_ids:
        groups.setdefault(pool.verdicts.get(sample_id, "none"), []).append(sample_id)
    counts = {verdict: len(group) for verdict, group in groups.items()}
    asked = _even_shares(size, counts) if isinstance(size, int) else size
    drawn = {verdict: min(asked.get(verdict, 0), count) for verdict, count in counts.items()}
    chosen = [sample_id for verdict, group in groups.items() for sample_id in generator.sample(group, drawn[verdict])]
    generator.shuffle(chosen)
    return chosen, Sampling(
        method="by-verdict", population=population, seed=seed, judge=pool.judge, judge_name=pool.judge_name,
        verdicts=counts, drawn=drawn,
    )  # fmt: skip


def _even_shares(size: int, counts: dict[str, int]) -> Counter[str]:
    """What a rare verdict cannot fill goes to the others. A pass or a fail comes before having no verdict."""
    shares: Counter[str] = Counter()
    verdicts = sorted(counts.keys() & {"pass", "fail"} or counts, key=lambda verdict: (counts[verdict], verdict))
    for index, verdict in enumerate(verdicts):
        shares[verdict] = min(counts[verdict], (size - shares.total()) // (len(verdicts) - index))
    return shares


def list_queues(store: Store) -> list[Queue]:
    """Newest first."""
    return [msgspec.json.decode(body, type=Queue) for body in queue_bodies(store)]


def find_queue(store: Store, name: str) -> Queue:
    for body in queue_bodies(store, name):
        return msgspec.json.decode(body, type=Queue)
    hint = did_you_mean(name, [queue.name for queue in list_queues(store)])
    raise PassbarError(f'there is no queue "{name}".{hint or " `passbar queue list` shows the queues."}')


def queue_items(store: Store, name: str, subjects: Iterable[str] | None = None) -> list[Item]:
    return list(starmap(Item, item_rows(store, name, subjects)))


def queue_subjects(store: Store, name: str) -> list[str]:
    """In the queue's order. A name that no queue has is refused."""
    return [subject for subject, _ in people_wanted(store, find_queue(store, name).name)]


def reached(name: str, subjects: Sequence[str], labels: Mapping[str, Iterable[Label]]) -> int:
    """How many of an unfinished queue's first items are a fair sample: as far as the last that was labelled in it.

    Outputs that were labelled elsewhere were picked out, often for failing. They count once the queue, which goes in
    random order, has got to them.
    """
    first_place = {subject: at for at, subject in reversed(list(enumerate(subjects)))}
    here = (at for subject, at in first_place.items() if any(one.queue == name for one in labels.get(subject, ())))
    return max(here, default=-1) + 1


def free_queue_name(store: Store, stem: str) -> str:
    taken = {queue.name for queue in list_queues(store)}
    return next(name for name in (stem, *(f"{stem}-{n}" for n in range(2, len(taken) + 2))) if name not in taken)


def edit_queue(
    store: Store, name: str, criteria: Sequence[str] | None = None, assigned: Iterable[str] | None = None
) -> Queue:
    """Change what is asked, or who is asked. The items, and how they were drawn, never change."""
    with store.transaction():
        queue, schema = find_queue(store, name), Schema(store)
        if criteria:
            queue = replace(queue, criteria=tuple(dict.fromkeys(schema.get(one).name for one in criteria)))
        if assigned is not None:
            queue = replace(queue, assigned=tuple(map(person_name, assigned)))
        save_queue(store, name, queue.created_at, pack(queue))
    return queue


def delete_queue(store: Store, name: str) -> None:
    """Its labels stay."""
    remove_queue(store, find_queue(store, name).name)
