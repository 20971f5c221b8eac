"""A run's pass rate with a judge's errors allowed for. How the labels were drawn decides the estimator."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from weakref import WeakKeyDictionary

from passbar.core.errors import PassbarError
from passbar.core.intervals import Rate, repeated_rate
from passbar.core.results import Outcome, Run, walk_scores
from passbar.review.criteria import OVERALL, Schema
from passbar.review.labels import Label, labels_of
from passbar.review.queues import Queue, list_queues, queue_items, reached
from passbar.review.subjects import subject_of
from passbar.store.cells import read_cells
from passbar.store.database import Store
from passbar.store.runs import list_runs
from passbar.store.tables import Runs
from passbar.validation.analysis import CARRY_OVER, HAND_PICKED, HUMAN, ROGAN_GLADEN, STRATIFIED
from passbar.validation.estimators import UNKNOWN, combine_strata, rate_of, rogan_gladen
from passbar.validation.labelled import human_verdict, system_of
from passbar.validation.marks import drift_of
from passbar.validation.records import ColumnRate, Corrected, Validation
from passbar.validation.splits import split_of_sample
from passbar.validation.uses import Use

# The stratum of calls that failed. They stay in the denominator, and need no label to count as not passing.
NO_OUTPUT = "no output"
FEWEST_LABELS = 10
BORROWED = "The calibration is borrowed from another system, where a judge can err quite differently. Label this one."


class Output(NamedTuple):
    place: tuple[int, int]
    sample_id: str
    subject: str
    case: str
    verdict: str
    held_out: bool


ByColumn = dict[int, list[Output]]
# The viewer corrects a run at each look. Its labels change, and a finished run's outputs do not.
_last_read: WeakKeyDictionary[Store, tuple[tuple[str, float | None], dict[str, ByColumn]]] = WeakKeyDictionary()


def _finished_outputs(store: Store, run: Run, use: Use) -> ByColumn:
    key, last = (run.id, run.finished_at), _last_read.get(store)
    if last is None or last[0] != key or run.finished_at is None:
        last = _last_read[store] = key, {}
    if use.fingerprint not in last[1]:
        last[1][use.fingerprint] = outputs_of(store, run.id, use)
    return last[1][use.fingerprint]


def outputs_of(store: Store, run_id: str, use: Use) -> ByColumn:
    """By column, each output that the judge was to see."""
    found = defaultdict(list)
    for cell in read_cells(store, run_id):
        given = (one.outcome.value for one in walk_scores(cell.scores) if one.fingerprint == use.fingerprint)
        missed = (
            NO_OUTPUT
            for _, check in cell.case.walk_checks()
            if (check.type, check.value) == (use.check.type, use.check.value)
        )
        if verdict := next(missed if cell.sample.error else given, None):
            held_out = split_of_sample(cell.sample) == "test"
            found[cell.column].append(
                Output(
                    (cell.row, cell.column), cell.sample.id, subject_of(cell.sample), cell.case.key, verdict, held_out
                )
            )
    return dict(found)


def criterion_for(home: Store, use: Use, validation: Validation | None) -> str:
    if validation and validation.criterion:
        return validation.criterion
    return use.name if use.name in Schema(home).current else OVERALL.name


class Evidence:
    """What people have said about a run's outputs, and which of it is a fair sample."""

    def __init__(
        self, store: Store, home: Store, run: Run, use: Use, validation: Validation | None, criterion: str = ""
    ):
        self._home, self._use, self._run = home, use, run
        self.criterion = criterion or criterion_for(home, use, validation)
        self.outputs = _finished_outputs(store, run, use)
        # Labels that shaped the judge flatter it. The test split is a random part, so what is left stays fair.
        self.only_held_out = bool(validation and validation.aligned)
        subjects = (one.subject for some in self.outputs.values() for one in some)
        self._labels: dict[str, list[Label]] = labels_of(home, subjects, [self.criterion])
        is_pass_fail = Schema(home).get(self.criterion).kind == "pass-fail"
        verdicts = ((key, human_verdict([one.answer for one in given])) for key, given in self._labels.items())
        self.human = {key: verdict for key, verdict in verdicts if verdict is not None and is_pass_fail}
        self._runs = {run.id: self.outputs}
        self._queues = [queue for queue in list_queues(home) if self._is_fair(queue)] if self.human else []

    def _is_fair(self, queue: Queue) -> bool:
        sampling, population = queue.sampling, queue.sampling.population
        if sampling.method == "hand-picked" or population.filter or sampling.judge not in ("", self._use.fingerprint):
            return False
        alike = (
            run.plan_digest == self._run.plan_digest for run in list_runs(self._home, Runs.id == population.run_id)
        )
        return self.criterion in queue.criteria and (population.run_id == self._run.id or any(alike))

    def _reached(self, queue: Queue) -> Iterable[str]:
        """The samples in the part of the queue that is a fair draw."""
        items = queue_items(self._home, queue.name)
        subjects = [item.subject for item in items]
        own = {one.subject for some in self.outputs.values() for one in some}
        done = all(key in self._labels for key in own.intersection(subjects))
        return (item.sample_id for item in (items if done else items[: reached(queue.name, subjects, self._labels)]))

    def drawn(self, column: int) -> list[Output]:
        """The column's outputs that a random draw chose and people labelled."""
        outputs, places = self.outputs[column], set()
        for queue in self._queues:
            run_id = queue.sampling.population.run_id
            if run_id not in self._runs:
                self._runs[run_id] = outputs_of(self._home, run_id, self._use)
            source = self._runs[run_id].get(column, [])
            # A draw from another run serves if that run gave the very same outputs, and was drawn on the same verdicts.
            same = [(one.subject, queue.sampling.judge and one.verdict) for one in source] == [
                (one.subject, queue.sampling.judge and one.verdict) for one in outputs
            ]
            if same:
                fair = set(self._reached(queue))
                places |= {one.place for one in source if one.sample_id in fair}
        return [one for one in outputs if one.place in places and one.subject in self.human and self.usable(one)]

    def usable(self, output: Output) -> bool:
        return output.verdict != NO_OUTPUT and (output.held_out or not self.only_held_out)

    def tallies(self, column: int) -> dict[str, tuple[int, int]]:
        """For each verdict, how many of its drawn outputs people passed, and how many they labelled."""
        counts = Counter((one.verdict, self.human[one.subject]) for one in self.drawn(column))
        return {
            verdict: (counts[verdict, True], counts[verdict, True] + counts[verdict, False]) for verdict, _ in counts
        }


