"""Outputs with their labels, ready for a judge, and how to read them from the store."""

from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from passbar.core.errors import PassbarError
from passbar.core.hashing import digest
from passbar.core.plan import Target
from passbar.core.results import Sample
from passbar.core.text import plural
from passbar.review.criteria import Criterion
from passbar.review.labels import LabelledSample, labelled_samples
from passbar.review.queues import Queue, find_queue, list_queues, queue_subjects
from passbar.review.subjects import input_text
from passbar.store.database import Store
from passbar.store.runs import list_runs
from passbar.store.tables import Runs
from passbar.validation.answers import Words, majority, people_of
from passbar.validation.records import Item, Method, Sampling, Split
from passbar.validation.splits import split_of_sample


class Labelled(Struct, kw_only=True):
    description: str
    items: list[Item]
    # One for each item, or none when a file already holds the verdicts.
    samples: list[Sample] = []
    method: Method
    criterion: str = ""
    systems: list[str] = []
    # The judge within whose verdicts some of the labels were drawn.
    drawn_by: str = ""
    split: Split = "all"

    def only(self, split: Split) -> "Labelled":
        if split == "all" or not self.samples:
            return self
        kept = [pair for pair in zip(self.items, self.samples, strict=True) if split_of_sample(pair[1]) == split]
        if not kept:
            raise PassbarError(f"none of the {plural(len(self.items), 'labelled output')} is in the {split} split.")
        return replace(self, items=[item for item, _ in kept], samples=[sample for _, sample in kept], split=split)


def system_of(target: Target) -> str:
    return digest([target.provider.identity, target.prompt.template, target.prompt.script])[:16]


def human_verdict(answers: Collection[str]) -> bool | None:
    """For stored pass-fail answers. A tie is None."""
    return majority([answer == "pass" for answer in answers])


def with_text(item: Item, samples: Mapping[str, Sample]) -> Item:
    """A stored output's text is not kept with its validation, so it is added for showing."""
    sample = samples.get(item.subject)
    return replace(item, input=input_text(sample), output=sample.text) if sample else item


def midpoint_note(threshold: float) -> str:
    return f"a human score of {threshold:g} or more was taken as a pass. Choose with --human-threshold"


def _item(labelled: LabelledSample, criterion: Criterion, threshold: float) -> Item:
    answers, sample = labelled.answers(criterion.name).values(), labelled.sample
    item = Item(subject=sample.id, length=len(sample.text), group=sample.reply.model or "")
    if criterion.kind == "number":
        item.human_score = sum(map(float, answers)) / len(answers)
        item.human = item.human_score >= threshold
    else:
        item.human = human_verdict(answers)
    return item


def _origin(labelled: LabelledSample, members: Mapping[str, Collection[str]]) -> str:
    """The queue that drew an output, if any did. That holds even if its label was changed later, outside the queue."""
    likely = (*(label.queue for label in labelled.labels), *members)
    return next((name for name in likely if labelled.sample.id in members.get(name, ())), "")


def _sampling(queues: Sequence[Queue | None]) -> tuple[Sampling, Queue | None]:
    """How the labels were chosen, all queues together, and the latest queue that was drawn by verdict."""
    drawn = [queue for queue in queues if queue and queue.sampling.method != "hand-picked"]
    by_verdict = sorted((queue for queue in drawn if queue.sampling.judge), key=lambda queue: queue.created_at)
    if len(drawn) < len(queues) or any("outcome" in queue.sampling.population.filter for queue in drawn):
        return "hand-picked", None
    if len({queue.sampling.judge for queue in by_verdict}) > 1:
        return "hand-picked", None
    return ("by-verdict", by_verdict[-1]) if by_verdict else ("random", None)


def _systems(store: Store, queues: Sequence[Queue | None]) -> list[str]:
    populations = [queue.sampling.population for queue in queues if queue]
    return sorted({
        system_of(target)
        for population in populations
        for run in list_runs(store, Runs.id == population.run_id)
        for column, target in enumerate(run.targets)
        if population.column in (None, column)
    })  # fmt: skip


def from_store(
    store: Store, criterion: Criterion, queue: str | None = None, threshold: float | None = None
) -> Labelled:
    if criterion.kind not in ("pass-fail", "number"):
        raise PassbarError(f'"{criterion.name}" takes {criterion.scale}. A judge needs pass or fail, or a number.')
    known = {one.name: one for one in ([find_queue(store, queue)] if queue else list_queues(store))}
    members = {name: set(queue_subjects(store, name)) for name in known}
    found = list(labelled_samples(store, criterion.name, members[queue] if queue else None))
    found = sorted((one for one in found if not one.sample.error), key=lambda one: one.sample.id)
    if not found:
        advice = "`passbar queue create` draws outputs to label, and --labels reads a file."
        raise PassbarError(f'no output has a label for "{criterion.name}" yet. {advice}')
    answers, provisional = [one.answers(criterion.name) for one in found], ""
    if criterion.kind == "number" and threshold is None:
        scores = [float(answer) for given in answers for answer in given.values()]
        low, high = criterion.low, criterion.high
        threshold = ((min(scores) if low is None else low) + (max(scores) if high is None else high)) / 2
        provisional = midpoint_note(threshold)
    pairs = [(_item(one, criterion, threshold or 0), one.sample) for one in found]
    settled = [pair for pair in pairs if pair[0].human is not None]
    if not settled:
        raise PassbarError(f'people are evenly split on every output for "{criterion.name}". Settle those first.')
    if len({item.group for item, _ in settled}) < 2:
        for item, _ in settled:
            item.group = ""
    origins = {_origin(one, members) for one in found}
    queues = [known.get(name) for name in origins]
    sampling, by_verdict = _sampling(queues)
    verdicts = by_verdict.sampling.verdicts if by_verdict else {}
    decided = verdicts.get("pass", 0) + verdicts.get("fail", 0)
    columns = {person: [given.get(person, "") for given in answers] for person in sorted(set().union(*answers))}
    method = Method(
        sampling=sampling, pass_share=verdicts.get("pass", 0) / decided if decided else None, provisional=provisional,
        people=people_of(columns, Words(), criterion.kind == "number"), disputed=len(pairs) - len(settled),
    )  # fmt: skip
    return Labelled(
        description=criterion.name + (f" in the queue {queue}" if queue else ""), criterion=criterion.name,
        items=[item for item, _ in settled], samples=[sample for _, sample in settled], method=method,
        systems=_systems(store, queues), drawn_by=by_verdict.sampling.judge if by_verdict else "",
    )  # fmt: skip
