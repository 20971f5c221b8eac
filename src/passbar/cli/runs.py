"""`passbar list`, `show` and `delete`."""

import sys

import click

from passbar.accounts.activity import record_command, some_ids
from passbar.cli.common import json_option, print_json
from passbar.core.results import Outcome
from passbar.core.text import excerpt, plural
from passbar.engine.tally import summary_of
from passbar.reports.figures import local_time
from passbar.reports.judge_wording import run_line, run_marks
from passbar.reports.results_json import result_rows, write_with_rows
from passbar.reports.run_facts import run_title
from passbar.reports.run_json import describe_run
from passbar.reports.run_report import SHOWN_FAILURES, RunReport
from passbar.reports.sources import open_run
from passbar.reports.terminal import Terminal, table, text
from passbar.store.database import Store
from passbar.store.deletion import delete_runs
from passbar.store.runs import find_run, list_runs


@click.command("list")
@click.argument("what", type=click.Choice(["runs", "evals"]), required=False, metavar="")
@click.option("-n", "--limit", type=click.IntRange(1), default=20, show_default=True, help="How many to show.")
@json_option
def list_command(what: str | None, limit: int, as_json: bool) -> None:
    """List stored runs, newest first."""
    with Store.open() as store:
        runs = [(run, summary_of(store, run)) for run in list_runs(store, limit=limit)]
    if as_json:
        print_json([describe_run(run, summary) for run, summary in runs])
        return
    terminal = Terminal()
    if not runs:
        terminal.line("No runs yet. `passbar init` writes a suite, and `passbar eval` runs it.")
        return
    grid = table("Run", "Started", "Suite", "Passed", "Errors", "Gate", "Commit", right=(3, 4))
    for run, summary in runs:
        if run.gate is None:
            gate = terminal.mark(Outcome.ERROR, "incomplete")
        else:
            gate = terminal.mark(Outcome.PASS, "passed") if run.gate.passed else terminal.mark(Outcome.FAIL, "failed")
        title, passed = text(excerpt(run_title(run), 48)), f"{summary.passed:,}/{summary.checked:,}"
        grid.add_row(
            run.id, local_time(run.started_at), title, passed, f"{summary.errors:,}", gate, (run.git_commit or "")[:7]
        )
    terminal.show(grid)


@click.command()
@click.argument("reference", metavar="[RUN]", default="latest")
@click.option("--all", "everything", is_flag=True, help="List every failure, not only the first ones.")
@json_option
def show(reference: str, everything: bool, as_json: bool) -> None:
    """Show a run. RUN is an id or its start, `latest` (the default), `previous` or a results file."""
    with Store.open() as home, open_run(home, reference) as (store, run):
        summary = summary_of(store, run)
        if as_json:
            document = describe_run(run, summary) | {"judges": run_marks(store, run), "results": []}
            write_with_rows(document, result_rows(store, run), sys.stdout.buffer)
            return
        most = None if everything else SHOWN_FAILURES
        report = RunReport(Terminal(), store, run, summary)
        report.heading()
        report.matrix()
        report.failures(most)
        report.flaky(most)
        report.totals()
        if judges := run_line(store, run):
            Terminal().line(text(judges, "dim"))
        report.verdict()


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="RUN...")
@click.option("-y", "--yes", is_flag=True, help="Do not ask before deleting all runs.")
@json_option
def delete(words: tuple[str, ...], yes: bool, as_json: bool) -> None:
    """Delete stored runs: ids, `latest`, `previous` or `all`. Outputs that are labelled or in a queue are kept."""
    # promptfoo's form is `delete eval ID`.
    references = words[1:] if words[0] == "eval" and len(words) > 1 else words
    with Store.open() as store:
        if references == ("all",):
            ids = [run.id for run in list_runs(store)]
            if ids and not yes:
                click.confirm(f"Delete all {plural(len(ids), 'run')}?", abort=True, err=True)
        else:
            ids = list(dict.fromkeys(find_run(store, reference).id for reference in references))
        kept = delete_runs(store, ids)
        record_command(store, "deleted", some_ids("run", ids))
    if as_json:
        print_json({"deleted": ids, "kept_samples": kept})
    else:
        gone = f"run {ids[0]}" if len(ids) == 1 else plural(len(ids), "run")
        click.echo(f"Deleted {gone}." + (f" Kept {plural(kept, 'output')} with labels or other uses." if kept else ""))
