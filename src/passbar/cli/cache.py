"""`passbar cache`."""

import os

import click

from passbar.cli.common import json_option, print_json
from passbar.core.limits import MB
from passbar.engine.run import open_cache
from passbar.reports.figures import local_time
from passbar.store.database import Store


def _replies(count: int) -> str:
    return f"{count:,} cached {'reply' if count == 1 else 'replies'}"


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def cache(context: click.Context, as_json: bool) -> None:
    """Inspect or clear the cache of paid replies. Runs keep their own copies of them."""
    if context.invoked_subcommand is None:
        context.invoke(stats, as_json=as_json)


@cache.command()
@json_option
def stats(as_json: bool) -> None:
    """Show how much is cached."""
    with Store.open() as store:
        found = open_cache(store, os.environ).stats()
    if as_json:
        print_json(found)
    elif found.oldest is None:
        click.echo("The cache is empty.")
    else:
        size = f"{found.characters / MB:,.1f} MB" if found.characters >= MB else f"{found.characters / 1024:,.1f} kB"
        click.echo(f"{_replies(found.replies)}, {size}, the oldest from {local_time(found.oldest)}.")
        if found.expired:
            click.echo(f"{found.expired:,} expired: `passbar cache clear --expired` removes them.")


@cache.command()
@click.option("--expired", is_flag=True, help="Only replies that are too old to be used.")
@json_option
def clear(expired: bool, as_json: bool) -> None:
    """Remove cached replies. The next run pays for those calls again."""
    with Store.open() as store:
        removed = open_cache(store, os.environ).clear(expired)
    if as_json:
        print_json({"removed": removed})
    else:
        click.echo(f"Removed {_replies(removed)}.")
