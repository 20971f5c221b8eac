from typing import Annotated

import pytest
from markupsafe import Markup
from msgspec import Meta, Struct
from support.team import app_client

from passbar.web.arguments import Named
from passbar.web.feature import Feature, discover
from passbar.web.routing import BODY_BYTES, Request, get, post


class Order(Struct):
    count: int


@get("/things/{name:str}", "read")
def thing(request: Request, name: str, number: Annotated[int, Meta(ge=1), Named("page")] = 1):
    return [name, number, request.query_params.get("page")]


@get("/things/new", "read")
def new_thing():
    return {"html": Markup("<b>")}


@post("/things/new", "edit", body_bytes=100)
def order(data: Order):
    return data


@get("/broken", "read")
def broken():
    raise KeyError("private")


@pytest.fixture
def client(monkeypatch):
    monkeypatch.setitem(discover(), "extra", Feature(routes=[thing, new_thing, order, broken]))
    with app_client() as client:
        yield client


@pytest.mark.parametrize("path", ["/things/new", "/things/new/", "/things//new"])
def test_a_fixed_path_wins_whatever_its_slashes(client, path):
    assert client.get(path).json() == {"html": "<b>"}


def test_parameters_are_decoded_and_checked(client):
    assert client.get("/things/%C3%A9%20%25?page=2&page=3").json() == ["é %", 3, "2"]
    refused = client.get("/things/a?page=0")
    assert (refused.status_code, refused.json()) == (400, {"error": "page: Expected `int` >= 1"})


def test_other_methods_are_told_the_allowed_ones(client):
    for method, status in [("OPTIONS", 204), ("HEAD", 405), ("PUT", 405)]:
        answer = client.request(method, "/things/new")
        assert (answer.status_code, answer.headers["allow"]) == (status, "GET, OPTIONS, POST")
        assert client.request(method, "/things/new/", headers={"host": "other.test"}).status_code == 403


def test_bodies_are_checked_and_limited(client):
    assert client.post("/things/new", json={"count": "2"}).json() == {"count": 2}
    assert client.post("/things/new", json={"count": []}).json() == {"error": "count: Expected `int`, got `array`"}
    for body in (b"", b"{", b'"\xff"'):
        assert client.post("/things/new", content=body).status_code == 400
    for body in (b" " * 101, iter([b" " * 60] * 2)):
        assert client.post("/things/new", content=body).status_code == 413
    assert client.post("/api/criteria", content=b" " * (BODY_BYTES + 1)).status_code == 413


@pytest.mark.parametrize(("path", "status"), [("/broken", 500), ("/nowhere", 404)])
def test_faults_keep_the_security_headers(client, path, status):
    answer = client.get(path, headers={"accept": "text/html"})
    assert (answer.status_code, answer.headers["content-type"]) == (status, "text/html; charset=utf-8")
    assert "content-security-policy" in answer.headers
    assert "private" not in answer.text
