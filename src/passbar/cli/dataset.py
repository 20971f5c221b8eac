"""`passbar dataset`."""

import sys
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

import click
import msgspec
from msgspec.structs import asdict
from peewee import chunked

from passbar.accounts.activity import record_command, some_ids
from passbar.cli.common import SHOWN_WARNINGS, json_option, note, print_json
from passbar.cli.review_options import FILE, sheet_option, take_target, target_options, yes_option
from passbar.cli.sources import source_options, take_pool
from passbar.core.errors import PassbarError
from passbar.core.files import draft_of
from passbar.core.results import Outcome
from passbar.core.text import excerpt, plural, quoted
from passbar.datasets.case import DatasetCase
from passbar.datasets.diff import diff_versions
from passbar.datasets.erasure import copies_of, deleted_traces, forget, whole_ids
from passbar.datasets.export import exported
from passbar.datasets.versions import (
    Dataset,
    Saved,
    history,
    list_datasets,
    load_dataset,
    remove_cases,
    save_cases,
    version_before,
)
from passbar.reports.figures import local_time
from passbar.reports.terminal import Terminal, table, text
from passbar.review.criteria import Schema
from passbar.review.harvest import Harvest, usual_input_name
from passbar.review.labels import labels_of
from passbar.review.queues import queue_subjects
from passbar.store.database import KEYS_PER_QUERY, Store
from passbar.store.datasets import erase_versions
from passbar.store.trace_deletion import compact_store, is_compacted_at_once

SHOWN_CASES = 20
# Laying out a table takes a millisecond a row, so a longer list is plain lines.
MOST_TABLE_ROWS = 500
message_option = click.option("-m", "--message", default="", help="A note for the dataset's history.")
all_option = click.option("--all", "everything", is_flag=True, help="List every case, not only the first ones.")


@click.group()
def dataset() -> None:
    """Build and inspect versioned datasets. A suite runs one with `tests: dataset://NAME[@N]`."""


def _report(saved: Saved, as_json: bool) -> None:
    if as_json:
        print_json(asdict(saved.dataset) | {"is_new": saved.is_new, "duplicates": saved.duplicates})
    else:
        Terminal().line(text(saved.dataset, "bold"), f" {saved.summary}")


@dataset.command("import")
@click.argument("name")
@click.argument("file", type=FILE)
@sheet_option
@click.option("--replace", is_flag=True, help="Leave out the cases that came from anywhere else.")
@message_option
@json_option
def import_command(name: str, file: Path, sheet: str | None, replace: bool, message: str, as_json: bool) -> None:
    """Make a version from a .csv, .tsv, .xlsx, .jsonl, .json or .yaml file.

    Importing a file again brings over its edits and deletions. Cases from other sources stay.
    """
    from passbar.review.dataset_files import CaseFile

    with Store.open() as store:
        earlier = [case for version in history(store, name)[-1:] for case in version.cases(store, stop=SHOWN_CASES)]
        cases = CaseFile(file, sheet, {variable for case in earlier for variable in case.vars})
        message = message or f"from {file.name}"
        saved = save_cases(name, cases, replace=replace, file=cases.source, note=message, store=store)
    for warning in cases.warnings[:SHOWN_WARNINGS]:
        note(str(warning), "warning")
    _report(saved, as_json)


@dataset.command()
@click.argument("name")
@click.option("--queue", metavar="NAME", help="The labelled items of a queue.")
@click.option("--labelled", metavar="CRITERION", help="Every output that has a label for this criterion.")
@click.option("--only", type=click.Choice(["pass", "fail"]), help="Only outputs that people passed, or failed.")
@click.option(
    "--input-name", default="", help="The variable for a trace's user input. Default: the dataset's, or input."
)
@message_option
@source_options
@json_option
def add(
    name: str, queue: str | None, labelled: str | None, only: str | None, input_name: str, message: str, as_json: bool,
    **options: Any,
) -> None:  # fmt: skip
    """Make a version that adds cases from traces, labels or a run."""
    with Store.open() as store:
        pool, run = take_pool(store, options)
        if bool(pool) + bool(queue) + bool(labelled) != 1:
            raise click.UsageError("Choose one source: --trace, a trace filter, --queue, --labelled or --run.")
        harvest = Harvest(store, Outcome(only) if only else None, input_name or usual_input_name(store, name))
        if pool:
            cases, source = (
                harvest.from_run(run, pool) if run else harvest.from_traces(pool),
                pool.population.description,
            )
        elif queue:
            subjects = queue_subjects(store, queue)
            cases, source = harvest.from_labelled(subjects), f"the queue {queue}"
        else:
            criterion = Schema(store).get(labelled or "").name
            cases, source = (
                harvest.from_labelled(labels_of(store, None, [criterion])),
                f"the outputs labelled on {criterion}",
            )
        first = next(cases, None)
        saved = first and save_cases(name, chain([first], cases), note=message or f"from {source}", store=store)
    for warning in harvest.warnings():
        note(warning, "warning")
    if not saved:
        wanted = f"is labelled {only}" if only else "has a label yet"
        cause = f": none {wanted}. Label them under Queues in `passbar view`." if only or not pool else "."
        raise PassbarError(f"there is no case to add from {source}{cause}")
    _report(saved, as_json)


