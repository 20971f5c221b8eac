"""Train, dev and test. An output's split follows from its inputs alone, so no new or changed label ever moves it."""

from passbar.core.hashing import digest
from passbar.core.results import Sample
from passbar.validation.records import Split

FILE_ROW = "row-"


def split_of(key: object) -> Split:
    place = int(digest(["split", key])[:8], 16) / 16**8
    return "train" if place < 0.2 else "dev" if place < 0.6 else "test"


def split_of_sample(sample: Sample) -> Split:
    """Answers to one question share a split, so that none is an example for another."""
    # A file's other columns, such as notes, get edited, so its rows go by their input or else their output.
    inputs = None if sample.id.startswith(FILE_ROW) else sample.vars
    return split_of(inputs or sample.prompt.strip() or sample.text.strip())
