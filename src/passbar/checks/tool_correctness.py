"""tool-correctness: the tools that were called, against those that should have been."""

from collections.abc import Sequence
from typing import Any

from passbar.checks.base import CheckError, Trial, Verdict, check
from passbar.checks.evidence import field
from passbar.checks.itemised import DEFAULT_THRESHOLD, verdict_on_score
from passbar.checks.matching import same_json
from passbar.core.text import NOT_JSON, parse_json

Call = dict[str, Any]


def _calls(value: Any) -> list[Call]:
    """Names, `{name, input_parameters, output}` or OpenAI's `{function: {name, arguments}}`, in the second form."""
    calls = []
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, dict) and isinstance(function := item.get("function"), dict):
            arguments = function.get("arguments")
            if isinstance(arguments, str) and (parsed := parse_json(arguments)) is not NOT_JSON:
                arguments = parsed
            item = {"name": function.get("name"), "input_parameters": arguments}
        calls.append({"name": item} if isinstance(item, str) else item)
    if not all(isinstance(call, dict) and isinstance(call.get("name"), str) for call in calls):
        raise CheckError("each tool must be a name, or a mapping with a `name`.")
    return calls


def _likeness(expected: Call, called: Call, compared: Sequence[str]) -> float:
    """From 0 to 1. Arguments earn their share; the name and the output must match outright."""
    if expected["name"] != called["name"]:
        return 0
    if "output" in compared and not same_json(expected.get("output"), called.get("output")):
        return 0
    wanted, given = expected.get("input_parameters") or {}, called.get("input_parameters") or {}
    if "input_parameters" not in compared or same_json(wanted, given):
        return 1
    if not (isinstance(wanted, dict) and isinstance(given, dict)):
        return 0
    return sum(same_json(wanted[key], given[key]) for key in wanted.keys() & given.keys()) / len(wanted | given)


def _in_order(likeness: list[list[float]]) -> float:
    """The weight of the heaviest common subsequence."""
    best = [0.0] * (len(likeness[0]) + 1)
    for row in likeness:
        above = best.copy()
        for index, weight in enumerate(row):
            best[index + 1] = max(above[index] + weight, above[index + 1], best[index])
    return best[-1]


def _in_any_order(likeness: list[list[float]]) -> float:
    """Each call counts once, and the closest pairs are made first."""
    pairs = [(weight, row, column) for row, weights in enumerate(likeness) for column, weight in enumerate(weights)]
    total, rows, columns = 0.0, set(), set()
    for weight, row, column in sorted(pairs, key=lambda pair: -pair[0]):
        if row not in rows and column not in columns:
            total += weight
            rows.add(row)
            columns.add(column)
    return total


@check("tool-correctness", needs_value=False, vet=_calls)
def tool_correctness(trial: Trial) -> Verdict:
    """The share of the tools in the value that were called reaches `threshold` (0.5)."""
    config = trial.check.config
    expected = _calls(field(trial, "expected_tools") if trial.value is None else trial.value)
    called = _calls(trial.sample.vars.get("tools_called", trial.sample.reply.tool_calls))
    likeness = [[_likeness(one, other, config.get("compare", ())) for other in called] for one in expected]
    if config.get("exact") or not expected:
        score = float(len(called) == len(expected) and all(row[index] == 1 for index, row in enumerate(likeness)))
    else:
        score = (_in_order if config.get("ordered") else _in_any_order)(likeness) / len(expected)
    names = [", ".join(call["name"] for call in calls) or "no tools" for calls in (expected, called)]
    differing = [
        one["name"]
        for one, row in zip(expected, likeness, strict=True)
        if 1 not in row and any(other["name"] == one["name"] for other in called)
    ]
    reason = f"expected {names[0]}; called {names[1]}"
    reason += f"; the arguments or output of {', '.join(differing)} differ" if differing else ""
    return verdict_on_score(trial, score, reason, {}, DEFAULT_THRESHOLD)
