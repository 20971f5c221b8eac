"""`passbar test`."""

from typing import Any

import click

from passbar.cli.main import EXIT_COULD_NOT_RUN, EXIT_GATE_FAILED, EXIT_INTERRUPTED

# The options that pytest or the plugin has under another name.
_RENAMED = {
    "num_processes": "--numprocesses",
    "repeat": "--passbar-repeat",
    "mark": "-m",
    "identifier": "--passbar-name",
    "pass_rate": "--passbar-pass-rate",
    "baseline": "--passbar-baseline",
    "require_validated_judges": "--passbar-require-validated-judges",
    "color": "--color",
    "durations": "--durations",
    "exit_on_first_failure": "--exitfirst",
    "verbose": "--verbose",
    "pdb": "--pdb",
    "skip_on_missing_params": "--passbar-skip-missing",
    "no_cache": "--passbar-no-cache",
}
_REPORTED = {"all": "fEp", "failing": "fE", "passing": "p"}


@click.group()
def test() -> None:
    """Run evals that are written as pytest tests."""


class _Watcher:
    """Tells a session that was stopped by failing tests from one that could not run or was interrupted."""

    failed = interrupted = False

    def pytest_runtest_logreport(self, report: Any) -> None:
        self.failed |= report.failed

    def pytest_keyboard_interrupt(self, excinfo: Any) -> None:
        self.interrupted = excinfo.type is KeyboardInterrupt


@test.command(context_settings={"ignore_unknown_options": True})
@click.option("-n", "--num-processes", metavar="N", help="Run tests in N processes.")
@click.option("-r", "--repeat", type=click.IntRange(1), metavar="N", help="Run each test N times.")
@click.option("-m", "--mark", metavar="EXPRESSION", help="Only tests with these markers.")
@click.option("-k", "keyword", metavar="EXPRESSION", help="Only tests whose names match.")
@click.option("-x", "--exit-on-first-failure", is_flag=True, help="Stop at the first failure.")
@click.option("-s", "--skip-on-missing-params", is_flag=True, help="Leave out metrics for which a case lacks fields.")
@click.option("-id", "--identifier", metavar="TEXT", help="The stored run's description.")
@click.option("--pass-rate", type=click.FloatRange(0, 100), metavar="PERCENT", help="Share that must pass.")
@click.option("--baseline", metavar="RUN", help="Fail on what is worse than this run or file; allow known failures.")
@click.option("--require-validated-judges", is_flag=True, help="Fail unless every judge is validated.")
@click.option("-o", "--output", "outputs", multiple=True, metavar="PATH", help="Write results to a file.")
@click.option("--no-cache", is_flag=True, help="Ask judges again.")
@click.option("-d", "--display", type=click.Choice(list(_REPORTED)), help="Which tests the summary lists.")
@click.option("-v", "--verbose", is_flag=True, help="Name each test as it runs.")
@click.option("-w", "--show-warnings", is_flag=True, expose_value=False, help="Always on.")
@click.option("-c", "--use-cache", is_flag=True, expose_value=False, help="On unless --no-cache is given.")
@click.option(
    "-i", "--ignore-errors", is_flag=True, expose_value=False, help="Always on: an error stops no other test."
)
@click.option("--pdb", is_flag=True, help="Open the debugger at a failure.")
@click.option("--color", type=click.Choice(["yes", "no", "auto"]), help="Colour the output.")
@click.option("--durations", type=int, metavar="N", help="List the N slowest tests.")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[PATH]... [-- PYTEST_OPTIONS]")
def run(
    arguments: tuple[str, ...], outputs: tuple[str, ...], keyword: str | None, display: str | None, **options: Any
) -> None:
    """Run pytest, and store the evals' results as one run.

    Exits 0 if the gate passed, 100 if it failed, and 1 if the tests could not run.
    """
    import pytest

    given = ["-p", "passbar", "--tb=short", *(f"--passbar-output={path}" for path in outputs)]
    given += ["-k", keyword] if keyword else []
    given += [f"-r{_REPORTED[display]}"] if display else []
    for name, value in options.items():
        if value is not None and value is not False:
            given += [_RENAMED[name]] if value is True else [f"{_RENAMED[name]}={value}"]
    watcher, codes = _Watcher(), pytest.ExitCode
    status = pytest.main([*given, *arguments], [watcher])
    if watcher.interrupted:
        raise SystemExit(EXIT_INTERRUPTED)
    if status == codes.TESTS_FAILED or (status == codes.INTERRUPTED and watcher.failed):
        raise SystemExit(EXIT_GATE_FAILED)
    raise SystemExit(0 if status == codes.OK else EXIT_COULD_NOT_RUN)


@test.command()
@click.argument("name", default="")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else, on stdout.")
def steps(name: str, as_json: bool) -> None:
    """Print the evaluation steps that judges wrote from G-Eval criteria, to pin in code.

    NAME keeps those whose metric's name or criteria contain it.
    """
    from passbar.cli.common import print_json
    from passbar.core.text import excerpt, json_text
    from passbar.store.database import Store
    from passbar.store.judge_steps import list_steps

    with Store.open() as store:
        found = [one for one in list_steps(store) if name.lower() in f"{one.name}\n{one.criteria}".lower()]
    if as_json:
        print_json(found)
        return
    blocks = [
        f"# {excerpt(one.name)}, written by {excerpt(one.judge)} from: {excerpt(one.criteria)}\nevaluation_steps=[\n"
        + "".join(f"    {json_text(step)},\n" for step in one.steps)
        + "],"
        for one in found
    ]
    click.echo(
        "\n\n".join(blocks) or "No steps are stored. A judge writes them when a G-Eval with criteria first runs."
    )
