"""What stored results say about a check."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from passbar.audit.subject import Subject
from passbar.checks.base import fingerprint
from passbar.core.findings import Finding
from passbar.core.plan import Case, Plan
from passbar.core.results import Cell, Outcome, Run, Sample
from passbar.core.text import plural, quoted
from passbar.review.labels import labels_of
from passbar.review.subjects import subject_of
from passbar.store.cells import read_cells
from passbar.store.database import Store
from passbar.store.runs import list_runs
from passbar.store.tables import Cells

RECENT_RUNS = 20
# More cells of one case than this add nothing but memory.
CELLS_PER_CASE = 12


def _cells_by_case(
    store: Store, run: Run | None, keys: Sequence[str], with_samples: bool = True
) -> dict[str, list[Cell]]:
    found: dict[str, list[Cell]] = defaultdict(list)
    chosen = [Cells.case_key.in_(keys)] if keys else []
    for cell in read_cells(store, run.id, *chosen) if run else ():
        if len(found[cell.case.key]) < CELLS_PER_CASE:
            found[cell.case.key].append(cell if with_samples else replace(cell, sample=Sample(cell.sample.id, {})))
    return found


def _templates(run: Run) -> list[str]:
    return [target.prompt.template for target in run.targets]


class History:
    """A suite's latest run and the one before it: all of their cases, or those with these `keys`."""

    def __init__(self, plan: Plan, store: Store, latest: Run | None = None, keys: Sequence[str] = ()) -> None:
        self.runs = [run for run in list_runs(store, suite=plan.suite, limit=RECENT_RUNS) if run.complete]
        self.latest = latest or next(iter(self.runs), None)
        self._before = next((run for run in self.runs if self.latest and run.started_at < self.latest.started_at), None)
        self._cells = _cells_by_case(store, self.latest, keys)
        # Only its outcomes are compared, and its texts would double the memory.
        self._earlier = _cells_by_case(store, self._before, keys, with_samples=False)
        subjects = [subject_of(cell.sample) for cells in self._cells.values() for cell in cells]
        self._labels = labels_of(store, subjects)
        self._regressed = [
            cell
            for cells in self._cells.values()
            for cell in cells
            if cell.outcome is Outcome.FAIL
            and (earlier := self._earlier_form(cell))
            and earlier.outcome is Outcome.PASS
        ]

    def cells_of(self, case: Case) -> list[Cell]:
        """Only outputs for these very inputs are evidence."""
        return [cell for cell in self._cells.get(case.key, ()) if cell.case.vars == case.vars]

    def _earlier_form(self, cell: Cell) -> Cell | None:
        alike = (
            one
            for one in self._earlier.get(cell.case.key, ())
            if (one.column, one.repeat) == (cell.column, cell.repeat)
        )
        return next((one for one in alike if one.case.expectations() == cell.case.expectations()), None)

    def findings(self, subject: Subject) -> Iterator[Finding]:
        always_fails = None if self.passed_before_the_prompt_changed(subject) else _always_fails(subject)
        yield from filter(None, (self._disagrees(subject), always_fails, self._turned_green(subject)))

    def passed_before_the_prompt_changed(self, subject: Subject) -> str | None:
        """The run in which the check last passed, if the prompts have been edited since."""
        if not (self.latest and self._before) or _templates(self.latest) == _templates(self._before):
            return None
        passed = (
            one.fingerprint == score.fingerprint and one.outcome is Outcome.PASS
            for cell, score in subject.stored_scores()
            if (earlier := self._earlier_form(cell))
            for one in earlier.scores
        )
        return self._before.id if not subject.has_passed and any(passed) else None

    def _turned_green(self, subject: Subject) -> Finding | None:
        others = {cell.case.title for cell in self._regressed if cell.case.key != subject.setting.case.key}
        for cell, score in subject.stored_scores() if others else ():
            earlier = self._earlier_form(cell)
            was = [one.outcome for one in earlier.scores if one.fingerprint == score.fingerprint] if earlier else []
            if score.outcome is Outcome.PASS and was == [Outcome.FAIL]:
                assert self.latest and self._before
                return Finding(
                    kind="green-on-regression",
                    severity="warning",
                    diagnosis="This check turned green while other cases regressed, so it may reward the fault.",
                    evidence=f"From run {self._before.id} to {self.latest.id} it went from fail to pass, "
                    f"while {plural(len(others), 'case')} went from pass to fail, such as {quoted(min(others))}.",
                    fix=f"Read its new output, {quoted(cell.sample.text, 100)}, and ask whether it deserves to pass.",
                )
        return None

    def _disagrees(self, subject: Subject) -> Finding | None:
        for cell, score in subject.stored_scores():
            given = self._labels.get(subject_of(cell.sample), ()) if self._labels else ()
            # An output that fails on any criterion is a bad one.
            label = min(
                (one for one in given if one.answer in ("fail", "pass")), key=lambda one: one.answer, default=None
            )
            if label is None or label.answer == cell.outcome or score.outcome is not cell.outcome:
                continue
            # When every check passed a bad output, none is more at fault than the next, so the last one carries it.
            if label.answer == Outcome.PASS or subject.position == len(subject.setting.case.checks) - 1:
                missed = label.answer == Outcome.FAIL
                return Finding(
                    kind="disagrees-with-label",
                    severity="warning",
                    diagnosis="This test passed an output that a person failed."
                    if missed
                    else "This check failed an output that a person passed.",
                    evidence=f"{label.person} labelled {quoted(cell.sample.text, 100)} "
                    f"{label.answer} for {label.criterion}.",
                    fix="Add a check for what the person saw." if missed else "Correct the check, or the label.",
                )
        return None


def _always_fails(subject: Subject) -> Finding | None:
    stored = list(subject.stored_scores())
    if not stored or any(score.outcome is not Outcome.FAIL for _, score in stored) or not subject.decisive:
        return None
    siblings = [one for cell, _ in stored for one in cell.scores if one.fingerprint != fingerprint(subject.check)]
    columns = len({cell.column for cell, _ in stored})
    if any(one.outcome is not Outcome.PASS for one in siblings) or (not siblings and columns < 2):
        return None
    where = f"on all {columns} columns" if columns > 1 else "on the only column"
    return Finding(
        kind="always-fails",
        severity="warning",
        diagnosis=f"This check fails {where}" + (", while the test's other checks pass." if siblings else "."),
        evidence=f"{stored[0][1].reason[:200].rstrip('.')}. The output was {quoted(stored[0][0].sample.text, 120)}.",
        fix="If that output is right, the check is wrong. If it is not, the check has found a real fault.",
    )
