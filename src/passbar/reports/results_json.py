"""A run in the shape of promptfoo's results file, with our own fields added. It is streamed, so memory stays flat."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, BinaryIO

import msgspec
from msgspec.structs import replace

from passbar.core.hashing import digest
from passbar.core.plan import Case, Target
from passbar.core.redaction import without_secrets
from passbar.core.results import Cell, ColumnSummary, Outcome, Reply, Run, Score, Summary
from passbar.core.text import NOT_JSON, json_text, parse_json
from passbar.core.version import __version__
from passbar.engine.tally import summary_of
from passbar.reports.judge_wording import run_marks
from passbar.scripting.context import describe_case, describe_result
from passbar.store.cells import read_cells
from passbar.store.database import Store
from passbar.store.runs import run_source

_encode = msgspec.json.Encoder().encode


class Records(msgspec.Struct, omit_defaults=True):
    """What promptfoo's shape has no place for. Variables and the output are left to the row, as they can be large."""

    case: Case
    reply: Reply
    scores: tuple[Score, ...]
    # Only where the row's prompt was respelled.
    prompt: str | None = None
    # In the first row only, since a .jsonl file has no other place for them.
    run: Run | None = None
    source: dict[str, Any] = {}


def _components(
    checks: Sequence[dict[str, Any]], scores: Sequence[Score], states: Mapping[str, Any]
) -> list[dict[str, Any]]:
    """`checks` are as `describe_case` gives them."""
    components = []
    for check, score in zip(checks, scores, strict=False):
        component = {
            "pass": score.outcome is Outcome.PASS or (score.outcome is Outcome.FAIL and not score.weight),
            "outcome": score.outcome,
            "score": score.value,
            "reason": score.reason,
            "assertion": check,
        }
        if score.author_kind == "judge":
            component["judge"] = {
                "id": score.author,
                "model": score.model,
                "fingerprint": score.fingerprint,
                "cost": score.cost,
                "cached": score.cached,
                "validation": states.get(score.fingerprint),
            }
        if score.details:
            component["metadata"] = score.details
        if score.parts:
            component["componentResults"] = _components(check.get("assert", ()), score.parts, states)
        components.append(component)
    return components


def _compact_if_json(prompt: str) -> str:
    parsed = parse_json(prompt) if prompt.lstrip()[:1] in ("{", "[") else NOT_JSON
    return prompt if parsed is NOT_JSON else json_text(parsed)


def _row(
    cell: Cell, test_case: dict[str, Any], target: Target, prompt_id: str, states: Mapping[str, Any]
) -> dict[str, Any]:
    """`test_case` is as `describe_case` gives it. `states` holds each judge's validation, by fingerprint."""
    sample = cell.sample
    row = describe_result(cell, target, test_case, _components(test_case["assert"], cell.scores, states))
    row["provider"]["id"] = without_secrets(row["provider"]["id"])
    row["prompt"]["raw"] = _compact_if_json(sample.prompt)
    row["gradingResult"]["namedScores"] = cell.named_scores
    if sample.error:
        row["response"]["error"] = sample.error
    return {
        "id": sample.id,
        "caseKey": cell.case.key,
        "outcome": cell.outcome,
        "mandatory": cell.case.mandatory,
        "repeatIndex": cell.repeat,
        "promptId": prompt_id,
        **row,
        "tokenUsage": row["response"]["tokenUsage"],
    }


def _token_usage(columns: Sequence[ColumnSummary]) -> dict[str, int]:
    prompt, completion = sum(c.input_tokens for c in columns), sum(c.output_tokens for c in columns)
    requests = sum(column.answered - column.cached for column in columns)
    return {"prompt": prompt, "completion": completion, "total": prompt + completion, "numRequests": requests}


