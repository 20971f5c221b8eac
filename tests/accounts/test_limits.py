"""What a labeller, and an account that is limited to some projects, can reach."""

import csv
import html
import io
import itertools
import re

import pytest
from support.labelling import stored_labels
from support.team import add_token, add_user, app_client, import_project

from passbar.web.dispatch import handlers_of

_ids = (f"change-{number:04}" for number in itertools.count())


@pytest.fixture
def traces(cli):
    """One trace in each of two projects, and the queues shop, clinic, both and open."""
    ids = {"shop": import_project(cli, "shop", "bicycles")[0], "clinic": import_project(cli, "clinic", "xylitol")[0]}
    for name, options in {
        "shop": ["--project", "shop", "--assign", "Lee"],
        "clinic": ["--project", "clinic", "--assign", "kim"],
        "both": ["--assign", "lee"],
        "open": ["--project", "shop"],
    }.items():
        assert cli("queue", "create", name, "--traces", *options).code == 0
    return ids


@pytest.fixture
def client():
    with app_client() as client:
        yield client


def send_label(client, headers, subject, **fields):
    change = {"id": next(_ids), "subject": subject, "criterion": "overall", "answer": "fail", **fields}
    return list(client.post("/api/labels", headers=headers, json={"changes": [change]}).json()["refused"].values())


def test_no_page_shows_a_limited_account_another_projects_text(cli, traces, client):
    secret = traces["clinic"]
    assert cli("labels", "set", secret, "note", "xylitol again").code == 0
    assert cli("dataset", "add", "clinic", "--trace", secret).code == 0
    assert cli.eval(prompts=["{{input}}"], tests="dataset://clinic").outputs == ["xylitol"]
    assert cli("queue", "create", "of-run", "--run", "latest", "--assign", "lee").code == 0
    queries = ["", "search=About", "project=clinic", "session=chat", f"trace={secret}", "queue=both", "run=latest"]
    addresses = {
        f"{re.sub(r'{.*?}', name, re.sub(r'{[a-z]+:int}', '0', path))}?{query}"
        for path, handler in handlers_of(client.app)
        if handler.method == "GET"
        for name in (secret, "clinic", "both", "of-run", "latest")
        for query in (queries if "{" not in path else ["kind=csv" if path.endswith("sheet") else ""])
    }

    def leaks(headers):
        answers = {address: client.get(address, headers=headers) for address in addresses}
        for name in ("clinic", "both", "of-run"):
            answers[name] = client.post(f"/api/queues/{name}/next", headers=headers, json={"count": 5})
        return [address for address, answer in answers.items() if "xylitol" in answer.text]

    assert leaks(add_user("lee", "editor", "shop")) == []
    assert leaks(add_user("sam", "labeller")) == []
    assert len(leaks(add_user("ann", "admin"))) > 20


def test_a_limited_editor_works_within_their_project(cli, traces, client):
    lee = add_user("lee", "editor", "shop")
    assert [one["user_input"] for one in client.get("/api/traces", headers=lee).json()] == ["bicycles"]
    assert client.get("/", headers=lee).headers["location"] == "/traces"
    assert client.post("/api/queues", headers=lee, json={"name": "mine"}).json()["queue"]["size"] == 1
    assert client.post("/api/queues", headers=lee, json={"name": "x", "source": "project=clinic"}).status_code == 400
    assert client.post("/api/queues", headers=lee, json={"name": "x", "source": "run=latest"}).status_code == 403
    assert client.delete(f"/api/traces/{traces['clinic']}", headers=lee).status_code == 404
    for queue in ("", "both", "shop"):
        assert send_label(client, lee, traces["clinic"], queue=queue) == ["that output is not open to you."]
    assert send_label(client, lee, traces["shop"]) == []
    assert stored_labels(cli) == {(traces["shop"], "overall", "lee"): "fail"}


def test_a_labeller_has_only_the_queues_assigned_to_them(cli, traces, client):
    kim = add_user("kim", "labeller")
    assert re.findall(r'href="/queues/([\w/]+)"', client.get("/queues", headers=kim).text) == ["clinic/label"]
    for name in ("shop", "open"):
        assert client.get(f"/queues/{name}/label", headers=kim).status_code == 404
        assert client.post(f"/api/queues/{name}/next", headers=kim, json={"person": "lee"}).status_code == 404
    for queue in ("", "shop", "open", "clinic"):
        assert send_label(client, kim, traces["shop"], queue=queue)
    assert "xylitol" in client.post("/api/queues/clinic/next", headers=kim, json={}).text
    assert send_label(client, kim, traces["clinic"], queue="clinic") == []
    assert stored_labels(cli) == {(traces["clinic"], "overall", "kim"): "fail"}


def test_a_labels_author_is_the_account(cli, traces, client):
    eve = add_user("eve", "editor")
    eve["cookie"] += "; passbar_labeller=ann"
    assert send_label(client, eve, traces["shop"], person="ann") == ["it is in another's name, and you are eve."]
    assert send_label(client, eve, traces["clinic"]) == []

    def upload(person):
        rows = list(csv.DictReader(io.StringIO(client.get("/queues/open/sheet?kind=csv", headers=eve).text)))
        body = f"id,person,overall\n{rows[0]['id']},{person},pass\n"
        return client.post("/api/labels/sheet?kind=csv", headers=eve, content=body)

    assert "you are signed in as eve" in upload("ann").json()["error"]
    assert upload("").status_code == 200
    assert {person for _, _, person in stored_labels(cli)} == {"eve"}


