"""Whether each judge of a run can be believed: validated, failed, stale or never validated."""

import contextlib
from collections.abc import Collection, Mapping, Sequence
from typing import Literal

from msgspec import Struct

from passbar.core.intervals import Rate
from passbar.core.results import Gate, Run
from passbar.store.database import Store
from passbar.store.runs import update_run
from passbar.validation.bias import is_weakest, shared_family
from passbar.validation.history import standing_validations
from passbar.validation.records import ColumnRate, Validation
from passbar.validation.uses import Use, uses_of

State = Literal["validated", "failed", "stale", "never validated"]
NAMED_JUDGES = 3
# Correcting reads every output. Past this many, it is left to `judge correct`.
MOST_CORRECTED_CELLS = 20_000


class Mark(Struct, kw_only=True):
    name: str
    fingerprint: str
    models: list[str]
    state: State
    reason: str = ""
    tpr: Rate | None = None
    tnr: Rate | None = None
    # The fingerprint that was validated. For a stale judge, it may be an earlier version's.
    validated_as: str = ""
    cautions: list[str] = []
    rates: list[ColumnRate] = []


def _change(use: Use, validation: Validation) -> str:
    was, now = validation.check, use.check
    if was is None or (was.value, was.script, was.judge_prompt) != (now.value, now.script, now.judge_prompt):
        return "its rubric changed"
    if (was.judge and was.judge.identity) != (now.judge and now.judge.identity):
        return "its model or the model's settings changed"
    return "its steps or instructions changed" if was.identity == now.identity else "its settings changed"


def drift_of(use: Use, validation: Validation) -> str:
    """What has changed under a fingerprint that has not, if anything."""
    if validation.models and (new := [model for model in use.models if model not in validation.models]):
        return f"its served model changed from {validation.models[0]} to {new[0]}"
    return "its script changed" if use.code and validation.code not in ("", use.code) else ""


def mark_of(use: Use, suite: str, in_use: Collection[str], standing: Mapping[str, Validation]) -> Mark:
    """`in_use` are the fingerprints beside it. One of those cannot also be its earlier version."""
    mark = Mark(name=use.name, fingerprint=use.fingerprint, models=use.models, state="never validated")
    if own := standing.get(use.fingerprint):
        findings, mark.validated_as = own.findings, own.fingerprint
        mark.reason = findings.reason
        if findings.status == "inconclusive":
            return mark
        if drift := drift_of(use, own):
            mark.state, mark.reason = "stale", drift
        else:
            mark.state, mark.tpr, mark.tnr = findings.status, findings.tpr, findings.tnr
        return mark
    for one in standing.values():
        related = one.name == use.name and one.check and (one.suite == suite or (not one.suite and use.check.metric))
        replaced = one.fingerprint not in in_use and use.fingerprint not in one.siblings
        if related and replaced and one.findings.status != "inconclusive":
            mark.state, mark.reason, mark.validated_as = "stale", _change(use, one), one.fingerprint
            break
    return mark


def _cautions(use: Use, run: Run) -> list[str]:
    columns = list(zip(run.targets, run.summary.columns, strict=True)) if run.summary else []
    models = [next(iter(column.served_models), target.provider.id) for target, column in columns]
    own = use.models or ([use.check.judge.id] if use.check.judge else [])
    rates = [
        (model, column.pass_rate.value) for model, (_, column) in zip(models, columns, strict=True) if column.pass_rate
    ]
    weakest = "is the weakest model in the comparison" if own and is_weakest(own[0], rates) else ""
    return list(filter(None, (shared_family(own, models), weakest)))


def marks_of(store: Store, run: Run, home: Store | None = None, corrected: bool = True) -> list[Mark]:
    """Validations and labels are in the user's own store, `home`, even when the run is in a temporary one."""
    if not (uses := uses_of(store, run)):
        return []
    with contextlib.nullcontext(home) if home else Store.open() as own:
        standing, in_use = standing_validations(own), {use.fingerprint for use in uses}
        marks = [mark_of(use, run.suite, in_use, standing) for use in uses]
        for use, mark in zip(uses, marks, strict=True):
            mark.cautions = _cautions(use, run)
            if corrected and mark.state in ("validated", "failed") and run.planned_cells <= MOST_CORRECTED_CELLS:
                from passbar.validation.correction import correct_run

                mark.rates = correct_run(store, own, run, use, standing[use.fingerprint])
    return marks


def unvalidated(marks: Sequence[Mark]) -> str:
    """A clause that names the judges which are not validated, or nothing."""
    wanting = [mark for mark in marks if mark.state != "validated"]
    words = {"failed": "failed validation", "stale": "is stale", "never validated": "was never validated"}
    named = list(dict.fromkeys(f'the judge "{mark.name}" {words[mark.state]}' for mark in wanting))[:NAMED_JUDGES]
    more = len(wanting) - len(named)
    return ", ".join(named) + (f", and {more:,} more {'is' if more == 1 else 'are'} not validated" if more else "")


def hold_to_validated_judges(store: Store, run: Run) -> None:
    """Tighten a finished run's gate, and store it."""
    assert run.gate
    if reason := unvalidated(marks_of(store, run, corrected=False)):
        run.gate = Gate(False, reason if run.gate.passed else f"{run.gate.reason}; {reason}")
        update_run(store, run)
