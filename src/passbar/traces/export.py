"""Traces out: JSONL that `import` reads back whole, or a table with one row for each."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

from passbar.core.errors import PassbarError
from passbar.core.files import draft_of
from passbar.core.table_writer import WRITTEN_SUFFIXES, XLSX_CELL_CHARS, Value, write_table
from passbar.store.database import Store
from passbar.store.trace_queries import latest_scores, read_traces
from passbar.store.traces import feedback_of, logs_of, spans_of
from passbar.traces.reading import TraceDetail

PAGE_TRACES = 100
COLUMNS = (
    "trace_id", "started_at", "project", "session_id", "user_id", "user_input", "final_output", "model",
    "input_tokens", "output_tokens", "cost", "latency_ms", "error_message", "feedback",
)  # fmt: skip


def describe(detail: TraceDetail) -> dict[str, Any]:
    """One trace in full, as `show --json` and the API give it."""
    spans = [step.span for step in detail.steps]
    parts = {"conversation": detail.turns, "spans": spans, "user_feedback": detail.feedback, "scores": detail.scores}
    return msgspec.structs.asdict(detail.trace) | parts


def json_lines(store: Store, ids: Sequence[str]) -> Iterator[bytes]:
    for start in range(0, len(ids), PAGE_TRACES):
        some = ids[start : start + PAGE_TRACES]
        readers = {"spans": spans_of, "logs": logs_of, "user_feedback": feedback_of, "scores": latest_scores}
        parts: dict[str, Any] = {name: read(store, some) for name, read in readers.items()}
        for trace in read_traces(store, some):
            own = {name: by_trace[trace.trace_id] for name, by_trace in parts.items()}
            yield msgspec.json.encode(msgspec.structs.asdict(trace) | own) + b"\n"


def _rows(store: Store, ids: Sequence[str], longest: int | None) -> Iterator[list[Value]]:
    for trace in read_traces(store, ids):
        values = msgspec.structs.asdict(trace)
        values["started_at"] = datetime.fromtimestamp(trace.started_at, UTC).isoformat()
        values["feedback"] = ("negative", None, "positive")[trace.feedback + 1]
        yield [values[name][:longest] if isinstance(values[name], str) else values[name] for name in COLUMNS]


def export_traces(store: Store, ids: Sequence[str], path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix in WRITTEN_SUFFIXES:
        write_table(path, COLUMNS, _rows(store, ids, XLSX_CELL_CHARS if suffix == ".xlsx" else None))
    elif suffix == ".jsonl":
        with draft_of(path) as draft, draft.open("wb") as stream:
            stream.writelines(json_lines(store, ids))
    else:
        raise PassbarError(f"Traces cannot be written to {path.name}. Use a .jsonl, .csv, .tsv or .xlsx file.")
