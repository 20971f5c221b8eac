"""Dataset cases from outputs and what people said about them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from peewee import chunked

from passbar.core.plan import Case, Check
from passbar.core.results import Cell, Outcome, Run, Sample
from passbar.core.text import plural
from passbar.core.traces import Turn
from passbar.datasets.case import EXPECTED_VARIABLE, HISTORY_KEY, RUN, TRACE, DatasetCase
from passbar.datasets.versions import history
from passbar.engine.memory import CONVERSATION
from passbar.review.criteria import OVERALL, Schema
from passbar.review.drafts import assertion_for
from passbar.review.failure_modes import modes_by_subject
from passbar.review.labels import labels_of
from passbar.review.queues import Pool
from passbar.review.subjects import subject_of
from passbar.store.cells import read_cells
from passbar.store.database import KEYS_PER_QUERY, Store
from passbar.store.labels import read_samples, sources_of
from passbar.store.runs import list_runs
from passbar.store.tables import Runs
from passbar.traces.reading import read_details

_CONTINUING = f"Earlier turns are in the variable {CONVERSATION} of {{}}. Your prompt or app must use it."
_UNGUARDED = "No check looks for the failure in {}. Make its failure mode a criterion, and add again."


class _Output(NamedTuple):
    subject: str
    sample: Sample
    sources: list[str]
    # Its place in a run, while that run is stored.
    cell: Cell | None = None


def usual_input_name(store: Store, dataset: str) -> str:
    """The one variable that the dataset's cases already have, so that new cases suit the same prompt."""
    newest = history(store, dataset)[-1:] if dataset else []
    names = {name for one in newest for case in one.cases(store, 0, 20) for name in case.vars} - {CONVERSATION}
    return names.pop() if len(names) == 1 else "input"


class Harvest:
    """An output becomes the expected one only if someone passed it and nobody failed it, on any criterion.

    A case is guarded by the assertion of each criterion that it was labelled on, so what failed must be fixed and
    what passed must stay so.
    """

    def __init__(self, store: Store, only: Outcome | None = None, input_name: str = "") -> None:
        """`only` keeps outputs that people passed, or failed. `input_name` is the variable for a trace's input."""
        self._store, self._only, self._input_name = store, only, input_name.strip()
        self._criteria = {name: one for name, one in Schema(store).current.items() if one.kind == "pass-fail"}
        self._without_input = self._without_run = 0
        # Keys of the cases so far: those with earlier turns, those that failed, and those whose failure is checked.
        self._continuing: set[str] = set()
        self._failed: set[str] = set()
        self._guarded: set[str] = set()
        self._modes = modes_by_subject(store)

    def from_traces(self, pool: Pool) -> Iterator[DatasetCase]:
        for some in chunked(pool.sample_ids, KEYS_PER_QUERY):
            yield from self._cases([_Output(sample.id, sample, [source]) for sample, source in pool.load(some)])

    def from_run(self, run: Run, pool: Pool) -> Iterator[DatasetCase]:
        wanted = set(pool.sample_ids)
        for cells in chunked((c for c in read_cells(self._store, run.id) if c.sample.id in wanted), KEYS_PER_QUERY):
            yield from self._cases([_Output(subject_of(c.sample), c.sample, [RUN + run.id], c) for c in cells])

    def from_labelled(self, subjects: Iterable[str]) -> Iterator[DatasetCase]:
        """Subjects that nobody has labelled are left out."""
        ordered = list(dict.fromkeys(subjects))
        sources = sources_of(self._store, ordered)
        cells = self._cells_behind(sources)
        for some in chunked(ordered, KEYS_PER_QUERY):
            samples = read_samples(self._store, labels_of(self._store, some))
            outputs = [_Output(key, samples[key], sources[key]) for key in some if key in samples]
            self._without_run += sum(one.sources[0].startswith(RUN) and one.subject not in cells for one in outputs)
            placed: list[_Output] = []
            for one in outputs:
                placed += [one._replace(cell=cell) for cell in cells.get(one.subject, [])] or [one]
            yield from self._cases(placed)

    def warnings(self) -> list[str]:
        """About the cases that have been read so far."""
        sentences = (
            (self._without_input, "trace", "Left out {} with no user input."),
            (self._without_run, "output", "The run of {} was deleted, and the checks that it had went with it."),
            (len(self._continuing), "case", _CONTINUING),
            (len(self._failed - self._guarded), "case", _UNGUARDED),
        )  # fmt: skip
        return [sentence.format(plural(count, noun)) for count, noun, sentence in sentences if count]

    def _cells_behind(self, sources: Mapping[str, list[str]]) -> dict[str, list[Cell]]:
        """By subject, a cell for each case that gave it, from the newest of the runs that it was labelled in."""
        by_run: dict[str, set[str]] = defaultdict(set)
        for subject, own in sources.items():
            for source in (source for source in own if source.startswith(RUN)):
                by_run[source.removeprefix(RUN)].add(subject)
        found: dict[str, dict[str, Cell]] = {}
        for run in list_runs(self._store, Runs.id.in_(list(by_run))) if by_run else ():
            wanted = by_run[run.id] - found.keys()
            for cell in read_cells(self._store, run.id) if wanted else ():
                if (subject := subject_of(cell.sample)) in wanted:
                    found.setdefault(subject, {}).setdefault(cell.case.key, cell)
        return {subject: list(cells.values()) for subject, cells in found.items()}

    def _cases(self, outputs: Sequence[_Output]) -> Iterator[DatasetCase]:
        labels = labels_of(self._store, [output.subject for output in outputs], self._criteria)
        traces = [output.subject for output in outputs if output.sources[0].startswith(TRACE)]
        earlier = {one.trace.trace_id: _exchanges(one.turns) for one in read_details(self._store, traces)}
        for subject, sample, sources, cell in outputs:
            case = cell.case if cell else Case()
            given = labels.get(subject, [])
            failures = [label.criterion for label in given if label.answer == Outcome.FAIL]
            failures += self._modes.get(subject, [])
            verdict = Outcome.FAIL if failures else Outcome.PASS if given else None
            if self._only not in (None, verdict):
                continue
            variables = dict(case.vars or sample.vars)
            if sources[0].startswith(TRACE):
                if not variables.get("input"):
                    self._without_input += 1
                    continue
                # What the app retrieved is part of its answer, and would keep equal questions from merging.
                variables = {self._input_name or "input": variables["input"]}
                # "Yes, please" is another case in each conversation.
                variables |= {CONVERSATION: earlier[subject]} if earlier.get(subject) else {}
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
            made = DatasetCase(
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
            if earlier.get(subject):
                self._continuing.add(made.key)
            if failed:
                self._failed.add(made.key)
                # Checks that passed the bad output do not guard against it.
                if (cell and cell.outcome == Outcome.FAIL) or any(guard["metric"] in failures for guard in guards):
                    self._guarded.add(made.key)
            yield made


def _exchanges(turns: Iterable[Turn]) -> list[dict[str, str]]:
    """What was said before a trace's own question, in the shape that a suite gives a conversation."""
    exchanges: list[dict[str, str]] = []
    for turn in (turn for turn in turns if turn.earlier):
        side = "input" if turn.kind == "user" else "output"
        if not exchanges or (side == "input" and exchanges[-1]["output"]):
            exchanges.append({"input": "", "output": ""})
        exchanges[-1][side] = "\n".join(filter(None, (exchanges[-1][side], turn.text)))
    return exchanges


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
