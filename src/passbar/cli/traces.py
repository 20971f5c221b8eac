"""`passbar traces`: reading, importing and exporting production traces."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click
import msgspec

from passbar.accounts.activity import record_command, some_ids
from passbar.cli.common import json_option, note, print_json
from passbar.cli.trace_delete import compact, delete
from passbar.cli.trace_options import take_trace_filter, trace_filter_options
from passbar.cli.trace_score import score_command
from passbar.cli.trace_settings import mask, settings
from passbar.core.errors import InputError, PassbarError
from passbar.core.text import plural
from passbar.core.traces import DEFAULT_PROJECT, Trace, TraceFilter
from passbar.store.database import Store
from passbar.store.trace_queries import count_traces, find_trace, read_traces, trace_ids


@click.group(commands=[score_command, settings, mask, delete, compact])
def traces() -> None:
    """Read, score, import and delete production traces. `passbar serve` receives them."""


def _json_array(found: Iterable[Trace]) -> Iterator[bytes]:
    """A trace at a time, since a list may hold the whole store."""
    yield b"["
    for index, trace in enumerate(found):
        yield b"," * bool(index) + msgspec.json.format(msgspec.json.encode([trace]))[1:-2]
    yield b"\n]\n"


@traces.command("list")
@trace_filter_options
@click.option("-n", "--limit", type=click.IntRange(1, 10**9), help="How many to show. Default: 20, or the sample.")
@json_option
def list_command(limit: int | None, as_json: bool, **options: Any) -> None:
    """List traces, newest first."""
    with Store.open() as store:
        wanted = take_trace_filter(store, options)
        ids = trace_ids(store, wanted, limit or wanted.sample or 20)
        if as_json:
            sys.stdout.buffer.writelines(_json_array(read_traces(store, ids)))
        elif found := list(read_traces(store, ids)):
            from passbar.reports.terminal import Terminal
            from passbar.reports.trace_report import print_list

            print_list(Terminal(), found, count_traces(store, wanted))
        elif wanted == TraceFilter():
            click.echo("No traces yet. Point an OpenTelemetry exporter at `passbar serve`, or `passbar traces import`.")
        else:
            click.echo("No trace matches.")


@traces.command()
@click.argument("reference", metavar="ID")
@click.option("--spans", is_flag=True, help="Show its spans in place of the conversation.")
@json_option
def show(reference: str, spans: bool, as_json: bool) -> None:
    """Read a trace as a conversation. The start of its id is enough."""
    from passbar.reports.terminal import Terminal
    from passbar.reports.trace_report import print_trace
    from passbar.traces.export import describe
    from passbar.traces.reading import read_detail

    with Store.open() as store:
        detail = read_detail(store, find_trace(store, reference).trace_id)
    if as_json:
        print_json(describe(detail))
    else:
        print_trace(Terminal(), detail, spans)


@traces.command("import")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--project", default=DEFAULT_PROJECT, metavar="NAME", help="For records that name none.")
@json_option
def import_command(files: tuple[Path, ...], project: str, as_json: bool) -> None:
    """Import traces from files.

    They may be JSONL or a table with input and output columns, OTLP, or a Langfuse, LangSmith or Passbar export.
    """
    from passbar.traces.importing import Imported, import_file

    done = Imported()
    with Store.open() as store:
        for path in files:
            import_file(store, path, project, done)
    if as_json:
        problems = list(map(str, done.problems))
        print_json(
            {"traces": len(done.trace_ids), "spans": done.spans, "feedback": done.feedback, "problems": problems}
        )
    elif done.spans or done.feedback or not done.problems:
        parts = f"{plural(done.spans, 'span')} and {plural(done.feedback, 'piece')} of feedback"
        click.echo(f"Imported {plural(len(done.trace_ids), 'trace')}: {parts}.")
        if done.problems:
            note("mend the records below and import the file again. What is already stored is not doubled.")
    if done.problems:
        raise InputError(*done.problems)


@traces.command()
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), help=".jsonl, .csv or .xlsx. Default: JSONL on stdout."
)
@trace_filter_options
def export(output: Path | None, **options: Any) -> None:
    """Write traces, masked as they are stored. JSONL holds every span, and a table one row for each trace."""
    from passbar.traces.export import export_traces, json_lines

    with Store.open() as store:
        ids = trace_ids(store, take_trace_filter(store, options))
        record_command(store, "exported", some_ids("trace", ids))
        if output is None:
            sys.stdout.buffer.writelines(json_lines(store, ids))
        else:
            export_traces(store, ids, output)
            click.echo(f"Wrote {plural(len(ids), 'trace')} to {output}.")


@traces.command()
@click.argument("reference", metavar="ID")
@click.argument("value")
@click.option("--comment", default="", help="The user's own words.")
@click.option("--name", default="feedback", show_default=True, help="What was asked.")
def feedback(reference: str, value: str, comment: str, name: str) -> None:
    """Record what the app's user thought of a trace. VALUE is up, down, a number or a word."""
    from passbar.traces.feedback import feedback_batch
    from passbar.traces.ingest import explain, ingest

    with Store.open() as store:
        trace_id = find_trace(store, reference).trace_id
        batch = feedback_batch({"trace_id": trace_id, "name": name, "value": value, "comment": comment})
        if rejected := ingest(store, batch):
            raise PassbarError(explain(rejected))
    click.echo(f"Recorded {('negative', 'neutral', 'positive')[batch.feedback[0].sentiment + 1]} feedback.")
