"""`passbar judge`: holding a judge to people's labels."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click
from msgspec.structs import asdict

from passbar.cli.common import json_option, print_json, take
from passbar.cli.judge_options import (
    grader_option,
    judge_options,
    judging,
    label_options,
    take_judge,
    take_labels,
    where_option,
)
from passbar.cli.judge_rates import correct, list_command, queue
from passbar.cli.review_options import FILE, sheet_option
from passbar.core.errors import PassbarError
from passbar.core.text import plural
from passbar.reports.figures import dollars
from passbar.reports.judge_wording import with_interval
from passbar.reports.terminal import Terminal, table, text
from passbar.reports.validation_report import STATUS_STYLES, cautions, print_validation, shown_rate, two_places
from passbar.store.database import Store
from passbar.validation.labelled import Labelled, with_text
from passbar.validation.pairwise import OrderBias, PairColumns, judge_pairs, order_bias, read_pairs
from passbar.validation.records import Split
from passbar.validation.validating import Result, validate_judge, validate_verdicts

if TYPE_CHECKING:
    from collections.abc import Coroutine

all_option = click.option("--all", "every", is_flag=True, help="Show every disagreement.")


@click.group(commands=[correct, list_command, queue])
def judge() -> None:
    """Validate judges against people's labels, and correct the pass rates that they give."""


def _wait(work: "Coroutine[Any, Any, Any]") -> Any:
    import asyncio

    return asyncio.run(work)


def _with_texts(result: Result, labelled: Labelled) -> Result:
    samples = {sample.id: sample for sample in labelled.samples}
    return result._replace(items=[with_text(item, samples) for item in result.items])


@judge.command()
@judge_options
@grader_option
@click.option("--metric", metavar="FILE.py:NAME", help="A Python metric, in place of a suite's judge.")
@click.option("--draft", is_flag=True, help="The criterion's draft judge, in place of a suite's.")
@label_options
@click.option("--judge-column", metavar="C", help="Verdicts or scores that the file already has. No judge is run.")
@click.option("--reason-column", metavar="C", help="That judge's reasoning.")
@click.option("--judge-threshold", type=float, metavar="N", help="The lowest score in that column that is a pass.")
@click.option("--scale", type=float, nargs=2, metavar="LOW HIGH", help="A score outside it is no verdict.")
@click.option("--split", type=click.Choice(get_args(Split)), default="all", help="Tune on dev, and report on test.")
@click.option(
    "--repeat", type=click.IntRange(1, 100), default=1, metavar="N", help="Ask N times, for self-consistency."
)
@all_option
@json_option
def validate(split: Split, repeat: int, every: bool, as_json: bool, **options: Any) -> None:
    """Compare a judge's verdicts with people's labels, and record the result.

    NAME is a check in the suite: its metric, its type or its fingerprint. It can be left out when there is one judge.
    The labels are those in the store, or in the file that --labels names.
    """
    with Store.open() as store:
        if column := options["judge_column"]:
            if repeat > 1 or any(options[name] for name in ("rubric", "metric", "draft", "grader", "config")):
                raise click.UsageError("--judge-column reads verdicts from the file, so no judge is named or run.")
            labelled = take_labels(store, options, column, split)
            result = validate_verdicts(store, labelled, options["name"] or column, options["min_rate"])
        else:
            if options["judge_threshold"] is not None or options["scale"] or options["reason_column"]:
                raise click.UsageError("--judge-threshold, --scale and --reason-column go with --judge-column.")
            # A file is read first: a missing --judge-column is a likelier mistake than a missing suite.
            from_file = take_labels(store, options, "", split) if options["labels"] else None
            chosen = take_judge(store, options, options["grader"])
            labelled = from_file or take_labels(store, options, chosen.name, split)
            with judging() as progress:
                result = _wait(validate_judge(store, chosen, labelled, options["min_rate"], repeat, progress))
            result = _with_texts(result, labelled)
    if as_json:
        print_json(result.as_dict())
    else:
        print_validation(Terminal(), result.validation, result.items, every)


@judge.command("align")
@judge_options
@grader_option
@label_options
@click.option("-o", "--output", type=FILE, help="Where the new rubric goes. Default: a new .txt file here.")
@all_option
@json_option
def align_command(output: Path | None, every: bool, as_json: bool, **options: Any) -> None:
    """Add examples from train to a rubric, pick the best version on dev, and test it once."""
    from passbar.reports.export import replacing
    from passbar.review.criteria import name_from
    from passbar.validation.align import align

    if output and output.suffix.lower() not in (".txt", ".md"):
        raise PassbarError("A rubric is written to a .txt or .md file.")
    with Store.open() as store, judging() as progress:
        chosen = take_judge(store, options, options["grader"])
        labelled = take_labels(store, options, chosen.name)
        candidates, best, rubric, result, sizes = _wait(align(store, chosen, labelled, options["min_rate"], progress))
    if result:
        result = _with_texts(result, labelled)
        output = output or Path(f"{name_from(chosen.name)}-{result.validation.fingerprint[:8]}.txt")
        with replacing(output) as file:
            file.write(f"{rubric}\n".encode())
    if as_json:
        tested = {"test": result and result.as_dict(), "rubric": rubric, "file": str(output) if result else None}
        print_json({"splits": sizes, "dev": candidates, "examples": best.examples, **tested})
        return
    terminal, grid = Terminal(), table("Rubric, on dev", "TPR", "TNR", "")
    terminal.line(
        text(chosen.name, "bold"), text("  " + ", ".join(f"{n:,} {split}" for split, n in sizes.items()), "dim")
    )
    for one in candidates:
        version = f"with {plural(one.examples, 'example')}" if one.examples else "as it is"
        grid.add_row(version, shown_rate(one.tpr), shown_rate(one.tnr), text("chosen" if one is best else "", "green"))
    terminal.line()
    terminal.show(grid)
    terminal.line()
    if result:
        print_validation(terminal, result.validation, result.items, every)
        terminal.line(
            f"Wrote the rubric to {output}. To use it, make the check's value a file:// reference to that file."
        )
    else:
        terminal.line("Examples did not help, so the rubric stays as it is and the test split is still unseen.")


