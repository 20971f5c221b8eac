"""Validating one judge on one set of labels, and keeping the result."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec.structs import asdict, replace

from passbar.core.errors import PassbarError
from passbar.core.hashing import digest
from passbar.core.ids import short_id
from passbar.core.intervals import wilson
from passbar.core.redaction import Secrets
from passbar.core.results import Outcome, Score
from passbar.store.database import Store
from passbar.validation.analysis import analyse
from passbar.validation.bias import shared_family
from passbar.validation.history import keep, validations
from passbar.validation.labelled import Labelled
from passbar.validation.records import DEFAULT_BAR, Item, Validation
from passbar.validation.uses import code_of, storable

if TYPE_CHECKING:
    from passbar.validation.judges import Judge
    from passbar.validation.running import Progress

_DRAWN_BY_ANOTHER = "These labels were drawn by another judge's verdicts, so the rates hold for this mix only."
_VERDICTS = {Outcome.PASS: True, Outcome.FAIL: False}


class Result(NamedTuple):
    validation: Validation
    items: list[Item]

    def as_dict(self) -> dict[str, Any]:
        """As `--json` prints it."""
        about = asdict(self.validation)
        findings, method = asdict(about.pop("findings")), about.pop("method")
        listed = {
            "disagreements": [item for item in self.items if item.human is not None and item.judge is (not item.human)],
            "without_verdict": [item for item in self.items if item.human is not None and item.judge is None],
        }
        return findings | {"sampling": method.sampling, "disputed": method.disputed} | about | listed


def _record(store: Store, labelled: Labelled, items: list[Item], bar: float, **about: Any) -> Result:
    method = replace(labelled.method, bar=bar)
    if labelled.split in ("train", "dev"):
        method = replace(method, provisional=f"the {labelled.split} split is for tuning. Report on the test split")
    validation = Validation(
        id=short_id(), created_at=time.time(), labels=labelled.description, criterion=labelled.criterion,
        systems=labelled.systems, split=labelled.split, method=method, findings=analyse(items, method), **about,
    )  # fmt: skip
    with store.transaction():
        earlier = validations(store)
        same_test = ("test", validation.name, validation.criterion or validation.labels)
        validation.earlier_tests = sum(
            (one.split, one.name, one.criterion or one.labels) == same_test for one in earlier
        )
        # A look at a tuning split must not unseat a validation that could decide.
        decided = (
            one.findings.status != "inconclusive" for one in earlier if one.fingerprint == validation.fingerprint
        )
        if labelled.split not in ("train", "dev") or not any(decided):
            keep(store, validation, enumerate(items))
    return Result(validation, items)


def validate_verdicts(store: Store, labelled: Labelled, name: str, bar: float = DEFAULT_BAR) -> Result:
    """For verdicts that a file already holds. Nothing ties them to a judge in a suite, so they mark none."""
    return _record(
        store, labelled, labelled.items, bar, name=name, fingerprint=digest([name, labelled.description])[:16]
    )


def with_verdicts(items: Sequence[Item], scores: Sequence[Score]) -> list[Item]:
    if not any(one.outcome in _VERDICTS for one in scores):
        raise PassbarError(f"The judge gave no verdict on any output, so nothing was recorded: {scores[0].reason}")
    return [
        replace(item, judge=verdict, score=None if verdict is None else one.value, reason=one.reason)
        for item, one in zip(items, scores, strict=True)
        for verdict in [_VERDICTS.get(one.outcome)]
    ]


def record_scores(
    store: Store,
    judge: "Judge",
    labelled: Labelled,
    rounds: Sequence[Sequence[Score]],
    bar: float,
    aligned: bool = False,
) -> Result:
    """`rounds` holds each repeat's scores. The first round is the one that is validated."""
    items, every = with_verdicts(labelled.items, rounds[0]), [one for scores in rounds for one in scores]
    # From a score, since G-Eval's steps may have been written only just now.
    fingerprint = next(one.fingerprint for one in rounds[0] if one.outcome in _VERDICTS)
    if labelled.drawn_by not in ("", fingerprint):
        notes = [*labelled.method.notes, _DRAWN_BY_ANOTHER]
        method = replace(labelled.method, sampling="hand-picked", pass_share=None, notes=notes)
        labelled = replace(labelled, method=method)
    models, costs = (
        sorted({one.model for one in every if one.model}),
        [one.cost for one in every if one.cost is not None],
    )
    steady = sum(len({one.outcome for one in scores}) == 1 for scores in zip(*rounds, strict=True))
    authors = {sample.reply.model or "" for sample in labelled.samples}
    secrets = Secrets(judge.plan.environment())
    for secret in judge.plan.secrets:
        secrets.add(secret)
    return _record(
        store, labelled, items, bar, name=judge.name, fingerprint=fingerprint,
        check=secrets.redact(storable(judge.check)),
        suite=judge.plan.suite, siblings=list(judge.siblings), models=models,
        code=code_of(judge.check, Path(judge.plan.folder)), cost=sum(costs) if costs else None,
        repeats=len(rounds), consistency=wilson(steady, len(items)) if len(rounds) > 1 else None, aligned=aligned,
        family_warning=shared_family(models or [rounds[0][0].author], authors),
    )  # fmt: skip


async def validate_judge(
    store: Store,
    judge: "Judge",
    labelled: Labelled,
    bar: float = DEFAULT_BAR,
    repeats: int = 1,
    progress: "Progress" = None,
) -> Result:
    from passbar.checks.base import fingerprint
    from passbar.validation.running import score_samples

    aligned = any(one.aligned for one in validations(store, fingerprint(judge.check)))
    if aligned and labelled.split == "all":
        tested = labelled.only("test")
        note = "The judge was aligned on the train and dev splits, so only the test split counts."
        labelled = replace(tested, method=replace(tested.method, notes=[*tested.method.notes, note]))
    rounds = await score_samples(store, judge, labelled.samples, repeats, progress)
    return record_scores(store, judge, labelled, rounds, bar, aligned)
