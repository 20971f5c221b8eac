"""`passbar validate`."""

import click

from passbar.cli.common import json_option, print_json, print_suite_notes
from passbar.cli.main import EXIT_COULD_NOT_RUN
from passbar.cli.suite_options import SuiteCommand, source_options, suite_paths
from passbar.core.errors import InputError, Problem
from passbar.core.files import display_path
from passbar.core.text import plural
from passbar.suite.load import load_suite
from passbar.suite.selection import Selection


def _described(problems: tuple[Problem, ...] | list[Problem]) -> list[dict[str, object]]:
    return [{"file": one.where.file, "line": one.where.line, "message": one.message} for one in problems]


@click.command(cls=SuiteCommand)
@source_options
@click.option("--print-schema", is_flag=True, help="Print the JSON Schema of suite files, for editors.")
@json_option
def validate(
    configs: tuple[str, ...], env_files: tuple[str, ...], safe_mode: bool, print_schema: bool, as_json: bool
) -> None:
    """Find the mistakes in a suite, with no calls. `eval` does the same first, and also loads check scripts."""
    if print_schema:
        from passbar.suite.schema import suite_schema

        print_json(suite_schema())
        return
    paths = suite_paths(configs)
    selection = Selection(more_configs=tuple(map(str, paths[1:])), env_files=env_files, safe_mode=safe_mode)
    try:
        suite = load_suite(paths[0], selection, start_hooks=False, red_team_suffices=True)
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
    name = " + ".join(map(display_path, paths))
    click.echo(f"{name} is valid: {plural(len(cases), 'case')}, {checks}, {plural(columns, 'column')}.")