def _column(target: Target, column: ColumnSummary) -> dict[str, Any]:
    return {
        "id": digest(target.prompt.template),
        "raw": target.prompt.template,
        "label": target.prompt.name,
        "provider": target.provider.name,
        "metrics": {
            "score": column.score_sum,
            "testPassCount": column.passed,
            "testFailCount": column.failed,
            "testErrorCount": column.errors,
            "testUncheckedCount": column.unchecked,
            "assertPassCount": column.checks_passed,
            "assertFailCount": column.checks_failed,
            "passRate": column.pass_rate,
            "totalLatencyMs": column.latency_sum_ms,
            "tokenUsage": _token_usage([column]),
            "namedScores": column.named_sums | column.derived,
            "namedScoresCount": column.named_counts,
            "cost": column.cost if column.priced else None,
        },
    }


def results_document(store: Store, run: Run, summary: Summary) -> dict[str, Any]:
    """The whole file but for its rows. Their empty list comes last, where a writer can stream them in."""
    return {
        "evalId": run.id,
        "config": run_source(store, run.id).get("config", {}),
        "shareableUrl": None,
        "metadata": {"passbarVersion": __version__, "gitCommit": run.git_commit, "complete": run.complete},
        "gate": run.gate,
        "judges": run_marks(store, run),
        "results": {
            "version": 3,
            "timestamp": datetime.fromtimestamp(run.started_at, UTC),
            "stats": {
                "successes": summary.passed,
                "failures": summary.failed,
                "errors": summary.errors,
                "unchecked": summary.unchecked,
                "tokenUsage": _token_usage(summary.columns),
            },
            "prompts": [_column(target, column) for target, column in zip(run.targets, summary.columns, strict=True)],
            "results": [],
        },
    }


def _recorded(case: Case) -> Case:
    case = replace(case, vars={})
    if case.setup.provider or any(check.judge or check.embedder for _, check in case.walk_checks()):
        case = msgspec.convert(_without_provider_secrets(msgspec.to_builtins(case)), Case)
    return case


def _without_provider_secrets(record: dict[str, Any]) -> dict[str, Any]:
    """Only providers are blanked: a variable or an expected value may well be called `key`."""
    for name, value in record.items():
        if name in ("judge", "embedder", "provider"):
            record[name] = without_secrets(value)
        elif name in ("checks", "children", "setup"):
            for inner in [value] if name == "setup" else value:
                _without_provider_secrets(inner)
    return record


def result_rows(store: Store, run: Run, records: bool = False) -> Iterator[dict[str, Any]]:
    """With `records`, the rows hold all that `import` needs to restore the run."""
    prompt_ids = [digest(target.prompt.template) for target in run.targets]
    marks = run_marks(store, run, corrected=False)
    states = {mark.fingerprint: {"state": mark.state, "tpr": mark.tpr, "tnr": mark.tnr} for mark in marks}
    case = None
    for index, cell in enumerate(read_cells(store, run.id)):
        # The cells of a row share their case.
        if cell.case is not case:
            case, test_case, recorded = cell.case, describe_case(cell.case, cell.case.vars), _recorded(cell.case)
        row = _row(cell, test_case, run.targets[cell.column], prompt_ids[cell.column], states)
        if records:
            prompt = None if cell.sample.prompt == row["prompt"]["raw"] else cell.sample.prompt
            row["passbar"] = whole = Records(recorded, replace(cell.sample.reply, output=None), cell.scores, prompt)
            if index == 0:
                whole.run, whole.source = run, run_source(store, run.id)
        yield row


def write_with_rows(document: dict[str, Any], rows: Iterable[Any], file: BinaryIO) -> None:
    """The rows go, one a line, into the document's last value, which is an empty list."""
    before, _, after = msgspec.json.format(_encode(document)).rpartition(b"[]")
    file.write(before + b"[")
    for index, row in enumerate(rows):
        file.write((b",\n" if index else b"\n") + _encode(row))
    file.write(b"\n]" + after + b"\n")


def write_jsonl(store: Store, run: Run, file: BinaryIO) -> None:
    for row in result_rows(store, run, records=True):
        file.write(_encode(row) + b"\n")


def write_json(store: Store, run: Run, file: BinaryIO) -> None:
    write_with_rows(results_document(store, run, summary_of(store, run)), result_rows(store, run, records=True), file)
