"""`passbar traces delete` and `passbar traces compact`."""

import sys

import click

from passbar.accounts.activity import record_command, some_ids
from passbar.cli.common import json_option, note, print_json
from passbar.core.text import plural
from passbar.datasets.erasure import Copies, copies_of, forget
from passbar.store.database import Store
from passbar.store.trace_deletion import compact_store, delete_traces, is_compacted_at_once
from passbar.store.trace_queries import find_trace, trace_ids
from passbar.traces.filtering import moment, parse_filter
from passbar.traces.retention import apply_retention, older_than


def _agrees_to_erase(copies: Copies) -> bool:
    note(f"{', '.join(map(str, copies.versions))} copied the text of {plural(len(copies.traces), 'trace')}.", "warning")
    question = "Delete those versions too? Their datasets keep their other cases."
    return click.confirm(question, default=None, err=True)


@click.command()
@click.argument("references", metavar="[ID]...", nargs=-1)
@click.option("--user", metavar="ID", help="Every trace of this user of the app.")
@click.option("--session", metavar="ID", help="Every trace of this conversation.")
@click.option("--project", metavar="NAME", help="Every trace of this project.")
@click.option("--older-than", "age", metavar="TIME", help="An age such as 30d, or a date.")
@click.option("--from-datasets", is_flag=True, help="Also erase the cases made from them, as `dataset forget` does.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
@json_option
def delete(
    references: tuple[str, ...], age: str | None, from_datasets: bool, yes: bool, as_json: bool, **options: str | None
) -> None:
    """Delete traces for good.

    Their feedback, scores and labels go with them. Several options narrow each other.
    """
    if bool(references) == any([age, *options.values()]) or "" in (age, *options.values()):
        raise click.UsageError(
            "Name traces by id, or else choose them with --user, --session, --project or --older-than."
        )
    may_ask = not yes and sys.stdin.isatty()
    with Store.open() as store:
        if references:
            ids = [find_trace(store, reference).trace_id for reference in references]
        elif age and not any(options.values()):
            ids = older_than(store, moment(age))
        else:
            ids = trace_ids(store, parse_filter(store, options | {"until": age}))
        if ids and not references and may_ask:
            click.confirm(f"Delete {plural(len(ids), 'trace')} for good?", abort=True, err=True)
        copies, erased = copies_of(store, ids), None
        # First, so that the rewriting of the file which follows a deletion covers both.
        if copies.versions and (from_datasets or (may_ask and _agrees_to_erase(copies))):
            erased = forget(store, copies.traces)
            record_command(store, "deleted", f"dataset cases of {some_ids('trace', copies.traces)}")
        deleted = delete_traces(store, ids)
        record_command(store, "deleted", some_ids("trace", ids))
        if deleted and not is_compacted_at_once(store):
            note("the store is too large to rewrite now. `passbar traces compact` removes any last fragments.")
    remaining = [] if erased else list(map(str, copies.versions))
    if as_json:
        print_json({"deleted": deleted, "still_in_datasets": remaining} | ({"erased": erased} if erased else {}))
    elif erased:
        made = f" The other cases are in {', '.join(erased.made)}." if erased.made else ""
        click.echo(f"Deleted {plural(deleted, 'trace')} and {', '.join(erased.deleted)}.{made}")
    else:
        click.echo(f"Deleted {plural(deleted, 'trace')}{', but not the copies in datasets' if remaining else ''}.")
    if remaining:
        note(copies.warning(), "warning")
    if erased and erased.runs:
        runs = f"{plural(len(erased.runs), 'run')} used those cases"
        note(f"{runs}. To erase: passbar delete {' '.join(erased.runs)}", "warning")


@click.command()
def compact() -> None:
    """Apply retention and rewrite the store's file.

    Nothing else can write to it meanwhile.
    """
    with Store.open() as store:
        deleted = apply_retention(store)
        compact_store(store)
    click.echo(f"Deleted {plural(deleted, 'expired trace')} and compacted the store.")
