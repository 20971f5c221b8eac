"""`passbar store`."""

from pathlib import Path

import click

from passbar.cli.common import json_option, note, print_json
from passbar.core.errors import PassbarError
from passbar.core.limits import MB
from passbar.store.database import URL_VARIABLE, Store, database_url, default_file
from passbar.store.moving import back_up, copy_store, row_counts, size_in_bytes

# Smaller tables are copied too fast to need a line of progress.
ANNOUNCED_ROWS = 10_000


def _print_counts(counts: dict[str, int]) -> None:
    for table, count in counts.items():
        if count:
            click.echo(f"{count:>12,}  {table}")


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def store(context: click.Context, as_json: bool) -> None:
    """Inspect the store, back it up, or copy it into PostgreSQL."""
    if context.invoked_subcommand is None:
        context.invoke(info, as_json=as_json)


@store.command()
@json_option
def info(as_json: bool) -> None:
    """Show where the store is and what it holds."""
    with Store.open() as opened:
        kind, size, counts = "PostgreSQL" if opened.postgres else "SQLite", size_in_bytes(opened), row_counts(opened)
    if as_json:
        print_json({"database": kind.lower(), "location": opened.location, "bytes": size, "rows": counts})
    else:
        click.echo(f"{kind} at {opened.location}: {size / MB:,.1f} MB, {sum(counts.values()):,} rows.")
        _print_counts(counts)


@store.command()
@click.argument("file", type=click.Path(path_type=Path))
def backup(file: Path) -> None:
    """Write a SQLite store to a new FILE. It is safe while the store is in use."""
    with Store.open() as opened:
        back_up(opened, file)
    click.echo(f"Backed up {opened.location} to {file} ({file.stat().st_size / MB:,.1f} MB).")


@store.command()
@click.argument("url", required=False)
@click.option("--from", "file", type=click.Path(path_type=Path), help="The SQLite file. Default: your own store.")
@json_option
def copy(url: str | None, file: Path | None, as_json: bool) -> None:
    """Copy a SQLite store into the empty PostgreSQL database at URL, or else at PASSBAR_DATABASE_URL."""
    file, url = file or default_file(), url or database_url()
    if not url:
        raise click.UsageError(f"Set {URL_VARIABLE} to the PostgreSQL database to copy into, or give its URL.")
    if not file.is_file():
        raise PassbarError(f"There is no store at {file}. Name the SQLite file with --from.")

    def announce(table: str, rows: int) -> None:
        if rows >= ANNOUNCED_ROWS:
            note(f"{table}, {rows:,} rows", "copying")

    with Store(url) as target, Store(file) as source:
        counts = copy_store(source, target, announce)
    if as_json:
        print_json({"from": source.location, "to": target.location, "rows": counts})
        return
    _print_counts(counts)
    click.echo(f"Copied {sum(counts.values()):,} rows to {target.location}. The counts of {len(counts)} tables agree.")
    if url != database_url():
        click.echo(f"Set {URL_VARIABLE} to use it.")