def _by_case(results: Iterable[tuple[str, bool]]) -> Rate:
    cases: dict[str, list[int]] = defaultdict(lambda: [0, 0])
    for case, passed in results:
        cases[case][0] += passed
        cases[case][1] += 1
    return repeated_rate(list(cases.values()))


def stratified(sizes: Mapping[str, int], tallies: Mapping[str, tuple[float, int]], cases: int) -> Rate:
    known = {NO_OUTPUT: Rate(0, 0, 0)}
    rates = (known.get(verdict) or rate_of(*tallies.get(verdict, (0, 0))) or UNKNOWN for verdict in sizes)
    return combine_strata(zip(sizes.values(), rates, strict=True), cases)


def _from_validation(outputs: list[Output], validation: Validation | None, system: str) -> Corrected:
    if validation is None or validation.method.provisional:
        return Corrected(note="no output has been labelled at random.")
    if validation.method.sampling not in ("random", "balanced"):
        why = {
            "hand-picked": HAND_PICKED,
            "by-verdict": "labels that were drawn by verdict hold only for their own run.",
        }
        unknown = "it is not known how its labels were chosen. Validate it with --sampling."
        return Corrected(note=why.get(validation.method.sampling, unknown))
    decided = [one for one in outputs if one.verdict in (Outcome.PASS, Outcome.FAIL)]
    cases, labels = len({one.case for one in decided}), validation.findings.confusion
    if not decided:
        return Corrected(note="the judge gave no verdict.")
    try:
        rate = rogan_gladen(labels, cases * sum(one.verdict == Outcome.PASS for one in decided) / len(decided), cases)
    except PassbarError as error:
        return Corrected(note=str(error))
    # An output with no verdict could be good or bad, and a failed call is no pass.
    share = len(decided) / len(outputs)
    unsure = sum(one.verdict == Outcome.ERROR for one in outputs) / len(outputs)
    rate = Rate(rate.value * (share + unsure), rate.low * share, rate.high * share + unsure)
    borrowed = system not in validation.systems
    return Corrected(rate, ROGAN_GLADEN, labels.n, borrowed, BORROWED if borrowed else CARRY_OVER)


def _correct(evidence: Evidence, column: int, validation: Validation | None, system: str) -> Corrected:
    outputs = evidence.outputs[column]
    answered = [one for one in outputs if one.verdict != NO_OUTPUT]
    if answered and all(one.subject in evidence.human for one in answered):
        results = ((one.case, one.verdict != NO_OUTPUT and evidence.human[one.subject]) for one in outputs)
        return Corrected(_by_case(results), HUMAN, len(answered))
    tallies = evidence.tallies(column)
    if (labels := sum(count for _, count in tallies.values())) >= FEWEST_LABELS:
        rate = stratified(Counter(one.verdict for one in outputs), tallies, len({one.case for one in outputs}))
        return Corrected(rate, STRATIFIED, labels)
    return _from_validation(outputs, validation, system)


def correct_run(
    store: Store, home: Store, run: Run, use: Use, validation: Validation | None, criterion: str = ""
) -> list[ColumnRate]:
    """`validation` is of this very fingerprint. Labels on the run's own outputs are used before it is."""
    evidence = Evidence(store, home, run, use, validation, criterion)
    # Its rates were measured on another model, or on another question.
    outdated = validation and (drift_of(use, validation) or (criterion and validation.criterion not in ("", criterion)))
    return [
        ColumnRate(
            column, run.column_names()[column], len(outputs),
            _by_case((one.case, one.verdict == Outcome.PASS) for one in outputs),
            _correct(evidence, column, None if outdated else validation, system_of(run.targets[column])),
        )
        for column, outputs in sorted(evidence.outputs.items())
    ]  # fmt: skip
