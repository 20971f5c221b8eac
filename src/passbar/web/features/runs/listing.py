"""The list of runs, suite by suite, each with its history as a chart."""

from typing import NamedTuple

from starlette.exceptions import HTTPException

from passbar.core.results import ColumnSummary, Run
from passbar.reports.figures import interval, local_time, percent, short_names
from passbar.reports.html.charts import Point, Series
from passbar.store.browsing import list_suites, start_times
from passbar.store.database import Store
from passbar.store.runs import list_runs
from passbar.store.tables import Runs
from passbar.web import pages
from passbar.web.lookups import Paging
from passbar.web.routing import Request, get, store_of

SUITES_PER_PAGE = 8
RUNS_PER_PAGE = 50
CHARTED_RUNS = 30
LISTED_RUNS = 5
# As many as the palette tells apart.
CHARTED_COLUMNS = 6


class History(NamedTuple):
    suite: str
    total: int
    # Newest first, each with the run before it.
    listed: list[tuple[Run, Run | None]]
    charted: list[Run]
    series: list[Series]


def _columns_by_name(run: Run) -> dict[str, ColumnSummary]:
    return dict(zip(run.column_names(), run.summary.columns, strict=True)) if run.summary else {}


def _point(run: Run, name: str, column: ColumnSummary | None, banded: bool) -> Point:
    if not (run.summary and column and (rate := column.pass_rate)):
        return Point(None)
    flagged = run.summary.mandatory_failures > 0
    title = f"{name}: {percent(rate.value)} ({interval(rate)}), {local_time(run.started_at)}"
    low, high = (rate.low, rate.high) if banded else (None, None)
    return Point(rate.value, title + ", with a mandatory failure" * flagged, f"/runs/{run.id}", low, high, flagged)


def _history(store: Store, suite: str, total: int, listed: int, newest: float = float("inf")) -> History:
    span = max(listed, CHARTED_RUNS)
    runs = list_runs(store, Runs.started_at <= newest, suite=suite, limit=span + 1)
    charted = [run for run in runs[:span] if run.summary and run.summary.checked]
    # The rate of a few chosen cases is no step in the whole suite's history.
    charted = [run for run in charted if not run.filtered] or charted
    charted.reverse()
    steps = [(run, _columns_by_name(run)) for run in charted]
    names = list(dict.fromkeys(name for _, columns in reversed(steps) for name in columns))[:CHARTED_COLUMNS]
    # More than two bands would cover each other. Each point's title still has its interval.
    series = [
        Series(short, [_point(run, name, columns.get(name), len(names) <= 2) for run, columns in steps])
        for name, short in zip(names, short_names(names), strict=True)
    ]
    return History(suite, total, list(zip(runs[:listed], [*runs[1:], None], strict=False)), charted, series)


@get("/runs", "read")
def runs_page(request: Request, suite: str | None = None, page: int = 1) -> pages.Page:
    store = store_of(request)
    if suite is None:
        suites = list_suites(store)
        paging = Paging.nearest(page, SUITES_PER_PAGE, len(suites))
        listed = LISTED_RUNS * (2 if len(suites) == 1 else 1)
        histories = [_history(store, name, total, listed) for name, total in suites[paging.start : paging.stop]]
    elif times := start_times(store, suite):
        paging = Paging.nearest(page, RUNS_PER_PAGE, len(times))
        histories = [_history(store, suite, len(times), RUNS_PER_PAGE, times[paging.start])]
    else:
        raise HTTPException(404, "No stored run is of that suite.")
    return pages.page(request, "runs/list.html", histories=histories, paging=paging, one_suite=suite is not None)
