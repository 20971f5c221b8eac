"""What a label is attached to.

A trace is its own subject. A cell's subject is a copy of its sample, named by its inputs and output, so the label
applies wherever those come up again and outlives the run.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from passbar.core.errors import PassbarError
from passbar.core.hashing import digest
from passbar.core.results import Sample
from passbar.core.text import as_text
from passbar.core.traces import canonical_id
from passbar.datasets.case import TRACE
from passbar.store.database import Store
from passbar.store.labels import save_subjects, sources_of, subjects_starting

_COPY = "out-"


def subject_of(sample: Sample) -> str:
    """The subject of a sample from a run."""
    # A call's id is new every time.
    calls = [call.get("function") for call in sample.reply.tool_calls]
    return _COPY + digest([sample.vars or sample.prompt, sample.text, calls, sample.error])[:24]


def is_trace(subject: str) -> bool:
    return not subject.startswith(_COPY)


def subject_named(store: Store, typed: str) -> str:
    """The queued or labelled output that an id names: whole, by its start, or as an imported file had it."""
    found = list(sources_of(store, [typed, canonical_id(typed)])) or subjects_starting(store, typed.strip().lower())
    if len(found) != 1:
        trouble = "more than one output's id starts with" if found else "no labelled output has the id"
        raise PassbarError(f'{trouble} "{typed}". `passbar labels list` shows the ids.')
    return found[0]


def input_text(sample: Sample, brief: bool = False) -> str:
    """`brief` leaves out what a trace retrieved."""
    if brief and is_trace(sample.id):
        return sample.prompt
    if len(sample.vars) == 1:
        return as_text(*sample.vars.values())
    return "\n".join(f"{name}: {as_text(value)}" for name, value in sample.vars.items()) or sample.prompt


def keep_subjects(store: Store, samples: Sequence[tuple[Sample, str]]) -> list[str]:
    """Make these samples, each given with its source, ready for labels. Returns their subjects."""
    kept = [(s if source.startswith(TRACE) else replace(s, id=subject_of(s)), source) for s, source in samples]
    save_subjects(store, kept)
    return [sample.id for sample, _ in kept]
