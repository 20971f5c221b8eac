"""What a comparison finds, and the rule that names the change in one case."""

from dataclasses import dataclass
from enum import StrEnum

from msgspec import Struct

from passbar.comparison.paired import PairedTest, fails_more_often
from passbar.comparison.side import Column, Entry, Facts, Result, Side
from passbar.core.results import Counts


class Kind(StrEnum):
    """In the order that reports show them. An error says nothing about an answer, so it has kinds of its own."""

    REGRESSED = "regressed"
    ERRORED = "errored"
    EDITED = "edited"
    ADDED = "added"
    FLAKY = "flaky"
    FIXED = "fixed"
    RECOVERED = "recovered"
    REMOVED = "removed"


class Change(Struct, gc=False):
    """One case in one column. The fields of a side that lacks it are None."""

    kind: Kind
    # As in the later run, unless it was removed.
    case: Entry
    column: str
    before_column: int | None
    after_column: int | None
    before: Result | None
    after: Result | None
    # Any of "inputs", "judge", "checks" and "scoring".
    edits: tuple[str, ...] = ()
    title: str = ""


class Shift(Struct, frozen=True):
    before: float
    after: float


class ColumnPair(Struct):
    """Two columns side by side. Every figure covers only the cases that both ran."""

    before_index: int
    after_index: int
    before: Column
    after: Column
    before_counts: Counts
    after_counts: Counts
    # None when no case has a verdict on both sides.
    test: PairedTest | None
    # Cases that the test leaves out, because they were edited or one side has only errors.
    left_out: int
    # The mean cost of a result and the median latency. None where unknown.
    cost: Shift | None
    latency_ms: Shift | None

    @property
    def name(self) -> str:
        return self.after.name if self.before.name == self.after.name else f"{self.before.name} → {self.after.name}"


@dataclass
class Comparison:
    before: Side
    after: Side
    columns: list[ColumnPair]
    # Every kind is a key. In each list, results that do not pass come first, mandatory ones ahead.
    changes: dict[Kind, list[Change]]
    # Sentences on what differs in the prompts, models, judges and checks, and on how columns were paired.
    setup: list[str]
    unchanged: int
    # Among the unchanged: results that fail on both sides.
    still_failing: int
    # Results of the earlier run that a filtered or unfinished later run did not reach.
    not_run: int

    @property
    def lost(self) -> int:
        """Results that passed, and that now error."""
        return sum(bool(change.before and change.before.passed) for change in self.changes[Kind.ERRORED])

    @property
    def worse(self) -> bool:
        return bool(self.changes[Kind.REGRESSED] or self.lost)


def edits_between(before: Facts, after: Facts) -> tuple[str, ...]:
    edits = ["inputs"] if before.inputs != after.inputs else []
    if before.judges and after.judges and before.judges != after.judges:
        edits.append("judge")
    elif sorted(before.checks) != sorted(after.checks):
        edits.append("checks")
    return (*edits, "scoring") if before.scoring != after.scoring else tuple(edits)


def got_worse(before: Result, after: Result) -> bool:
    """A case that always passed may not fail at all. A flaky one must fail every try, or clearly more often."""
    if not (before.passed and after.failed):
        return False
    if not before.failed or (not after.passed and after.failed >= before.decided):
        return True
    return fails_more_often(before.passed, before.failed, after.passed, after.failed)


def classify(before: Result, after: Result) -> Kind | None:
    """For a case that was not edited. None is no change."""
    if got_worse(before, after) or (after.failed and before.unchecked == before.total):
        return Kind.REGRESSED
    if after.errors:
        return Kind.ERRORED if after.errors * before.total > before.errors * after.total else None
    # One lucky try does not fix a case that passed now and then anyway.
    if before.failed and after.passed and not after.failed and (not before.passed or after.passed >= before.decided):
        return Kind.FIXED
    if before.errors and not (before.failed and after.failed):
        return Kind.RECOVERED
    return Kind.FLAKY if before.flaky or after.flaky else None
