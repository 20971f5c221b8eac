"""A run's page, and its offline report as a download."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from markupsafe import Markup
from starlette.responses import StreamingResponse

from passbar.core.errors import PassbarError
from passbar.core.results import Cell, Run
from passbar.reports.html.facets import Facet, wanted_facets
from passbar.reports.html.matrix import page_size, rows_of
from passbar.reports.html.report import report_parts
from passbar.store.cells import read_cells
from passbar.store.runs import list_runs
from passbar.store.tables import Cells, Runs
from passbar.web import pages
from passbar.web.feature import discover
from passbar.web.features.runs.index import Filter, index_of
from passbar.web.lookups import Paging, patience_for, run_named
from passbar.web.routing import Request, get, in_threads, store_of


def filter_of(request: Request) -> Filter:
    query = request.query_params
    names = query.getlist("only")
    if unknown := set(names) - Facet.__members__.keys():
        raise PassbarError(f'There is no filter "{min(unknown)}". The filters are {", ".join(Facet.__members__)}.')
    return Filter(wanted_facets(names), query.get("tag", ""), query.get("q", "").strip())


def cells_in(request: Request, run: Run, rows: list[int]) -> list[Cell]:
    return list(read_cells(store_of(request), run.id, Cells.row.in_(rows))) if rows else []


def _merged(marks: Iterable[Mapping[Any, Markup]]) -> dict[Any, Markup]:
    merged: dict[Any, Markup] = defaultdict(Markup)
    for some in marks:
        for key, mark in some.items():
            merged[key] += mark
    return merged


@get("/runs/{reference:str}", "read")
def run_page(request: Request, reference: str, page: int = 1) -> pages.Page:
    store, run, wanted = store_of(request), run_named(request, reference), filter_of(request)
    found = index_of(store, run).find(wanted, patience_for(run))
    paging = Paging.nearest(page, page_size(run), len(found.rows))
    cells = cells_in(request, run, found.rows[paging.start : paging.stop])
    earlier = list_runs(store, Runs.started_at < run.started_at, suite=run.suite, limit=1)
    features = discover().values()
    return pages.page(
        request,
        "runs/run.html",
        run=run,
        found=found,
        wanted=wanted,
        paging=paging,
        rows=list(rows_of(cells, len(run.targets))),
        previous=earlier[0] if earlier else None,
        assets=[asset for feature in features for asset in feature.run_assets],
        header_marks=Markup().join(one.run_header(request, run) for one in features if one.run_header),
        row_marks=_merged(one.matrix_row(request, run, cells) for one in features if one.matrix_row),
        cell_marks=_merged(one.matrix_cell(request, run, cells) for one in features if one.matrix_cell),
    )


@get("/runs/{reference:str}/report.html", "read")
def report_file(request: Request, reference: str) -> StreamingResponse:
    parts = report_parts(store_of(request), run_named(request, reference))
    return StreamingResponse(in_threads(parts), media_type="text/html", headers={"content-disposition": "attachment"})
