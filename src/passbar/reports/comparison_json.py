"""A comparison as JSON, the same from a command and from the server."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from passbar.comparison.changes import Change, ColumnPair, Comparison
from passbar.comparison.details import Detail, explain
from passbar.comparison.side import Result
from passbar.core.results import Cell
from passbar.reports import wording

# Changes of each kind whose outputs and checks go into the JSON. Every change is listed.
DETAILED_IN_JSON = 200


def _describe_result(result: Result | None, cell: Cell | None) -> dict[str, Any] | None:
    if result is None:
        return None
    counts = {"outcome": result.outcome, "passed": result.passed, "failed": result.failed, "errors": result.errors}
    return counts | {"output": cell.sample.reply.output, "reason": cell.reason} if cell else counts


def _describe_change(detail: Detail) -> dict[str, Any]:
    change, before, after, flips = detail
    return {
        "description": change.title,
        "column": change.column,
        "key": change.case.key,
        "mandatory": change.case.mandatory,
        "edits": change.edits,
        "before": _describe_result(change.before, before),
        "after": _describe_result(change.after, after),
        "checks": [
            {
                "check": str(check),
                "before": old and old.outcome,
                "after": new and new.outcome,
                "reason": new and new.reason,
            }
            for check, old, new in flips
        ],
    }


def _describe_pair(pair: ColumnPair) -> dict[str, Any]:
    return {
        "column": pair.after.name,
        "paired_with": pair.before.name,
        "before": pair.before_counts,
        "after": pair.after_counts,
        "test": pair.test,
        "verdict": pair.test and pair.test.verdict,
        "explanation": wording.significance(pair),
        "mean_cost": pair.cost,
        "median_latency_ms": pair.latency_ms,
    }


def describe_comparison(comparison: Comparison, detailed: int | None = DETAILED_IN_JSON) -> dict[str, Any]:
    def listed(changes: Sequence[Change]) -> list[dict[str, Any]]:
        head = changes[:detailed]
        rest = (Detail(change, None, None, []) for change in changes[len(head) :])
        return [_describe_change(detail) for detail in chain(explain(comparison, head), rest)]

    before, after = (
        side.stored.run.id if side.stored else side.label for side in (comparison.before, comparison.after)
    )
    changes = {kind.value: listed(changes) for kind, changes in comparison.changes.items()}
    return {
        "before": before,
        "after": after,
        **changes,
        "setup": comparison.setup,
        "columns": [_describe_pair(pair) for pair in comparison.columns],
        "unchanged": comparison.unchanged,
        "still_failing": comparison.still_failing,
        "not_run": comparison.not_run,
    }
