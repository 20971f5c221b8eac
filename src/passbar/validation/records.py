"""What a validation is made of, and what is kept of it."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from passbar.core.intervals import Rate
from passbar.core.plan import Check
from passbar.validation.estimators import Confusion

Sampling = Literal["random", "by-verdict", "balanced", "hand-picked", "unknown"]
Status = Literal["validated", "failed", "inconclusive"]
Split = Literal["all", "train", "dev", "test"]
# The least TPR and TNR of a validated judge.
DEFAULT_BAR = 0.8


class Item(Struct, omit_defaults=True, gc=False):
    """One output, with what people and the judge made of it. None is no label, or no verdict."""

    # The row's number in a file, or else the subject in the store.
    row: int = 0
    subject: str = ""
    human: bool | None = None
    judge: bool | None = None
    human_score: float | None = None
    score: float | None = None
    reason: str = ""
    group: str = ""
    case: str = ""
    length: int | None = None
    # Only for a row of a file. A subject's text stays in one place, so that deleting it deletes it.
    input: str = ""
    output: str = ""
    # Set once someone who has seen the judge's verdict gives it a new label.
    first_label: bool | None = None

    @property
    def relabelled(self) -> bool:
        return self.first_label is not None and self.first_label != self.human

    @property
    def cell(self) -> str:
        if self.human is None or self.judge is None:
            return "unlabelled" if self.human is None else "no_verdict"
        return ("tp" if self.human else "fp") if self.judge else "fn" if self.human else "tn"


def scores_by_label(items: Sequence[Item]) -> tuple[list[float], list[float]]:
    """The judge's scores for what people passed, and for what they failed."""
    good, bad = ([i.score for i in items if i.human is human and i.score is not None] for human in (True, False))
    return good, bad


class People(Struct, frozen=True):
    """How well two labellers agree."""

    names: tuple[str, str]
    shared: int
    disagreements: int
    agreed: Rate
    kappa: float | None = None
    # On the answers as they were typed, where those have more classes than pass and fail.
    kappa_as_typed: float | None = None
    spearman: float | None = None


class Method(Struct, frozen=True, kw_only=True):
    """What the figures depend on besides the items."""

    sampling: Sampling = "unknown"
    # For labels that were drawn within each verdict: the judge's pass rate on everything they were drawn from.
    pass_share: float | None = None
    bar: float = DEFAULT_BAR
    people: list[People] = []
    people_by_group: dict[str, list[People]] = {}
    disputed: int = 0
    # Why these items can show how the judge does, but cannot validate it.
    provisional: str = ""
    notes: list[str] = []


class Corrected(Struct, frozen=True):
    """`rate` is None when the labels support none, and `note` then says why."""

    rate: Rate | None = None
    method: str = ""
    labels: int = 0
    borrowed: bool = False
    note: str = ""


class Graded(Struct, frozen=True):
    n: int
    spearman: float | None
    kendall: float | None
    human_mean: float
    judge_mean: float
    suggested_cutoff: float | None = None
    tpr_at_cutoff: Rate | None = None
    tnr_at_cutoff: Rate | None = None


class LengthBand(Struct, frozen=True):
    human: Literal["pass", "fail"]
    shortest: int
    longest: int
    n: int
    wrong: Rate


class Figures(Struct, kw_only=True):
    """`n` counts the items that have both a label and a verdict."""

    n: int
    tp: int
    fn: int
    fp: int
    tn: int
    no_verdict: int
    tpr: Rate | None
    tnr: Rate | None
    kappa: float | None
    unlabelled: int
    human_rate: Rate | None
    judge_rate: Rate | None
    corrected: Corrected
    graded: Graded | None
    people: list[People]

    @property
    def confusion(self) -> Confusion:
        return Confusion(self.tp, self.fn, self.fp, self.tn)


class Paired(Struct, frozen=True):
    up: int
    down: int
    p: float
    # Adjusted for the number of pairs of groups.
    p_holm: float


class GroupPair(Struct, frozen=True):
    before: str
    after: str
    human: Paired
    judge: Paired
    # People and the judge each find a difference, in opposite directions.
    reversed: bool
    corrected_difference: Rate | None


class Findings(Figures, kw_only=True):
    status: Status
    reason: str
    # Doubts about the labels. They are shown before any figure.
    warnings: list[str]
    labels_needed: int
    relabelled: int
    lengths: list[LengthBand]
    biases: list[str]
    groups: dict[str, Figures]
    pairs: list[GroupPair]


class Validation(Struct, kw_only=True):
    id: str
    created_at: float
    name: str
    fingerprint: str
    # None when the verdicts were read from a file.
    check: Check | None = None
    suite: str = ""
    # The suite's other judges at the time, none of which is a later version of this one.
    siblings: list[str] = []
    models: list[str] = []
    # A hash of the judge's file, for one that is a script.
    code: str = ""
    # A file and its column, or a criterion in the store.
    labels: str
    criterion: str = ""
    # The targets whose outputs were labelled.
    systems: list[str] = []
    split: Split = "all"
    # How often this judge, in any version, had already been scored on the test split of these labels.
    earlier_tests: int = 0
    # Whether the train and dev splits shaped the judge.
    aligned: bool = False
    cost: float | None = None
    repeats: int = 1
    # The share of outputs that got one verdict in every repeat.
    consistency: Rate | None = None
    family_warning: str = ""
    method: Method
    findings: Findings


class ColumnRate(Struct, frozen=True):
    """One judge's pass rate on one column of a run, as judged and as corrected."""

    column: int
    name: str
    outputs: int
    judged: Rate
    corrected: Corrected
