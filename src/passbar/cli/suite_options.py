"""The options of `eval` and `validate` that say which suite is meant, and what to add to it or pick from it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from passbar.cli.common import with_options
from passbar.suite.config_files import find_suite, suite_in
from passbar.suite.reader import expand_glob

# As in promptfoo, these take every word up to the next option, so that a shell's `-c suites/*.yaml` works.
_TAKE_SEVERAL = {"-c", "--config", "-p", "--prompts", "-r", "--providers", "-o", "--output", "-x", "--extension"}
_COUNT = click.IntRange(1)


class SuiteCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread: list[str] = []
        option = None
        for word in args:
            if word.startswith("-"):
                option = word if word in _TAKE_SEVERAL else None
            elif option and spread[-1] != option:
                spread.append(option)
            spread.append(word)
        return super().parse_args(ctx, spread)


def _pairs(_: click.Context, __: click.Parameter, given: Sequence[str]) -> dict[str, str]:
    for pair in given:
        if "=" not in pair.lstrip("="):
            raise click.BadParameter(f'"{pair}" must be written NAME=VALUE.')
    return dict(pair.split("=", 1) for pair in given)


def _files(_: click.Context, __: click.Parameter, given: Sequence[str]) -> tuple[str, ...]:
    names = (name for value in given for name in ([value] if Path(value).exists() else value.split(",")))
    return tuple(str(Path(name.strip()).absolute()) for name in names)


def _option(*names: str, metavar: str, about: str, **settings: Any) -> Any:
    return click.option(*names, metavar=metavar, help=about, **settings)


source_options = with_options(
    _option(
        "-c",
        "--config",
        "configs",
        multiple=True,
        metavar="PATH...",
        about="Suite files or globs, merged. Default: passbar.yaml or promptfooconfig.yaml.",
    ),
    _option(
        "--env-file",
        "--env-path",
        "env_files",
        multiple=True,
        callback=_files,
        metavar="PATH",
        about="Read environment variables from a file.",
    ),
    click.option("--safe-mode", is_flag=True, help="Refuse a suite that has inline JavaScript."),
)

change_options = with_options(
    _option(
        "-p",
        "--prompts",
        multiple=True,
        metavar="PROMPT...",
        about="Prompts or files of them, in place of the suite's.",
    ),
    _option("-r", "--providers", multiple=True, metavar="PROVIDER...", about="Providers, in place of the suite's."),
    _option("-t", "--tests", "-v", "--vars", metavar="PATH", about="A file of tests, in place of the suite's."),
    _option("-a", "--assertions", metavar="PATH", about="A file of checks to add to every test."),
    _option("--model-outputs", metavar="PATH", about="A JSON list of outputs to check, with no calls."),
    _option("--var", multiple=True, callback=_pairs, metavar="NAME=VALUE", about="A variable for tests that lack it."),
    _option("--grader", metavar="PROVIDER", about="The judge, in place of defaultTest's."),
    _option("--prompt-prefix", metavar="TEXT", about="Put before each prompt."),
    _option("--prompt-suffix", metavar="TEXT", about="Put after each prompt."),
    _option(
        "-x", "--extension", "extensions", multiple=True, metavar="HOOK...", about="Add file://path:function hooks."
    ),
    _option("--description", metavar="TEXT", about="Name the run."),
    _option("--tag", "tags", multiple=True, callback=_pairs, metavar="NAME=VALUE", about="Store a tag with the run."),
    _option("--repeat", type=_COUNT, metavar="N", about="Run each case N times."),
)

filter_options = with_options(
    _option("--filter-metadata", multiple=True, metavar="KEY=A,B", about="Only tests with one of these values."),
    _option("--filter-failing", metavar="RUN", about="Only tests that failed or had an error in this run or file."),
    _option("--filter-failing-only", metavar="RUN", about="Only tests that failed there."),
    _option("--filter-errors-only", metavar="RUN", about="Only tests that had an error there."),
    _option("--filter-pattern", metavar="REGEX", about="Only tests whose description matches."),
    _option("--filter-range", metavar="START:END", about="Only these tests, counted from 0, without END."),
    _option("-n", "--filter-first-n", type=_COUNT, metavar="N", about="Only the first N tests."),
    _option("--filter-sample", type=_COUNT, metavar="N", about="Only N tests, drawn at random."),
    _option("--filter-sample-seed", type=int, metavar="N", about="Draw the same sample each time."),
    _option(
        "--filter-providers", "--filter-targets", metavar="REGEX", about="Only providers whose label or id matches."
    ),
    _option("--filter-prompts", metavar="REGEX", about="Only prompts whose label or id matches."),
)


def suite_paths(configs: Sequence[str], is_optional: bool = False) -> list[Path]:
    """The files that -c names, or else the suite in the working folder. It is optional where flags make one."""
    if not configs:
        return [] if is_optional and not suite_in(Path()) else [find_suite()]
    found = (path for name in configs for path in ([Path(name)] if Path(name).exists() else expand_glob(Path(name))))
    return list(dict.fromkeys(map(find_suite, found)))
