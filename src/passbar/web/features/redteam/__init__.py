"""Red-team scans: their list, each one's report, and an attack's transcript beside its cell."""

from markupsafe import Markup
from starlette.exceptions import HTTPException
from starlette.responses import Response

from passbar.core.errors import PassbarError
from passbar.core.results import Cell, Run
from passbar.redteam.page import STYLE, offline_page, render
from passbar.redteam.records import TAG, TRANSCRIPT
from passbar.redteam.report import Report, Result
from passbar.store.runs import list_runs
from passbar.web.feature import Feature, NavEntry
from passbar.web.lookups import run_named
from passbar.web.pages import Page, fragment, page
from passbar.web.routing import Request, get, store_of

SHOWN_SCANS = 200


def _report(request: Request, reference: str) -> Report:
    run = run_named(request, reference)
    try:
        return Report(store_of(request), run)
    except PassbarError as error:
        raise HTTPException(404, str(error)) from None


@get("/redteam", "read")
def scans_page(request: Request) -> Page:
    scans = [run for run in list_runs(store_of(request)) if TAG in run.tags]
    return page(request, "redteam/scans.html", scans=scans[:SHOWN_SCANS], total=len(scans))


@get("/redteam/scan.css", "read")
def stylesheet() -> Response:
    """Served from where the offline file reads it."""
    return Response(STYLE.read_bytes(), media_type="text/css")


@get("/redteam/{reference:str}", "read")
def scan_page(request: Request, reference: str) -> Page:
    report = _report(request, reference)
    return page(request, "redteam/scan.html", run=report.run, body=render("scan.html", report=report, served=True))


@get("/redteam/{reference:str}/report.html", "read")
def scan_file(request: Request, reference: str) -> Response:
    report = _report(request, reference)
    headers = {"content-disposition": f'attachment; filename="redteam-{report.run.id}.html"'}
    return Response(offline_page(report), media_type="text/html", headers=headers)


def _run_header(_: Request, run: Run) -> Markup:
    return fragment("redteam/link.html", run=run) if TAG in run.tags else Markup()


def _cell_detail(_: Request, __: Run, cell: Cell) -> Markup:
    if TRANSCRIPT not in cell.sample.reply.metadata or "pluginId" not in cell.case.metadata:
        return Markup()
    result = Result(cell, "")
    return fragment("redteam/attack.html", result=result, transcript=render("transcript.html", result=result))


FEATURE = Feature(
    routes=[scans_page, stylesheet, scan_page, scan_file],
    nav=[NavEntry("Red team", "/redteam", key="x", order=70)],
    run_header=_run_header,
    cell_detail=_cell_detail,
)
