"""Dataset cases from outputs and what people said about them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from peewee import chunked

from passbar.core.plan import Case, Check
from passbar.core.results import Outcome, Run, Sample
from passbar.core.text import plural
from passbar.datasets.case import EXPECTED_VARIABLE, HISTORY_KEY, DatasetCase
from passbar.review.criteria import OVERALL, Schema
from passbar.review.drafts import assertion_for
from passbar.review.failure_modes import failure_modes
from passbar.review.labels import labels_of
from passbar.review.queues import Pool
from passbar.review.subjects import RUN, TRACE, subject_of
from passbar.store.cells import read_cells
from passbar.store.database import KEYS_PER_QUERY, Store
from passbar.store.labels import read_samples, sources_of


class _Output(NamedTuple):
    subject: str
    sample: Sample
    sources: list[str]
    # The case that it answered, while its run is at hand.
    case: Case = Case()


class Harvest:
    """An output becomes the expected one only if someone passed it and nobody failed it, on any criterion.

    A case is guarded by the assertion of each criterion that it was labelled on, so what failed must be fixed and
    what passed must stay so.
    """

    def __init__(self, store: Store, only: Outcome | None = None, input_name: str = "") -> None:
        """`only` keeps outputs that people passed, or failed. `input_name` is the variable for a trace's input."""
        self._store, self._only, self._input_name = store, only, input_name.strip()
        self._criteria = {name: one for name, one in Schema(store).current.items() if one.kind == "pass-fail"}
        # Traces that hold no user input, and so cannot be asked again.
        self.without_input = 0
        self._modes: dict[str, list[str]] = {}
        for mode in failure_modes(store):
            for subject in [] if mode.suggested_by else mode.subjects:
                self._modes.setdefault(subject, []).append(mode.name)

    def from_traces(self, pool: Pool) -> Iterator[DatasetCase]:
        for some in chunked(pool.sample_ids, KEYS_PER_QUERY):
            yield from self._cases([_Output(sample.id, sample, [source]) for sample, source in pool.load(some)])

    def from_run(self, run: Run, pool: Pool) -> Iterator[DatasetCase]:
        wanted = set(pool.sample_ids)
        for cells in chunked((c for c in read_cells(self._store, run.id) if c.sample.id in wanted), KEYS_PER_QUERY):
            yield from self._cases([_Output(subject_of(c.sample), c.sample, [RUN + run.id], c.case) for c in cells])

    def from_labelled(self, subjects: Iterable[str]) -> Iterator[DatasetCase]:
        """Subjects that nobody has labelled are left out."""
        for some in chunked(dict.fromkeys(subjects), KEYS_PER_QUERY):
            labelled = labels_of(self._store, some)
            samples, sources = read_samples(self._store, labelled), sources_of(self._store, labelled)
            yield from self._cases([_Output(key, samples[key], sources[key]) for key in some if key in samples])

    def _cases(self, outputs: Sequence[_Output]) -> Iterator[DatasetCase]:
        labels = labels_of(self._store, [output.subject for output in outputs], self._criteria)
        for subject, sample, sources, case in outputs:
            given = labels.get(subject, [])
            failures = [label.criterion for label in given if label.answer == Outcome.FAIL]
            failures += self._modes.get(subject, [])
            verdict = Outcome.FAIL if failures else Outcome.PASS if given else None
            if self._only not in (None, verdict):
                continue
            variables = dict(case.vars or sample.vars)
            if sources[0].startswith(TRACE):
                if not variables.get("input"):
                    self.without_input += 1
                    continue
                # What the app retrieved is part of its answer, and would keep equal questions from merging.
                variables = {self._input_name or "input": variables["input"]}
            written = variables.pop(EXPECTED_VARIABLE) if isinstance(variables.get(EXPECTED_VARIABLE), str) else None
            text = sample.text if sample.error is None else ""
            expected = written or (text if verdict == Outcome.PASS and text else None)
            failed = [text] if failures and text else []
            names = sorted({label.criterion for label in given}.union(failures) & self._criteria.keys())
            guards = [check for name in names if (check := assertion_for(self._criteria[name], variables))]
            checks = [check for check in case.checks[case.origin.inherited :] if check.metric not in names]
            extra: dict[str, Any] = {} if case.threshold is None else {"threshold": case.threshold}
            if case.transform:
                extra["options"] = {"transform": str(case.transform)}
            yield DatasetCase(
                variables,
                None if expected in failed else expected,
                case.id,
                case.description,
                checks=list(map(_as_written, checks)),
                guards=guards,
                metadata={key: value for key, value in case.metadata.items() if key != HISTORY_KEY},
                extra=extra,
                sources=sources,
                failure_modes=sorted(set(failures) - {OVERALL.name}),
                failed_outputs=failed,
            )


def _as_written(check: Check) -> dict[str, Any]:
    """The judge is left to the suite that runs the case, since its settings may hold a key."""
    keys = {
        "type": check.name,
        "value": str(check.script) if check.script else check.value,
        "threshold": check.threshold,
        "weight": None if check.weight == 1 else check.weight,
        "metric": check.metric,
        "config": check.config or None,
        "transform": check.transform and str(check.transform),
        "rubricPrompt": check.judge_prompt,
        "assert": list(map(_as_written, check.children)) or None,
    }
    return {key: value for key, value in keys.items() if value is not None}


def unguarded_warning(cases: Iterable[DatasetCase]) -> str:
    """A sentence about the cases whose failure no check would notice, or nothing."""
    failed = (case for case in cases if case.failed_outputs and not case.checks)
    guarded = {case.key: any(guard["metric"] in case.failure_modes for guard in case.guards) for case in failed}
    if not (count := list(guarded.values()).count(False)):
        return ""
    return (
        f"No check looks for the failure in {plural(count, 'case')}. Make its failure mode a criterion, and add again."
    )
