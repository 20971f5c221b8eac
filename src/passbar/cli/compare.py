"""`passbar compare`."""

import contextlib
from pathlib import Path

import click

from passbar.cli.common import json_option, print_json
from passbar.cli.main import EXIT_GATE_FAILED
from passbar.comparison import compare as comparing
from passbar.comparison.matching import find_column
from passbar.comparison.side import Side
from passbar.core.errors import PassbarError
from passbar.reports.comparison_json import DETAILED_IN_JSON, describe_comparison
from passbar.reports.comparison_report import SHOWN_CHANGES, ComparisonReport
from passbar.reports.export import replacing
from passbar.reports.figures import local_time
from passbar.reports.judge_wording import comparison_caveat
from passbar.reports.sources import open_side
from passbar.reports.terminal import Terminal, text
from passbar.store.database import Store
from passbar.store.runs import finished_before


def _run_before(store: Store, side: Side) -> str:
    run = side.stored.run if side.stored else None
    earlier = next(finished_before(store, run.suite, run.started_at), None) if run else None
    if earlier is None:
        raise PassbarError(
            f"No earlier run of the same suite to compare {side.label} with. "
            "Run `passbar eval` again after a change, or name two runs or two --columns."
        )
    return earlier.id


def _column(side: Side, reference: str) -> int:
    return find_column([column.name for column in side.columns], reference, side.label)


def _caption(side: Side, column: int | None) -> str:
    run = side.stored.run if side.stored else None
    facts = (
        [local_time(run.started_at), (run.git_commit or "")[:7], "" if run.complete else "unfinished"] if run else []
    )
    return ", ".join(filter(None, [side.columns[column].name if column is not None else "", side.label, *facts]))


@click.command()
@click.argument("runs", nargs=-1, metavar="[BEFORE] [AFTER]")
@click.option("--columns", nargs=2, metavar="A B", help="Compare two columns, by name or number from 1.")
@click.option("--all", "everything", is_flag=True, help="Show every change in full, not only the first ones.")
@click.option("-o", "--output", type=click.Path(path_type=Path), metavar="FILE.md", help="Also write Markdown.")
@json_option
def compare(
    runs: tuple[str, ...], columns: tuple[str, str] | None, everything: bool, output: Path | None, as_json: bool
) -> None:
    """Show what changed between two runs, case by case.

    A run is an id, `latest`, `previous`, a results file or a baseline file. With one run or none (the latest), it is
    compared with its suite's run before, or with itself if --columns is given.

    Exits 100 if a result that passed now fails or errors, unless its own checks were edited.
    """
    if len(runs) > 2:
        raise click.UsageError("Name at most two runs.")
    if output and output.suffix.lower() != ".md":
        raise click.UsageError("-o writes Markdown, so the name must end in .md. For JSON, use --json.")
    with Store.open() as store, contextlib.ExitStack() as stack:
        after = stack.enter_context(open_side(store, runs[-1] if runs else "latest"))
        if len(runs) < 2 and columns:
            before = after
        else:
            before = stack.enter_context(open_side(store, runs[0] if len(runs) == 2 else _run_before(store, after)))
        pair = (_column(before, columns[0]), _column(after, columns[1])) if columns else None
        comparison = comparing.compare(before, after, pair)
        if output:
            from passbar.reports.markdown import write_comparison

            with replacing(output) as file:
                write_comparison(comparison, file)
        if as_json:
            print_json(describe_comparison(comparison, None if everything else DETAILED_IN_JSON))
        else:
            terminal = Terminal()
            terminal.line(text("Before  ", "bold"), _caption(before, pair[0] if pair else None))
            terminal.line(text("After   ", "bold"), _caption(after, pair[1] if pair else None))
            report = ComparisonReport(terminal, comparison)
            report.setup()
            report.changes(None if everything else SHOWN_CHANGES)
            report.figures()
            if after.stored and (caveat := comparison_caveat(after.stored.store, after.stored.run)):
                terminal.line(text(caveat, "dim"))
            report.verdict()
    raise SystemExit(EXIT_GATE_FAILED if comparison.worse else 0)
