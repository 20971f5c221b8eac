"""A comparison in plain words, for the terminal, Markdown and the viewer alike."""

from collections import Counter
from collections.abc import Callable, Sequence
from os.path import commonprefix

from passbar.comparison.changes import Change, ColumnPair, Comparison, Kind, Shift
from passbar.comparison.details import Flip
from passbar.comparison.paired import FEWEST_CHANGES
from passbar.core.results import Cell, Counts, Outcome, Reply
from passbar.core.text import as_text, excerpt, plural
from passbar.reports.figures import dollars, duration, percent

HEADINGS = {
    Kind.REGRESSED: "Regressed",
    Kind.ERRORED: "New errors",
    Kind.EDITED: "Edited",
    Kind.ADDED: "Added",
    Kind.FLAKY: "Flaky",
    Kind.FIXED: "Fixed",
    Kind.RECOVERED: "No longer errors",
    Kind.REMOVED: "Removed",
}
_COUNTED = {Kind.ERRORED: "now erroring", Kind.RECOVERED: "no longer erroring"}
_VERDICTS = {
    "too few": f"too few cases to tell from chance, as at least {FEWEST_CHANGES} must change",
    "unclear": "this could be chance ({p})",
    "better": "better by more than chance ({p})",
    "worse": "worse by more than chance ({p})",
}
_IN_BRIEF = {
    "same": "no change",
    "unclear": "a change that could be chance",
    "too few": "too few changed cases to tell",
    "none": "no case with a verdict on both sides",
}
EXPLAINED_COLUMNS = 8


def tally(comparison: Comparison) -> str:
    """Such as "2 regressed, 1 fixed, 3 edited (1 not passing)"."""
    parts = []
    for kind, changes in comparison.changes.items():
        if changes:
            wrong = sum(bool(change.after and (change.after.failed or change.after.errors)) for change in changes)
            aside = f" ({wrong:,} not passing)" if wrong and kind in (Kind.EDITED, Kind.ADDED, Kind.RECOVERED) else ""
            parts.append(f"{len(changes):,} {_COUNTED.get(kind, kind.value)}{aside}")
    return ", ".join(parts) or "no result changed"


def remainder(comparison: Comparison) -> str:
    failing = f" ({comparison.still_failing:,} still failing)" if comparison.still_failing else ""
    return f"{comparison.unchanged:,} unchanged{failing}" + (
        f", {comparison.not_run:,} not run" if comparison.not_run else ""
    )


def movement(change: Change) -> str:
    return " → ".join(str(result) for result in (change.before, change.after) if result)


def edit_note(change: Change) -> str:
    return f"{' and '.join(change.edits)} edited" if change.edits else ""


def flip_words(flip: Flip, both_sides: bool) -> tuple[str, str]:
    """A label and what to say after it. With `both_sides`, a check that one side lacks was added or removed."""
    check, before, after = flip
    if after is None:
        return "check removed", excerpt(str(check), 160)
    if before is None and both_sides:
        reason = "" if after.outcome is Outcome.PASS else f" ({after.outcome}: {excerpt(after.reason, 400)})"
        return "check added", excerpt(str(check), 160) + reason
    return (after.metric or check.name) + (" error" if after.outcome is Outcome.ERROR else ""), excerpt(
        after.reason, 600
    )


def _points(share: float) -> str:
    return f"{share * 100:+.{0 if abs(share) >= 0.095 else 1}f}" if share else "0"


def significance(pair: ColumnPair) -> str:
    test = pair.test
    left_out = f" Left out: {plural(pair.left_out, 'case')} with an edit or an error." if pair.left_out else ""
    if test is None:
        return f"No case has a verdict on both sides.{left_out}"
    span = f"95% interval {_points(test.difference.low)} to {_points(test.difference.high)}"
    if test.verdict == "same":
        return f"No change in {plural(test.cases, 'case')} ({span} points).{left_out}"
    verdict = _VERDICTS[test.verdict].format(p="p < 0.001" if test.p < 0.001 else f"p = {test.p:.2g}")
    moved = f"{test.worse:,} worse and {test.better:,} better of {plural(test.cases, 'case')}"
    return f"{moved}, {_points(test.difference.value)} points ({span}): {verdict}.{left_out}"