@judge.command()
@judge_options
@click.option("--grader", "graders", multiple=True, metavar="PROVIDER", help="A candidate model. Give two or more.")
@label_options
@click.option("--split", type=click.Choice(get_args(Split)), default="all", help="Only this split of the labels.")
@json_option
def compare(graders: tuple[str, ...], split: Split, as_json: bool, **options: Any) -> None:
    """Run one judge with each candidate model on the same labels, and compare agreement and cost."""
    from passbar.validation.candidates import compare_candidates
    from passbar.validation.judges import with_grader

    if len(set(graders)) < max(len(graders), 2):
        raise click.UsageError("Name two or more different models, each with --grader.")
    with Store.open() as store, judging() as progress:
        first = take_judge(store, options, graders[0])
        labelled, judges = take_labels(store, options, first.name, split), [with_grader(first, one) for one in graders]
        results = [_wait(validate_judge(store, one, labelled, options["min_rate"], 1, progress)) for one in judges]
    contenders = compare_candidates(graders, results)
    if as_json:
        print_json({"name": first.name, "warnings": cautions(results[0].validation), "candidates": contenders})
        return
    terminal = Terminal()
    for caution in cautions(results[0].validation):
        terminal.line(text("warning: ", "yellow"), caution)
    grid = table("Model", "TPR", "TNR", "Kappa", "No verdict", "Cost per 1,000", "Status", right=(3, 4, 5))
    for one in contenders:
        cost = "unknown" if one.cost_per_1000 is None else dollars(one.cost_per_1000)
        figures = (shown_rate(one.tpr), shown_rate(one.tnr), two_places(one.kappa), f"{one.no_verdict:,}", cost)
        grid.add_row(text(one.grader), *figures, text(one.status, STATUS_STYLES[one.status]))
    terminal.show(grid)
    terminal.line()
    for one in contenders:
        if test := one.against_first:
            verdict = (
                f"{test.verdict} by more than chance" if test.verdict in ("better", "worse") else "too close to tell"
            )
            moved = (
                f"right on {test.better:,} that {graders[0]} gets wrong, and wrong on {test.worse:,} that it gets right"
            )
            terminal.line(f"{one.grader} is {moved}: {verdict} (p = {test.p:.2g}).")


def _print_order_bias(found: OrderBias) -> None:
    terminal, both = Terminal(), f"{found.first_both_times:,} the first, {found.second_both_times:,} the second"
    facts = {
        "Pairs": f"{found.n:,}, with {plural(found.no_verdict, 'missing verdict')}",
        "Right": found.accuracy
        and f"{with_interval(found.accuracy)}: {found.right_in_order:,} in order, {found.right_swapped:,} swapped",
        "Same choice": f"{with_interval(found.agreement)} in both orders. Count the others as ties",
        "Same place": f"{both} (p = {found.p:.2g})",
        "Picks longer": found.judge_longer_rate
        and f"judge {with_interval(found.judge_longer_rate)}, people {with_interval(found.human_longer_rate)}",
    }
    for name, fact in facts.items():
        if fact:
            terminal.line(text(f"{name:<15}", "dim"), fact)
    terminal.line()
    if found.favours:
        terminal.line(text("Order bias: ", "bold red"), f"the judge favours the output that it sees {found.favours}.")
    else:
        terminal.line(text("No order bias ", "bold green"), "beyond what chance would give.")


@judge.command()
@judge_options
@grader_option
@click.option("--labels", type=FILE, required=True, metavar="FILE", help="A row for each pair of outputs.")
@click.option("--human-column", metavar="C", help="The better output: 1 or 2, A or B, or tie.")
@click.option(
    "--judge-columns", nargs=2, metavar="C C", help="Its choice with output 1 first, and with output 2 first."
)
@click.option("--output-columns", nargs=2, metavar="C C", help="The two texts, for a judge to see in both orders.")
@click.option("--length-columns", nargs=2, metavar="C C", help="Their lengths, where the file has no texts.")
@where_option
@sheet_option
@json_option
def pairwise(labels: Path, as_json: bool, **options: Any) -> None:
    """Check a judge that chooses between two outputs, by swapping their order."""
    columns = take(PairColumns, options)
    if not (columns.judge_columns or columns.output_columns):
        raise click.UsageError("Name the judge's choices with --judge-columns, or the texts with --output-columns.")
    sheet, pairs = read_pairs(labels, columns)
    if not columns.judge_columns:
        with Store.open() as store, judging() as progress:
            chosen = take_judge(store, options, options["grader"], "select-best")
            _wait(judge_pairs(store, chosen, sheet, pairs, columns, progress))
    if as_json:
        print_json(asdict(order_bias(pairs)))
    else:
        _print_order_bias(order_bias(pairs))
