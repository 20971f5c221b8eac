"""similar: whether the output means much the same as a reference, by their embeddings."""

import asyncio
import math
from operator import mul

from passbar.checks.base import CheckError, Trial, Verdict, at_most, check, graded, vet_share
from passbar.checks.overlap import references
from passbar.providers.errors import ProviderError

THRESHOLD = 0.75
_FACTS = {"vet": references, "judge_calls": 2, "judge_kind": "embedding"}
_EMPTY = Verdict(False, "output is empty", 0)


async def _embeddings(trial: Trial) -> list[list[float]]:
    """The output's vector, then each reference's."""
    model = trial.check.judge
    assert model
    texts = [trial.text, *references(trial.value)]
    replies = await asyncio.gather(*(trial.runtime.client.embed(model, text) for text in texts), return_exceptions=True)
    trial.judge_replies += [reply for reply in replies if not isinstance(reply, BaseException)]
    for failure in replies:
        if isinstance(failure, ProviderError):
            raise CheckError(f"{model.name} gave no embedding: {failure}")
        if isinstance(failure, BaseException):
            raise failure
    vectors = [reply.output for reply in trial.judge_replies]
    if len(set(map(len, vectors))) > 1:
        raise CheckError(f"{model.name} gave embeddings of different lengths")
    return vectors


def _dot(left: list[float], right: list[float]) -> float:
    return math.fsum(map(mul, left, right))


def cosine(left: list[float], right: list[float]) -> float:
    size = math.hypot(*left) * math.hypot(*right)
    return _dot(left, right) / size if size else 0


@check("similar", vet_check=vet_share, **_FACTS)
@check("similar:cosine", vet_check=vet_share, **_FACTS)
async def similar(trial: Trial) -> Verdict:
    """The cosine of the embeddings of the output and the value, or any of a list, reaches `threshold` (0.75)."""
    if not trial.text.strip():
        return _EMPTY
    output, *wanted = await _embeddings(trial)
    return graded(trial, "similarity", max(cosine(output, vector) for vector in wanted), THRESHOLD)


@check("similar:dot", **_FACTS)
async def similar_dot(trial: Trial) -> Verdict:
    """As `similar`, with the dot product."""
    if not trial.text.strip():
        return _EMPTY
    output, *wanted = await _embeddings(trial)
    return graded(trial, "dot product", max(_dot(output, vector) for vector in wanted), THRESHOLD)


@check("similar:euclidean", **_FACTS)
async def similar_euclidean(trial: Trial) -> Verdict:
    """As `similar`, but the distance between the embeddings is at most `threshold` (0.75)."""
    if not trial.text.strip():
        return _EMPTY
    output, *wanted = await _embeddings(trial)
    distance = min(math.dist(output, vector) for vector in wanted)
    return at_most(trial, distance, f"distance of {distance:.4g} is", THRESHOLD)._replace(score=1 / (1 + distance))
