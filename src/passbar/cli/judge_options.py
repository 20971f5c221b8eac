"""The options that name a judge and its labels, and what they load."""

import contextlib
import runpy
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click
import msgspec
from msgspec.structs import replace

from passbar.cli.common import config_option, env_file_option, note, take, with_options
from passbar.cli.review_options import FILE, sheet_option
from passbar.core.errors import PassbarError, did_you_mean
from passbar.core.files import require_file, split_reference
from passbar.review.criteria import OVERALL, Schema
from passbar.store.database import Store
from passbar.validation.label_files import Columns, read_labels
from passbar.validation.labelled import Labelled, from_store
from passbar.validation.records import DEFAULT_BAR, Sampling, Split

if TYPE_CHECKING:
    from passbar.validation.judges import Judge
    from passbar.validation.running import Progress


def _listed(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(word for typed in given for word in typed.split(","))


def _share(_: click.Context, __: click.Parameter, percent: float) -> float:
    if not 1 < percent <= 100:
        raise click.BadParameter("it is a percentage. For nine in ten, write 90.")
    return percent / 100


where_option = click.option("--where", multiple=True, metavar="COLUMN=VALUE", help="Keep these rows. Also takes !=.")
grader_option = click.option("--grader", metavar="PROVIDER", help="The judge's model, in place of its own.")
judge_options = with_options(
    click.argument("name", required=False),
    config_option,
    click.option("--rubric", metavar="TEXT", help="A judge with this rubric, in place of a suite's."),
    click.option("-j", "--max-concurrency", type=click.IntRange(1), metavar="N", help="The most calls in flight."),
    click.option("--cache/--no-cache", default=True, help="Reuse replies that were already paid for."),
    env_file_option,
)
label_options = with_options(
    click.option("--criterion", metavar="NAME", help="Stored labels. Default: the judge's name, or else overall."),
    click.option("--queue", metavar="NAME", help="Only this queue's stored labels."),
    click.option("--labels", type=FILE, metavar="FILE", help="Labels in a .csv, .tsv, .xlsx or .jsonl file."),
    click.option("--human-column", "human_columns", multiple=True, metavar="C", help="Repeat it for several people."),
    click.option("--output-column", metavar="C", help="The texts to judge. Other columns are variables."),
    click.option("--length-column", metavar="C", help="Each output's length, where the file has no texts."),
    click.option("--group-by", metavar="C", help="Figures for each value of this column, such as system."),
    click.option("--pair-by", metavar="C", help="The case id, to compare the groups case by case."),
    where_option,
    click.option("--pass-value", "pass_values", multiple=True, callback=_listed, help="Your words for a pass."),
    click.option("--fail-value", "fail_values", multiple=True, callback=_listed, help="Your words for a fail."),
    click.option("--human-threshold", type=float, metavar="N", help="The lowest human score that is a pass."),
    click.option(
        "--sampling", type=click.Choice(get_args(Sampling)), default="unknown",
        help="How a file's labelled rows were chosen.",
    ),
    sheet_option,
    click.option(
        "--min-rate", type=float, default=DEFAULT_BAR * 100, callback=_share, metavar="PERCENT",
        help="The TPR and TNR that validate a judge. Default: 80.",
    ),
)  # fmt: skip


class JudgeChoice(msgspec.Struct):
    """The values of `judge_options`."""

    name: str | None
    config: Path | None
    rubric: str | None
    max_concurrency: int | None
    cache: bool
    env_files: tuple[str, ...]


def _python_metric(reference: str) -> "Judge":
    from passbar.judges import as_judge

    path, name = split_reference(reference)
    if not name:
        raise click.UsageError("--metric takes FILE.py:NAME, where NAME is a metric or a class of one.")
    sys.path.insert(0, str(require_file(Path(path)).absolute().parent))
    try:
        defined = runpy.run_path(path, run_name=Path(path).stem)
        metric: Any = defined[name]() if isinstance(defined.get(name), type) else defined.get(name)
    except Exception as error:
        raise PassbarError(f"{path} raised {type(error).__name__}: {error}") from error
    if not hasattr(metric, "as_check"):
        raise PassbarError(f'{path} has no metric called "{name}".{did_you_mean(name, defined.keys() - {name})}')
    return as_judge(metric)


def _suite_judge(choice: JudgeChoice, grader: str | None) -> "Judge":
    from passbar.suite.load import find_suite, load_suite
    from passbar.suite.selection import Selection
    from passbar.validation.judges import from_plan

    path, selection = find_suite(choice.config), Selection(env_files=choice.env_files)
    # The suite's targets are not called, so their keys are not needed.
    suite = load_suite(path, selection, callable_providers=False)
    plan = suite.plan
    if suite.redteam is not None:
        from passbar.redteam.scan import load_scan

        # A scan's judge is in none of the file's tests: it is added to the probes for each run.
        scanned = load_scan(path, selection, grader, will_call=False).plan()
        plan = replace(plan, cases=[*plan.cases, *scanned.cases], secrets=[*plan.secrets, *scanned.secrets])
    return from_plan(plan, choice.name, path.name)


def take_judge(store: Store, options: dict[str, Any], grader: str | None, kind: str = "llm-rubric") -> "Judge":
    from passbar.review.drafts import draft_judge
    from passbar.validation import judges

    choice = take(JudgeChoice, options)
    if metric := options.get("metric"):
        judge = _python_metric(metric)
    elif choice.rubric:
        assertion = {"type": kind, "value": choice.rubric} | ({"metric": choice.name} if choice.name else {})
        judge = judges.from_assertion(assertion, grader, choice.env_files)
    elif options.get("draft"):
        criterion = Schema(store).get(options["criterion"] or choice.name or OVERALL.name)
        if not (draft := draft_judge(store, criterion)):
            raise PassbarError("a judge is drafted for a pass-fail criterion whose description says what goes wrong.")
        judge = judges.from_assertion(draft, grader, choice.env_files)
    else:
        judge = _suite_judge(choice, grader)
    judge, settings = judges.with_grader(judge, grader) if grader else judge, judge.plan.settings
    cap = choice.max_concurrency or settings.max_concurrency
    judge.plan.settings = replace(settings, cache=settings.cache and choice.cache, max_concurrency=cap)
    return judge


def take_labels(store: Store, options: dict[str, Any], judge_name: str, split: Split = "all") -> Labelled:
    columns = Columns(**{name: options[name] for name in Columns.__struct_fields__ if name in options})
    if options["labels"]:
        if options["queue"]:
            raise click.UsageError("--queue chooses among stored labels, so it does not go with --labels.")
        return read_labels(options["labels"], columns, split)
    if replace(columns, human_threshold=None) != Columns():
        raise click.UsageError("Columns, --where and --sampling describe a file. Name it with --labels.")
    schema = Schema(store)
    name = options["criterion"] or (judge_name if judge_name in schema.current else OVERALL.name)
    if not options["criterion"] and name != judge_name:
        note(f'no criterion is called "{judge_name}", so the labels for "{name}" are used. --criterion chooses others.')
    return from_store(store, schema.get(name), options["queue"], columns.human_threshold).only(split)


@contextlib.contextmanager
def judging() -> Iterator["Progress"]:
    """A progress bar, on a terminal only."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = (BarColumn(30), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=8) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
