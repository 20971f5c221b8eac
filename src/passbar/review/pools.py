"""The outputs that a queue or a dataset can be drawn from: a run's cells, or traces."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime

import msgspec
from msgspec.structs import replace

from passbar.core.errors import PassbarError, did_you_mean
from passbar.core.results import Outcome, Run, Sample, Score
from passbar.core.text import as_text
from passbar.core.traces import TraceFilter
from passbar.datasets.case import RUN, TRACE
from passbar.review.queues import Pool, Population
from passbar.store.database import Store
from passbar.store.labels import read_samples
from passbar.store.queues import cell_rows, verdict_rows
from passbar.store.scores import score_from_row
from passbar.store.trace_queries import find_trace, trace_ids


def run_pool(store: Store, run: Run, column: int | None = None, outcome: Outcome | None = None) -> Pool:
    """A run's cells: all of them, or those of one column (from 0) or one outcome."""
    if column is not None and not 0 <= column < len(run.targets):
        raise PassbarError(f"run {run.id} has no such column. Its columns are: {', '.join(run.column_names())}.")
    ids = [sample_id for sample_id, had in cell_rows(store, run.id, column) if outcome in (None, had)]
    parts = [f"run {run.id}", "" if column is None else run.column_names()[column], outcome and f"{outcome} only"]
    population = Population(
        kind="run", description=", ".join(filter(None, parts)), run_id=run.id, column=column,
        filter={"outcome": outcome.value} if outcome else {},
    )  # fmt: skip
    return Pool(population, ids, lambda some: [(sample, RUN + run.id) for sample in _samples(store, some)])


def trace_pool(store: Store, wanted: TraceFilter) -> Pool:
    """The traces that a filter selects. A queue does its own drawing, so clear the filter's `sample` for one."""
    given = msgspec.to_builtins(wanted)
    words = [f"{name.replace('_', ' ')} {_filter_value(name, value)}" for name, value in given.items() if name != "ids"]
    description = f"traces with {', '.join(words)}" if words else "all traces"
    return Pool(
        Population(kind="traces", description=description, filter=given),
        trace_ids(store, wanted),
        lambda some: [(sample, TRACE + sample.id) for sample in _samples(store, some)],
        hand_picked=wanted.ids is not None,
    )


def picked_traces(store: Store, references: Iterable[str]) -> Pool:
    return trace_pool(store, TraceFilter(ids=tuple(find_trace(store, one).trace_id for one in references)))


def _filter_value(name: str, value: object) -> str:
    if name in ("since", "until") and isinstance(value, float):
        return f"{datetime.fromtimestamp(value):%Y-%m-%d %H:%M}"
    return " or ".join(value) if isinstance(value, tuple | list) else as_text(value)


def _samples(store: Store, ids: Sequence[str]) -> list[Sample]:
    samples = read_samples(store, ids)
    return [samples[sample_id] for sample_id in ids if sample_id in samples]


def verdicts_on(store: Store, sample_ids: Iterable[str]) -> dict[str, list[Score]]:
    """By sample, the latest score of each check and judge."""
    latest: dict[str, dict[tuple[str, str], Score]] = {}
    for sample_id, *fields in verdict_rows(store, sample_ids):
        score = score_from_row(fields)
        latest.setdefault(sample_id, {})[score.name, score.fingerprint] = score
    return {sample_id: list(scores.values()) for sample_id, scores in latest.items()}


def by_verdict(store: Store, pool: Pool, judge: str = "") -> Pool:
    """The part of a pool that a judge saw, to be drawn within each of its verdicts.

    `judge` is a metric's name, a check's type or the start of a fingerprint. It can be left out when there is one.
    """
    verdicts: dict[str, dict[str, str]] = {}
    names: dict[str, str] = {}
    seen: Counter[str] = Counter()
    for sample_id, scores in verdicts_on(store, pool.sample_ids).items():
        for score in scores:
            seen[score.metric or score.name] += 1
            named = judge in (score.metric, score.name) or (len(judge) > 3 and score.fingerprint.startswith(judge))
            if named or (not judge and score.author_kind == "judge"):
                verdicts.setdefault(score.fingerprint, {})[sample_id] = score.outcome.value
                names[score.fingerprint] = score.metric or score.name
    if not verdicts:
        which = f'no check called "{judge}"' if judge else "no judge"
        raise PassbarError(f"{which} gave a verdict in {pool.population.description}.{did_you_mean(judge, seen)}")
    if len(verdicts) > 1:
        listed = ", ".join(f"{fingerprint[:8]} ({name})" for fingerprint, name in list(names.items())[:10])
        raise PassbarError(f"more than one judge fits. Name one by its metric or fingerprint: {listed}.")
    [(fingerprint, given)] = verdicts.items()
    ids = [sample_id for sample_id in pool.sample_ids if sample_id in given]
    return replace(pool, sample_ids=ids, verdicts=given, judge=fingerprint, judge_name=names[fingerprint])
