"""`passbar labels`."""

import os
from pathlib import Path
from typing import Any

import click
from msgspec.structs import asdict

from passbar.accounts.activity import record_command
from passbar.cli.common import json_option, note, print_json
from passbar.cli.review_options import FILE, sheet_option, take_target, target_options
from passbar.core.errors import Location, PassbarError
from passbar.core.people import local_person
from passbar.core.text import excerpt, plural
from passbar.datasets.export import yaml_text
from passbar.reports.terminal import Terminal, table, text
from passbar.review import failure_modes as analysis
from passbar.review.criteria import Criterion, Kind, Schema, define
from passbar.review.drafts import draft_judge, read_check
from passbar.review.labels import Change, label_counts, labels_of, set_labels
from passbar.review.pools import picked_traces
from passbar.review.queues import find_queue, queue_subjects
from passbar.review.sheets import export_labels, import_labels
from passbar.review.subjects import is_trace, keep_subjects, subject_named
from passbar.store.database import Store

SHOWN_EXAMPLES = 3
person_option = click.option(
    "--as", "person", default=local_person, metavar="PERSON", help="Who labels. Default: PASSBAR_USER, or your login."
)
queue_option = click.option("--queue", metavar="NAME", help="Only this queue's items.")
description_option = click.option("-d", "--description", default="", help="For a failure mode, what goes wrong.")
check_option = click.option("--check", default="", metavar="TYPE:VALUE", help="An assertion in place of a judge.")


@click.group()
def labels() -> None:
    """Define what people are asked, move labels to and from spreadsheets, and find failure modes in notes."""


@labels.command("define")
@click.argument("name")
@description_option
@click.option("--choices", metavar="A,B,C", help="Ask for one of these, instead of pass or fail.")
@click.option("--number", is_flag=True, help="Ask for a number.")
@click.option("--min", "low", type=float, help="The lowest number.")
@click.option("--max", "high", type=float, help="The highest number.")
@click.option("--note", "is_note", is_flag=True, help="Ask for free text.")
@check_option
def define_command(
    name: str, description: str, choices: str | None, number: bool, low: float | None, high: float | None,
    is_note: bool, check: str,
) -> None:  # fmt: skip
    """Define a criterion, or its next version. What you leave out stays as it was."""
    asked: dict[Kind, object] = {"category": choices, "number": number or (low, high) != (None, None), "note": is_note}
    kinds = [kind for kind, wanted in asked.items() if wanted]
    if len(kinds) > 1:
        raise click.UsageError("A criterion takes one of --choices, --number and --note.")
    with Store.open() as store:
        old = Schema(store).current.get(name) or Criterion(name)
        criterion = Criterion(
            name, kinds[0] if kinds else old.kind, description or old.description,
            tuple(map(str.strip, choices.split(","))) if choices else old.choices,
            old.low if low is None else low, old.high if high is None else high, read_check(check) or old.check,
            old.is_failure_mode,
        )  # fmt: skip
        defined = define(store, criterion)
    Terminal().line(text(defined, "bold"), f" takes {defined.scale}.")


@labels.command()
@json_option
def schema(as_json: bool) -> None:
    """List the criteria, and how each has been answered."""
    with Store.open() as store:
        known = Schema(store)
        counts = label_counts(store, known)
    if as_json:
        print_json([asdict(one) | {"labels": counts[one.name]} for one in known.versions.values()])
        return
    grid = table("Criterion", "Takes", "Labels", "Description")
    for one in known.current.values():
        answers = ", ".join(f"{answer}: {count:,}" for answer, count in counts[one.name].items())
        grid.add_row(*map(text, (one, one.scale, answers, excerpt(one.description, 70))))
    Terminal().show(grid)


@labels.command("list")
@queue_option
@click.option("--criterion", metavar="NAME", help="Only this criterion.")
@json_option
def list_command(queue: str | None, criterion: str | None, as_json: bool) -> None:
    """List each person's current labels."""
    with Store.open() as store:
        subjects = queue_subjects(store, queue) if queue else None
        found = labels_of(store, subjects, [Schema(store).get(criterion).name] if criterion else None)
    given = [label for some in found.values() for label in some]
    if as_json:
        print_json(given)
        return
    terminal = Terminal()
    for label in given:
        answer = f"  {label.criterion}: {excerpt(label.answer, 80)}"
        terminal.line(text(label.subject, "dim"), answer, text(f"  {label.person}", "dim"))
    terminal.line(plural(len(given), "label"))


@labels.command("set")
@click.argument("output", metavar="ID")
@click.argument("criterion")
@click.argument("answer", required=False)
@click.option("--withdraw", is_flag=True, help="Take your label back.")
@person_option
def set_command(output: str, criterion: str, answer: str | None, withdraw: bool, person: str) -> None:
    """Label a trace, or an output that `labels list` names."""
    if withdraw == (answer is not None):
        raise click.UsageError("Give an ANSWER, or --withdraw.")
    with Store.open() as store:
        if is_trace(output):
            pool = picked_traces(store, [output])
            [output] = keep_subjects(store, pool.load(pool.sample_ids))
        else:
            output = subject_named(store, output)
        set_labels(store, [Change(output, criterion, answer, person)])
        record_command(store, "labelled", f"{output} for {criterion}, as {person}")
    Terminal().line("Withdrawn." if withdraw else "Saved.")