def test_a_limited_token_writes_only_to_its_project(cli, traces, client):
    add_user("ann", "admin")
    token = add_token("shop", "ingest", "shop")

    def send(service, trace_id):
        span = {"traceId": trace_id, "spanId": "ab" * 8, "name": "chat", "startTimeUnixNano": "1800000000000000000"}
        resource = {"attributes": [{"key": "service.name", "value": {"stringValue": service}}]}
        body = {"resourceSpans": [{"resource": resource, "scopeSpans": [{"spans": [span]}]}]}
        return "partialSuccess" not in client.post("/v1/traces", headers=token, json=body).json()

    assert [send("shop", "1" * 32), send("clinic", "2" * 32), send("shop", traces["clinic"])] == [True, False, False]
    feedback = [
        client.post("/api/feedback", headers=token, json={"trace_id": one, "value": 1}) for one in traces.values()
    ]
    assert [answer.status_code for answer in feedback] == [200, 400]
    assert len(cli("traces", "list", "--json").json) == 3


def test_labels_exports_and_deletions_are_recorded(cli, traces, client, monkeypatch):
    eve, shop = add_user("eve", "editor"), traces["shop"]
    for _ in range(2):
        send_label(client, eve, shop, id="sent-twice", criterion="note", answer="about bicycles", queue="open")
    client.post("/api/queues/open/next", headers=eve, json={})
    client.get("/queues/open/sheet?kind=csv", headers=eve)
    client.get(f"/api/traces/{shop}", headers=add_token("script", "reader"))
    client.delete(f"/api/traces/{shop[:8]}", headers=eve)
    client.delete(f"/api/traces/{shop[:8]}", headers=eve)
    monkeypatch.setenv("PASSBAR_USER", "root")
    cli.eval(tests=[{"vars": {"t": "a"}}])
    client.get("/runs/latest/report.html", headers=eve)
    cli("traces", "export")
    cli("queue", "delete", "both")
    events = [(one["who"], one["action"], one["what"]) for one in cli("users", "activity", "--json").json[::-1]]
    assert [event for event in events if event[1] != "changed"] == [
        ("eve", "labelled", f"{shop} for note in open"),
        ("eve", "exported", "queue open as csv"),
        ("token script", "exported", f"trace {shop}"),
        ("eve", "deleted", f"trace {shop}"),
        ("eve", "exported", "/runs/latest/report.html"),
        ("root", "exported", f"trace {traces['clinic']}"),
        ("root", "deleted", "queue both"),
    ]
    assert f"trace {shop}" in cli("users", "activity", "--user", "eve", "--action", "deleted").out


def test_a_limited_account_cannot_claim_logs_that_wait_for_another_projects_spans(cli, client):
    clinic, shop = add_token("clinic", "ingest", "clinic"), add_user("eve", "editor", "shop")

    def resource(service):
        return {"attributes": [{"key": "service.name", "value": {"stringValue": service}}]}

    ids = {"traceId": "1" * 32, "spanId": "ab" * 8}
    content = {"kvlistValue": {"values": [{"key": "content", "value": {"stringValue": "xylitol"}}]}}
    record = ids | {"eventName": "gen_ai.user.message", "body": content}
    logs = {"resourceLogs": [{"resource": resource("clinic"), "scopeLogs": [{"logRecords": [record]}]}]}
    assert client.post("/v1/logs", headers=clinic, json=logs).json() == {}

    def send_span(service, headers):
        span = ids | {"name": "chat", "startTimeUnixNano": "1800000000000000000"}
        body = {"resourceSpans": [{"resource": resource(service), "scopeSpans": [{"spans": [span]}]}]}
        return client.post("/v1/traces", headers=headers, json=body).json()

    answer = send_span("shop", shop)
    assert "xylitol" not in client.get(f"/api/traces/{ids['traceId']}", headers=shop).text
    assert "partialSuccess" in answer
    assert send_span("clinic", clinic) == {}
    assert "xylitol" in cli("traces", "show", ids["traceId"], "--json").out


@pytest.mark.parametrize(
    ("role", "projects"), [("reader", []), ("reader", ["shop"]), ("editor", ["shop"]), ("labeller", [])]
)
def test_pages_offer_only_what_the_account_may_do(cli, traces, client, role, projects):
    for trace in traces.values():
        assert cli("labels", "set", trace, "note", "Too short.").code == 0
    assert cli("labels", "group", "short", traces["shop"]).code == 0
    headers = add_user("lee", role, *projects)
    waiting, seen, changes = {"/"}, set(), set()
    while waiting:
        seen.add(address := waiting.pop())
        if (answer := client.get(address, headers=headers)).is_redirect:
            answer = client.get(answer.headers["location"], headers=headers)
        assert answer.status_code == 200, address
        if "html" in answer.headers["content-type"]:
            waiting |= set(map(html.unescape, re.findall(r'<a [^>]*?href="(/[^"]*)"', answer.text))) - seen
            changes |= set(re.findall(r'data-(?:post|delete|upload)="([^"]*)"', answer.text))
    assert ("/queues/shop/label" in seen, "/queues/shop" in seen) == (role != "reader", role != "labeller")
    # It is assigned to someone else.
    assert "/queues/clinic/label" not in seen
    assert bool(changes) == (role == "editor"), changes
