"""The gate against a baseline: known failures may ship, and new ones may not."""

from collections.abc import Iterator

from passbar.comparison.changes import Change, Comparison, Kind
from passbar.comparison.compare import compare, compare_changed
from passbar.comparison.side import Side, load_side
from passbar.core.results import Gate, Run
from passbar.core.text import excerpt, plural, quoted
from passbar.store.database import Store
from passbar.store.runs import finished_before, update_run

NAMED_CASES = 3
_BLOCKING = {
    Kind.REGRESSED: "{} regressed",
    Kind.ADDED: "{} failed in new cases",
    # The baseline excuses a case as it was, not whatever it has been edited into.
    Kind.EDITED: "{} failed in edited cases",
    Kind.RECOVERED: "{} failed where the baseline has only an error",
}


def new_failures(comparison: Comparison) -> Iterator[Change]:
    for kind in _BLOCKING:
        yield from (change for change in comparison.changes[kind] if change.after and change.after.failed)


def _reasons(comparison: Comparison) -> Iterator[str]:
    failures = list(new_failures(comparison))
    for kind, sentence in _BLOCKING.items():
        if changes := [change for change in failures if change.kind is kind]:
            titles = list(dict.fromkeys(change.title for change in changes))
            named = ", ".join(quoted(excerpt(title, 80)) for title in titles[:NAMED_CASES])
            more = f" and {len(titles) - NAMED_CASES:,} more" if len(titles) > NAMED_CASES else ""
            yield f"{sentence.format(plural(len(changes), 'result'))}: {named}{more}"


def hold_to_baseline(store: Store, run: Run, baseline: Side) -> Comparison:
    """Tighten a finished run's gate, and store it. Decide it first with a pass rate of 0, unless one is wanted too."""
    assert run.gate and run.summary
    comparison = compare(baseline, load_side(store, run))
    reasons = list(_reasons(comparison))
    if run.summary.errors:
        reasons.append(f"{plural(run.summary.errors, 'result')} ended in an error")
    if not run.gate.passed:
        reasons.append(run.gate.reason)
    if reasons:
        run.gate = Gate(False, "; ".join(reasons))
    elif run.summary.checked:
        known = f", with {plural(run.summary.failed, 'known failure')}" if run.summary.failed else ""
        run.gate = Gate(True, f"nothing is worse than in {baseline.label}{known}")
    update_run(store, run)
    return comparison


def since_previous(store: Store, run: Run) -> Comparison | None:
    """The changes since the last finished run of the same suite, if there is one."""
    previous = next(finished_before(store, run.suite, run.started_at), None)
    return compare_changed(store, previous, run) if previous else None
