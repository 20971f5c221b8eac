"""The options that the commands for datasets, labels and judges share."""

from pathlib import Path
from typing import Any

import click

from passbar.cli.common import with_options

FILE = click.Path(dir_okay=False, path_type=Path)
sheet_option = click.option("--sheet", help="A workbook's sheet, by name or number.")
yes_option = click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
target_options = with_options(
    click.argument("file", type=FILE, required=False),
    click.option("-o", "--output", type=FILE, metavar="FILE", help="The same as FILE, as other exports name it."),
)


def take_target(options: dict[str, Any]) -> Path:
    """The file that `target_options` named."""
    named: list[Path] = [path for path in (options["file"], options["output"]) if path]
    if len(named) != 1:
        raise click.UsageError("Name one file to write.")
    return named[0]
