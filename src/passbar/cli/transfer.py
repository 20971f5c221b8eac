"""`passbar export` and `passbar import`."""

import sys
from pathlib import Path

import click

from passbar.accounts.activity import record_command
from passbar.cli.common import json_option, print_json
from passbar.engine.tally import summary_of
from passbar.reports.export import export_run, writer_for
from passbar.reports.importing import import_run
from passbar.reports.results_json import write_json
from passbar.reports.run_facts import run_title
from passbar.reports.run_json import describe_run
from passbar.reports.sources import open_run
from passbar.reports.terminal import Terminal
from passbar.store.database import Store


@click.command()
@click.argument("words", nargs=-1, metavar="[RUN]")
@click.option(
    "-o", "--output", "outputs", multiple=True, type=click.Path(path_type=Path), help="Default: JSON on stdout."
)
def export(words: tuple[str, ...], outputs: tuple[Path, ...]) -> None:
    """Write a run (by default the latest) to a file, in the format that the file's name ends in.

    The endings are .json, .jsonl, .yaml, .csv, .xml (JUnit), .md, .txt, .html and .baseline.json.
    """
    # promptfoo's form is `export eval ID`.
    references = words[1:] if words[:1] == ("eval",) else words
    if len(references) > 1:
        raise click.UsageError("Name one run, and give the file with -o.")
    for output in outputs:
        writer_for(output)
    with Store.open() as home, open_run(home, references[0] if references else "latest") as (store, run):
        if store is home:
            record_command(store, "exported", f"run {run.id}")
        if not outputs:
            write_json(store, run, sys.stdout.buffer)
        for output in outputs:
            export_run(store, run, output)
            Terminal().line(f"Wrote run {run.id} to {output}.")


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--new-id", is_flag=True, help="Store a copy, even if the run is already stored.")
@json_option
def import_command(file: Path, new_id: bool, as_json: bool) -> None:
    """Store a .json or .jsonl results file, Passbar's or promptfoo's, as a run."""
    with Store.open() as store:
        run = import_run(store, file, new_id)
        summary = summary_of(store, run)
    if as_json:
        print_json(describe_run(run, summary))
    else:
        Terminal().line(f"Stored {run_title(run)} as run {run.id}: {summary}.")
