"""`passbar list` and `passbar show`."""

import click

from passbar.cli.common import describe_run, json_option, print_json
from passbar.core.results import Outcome
from passbar.core.text import excerpt
from passbar.engine.tally import summary_of
from passbar.reports.figures import local_time
from passbar.reports.results_json import result_rows
from passbar.reports.run_report import SHOWN_FAILURES, RunReport, run_title
from passbar.reports.terminal import Terminal, table, text
from passbar.store.database import Store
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
    """Show a stored run. RUN is an id or its start, `latest` (the default) or `previous`."""
    with Store.open() as store:
        run = find_run(store, reference)
        summary = summary_of(store, run)
        if as_json:
            print_json(describe_run(run, summary) | {"results": list(result_rows(store, run))})
            return
        report = RunReport(Terminal(), store, run, summary)
        report.heading()
        report.matrix()
        report.failures(None if everything else SHOWN_FAILURES)
        report.totals()
        report.verdict()
