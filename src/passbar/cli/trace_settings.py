"""`passbar traces settings` and `passbar traces mask`."""

import sys

import click

from passbar.cli.common import json_option, note, print_json
from passbar.core.errors import PassbarError
from passbar.store.database import Store
from passbar.traces.filtering import seconds_in
from passbar.traces.masking import masker_for, masker_with
from passbar.traces.settings import Settings, read_settings, write_settings


def _days(retention: str) -> float | None:
    if retention.lower() == "forever":
        return None
    if not (seconds := seconds_in(retention, "d")) or retention.lower().endswith("m"):
        raise PassbarError(f'"{retention}" is not a time to keep traces for. Write 30d, 12w or forever.')
    return seconds / 86400


def _change_patterns(chosen: Settings, added: tuple[str, ...], removed: tuple[str, ...]) -> None:
    for pattern in added:
        name, equals, source = pattern.partition("=")
        if not equals or not source:
            raise PassbarError(r"Write a pattern as NAME=REGEX, such as 'MEMBER=TW-\d{6}'.")
        chosen.patterns[name.upper()] = source
    for name in removed:
        if chosen.patterns.pop(name.upper(), None) is None:
            raise PassbarError(f'There is no pattern called "{name}".')


@click.command()
@click.option("--retention", metavar="TIME", help="How long the server keeps traces: 30d, 12w or forever.")
@click.option("--pattern", "added", multiple=True, metavar="NAME=REGEX", help="Also mask what this matches.")
@click.option("--remove-pattern", "removed", multiple=True, metavar="NAME", help="Stop masking it.")
@click.option("--names", metavar="MODEL", help="Mask names with Presidio and this spaCy model, or `off`.")
@click.option("--masking/--no-masking", default=None, help="Without it, personal data is stored as it was sent.")
@json_option
def settings(
    retention: str | None,
    added: tuple[str, ...],
    removed: tuple[str, ...],
    names: str | None,
    masking: bool | None,
    as_json: bool,
) -> None:
    """Show or change masking and retention. A running server follows; what is already stored is not masked again."""
    with Store.open() as store:
        chosen = read_settings(store)
        _change_patterns(chosen, added, removed)
        if retention is not None:
            chosen.retention_days = _days(retention)
        if names is not None:
            chosen.names_model = None if names == "off" else names
        if masking is not None:
            chosen.masking = masking
        if chosen != read_settings(store):
            # A setting that cannot work would make the server refuse every trace.
            masker_with(Settings(True, chosen.patterns, chosen.names_model))
            write_settings(store, chosen)
    if not chosen.masking:
        note("masking is off, so personal data is stored as it was sent.", "warning")
    if as_json:
        print_json(chosen)
        return
    click.echo(f"Masking    {'on' if chosen.masking else 'off'}")
    click.echo(f"Names      {'masked with ' + chosen.names_model if chosen.names_model else 'not masked'}")
    for name, source in chosen.patterns.items():
        click.echo(f"Pattern    {name}={source}")
    click.echo(f"Retention  {f'{chosen.retention_days:g} days' if chosen.retention_days else 'forever'}")


@click.command()
@click.argument("text", required=False)
def mask(text: str | None) -> None:
    """Show what masking does to TEXT, or to standard input. Nothing is stored."""
    with Store.open() as store:
        click.echo(masker_for(store).text(sys.stdin.read() if text is None else text), nl=text is not None)