@labels.command()
@target_options
@queue_option
@click.option("--for", "person", metavar="PERSON", help="A sheet for one person, without anyone else's labels.")
def export(queue: str | None, person: str | None, **options: Any) -> None:
    """Write labels, and a queue's items that have none, to a .csv or .xlsx file."""
    file = take_target(options)
    with Store.open() as store:
        count = export_labels(store, file, find_queue(store, queue) if queue else None, person)
        record_command(store, "exported", f"queue {queue}" if queue else "all labels")
    Terminal().line(f"Wrote {plural(count, 'row')} to {file}.")


@labels.command("import")
@click.argument("file", type=FILE)
@sheet_option
@person_option
@json_option
def import_command(file: Path, sheet: str | None, person: str, as_json: bool) -> None:
    """Read back an exported sheet. If any row is bad, nothing is imported."""
    with Store.open() as store:
        imported = import_labels(store, file, person, sheet)
        record_command(store, "labelled", f"from a sheet: {imported.given:,} given, {imported.withdrawn:,} withdrawn")
    for column in imported.ignored_columns:
        note(f'"{column}" is not a criterion, so it was not read. `passbar labels define` makes it one.', "warning")
    if as_json:
        print_json(imported)
    else:
        given, withdrawn = plural(imported.given, "label"), imported.withdrawn
        Terminal().line(f"Imported {given}; {withdrawn:,} withdrawn, {imported.unchanged:,} unchanged.")


@labels.command()
@queue_option
@json_option
def notes(queue: str | None, as_json: bool) -> None:
    """List people's notes, grouped by failure mode."""
    with Store.open() as store:
        written, modes = analysis.read_notes(store, queue), analysis.failure_modes(store)
    if as_json:
        print_json({"modes": modes, "notes": written})
        return
    terminal, texts = Terminal(), {one.subject: one.text for one in written}
    for mode in modes:
        state = f"suggested by {mode.suggested_by}" if mode.suggested_by else "criterion" if mode.is_criterion else ""
        terminal.line(text(mode.name, "bold"), f"  {len(mode.subjects):,}  {mode.description} ", text(state, "dim"))
        for subject in [subject for subject in mode.subjects if subject in texts][:SHOWN_EXAMPLES]:
            terminal.line(text(excerpt(texts[subject], 110), "dim"), indent=2)
    loose = [one for one in written if not one.modes]
    terminal.line(text(f"{plural(len(loose), 'note')} in no failure mode", "bold"))
    for one in loose:
        terminal.line(text(one.subject, "dim"), f"  {excerpt(one.text, 100)}", indent=2)


@labels.command()
@click.argument("mode")
@click.argument("outputs", metavar="[ID]...", nargs=-1)
@description_option
@click.option("--delete", is_flag=True, help="Delete the mode. Its notes stay.")
def group(mode: str, outputs: tuple[str, ...], description: str, delete: bool) -> None:
    """Put notes into a failure mode, by the ids that `labels notes` shows. This also accepts a suggested mode."""
    with Store.open() as store:
        if delete:
            analysis.drop_mode(store, mode)
            record_command(store, "deleted", f"failure mode {mode}")
            Terminal().line(f"Deleted the failure mode {mode}.")
        else:
            grouped = analysis.group(store, mode, [subject_named(store, one) for one in outputs], description)
            Terminal().line(text(grouped.name, "bold"), f" has {plural(len(grouped.subjects), 'example')}.")


@labels.command()
@click.option("--model", required=True, metavar="PROVIDER", help="Such as openai:gpt-5.4-mini. It is sent the notes.")
@queue_option
@json_option
def suggest(model: str, queue: str | None, as_json: bool) -> None:
    """Have a model propose failure modes. They stay suggestions until `labels group` accepts them."""
    from passbar.review.suggestions import suggest_modes
    from passbar.suite.providers import ProviderLoader
    from passbar.suite.reader import Reader

    spec = ProviderLoader(Reader(Path(), dict(os.environ))).one(model, Location())
    with Store.open() as store:
        modes = suggest_modes(store, spec, queue)
    if as_json:
        print_json(modes)
        return
    terminal = Terminal()
    for mode in modes:
        terminal.line(text(mode.name, "bold"), f"  {len(mode.subjects):,}  {mode.description}")
    terminal.line(
        text(f"{plural(len(modes), 'suggestion')} by {model}. `passbar labels group NAME` accepts one.", "dim")
    )


@labels.command()
@click.argument("mode")
@description_option
@check_option
@person_option
def promote(mode: str, description: str, check: str, person: str) -> None:
    """Make a failure mode a criterion, label its examples fail, and print its draft judge."""
    with Store.open() as store:
        criterion = analysis.promote(store, mode, person, description, read_check(check))
        click.echo(yaml_text([draft_judge(store, criterion)]), nl=False)
    note(f"{criterion} is now a criterion. Dataset cases that are labelled on it get the assertion above.")


@labels.command()
@click.argument("criterion")
def judge(criterion: str) -> None:
    """Print a criterion's draft judge, as an assertion for a suite."""
    with Store.open() as store:
        draft = draft_judge(store, Schema(store).get(criterion))
    if draft is None:
        raise PassbarError("a judge is drafted for a pass-fail criterion whose description says what goes wrong.")
    click.echo(yaml_text([draft]), nl=False)