@dataset.command()
@click.argument("name")
@click.argument("keys", metavar="KEY...", nargs=-1, required=True)
@json_option
def remove(name: str, keys: tuple[str, ...], as_json: bool) -> None:
    """Make a version without some cases, named by the keys that `dataset show` lists."""
    with Store.open() as store:
        _report(remove_cases(store, name, keys), as_json)


def _list_versions(versions: list[Dataset], as_json: bool) -> None:
    if as_json:
        print_json(versions)
    elif not versions:
        Terminal().line("No datasets yet. `passbar dataset import NAME FILE` makes one.")
    else:
        grid = table("Version", "Cases", "Change", "Made", "By", "Note", right=(1,))
        for one in versions:
            cells = (one, f"{one.size:,}", one.changes, local_time(one.created_at), one.author, excerpt(one.note, 60))
            grid.add_row(*map(text, cells))
        Terminal().show(grid)


@dataset.command("list")
@json_option
def list_command(as_json: bool) -> None:
    """List each dataset's newest version."""
    with Store.open() as store:
        _list_versions(list_datasets(store), as_json)


@dataset.command("history")
@click.argument("name")
@json_option
def history_command(name: str, as_json: bool) -> None:
    """List a dataset's versions, newest first."""
    with Store.open() as store:
        _list_versions(history(store, load_dataset(name, store).name)[::-1], as_json)


def _case_cells(case: DatasetCase) -> list[str]:
    more = f" +{len(case.sources) - 1}" if len(case.sources) > 1 else ""
    return [
        excerpt(case.title, 48), excerpt(case.expected or "", 24), str(len(case.checks + case.guards)),
        ", ".join(case.failure_modes), excerpt("".join(case.sources[:1]), 20) + more,
    ]  # fmt: skip


def _list_cases(terminal: Terminal, store: Store, version: Dataset, count: int) -> list[str]:
    """Returns the deleted traces that they came from."""
    grid, gone = table("Key", "Case", "Expected", "Checks", "Failure modes", "Source", right=(3,)), set[str]()
    for some in chunked(zip(version.members(store), version.cases(store, stop=count), strict=False), KEYS_PER_QUERY):
        gone.update(deleted_traces(store, [case for _, case in some]))
        for key, case in some:
            if count > MOST_TABLE_ROWS:
                terminal.line(text(key[:8], "dim"), "  " + "  ".join(filter(None, _case_cells(case))))
            else:
                grid.add_row(text(key[:8], "dim"), *map(text, _case_cells(case)))
    if count <= MOST_TABLE_ROWS:
        terminal.show(grid)
    return sorted(gone)


def _print_cases(store: Store, version: Dataset) -> None:
    """As JSON, a case at a time, since a version may not fit in memory."""
    opening = msgspec.json.format(msgspec.json.encode(asdict(version) | {"cases": []})).rpartition(b"]")[0]
    lines = (b"," * (at > 0) + b"\n    " + msgspec.json.encode(test) for at, test in enumerate(version.tests(store)))
    sys.stdout.buffer.writelines(chain([opening], lines, [b"\n  ]\n}\n"]))
    sys.stdout.buffer.flush()


@dataset.command()
@click.argument("reference", metavar="NAME[@N]")
@all_option
@json_option
def show(reference: str, everything: bool, as_json: bool) -> None:
    """Show a version's cases."""
    with Store.open() as store:
        version = load_dataset(reference, store)
        if as_json:
            _print_cases(store, version)
            return
        terminal = Terminal()
        terminal.line(
            text(version, "bold"), f"  {plural(version.size, 'case')}", text(f"  {version.digest[:12]}", "dim")
        )
        gone = _list_cases(terminal, store, version, version.size if everything else SHOWN_CASES)
    if not everything and version.size > SHOWN_CASES:
        terminal.line(text(f"... and {version.size - SHOWN_CASES:,} more. --all lists them.", "dim"))
    if gone:
        held = f"these cases hold the text of {plural(len(gone), 'deleted trace')}"
        note(f"{held}. To erase it: passbar dataset forget {' '.join(one[:12] for one in gone)}", "warning")


