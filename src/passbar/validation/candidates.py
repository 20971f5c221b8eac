"""Two or more models for one judge, held to the same labels."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from passbar.comparison.paired import PairedTest, holm, paired_test
from passbar.core.intervals import Rate
from passbar.validation.records import Status
from passbar.validation.validating import Result


class Contender(Struct):
    grader: str
    fingerprint: str
    models: list[str]
    status: Status
    n: int
    no_verdict: int
    tpr: Rate | None
    tnr: Rate | None
    kappa: float | None
    cost: float | None
    cost_per_1000: float | None
    # Against the first, on whether each verdict matches the label.
    against_first: PairedTest | None


def compare_candidates(graders: Sequence[str], results: Sequence[Result]) -> list[Contender]:
    # By row or subject: a candidate that was aligned is held to the test split only.
    right = [{(i.row, i.subject): i.judge == i.human for i in one.items if i.human is not None} for one in results]
    changes = (Counter(float(other[key] - right[0][key]) for key in other.keys() & right[0]) for other in right[1:])
    tests = [paired_test(counts) for counts in changes]
    for test, adjusted in zip(tests, holm([test.p for test in tests]), strict=True):
        test.p = adjusted
    contenders = []
    for grader, (validation, items), against in zip(graders, results, [None, *tests], strict=True):
        found, cost = validation.findings, validation.cost
        contenders.append(Contender(
            grader, validation.fingerprint, validation.models, found.status, found.n, found.no_verdict, found.tpr,
            found.tnr, found.kappa, cost, None if cost is None else cost * 1000 / len(items), against,
        ))  # fmt: skip
    return contenders
