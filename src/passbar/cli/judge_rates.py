"""`passbar judge list`, `correct` and `queue`: the commands about judges in stored runs. None calls a model."""

from datetime import date
from typing import TYPE_CHECKING

import click
from msgspec.structs import asdict

from passbar.cli.common import json_option, print_json, with_options
from passbar.core.errors import PassbarError
from passbar.core.results import Run
from passbar.core.text import excerpt, plural
from passbar.reports.figures import local_time
from passbar.reports.judge_wording import state_words
from passbar.reports.terminal import Terminal, table, text
from passbar.reports.validation_report import STATUS_STYLES, correction_words, shown_rate
from passbar.store.database import Store
from passbar.store.runs import find_run

if TYPE_CHECKING:
    from passbar.validation.records import Validation
    from passbar.validation.uses import Use

run_options = with_options(
    click.argument("name", required=False),
    click.option("--run", "reference", default="latest", metavar="RUN", help="A stored run. Default: latest."),
    click.option(
        "--criterion", default="", metavar="NAME", help="The labels. Default: those that validated the judge."
    ),
)


def _judge_in(store: Store, reference: str, name: str | None) -> tuple[Run, "Use", dict[str, "Validation"]]:
    from passbar.validation.history import standing_validations
    from passbar.validation.judges import choose
    from passbar.validation.uses import read_uses, uses_of

    run, standing = find_run(store, reference), standing_validations(store)
    if not run.complete:
        raise PassbarError(f"Run {run.id} has not finished. `{run.resume_command}` finishes it.")
    # A check that is code counts as a judge once someone has validated it.
    coded = [key for key, one in standing.items() if one.check and not one.check.judge]
    uses = [*uses_of(store, run), *(use for key in coded for use in read_uses(store, run.id, key))]
    only = uses[0] if len(uses) == 1 and not name else None
    return run, only or choose(uses, name, lambda use: (use.fingerprint, use.check), f"run {run.id}"), standing


@click.command()
@run_options
@json_option
def correct(name: str | None, reference: str, criterion: str, as_json: bool) -> None:
    """Show a judge's pass rate on a run, and beside it the rate that people would give."""
    from passbar.validation.correction import correct_run
    from passbar.validation.marks import mark_of
    from passbar.validation.uses import uses_of

    with Store.open() as store:
        run, use, standing = _judge_in(store, reference, name)
        mark = mark_of(use, run.suite, {one.fingerprint for one in uses_of(store, run)}, standing)
        mark.rates = correct_run(store, store, run, use, standing.get(use.fingerprint), criterion)
    if as_json:
        print_json({"run": run.id, **asdict(mark)})
        return
    terminal, grid = Terminal(), table("Column", "Outputs", "Judged", "Corrected", right=(1,))
    terminal.line(text(mark.name, "bold"), f" {state_words(mark)}", text(f"  run {run.id}", "dim"))
    for rate in mark.rates:
        grid.add_row(text(rate.name), f"{rate.outputs:,}", shown_rate(rate.judged), shown_rate(rate.corrected.rate))
    terminal.line()
    terminal.show(grid)
    terminal.line()
    for rate in mark.rates:
        column = f"{rate.name}: " if len(mark.rates) > 1 else ""
        terminal.line(text(column + correction_words(rate.corrected), "yellow" if rate.corrected.borrowed else "dim"))
    if any(rate.corrected.labels < rate.outputs or rate.corrected.borrowed for rate in mark.rates):
        terminal.line(
            text("`passbar judge queue` draws the outputs whose labels would narrow the interval most.", "dim")
        )


@click.command()
@run_options
@click.option("-n", "--size", type=click.IntRange(1, 100_000), default=50, help="How many to label. Default: 50.")
@click.option("--column", metavar="NAME", help="Its name, or its number from 1. Default: the widest interval's.")
@click.option("--queue", "queue_name", metavar="NAME", help="What to call it. Default: after the judge and the run.")
@click.option("--seed", type=int, help="To draw the same outputs again.")
@json_option
def queue(
    name: str | None, reference: str, criterion: str, size: int, column: str | None, queue_name: str | None,
    seed: int | None, as_json: bool,
) -> None:  # fmt: skip
    """Make the queue whose labels would narrow a corrected rate's interval most."""
    from passbar.cli.sources import column_index
    from passbar.review.criteria import name_from
    from passbar.review.queues import free_queue_name
    from passbar.validation.narrowing import narrowing_queue

    with Store.open() as store:
        run, use, standing = _judge_in(store, reference, name)
        queue_name = queue_name or free_queue_name(store, f"{name_from(use.name) or 'judge'}-{run.id}")
        made, before, after = narrowing_queue(
            store, run, use, standing.get(use.fingerprint), name=queue_name, size=size,
            column=column_index(run, column), criterion=criterion, seed=seed,
        )  # fmt: skip
    if as_json:
        print_json(asdict(made) | {"width_now": before, "width_after": after})
        return
    terminal = Terminal()
    drawn = " and ".join(f"{n:,} with the verdict {verdict}" for verdict, n in made.sampling.drawn.items() if n)
    terminal.line(
        text(made.name, "bold"), f": {plural(made.size, 'item')} from {made.sampling.population.description}, {drawn}."
    )
    now, then = round(before * 100), round(after * 100)
    terminal.line(
        f"Their labels should narrow the interval from {now} points wide to about {then}."
        if then < now
        else f"These will barely narrow the interval, which is {now} points wide. It needs more labels or cases."
    )
    terminal.line(text("Label them under Queues in `passbar view`.", "dim"))


@click.command("list")
@click.option("--all", "every", is_flag=True, help="Also those that their suite no longer uses.")
@json_option
def list_command(every: bool, as_json: bool) -> None:
    """List judges, with their served models, last use, validation and retirement date."""
    from passbar.validation.inventory import inventory

    with Store.open() as store:
        entries = inventory(store)
    if as_json:
        print_json(entries)
        return
    terminal, shown = Terminal(), [entry for entry in entries if every or not entry.superseded]
    if not entries:
        terminal.line("No judges yet. They are listed once a run uses one, or `passbar judge validate` tests one.")
        return
    grid = table("Judge", "Fingerprint", "Served model", "State", "TPR", "TNR", "Last used", "Retires")
    for entry in shown:
        grid.add_row(
            text(excerpt(entry.title, 36)), text(entry.fingerprint[:8], "dim"),
            text(entry.model), text(entry.state, STATUS_STYLES.get(entry.state, "dim")), shown_rate(entry.tpr),
            shown_rate(entry.tnr), local_time(entry.last_used)[:10] if entry.last_used else "-",
            text(entry.retires or "-", "red" if entry.retires and entry.retires <= date.today() else ""),
        )  # fmt: skip
    if shown:
        terminal.show(grid)
    for entry in shown:
        if entry.reason and entry.state in ("stale", "never validated"):
            terminal.line(text(f"{entry.name} ({entry.fingerprint[:8]}) {state_words(entry)}.", "dim"))
    if hidden := len(entries) - len(shown):
        terminal.line(text(f"{plural(hidden, 'earlier judge')} not shown. --all lists them.", "dim"))