@dataset.command()
@click.argument("first", metavar="NAME[@N]")
@click.argument("second", metavar="[NAME[@N]]", required=False)
@all_option
@json_option
def diff(first: str, second: str | None, everything: bool, as_json: bool) -> None:
    """Show what differs between two versions, or between one and the version before it."""
    with Store.open() as store:
        new = load_dataset(second or first, store)
        old = load_dataset(first, store) if second else version_before(store, new)
        if old is None:
            raise PassbarError(f"{new} is the first version, so there is nothing to compare it with.")
        found = diff_versions(store, old, new)
    if as_json:
        changed = [{"before": one.before.as_test(), "after": one.after.as_test()} for one in found.changed]
        print_json({"added": _tests(found.added), "changed": changed, "removed": _tests(found.removed)})
        return
    terminal, most = Terminal(), None if everything else SHOWN_CASES
    counts = f"{len(found.added):,} added, {len(found.changed):,} changed, {len(found.removed):,} removed"
    terminal.line(text(f"{old} to {new}", "bold"), f"  {counts}")
    for sign, colour, cases in (("+", "green", found.added), ("-", "red", found.removed)):
        for case in cases[:most]:
            terminal.line(text(f"{sign} {excerpt(case.title, 120)}", colour))
    for change in found.changed[:most]:
        terminal.line(text(f"~ {excerpt(change.after.title, 120)}", "yellow"))
        for field, (before, after) in change.fields().items():
            terminal.line(text(f"{field}: ", "dim"), f"{quoted(before)} is now {quoted(after)}", indent=4)
    if most and max(len(found.added), len(found.changed), len(found.removed)) > most:
        terminal.line(text(f"These are the first {most} of each kind. --all lists them all.", "dim"))


def _tests(cases: Iterable[DatasetCase]) -> list[dict[str, Any]]:
    return [case.as_test() for case in cases]


@dataset.command()
@click.argument("reference", metavar="NAME[@N]")
@target_options
def export(reference: str, **options: Any) -> None:
    """Write a version to a .jsonl or .yaml file, which a suite can read and `dataset import` takes back."""
    file = take_target(options)
    with Store.open() as store:
        version = load_dataset(reference, store)
        record_command(store, "exported", f"dataset {version}")
        content = exported(store, version, file.suffix)
        with draft_of(file) as draft, draft.open("wb") as stream:
            stream.writelines(content)
    Terminal().line(f"Wrote {plural(version.size, 'case')} of {version} to {file}.")


@dataset.command()
@click.argument("name")
@yes_option
def delete(name: str, yes: bool) -> None:
    """Delete a dataset with all its versions. Their numbers are not used again."""
    with Store.open() as store:
        if load_dataset(name, store).name != name:
            raise PassbarError("a single version cannot be deleted. Name the whole dataset.")
        versions = plural(len(history(store, name)), "version")
        if not yes:
            click.confirm(f"Delete {name} and its {versions}?", abort=True, err=True)
        erase_versions(store, {(name, one.version) for one in history(store, name)})
        record_command(store, "deleted", f"dataset {name}")
    Terminal().line(f"Deleted {name} and its {versions}.")


@dataset.command("forget")
@click.argument("trace_ids", metavar="TRACE_ID...", nargs=-1, required=True)
@yes_option
@json_option
def forget_command(trace_ids: tuple[str, ...], yes: bool, as_json: bool) -> None:
    """Erase the cases that came from these traces. Every version that holds one is deleted.

    Each dataset's other cases carry on in a new version.
    """
    with Store.open() as store:
        ids = whole_ids(store, trace_ids)
        if not yes and (holding := copies_of(store, ids).versions):
            click.confirm(f"Delete {', '.join(map(str, holding))} for good?", abort=True, err=True)
        done = forget(store, ids)
        if is_compacted_at_once(store):
            compact_store(store)
        record_command(store, "deleted", f"dataset cases of {some_ids('trace', ids)}")
    if done.runs:
        note(
            f"{plural(len(done.runs), 'run')} used those cases. To erase: passbar delete {' '.join(done.runs)}",
            "warning",
        )
    if as_json:
        print_json(done)
    else:
        made = f" The other cases are in {', '.join(done.made)}." if done.made else ""
        Terminal().line(f"Deleted {', '.join(done.deleted)}.{made}")
