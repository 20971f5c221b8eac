"""`passbar queue`."""

from typing import Any

import click
from msgspec.structs import asdict

from passbar.accounts.activity import record_command
from passbar.cli.common import json_option, print_json
from passbar.cli.review_options import yes_option
from passbar.cli.sources import source_options, take_pool
from passbar.core.text import plural
from passbar.reports.figures import interval, local_time, percent
from passbar.reports.terminal import Terminal, table, text
from passbar.review.pools import by_verdict
from passbar.review.queues import DEFAULT_SIZE, create_queue, delete_queue, edit_queue, find_queue, list_queues
from passbar.review.standing import standing_of
from passbar.review.work import progress_of
from passbar.store.database import Store

criterion_option = click.option(
    "--criterion", "criteria", multiple=True, metavar="NAME", help="What to ask. Repeat it for more. Default: overall."
)
assign_option = click.option("--assign", multiple=True, metavar="PERSON", help="Who may label it. Default: anyone.")


@click.group()
def queue() -> None:
    """Make queues of outputs for people to label. `passbar view` opens the page where they do it."""


@queue.command()
@click.argument("name")
@criterion_option
@click.option("-n", "--size", type=click.IntRange(1), help=f"How many to draw at random. Default: {DEFAULT_SIZE}.")
@click.option(
    "--by-verdict", "judge", is_flag=False, flag_value="", metavar="[JUDGE]",
    help="Draw as many of a judge's fails as of its passes. Name it by its metric if there are several.",
)  # fmt: skip
@click.option("--overlap", type=click.FloatRange(0, 100), default=0, metavar="PERCENT", help="Items to label twice.")
@click.option("--people", type=click.IntRange(2), default=2, help="How many people label those. Default: 2.")
@assign_option
@source_options
@json_option
def create(
    name: str,
    criteria: tuple[str, ...],
    size: int | None,
    judge: str | None,
    overlap: float,
    people: int,
    assign: tuple[str, ...],
    as_json: bool,
    **options: Any,
) -> None:
    """Draw a queue from traces or from a run's cells."""
    size, seed = size or options["sample"] or DEFAULT_SIZE, options["seed"]
    with Store.open() as store:
        pool, _ = take_pool(store, options | {"sample": None, "seed": None})
        if pool is None:
            raise click.UsageError(
                "Say what to label: --traces, a filter such as --feedback negative, or --run latest."
            )
        pool = pool if judge is None else by_verdict(store, pool, judge)
        made = create_queue(
            store, name, pool, criteria, size=size, seed=seed, overlap=overlap / 100, people=people, assigned=assign
        )
    if as_json:
        print_json(made)
        return
    terminal = Terminal()
    terminal.line(text(made.name, "bold"), f": {plural(made.size, 'item')}, {made.sampling}.")
    terminal.line(text("Label them under Queues in `passbar view`.", "dim"))


@queue.command("list")
@json_option
def list_command(as_json: bool) -> None:
    """List queues, newest first."""
    with Store.open() as store:
        queues = [(one, progress_of(store, one)) for one in list_queues(store)]
    if as_json:
        print_json([asdict(one) | {"progress": progress} for one, progress in queues])
    elif not queues:
        Terminal().line("No queues yet. `passbar queue create NAME --traces` makes one.")
    else:
        grid = table("Queue", "Made", "Done", "Criteria", "Drawn", right=(2,))
        for one, progress in queues:
            cells = (one.name, local_time(one.created_at), f"{progress.finished:,}/{progress.items:,}")
            grid.add_row(*map(text, (*cells, ", ".join(one.criteria), one.sampling)))
        Terminal().show(grid)


@queue.command()
@click.argument("name")
@json_option
def show(name: str, as_json: bool) -> None:
    """Show a queue's progress, its answers, and how well its labellers agree."""
    with Store.open() as store:
        standing = standing_of(store, find_queue(store, name))
    if as_json:
        print_json(asdict(standing.queue) | {"progress": standing.progress, "answers": standing.answers})
        return
    terminal, progress = Terminal(), standing.progress
    terminal.line(text(name, "bold"), text(f"  {standing.queue.sampling}", "dim"))
    people = ", ".join(f"{person} {count:,}" for person, count in progress.by_person.items())
    terminal.line(f"{progress.finished:,} of {progress.items:,} done", text(f"  {people}", "dim"))
    for answers in standing.answers:
        counts = ", ".join(f"{answer}: {count:,}" for answer, count in answers.counts.items()) or "no labels yet"
        rate = answers.pass_rate
        terminal.line()
        terminal.line(text(answers.criterion.name, "bold"), f"  {counts}")
        if rate:
            terminal.line(f"pass rate {percent(rate.value)} ", text(f"({interval(rate)})", "dim"), indent=2)
        for pair in answers.agreements:
            kappa = "undefined" if pair.kappa is None else f"{pair.kappa:.2f}"
            figures = f"{percent(pair.agreed.value)} ({interval(pair.agreed)}) of {pair.shared:,}, kappa {kappa}"
            caution = text(". That is too few to tell." if pair.too_few else "", "yellow")
            terminal.line(f"{' and '.join(pair.people)} agree on {figures}", caution, indent=2)


@queue.command()
@click.argument("name")
@criterion_option
@assign_option
@click.option("--anyone", is_flag=True, help="Let anyone label it.")
def edit(name: str, criteria: tuple[str, ...], assign: tuple[str, ...], anyone: bool) -> None:
    """Change what a queue asks, or whom. Its items stay."""
    with Store.open() as store:
        edited = edit_queue(store, name, criteria, () if anyone else assign or None)
    Terminal().line(f"{name} asks {', '.join(edited.assigned) or 'anyone'} about {', '.join(edited.criteria)}.")


@queue.command()
@click.argument("name")
@yes_option
def delete(name: str, yes: bool) -> None:
    """Delete a queue and the record of how it was drawn. Its labels stay."""
    with Store.open() as store:
        if not yes and progress_of(store, find_queue(store, name)).by_person:
            click.confirm(
                f"Without {name}, its labels count as hand-picked and give no rate. Delete it?", abort=True, err=True
            )
        delete_queue(store, name)
        record_command(store, "deleted", f"queue {name}")
    Terminal().line(f"Deleted the queue {name}. Its labels stay.")
