"""Improving a rubric with examples from train. The best version is picked on dev, and tested once."""

from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from passbar.checks.base import VALUE_IS_DATA
from passbar.checks.judging import fence
from passbar.core.errors import PassbarError
from passbar.core.inert import without_tags
from passbar.core.intervals import Rate
from passbar.core.results import Sample
from passbar.review.labels import labels_of
from passbar.review.subjects import input_text
from passbar.scripting.templates import is_template
from passbar.store.database import Store
from passbar.validation.analysis import figures_of
from passbar.validation.judges import Judge
from passbar.validation.labelled import Labelled
from passbar.validation.records import DEFAULT_BAR, Item
from passbar.validation.running import Progress, score_samples
from passbar.validation.validating import Result, record_scores, with_verdicts

EXAMPLE_COUNTS = (2, 4, 8)
EXAMPLE_CHARS = 1200
HEADING = "Examples that have been labelled against this rubric. Draw the line where they do."


class Candidate(Struct, frozen=True):
    """A version of the rubric, and how it did on dev. No examples is the rubric as it is."""

    examples: int
    tpr: Rate | None
    tnr: Rate | None
    # The mean of the two, with a missing verdict counted as wrong.
    merit: float


class Alignment(NamedTuple):
    candidates: list[Candidate]
    chosen: Candidate
    # None when no version beat the rubric as it is. The test split is then left unseen.
    rubric: str | None
    result: Result | None
    sizes: dict[str, int]


def _example(item: Item, sample: Sample, note: str) -> str:
    def shown(name: str, text: str) -> str:
        # The rubric is a template, and other people's text must stay text in it.
        clipped = text if len(text) <= EXAMPLE_CHARS else f"{text[:EXAMPLE_CHARS]} [cut short]"
        return fence(name, without_tags(clipped))

    question = item.input or input_text(sample)
    parts = [
        question and shown("example-input", question),
        shown("example-output", sample.text),
        note and shown("why", note),
    ]
    return "\n".join([f"This one {'passes' if item.human else 'fails'}:", *filter(None, parts)])


def _examples(store: Store, items: Sequence[Item], samples: Sequence[Sample]) -> list[str]:
    """Fails and passes in turn. The judge's mistakes come first, as they teach most."""
    notes = labels_of(store, [item.subject for item in items if item.subject], ["note"])
    ranked = sorted(zip(items, samples, strict=True), key=lambda pair: pair[0].judge == pair[0].human)
    sides = ([pair for pair in ranked if pair[0].human is human] for human in (False, True))
    turns = filter(None, chain.from_iterable(zip_longest(*sides)))
    return [
        _example(item, sample, " ".join(one.answer for one in notes.get(item.subject, ()))) for item, sample in turns
    ]


def _with_examples(judge: Judge, examples: Sequence[str]) -> Judge:
    """As a suite loads it from a file, so that the fingerprint is the one that was tested."""
    rubric = "\n\n".join([judge.check.value.partition(HEADING)[0].strip(), HEADING, *examples])
    config = judge.check.config | ({VALUE_IS_DATA: True} if is_template(rubric) else {})
    return judge._replace(check=replace(judge.check, value=rubric, config=config))


def _only_labelled(labelled: Labelled) -> Labelled:
    kept = [pair for pair in zip(labelled.items, labelled.samples, strict=True) if pair[0].human is not None]
    return replace(labelled, items=[item for item, _ in kept], samples=[sample for _, sample in kept])


async def align(
    store: Store, judge: Judge, labelled: Labelled, bar: float = DEFAULT_BAR, progress: Progress = None
) -> Alignment:
    if not (judge.check.judge and isinstance(judge.check.value, str)) or judge.check.negate:
        raise PassbarError(
            "align adds examples to a rubric, so it needs an llm-rubric or g-eval check whose value is text."
        )
    labelled = _only_labelled(labelled)
    train, dev, test = labelled.only("train"), labelled.only("dev"), labelled.only("test")
    if len({item.human for item in dev.items}) < 2:
        raise PassbarError("the dev split needs both passes and fails to choose between rubrics. Label more outputs.")

    async def judged(version: Judge, part: Labelled) -> list[Item]:
        return with_verdicts(part.items, (await score_samples(store, version, part.samples, 1, progress))[0])

    examples = _examples(store, await judged(judge, train), train.samples)
    versions = {0: judge} | {len(some): _with_examples(judge, some) for some in (examples[:n] for n in EXAMPLE_COUNTS)}
    candidates = []
    for count, version in versions.items():
        items = await judged(version, dev)
        right = ([item.judge is human for item in items if item.human is human] for human in (True, False))
        figures = figures_of(items, dev.method)
        candidates.append(Candidate(count, figures.tpr, figures.tnr, sum(sum(one) / len(one) for one in right) / 2))
    # Of equals, the first is the shortest, and so the cheapest.
    chosen = max(candidates, key=lambda one: one.merit)
    sizes: dict[str, int] = {part.split: len(part.items) for part in (train, dev, test)}
    if not chosen.examples:
        return Alignment(candidates, chosen, None, None, sizes)
    best = versions[chosen.examples]
    rounds = await score_samples(store, best, test.samples, 1, progress)
    return Alignment(candidates, chosen, best.check.value, record_scores(store, best, test, rounds, bar, True), sizes)
