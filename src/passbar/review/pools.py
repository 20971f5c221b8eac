"""The outputs that a queue or a dataset can be drawn from: a run's cells, or traces."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from passbar.core.errors import PassbarError, did_you_mean
from passbar.core.results import Outcome, Run, Sample, Score
from passbar.review.queues import Pool, Population
from passbar.review.subjects import RUN
from passbar.store.database import Store
from passbar.store.labels import read_samples
from passbar.store.queues import cell_rows, verdict_rows
from passbar.store.scores import score_from_row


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

    def load(some: Sequence[str]) -> list[tuple[Sample, str]]:
        samples = read_samples(store, some)
        return [(samples[sample_id], RUN + run.id) for sample_id in some]

    return Pool(population, ids, load)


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
