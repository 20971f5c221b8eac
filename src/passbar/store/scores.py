"""Samples and their scores, to rows and back."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from peewee import chunked

from passbar.core.results import Outcome, Reply, Sample, Score
from passbar.store.database import KEYS_PER_QUERY, Store, pack
from passbar.store.lists import among
from passbar.store.tables import Samples, Scores

Row = tuple[Any, ...]


class _Extra(msgspec.Struct, omit_defaults=True):
    metric: str | None = None
    weight: float = 1
    cost: float | None = None
    cached: bool = False
    named: dict[str, float] = {}
    details: dict[str, Any] = {}


# Several times quicker than calling Outcome.
OUTCOMES = {outcome.value: outcome for outcome in Outcome}
_decode_extra = msgspec.json.Decoder(_Extra).decode
_decode_reply = msgspec.json.Decoder(Reply).decode
SAMPLE_FIELDS = (Samples.id, Samples.vars, Samples.prompt, Samples.reply, Samples.error)
SCORE_FIELDS = (
    Scores.name, Scores.outcome, Scores.value, Scores.author_kind, Scores.author,
    Scores.fingerprint, Scores.model, Scores.reason, Scores.extra,
)  # fmt: skip


def sample_row(sample: Sample) -> Row:
    return sample.id, pack(sample.vars), sample.prompt, pack(sample.reply), sample.error


def sample_from_row(row: Sequence[Any]) -> Sample:
    sample_id, variables, prompt, reply, error = row
    return Sample(sample_id, msgspec.json.decode(variables), prompt, _decode_reply(reply), error)


def score_row(sample_id: str, path: str | None, score: Score) -> Row:
    extra = _Extra(score.metric, score.weight, score.cost, score.cached, score.named, score.details)
    return (
        sample_id, path, time.time(), score.name, str(score.outcome), score.value, score.author_kind,
        score.author, score.fingerprint, score.model, score.reason, pack(extra),
    )  # fmt: skip


def score_rows(sample_id: str, scores: Sequence[Score], prefix: str = "") -> Iterator[Row]:
    """A case's scores as rows, the parts of a set before the set itself."""
    for index, score in enumerate(scores):
        if score.parts:
            yield from score_rows(sample_id, score.parts, f"{prefix}{index}.")
        yield score_row(sample_id, f"{prefix}{index}", score)


def score_from_row(row: Sequence[Any], parts: tuple[Score, ...] = ()) -> Score:
    name, outcome, value, author_kind, author, fingerprint, model, reason, packed = row
    extra = _decode_extra(packed)
    return Score(
        name, OUTCOMES[outcome], value, reason, author_kind, author, fingerprint, model,
        extra.metric, extra.weight, extra.cost, extra.cached, extra.named, extra.details, parts,
    )  # fmt: skip


def case_scores(store: Store, sample_ids: Sequence[str]) -> dict[str, tuple[Score, ...]]:
    """For each sample, the scores that its case's checks gave, in the checks' order."""
    by_parent: dict[tuple[str, str], list[Score]] = defaultdict(list)
    for some in chunked(sample_ids, KEYS_PER_QUERY):
        query = Scores.select(Scores.sample_id, Scores.path, *SCORE_FIELDS)
        query = query.where(among(store, Scores.sample_id, some), Scores.path.is_null(False))
        # The index's own order, so nothing is sorted.
        query = query.order_by(Scores.sample_id, Scores.id)
        for row in store.rows(query):
            sample_id, path = place = row[:2]
            parts = tuple(by_parent.pop(place)) if place in by_parent else ()
            by_parent[sample_id, path.rpartition(".")[0]].append(score_from_row(row[2:], parts))
    return {sample_id: tuple(by_parent.get((sample_id, ""), ())) for sample_id in sample_ids}
