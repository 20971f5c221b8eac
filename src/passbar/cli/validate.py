"""`passbar validate`."""

from pathlib import Path

import click

from passbar.cli.common import config_option, env_file_option, json_option, print_json, print_suite_notes
from passbar.cli.main import EXIT_COULD_NOT_RUN
from passbar.core.errors import InputError, Problem
from passbar.core.files import display_path
from passbar.core.text import plural
from passbar.suite.load import find_suite, load_suite
from passbar.suite.selection import Selection


def _described(problems: tuple[Problem, ...] | list[Problem]) -> list[dict[str, object]]:
    return [{"file": one.where.file, "line": one.where.line, "message": one.message} for one in problems]


@click.command()
@config_option
@env_file_option
@json_option
def validate(config: Path | None, env_files: tuple[str, ...], as_json: bool) -> None:
    """Find the mistakes in a suite, with no calls. It checks everything that `eval` checks before it starts."""
    path = find_suite(config)
    try:
        suite = load_suite(path, Selection(env_files=env_files))
    except InputError as error:
        if not as_json:
            raise
        print_json({"valid": False, "problems": _described(error.problems), "warnings": []})
        raise SystemExit(EXIT_COULD_NOT_RUN) from None
    cases, columns = suite.plan.cases, len(suite.plan.targets)
    if as_json:
        print_json(
            {
                "valid": True,
                "problems": [],
                "warnings": _described(suite.warnings),
                "cases": len(cases),
                "columns": columns,
            }
        )
        return
    print_suite_notes(suite)
    checks = plural(sum(len(case.checks) for case in cases), "check")
    click.echo(f"{display_path(path)} is valid: {plural(len(cases), 'case')}, {checks}, {plural(columns, 'column')}.")