def worth_a_sentence(pairs: Sequence[ColumnPair]) -> tuple[list[ColumnPair], str]:
    """Of many columns, only those that moved by more than chance, and one sentence for the rest."""
    if len(pairs) <= EXPLAINED_COLUMNS:
        return list(pairs), ""
    moved = [pair for pair in pairs if pair.test and pair.test.verdict in ("better", "worse")]
    verdicts = Counter(pair.test.verdict if pair.test else "none" for pair in pairs)
    counts = [f"{words} in {verdicts[verdict]:,}" for verdict, words in _IN_BRIEF.items() if verdicts[verdict]]
    rest = plural(len(pairs) - len(moved), "other column" if moved else "column")
    return moved, f"Of {rest}: {', '.join(counts)}." if counts else ""


def passes(counts: Counts) -> str:
    return (
        f"{counts.passed:,}/{counts.checked:,} ({percent(counts.passed / counts.checked)})" if counts.checked else "-"
    )


def _shift(shift: Shift | None, show: Callable[[float], str]) -> str:
    if shift is None:
        return "-"
    before, after = show(shift.before), show(shift.after)
    if before == after:
        return after
    change = round(100 * (shift.after / shift.before - 1)) if shift.before else 0
    return f"{before} → {after}" + (f" ({change:+,}%)" if change else "")


def measures(pairs: Sequence[ColumnPair]) -> dict[str, Callable[[ColumnPair], str]]:
    """The headings of cost and latency, with what shows each, for those that any pair knows."""
    known = {"Cost per 1,000": cost_change} if any(pair.cost for pair in pairs) else {}
    return {**known, "Median latency": latency_change} if any(pair.latency_ms for pair in pairs) else {**known}


def cost_change(pair: ColumnPair) -> str:
    """For 1,000 results, since one costs too little to read."""
    return _shift(pair.cost, lambda cost: dollars(cost * 1000))


def latency_change(pair: ColumnPair) -> str:
    return _shift(pair.latency_ms, duration)


def mandatory_note(change: Change) -> str:
    return "mandatory" if change.case.mandatory and "[mandatory]" not in change.title.lower() else ""


def needs_detail(change: Change) -> bool:
    """A removed case, or a new one that passes, needs no more than its name."""
    if change.after is None or change.kind is Kind.FLAKY:
        return False
    return change.kind not in (Kind.ADDED, Kind.RECOVERED) or change.after.outcome in (Outcome.FAIL, Outcome.ERROR)


def own_reason(cell: Cell) -> str:
    """Why a cell did not pass, where no single check says it."""
    decided_as_a_whole = cell.case.threshold is not None or cell.case.scoring is not None
    return (
        excerpt(cell.reason, 600) if cell.sample.error or (decided_as_a_whole and cell.outcome is Outcome.FAIL) else ""
    )


def _output(cell: Cell | None) -> str | None:
    """When a transform failed, what it was given."""
    reply = cell.sample.reply if cell else Reply()
    output = reply.untransformed if reply.output is None else reply.output
    return None if output is None else " ".join(as_text(output).split())


def outputs(before: Cell | None, after: Cell | None, width: int) -> list[tuple[str, str]]:
    """Labelled excerpts. Long outputs that begin alike are shown from just before they part."""
    old, new = _output(before), _output(after)
    same = len(commonprefix([old or "", new or ""]))  # noqa: RUF071
    if old and new and old != new and same > width // 2:
        start = old.find(" ", same - width // 4, same) + 1 or same - width // 4
        old, new = f"…{old[start:]}", f"…{new[start:]}"
    shown = [("output", new)] if old == new or not before else [("before", old), ("after", new)]
    return [(label, excerpt(output, width) or "(empty)") for label, output in shown if output is not None]
