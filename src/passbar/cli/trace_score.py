"""`passbar traces score`."""

import contextlib
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from passbar.cli.common import config_option, env_file_option, json_option, note, print_json, print_suite_notes
from passbar.cli.executors import open_executor, ray_option
from passbar.cli.main import EXIT_COULD_NOT_RUN, EXIT_INTERRUPTED
from passbar.cli.trace_options import take_trace_filter, trace_filter_options
from passbar.core.errors import PassbarError
from passbar.core.intervals import wilson
from passbar.core.results import Outcome
from passbar.core.text import plural
from passbar.store.database import Store
from passbar.store.trace_queries import trace_ids

if TYPE_CHECKING:
    from passbar.traces.scoring import Scorer


def _report(scorer: "Scorer", as_json: bool) -> None:
    from passbar.reports.figures import dollars
    from passbar.reports.terminal import Terminal
    from passbar.reports.trace_report import print_score_totals

    counts = {name: count for name, count in scorer.counts.items() if count.total()}
    if as_json:
        checks = [
            {
                "name": name,
                "passed": count[Outcome.PASS],
                "failed": count[Outcome.FAIL],
                "errors": count[Outcome.ERROR],
                "pass_rate": wilson(count[Outcome.PASS], count.total()),
            }
            for name, count in counts.items()
        ]
        print_json({"scored": scorer.scored, "unchanged": scorer.unchanged, "spent": scorer.spent, "checks": checks})
    else:
        if counts:
            print_score_totals(Terminal(), counts)
        earlier = f", and {scorer.unchanged:,} kept their scores" if scorer.unchanged else ""
        spent = f" Judges cost {dollars(scorer.spent)}." if scorer.spent else ""
        click.echo(f"Scored {plural(scorer.scored, 'trace')}{earlier}.{spent}")
        if any(count[Outcome.FAIL] for count in counts.values()):
            click.echo("`passbar traces list --outcome fail` shows the failures.")
    for name, reason in scorer.first_errors.items():
        note(f"{name} could not score some traces: {reason}", "error")


@click.command("score")
@config_option
@trace_filter_options
@click.option("--follow", is_flag=True, help="Go on scoring traces as they arrive, until interrupted.")
@click.option(
    "--share", type=click.FloatRange(0, 100, min_open=True), metavar="PERCENT", help="With --follow: a random part."
)
@click.option(
    "--settle",
    type=click.FloatRange(0.5),
    default=10.0,
    metavar="SECONDS",
    help="With --follow: the wait for late spans.",
)
@click.option("--again", is_flag=True, help="Also score what these checks have already scored.")
@click.option("--grader", metavar="PROVIDER", help="The judge, in place of the suite's.")
@click.option("-j", "--max-concurrency", type=click.IntRange(1), help="The most calls in flight.")
@click.option("--cache/--no-cache", default=True, help="Reuse judges' replies.")
@ray_option
@env_file_option
@json_option
def score_command(config: Path | None, follow: bool, share: float | None, as_json: bool, **options: Any) -> None:
    """Run a suite's checks and judges on stored traces.

    It runs those under defaultTest, and any that all the suite's tests share.
    """
    import asyncio

    from msgspec.structs import replace

    from passbar.suite.load import find_suite, load_checks
    from passbar.suite.selection import Selection
    from passbar.traces.scoring import Scorer

    if options["sample"] if follow else share:
        raise click.UsageError("Choose a random part with --sample N, or with --share PERCENT when following.")
    selection = Selection(grader=options["grader"], env_files=options["env_files"])
    suite = load_checks(find_suite(config), selection)
    print_suite_notes(suite)
    plan, cap = suite.plan, options["max_concurrency"] or suite.plan.settings.max_concurrency
    plan.settings = replace(plan.settings, cache=plan.settings.cache and options["cache"], max_concurrency=cap)
    with Store.open() as store, open_executor(options["ray"], plan) as executor:
        wanted, scorer = take_trace_filter(store, options), Scorer(store, plan, options["again"], executor)

        def progress() -> None:
            note(f"{plural(scorer.scored + scorer.unchanged, 'trace')} so far", time.strftime("%H:%M:%S"))

        async def work() -> bool:
            async with scorer.runtime:
                if follow:
                    note(f"scoring {', '.join(scorer.checks)} as traces arrive. Ctrl-C stops.")
                    await scorer.follow(wanted, options["settle"], (share or 100) / 100, progress)
                if not (ids := trace_ids(store, wanted)):
                    raise PassbarError("No stored trace matches, so there is nothing to score.")
                await scorer.score_traces(ids)
            return True

        finished = follow
        with contextlib.suppress(KeyboardInterrupt):
            finished = asyncio.run(work())
    _report(scorer, as_json)
    click.get_current_context().exit(
        EXIT_INTERRUPTED if not finished else EXIT_COULD_NOT_RUN if scorer.first_errors else 0
    )
