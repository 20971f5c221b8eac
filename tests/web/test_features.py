import pytest
from markupsafe import Markup
from starlette.routing import Route
from starlette.testclient import TestClient

from passbar.store.database import Store
from passbar.web.app import create_app
from passbar.web.feature import Feature, discover


def test_slots_reach_a_runs_pages(cli, monkeypatch):
    cli.eval(tests=[{"vars": {"t": "hello"}}])
    feature = Feature(
        run_header=lambda request, run: Markup("<i>header {}</i>").format(run.planned_cells),
        matrix_row=lambda request, run, cells: {cell.row: Markup("<i>row</i>") for cell in cells},
        matrix_cell=lambda request, run, cells: {cell.sample.id: Markup("<i>cell</i>") for cell in cells},
        cell_detail=lambda request, run, cell: Markup("<i>{}</i>").format(cell.sample.text),
        run_assets=["extra/marks.js"],
    )
    monkeypatch.setitem(discover(), "extra", feature)
    with Store.open() as store, TestClient(create_app(store)) as client:
        client.headers["host"] = "localhost"
        html = client.get("/runs/latest").text + client.get("/runs/latest/cells/0/0").text
    for part in ["<i>header 1</i>", "<i>row</i>", "<i>cell</i>", "<i>hello</i>", "/static/extra/marks.js"]:
        assert part in html


def test_a_route_must_declare_its_access(monkeypatch):
    async def undeclared(request):
        return "anyone"

    monkeypatch.setitem(discover(), "extra", Feature(routes=[Route("/open", undeclared)]))
    with Store.open() as store, pytest.raises(TypeError, match="/open does not declare its access"):
        create_app(store)
