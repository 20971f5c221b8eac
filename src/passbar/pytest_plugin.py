"""The pytest plugin. Every pytest run loads it, so it imports nothing else until a test has used Passbar.

Results travel on each test's report, so under xdist one process alone writes the run.
"""

import sys
import time
from collections.abc import Callable, Generator
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from passbar.api.observed import Observed
    from passbar.api.pytest_session import StoredSession
    from passbar.core.results import Cell

REPEAT = "_passbar_repeat"


class RunningTest:
    """What `assert_test` needs to know of the test that calls it, and where it leaves its results."""

    def __init__(self, item: pytest.Item) -> None:
        self.item = item
        self.cells: list[Cell] = []
        # How many cells its reports have carried so far.
        self.reported = 0
        self.observed: Observed | None = None

    @property
    def mandatory(self) -> bool:
        return self.item.get_closest_marker("mandatory") is not None

    @property
    def repeat(self) -> int:
        return int(self.item.callspec.params.get(REPEAT, 0)) if hasattr(self.item, "callspec") else 0

    @property
    def skip_missing(self) -> bool:
        return bool(self.item.config.option.passbar_skip_missing)

    @property
    def no_cache(self) -> bool:
        return bool(self.item.config.option.passbar_no_cache)

    def skip(self, reason: str) -> None:
        __tracebackhide__ = True
        pytest.skip(reason)


running: list[RunningTest] = []
# From `log_hyperparameters` and `on_test_run_end`.
tags: dict[str, str] = {}
at_end: list[Callable[[], object]] = []


def pytest_addoption(parser: pytest.Parser, pluginmanager: pytest.PytestPluginManager) -> None:
    # pytest rewrites the asserts in all of a plugin's package, and has no public way to decline. That would double
    # the time to import Passbar wherever the rewritten files are not kept, as in CI.
    getattr(pluginmanager.rewrite_hook, "_must_rewrite", set()).discard("passbar")
    add = parser.getgroup("passbar").addoption
    add("--passbar-pass-rate", type=float, metavar="PERCENT", help="Pass if this share of the evals does.")
    add("--passbar-baseline", metavar="RUN", help="Pass unless an eval is worse than in this run or file.")
    add("--passbar-require-validated-judges", action="store_true", help="Fail unless every judge is validated.")
    add("--passbar-output", action="append", default=[], metavar="PATH", help="Write the results to a file.")
    add("--passbar-repeat", type=int, default=1, metavar="N", help="Run each test N times.")
    add("--passbar-name", default="", metavar="TEXT", help="The stored run's description.")
    add("--passbar-no-cache", action="store_true", help="Ask judges again.")
    add("--passbar-skip-missing", action="store_true", help="Leave out metrics for which a case lacks fields.")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "mandatory: this eval must pass, whatever the pass rate or baseline")
    if config.option.passbar_repeat > 1:
        config.pluginmanager.register(_Repeater())
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(_Controller(config))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, object, object]:
    running.append(RunningTest(item))
    try:
        return (yield)
    finally:
        running.pop()


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(call: pytest.CallInfo[None]) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if running and (running[-1].cells or (report.failed and "passbar.api.assertion" in sys.modules)):
        from passbar.api.pytest_cells import attach_cells

        attach_cells(running[-1], call, report)
        vars(report)["passbar_tags"] = tags
    return report


def pytest_unconfigure() -> None:
    while at_end:
        at_end.pop(0)()


@pytest.hookimpl(tryfirst=True)
def pytest_report_teststatus(report: pytest.TestReport) -> tuple[str, str, str] | None:
    """A judge that is down says nothing about the answer."""
    return ("error", "E", "ERROR") if getattr(report, "passbar_error", False) and report.failed else None


class _Repeater:
    @pytest.fixture(autouse=True, name=REPEAT)
    def repeat(self, request: pytest.FixtureRequest) -> Any:
        return getattr(request, "param", 0)

    @pytest.hookimpl(trylast=True)
    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        repeats = range(metafunc.config.option.passbar_repeat)
        metafunc.parametrize(REPEAT, repeats, indirect=True, ids=[f"repeat{index + 1}" for index in repeats])


class _Controller:
    """Makes the stored session when the first result arrives, or at once if options that need vetting are given."""

    def __init__(self, config: pytest.Config) -> None:
        self._config, self._started_at = config, time.time()
        self._stored: StoredSession | None = None
        # Failures that are not a metric's verdict. No pass rate or baseline excuses them.
        self._other_failures = 0

    def _session(self) -> "StoredSession":
        if self._stored is None:
            from passbar.api.pytest_session import StoredSession

            self._stored = StoredSession(self._config, self._started_at)
        return self._stored

    def pytest_sessionstart(self) -> None:
        option = self._config.option
        gated = option.passbar_pass_rate is not None or option.passbar_baseline
        if gated or option.passbar_require_validated_judges or option.passbar_output:
            self._session()

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self._other_failures += report.failed

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._other_failures += report.failed and not getattr(report, "passbar_verdict", False)
        if cells := getattr(report, "passbar_cells", None):
            self._session().add(report.nodeid, cells, vars(report)["passbar_tags"])
            # pytest keeps every report until the end.
            vars(report).pop("passbar_cells")

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._stored:
            self._stored.finish(session, self._other_failures)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._stored:
            self._stored.describe(terminalreporter)
