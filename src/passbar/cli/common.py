"""Options and output that several commands share."""

import sys
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
import msgspec

if TYPE_CHECKING:
    from passbar.suite.load import Suite

Group = TypeVar("Group", bound=msgspec.Struct)

SHOWN_WARNINGS = 15

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else, on stdout.")
config_option = click.option(
    "-c", "--config", type=click.Path(path_type=Path), help="The suite. Default: passbar.yaml or promptfooconfig.yaml."
)
env_file_option = click.option(
    "--env-file",
    "--env-path",
    "env_files",
    multiple=True,
    metavar="PATH",
    help="Read environment variables from a file.",
)


def with_options(*options: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Several click options as one decorator."""
    return lambda command: reduce(lambda decorated, option: option(decorated), reversed(options), command)


def take(kind: type[Group], options: dict[str, Any]) -> Group:
    """Move the options that are fields of `kind` into one."""
    return kind(**{name: options.pop(name) for name in kind.__struct_fields__})


def print_json(value: Any) -> None:
    # As bytes, so that it is UTF-8 whatever the terminal's encoding.
    sys.stdout.buffer.write(msgspec.json.format(msgspec.json.encode(value)) + b"\n")
    sys.stdout.buffer.flush()


def note(message: str, label: str = "note") -> None:
    """A line on stderr, so that it never mixes with JSON."""
    click.echo(click.style(f"{label}: ", fg="yellow") + message, err=True)


def print_suite_notes(suite: "Suite") -> None:
    for warning in suite.warnings[:SHOWN_WARNINGS]:
        note(str(warning), "warning")
    if len(suite.warnings) > SHOWN_WARNINGS:
        note(f"... and {len(suite.warnings) - SHOWN_WARNINGS} more", "warning")
    if suite.unpinned_judge:
        note(f"the suite names no judge, so {suite.unpinned_judge} is used. Pin it in defaultTest.options.provider.")
