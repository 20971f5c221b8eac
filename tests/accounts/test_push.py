import json

import pytest
from support.team import add_token, add_user, app_client, import_project

from passbar.web.features.runs import pushing

CASES = [{"vars": {"t": word}, "assert": [{"type": "equals", "value": "yes"}]} for word in ("yes", "no")]


@pytest.fixture
def token():
    add_user("ann", "admin")
    return add_token("ci")


@pytest.fixture
def ci(cli, tmp_path, monkeypatch):
    """Runs a command with a store of its own."""

    def run(*arguments):
        with monkeypatch.context() as patch:
            patch.setenv("PASSBAR_HOME", str(tmp_path / "ci"))
            patch.delenv("PASSBAR_DATABASE_URL", raising=False)
            return cli(*arguments)

    return run


@pytest.fixture
def rows(cli, ci):
    cli.suite(tests=CASES)
    ci("eval", "-o", "run.jsonl")
    return [json.loads(line) for line in (cli.folder / "run.jsonl").read_text().splitlines()]


def put(client, token, rows, run_id=None):
    body = "\n".join(map(json.dumps, rows))
    return client.put(f"/api/runs/{run_id or rows[0]['passbar']['run']['id']}", headers=token, content=body)


def test_a_ci_job_pushes_its_run_once(cli, ci, rows, token, site, monkeypatch):
    refused = ci("push", "--to", site.url)
    assert (refused.code, "PASSBAR_TOKEN" in refused.err) == (1, True)
    monkeypatch.setenv("PASSBAR_TOKEN", token["authorization"].split()[1])
    monkeypatch.setenv("PASSBAR_SERVER", site.url + "/")
    assert [ci("push", *run, "--json").json["stored"] for run in ([], [], ["run.jsonl"])] == [True, False, False]
    theirs, ours = (command("export").json for command in (ci, cli))
    for row in theirs["results"]["results"] + ours["results"]["results"]:
        del row["id"]
    assert ours == theirs
    [event] = cli("users", "activity", "--action", "pushed", "--json").json
    assert (event["who"], event["what"]) == ("token ci", f"run {ours['evalId']}")
    site.stop()
    assert "Pushing again is safe" in ci("push").err


@pytest.mark.parametrize(
    ("address", "complaint"), [("http://example.com", "--allow-http"), ("example.com", "such as https://")]
)
def test_the_address_is_checked_first(cli, address, complaint):
    assert complaint in cli("push", "--to", address).err


def test_a_bad_push_stores_nothing(cli, rows, token, monkeypatch):
    run = rows[0]["passbar"]["run"]
    with app_client() as client:
        assert "1 of its run's 2 results" in put(client, token, rows[:1]).json()["error"]
        for run_id in ("other", "latest", "a b"):
            assert put(client, token, rows, run_id).status_code == 400
        assert put(client, token, [*rows, "text"]).status_code == 400
        for limit in ("PUSH_BYTES", "RESULT_BYTES"):
            with monkeypatch.context() as patch:
                patch.setattr(pushing, limit, 100)
                assert put(client, token, rows).status_code == 413
        assert cli("list", "--json").json == []
        assert put(client, token, rows).status_code == 200
        run["started_at"] += 1
        assert put(client, token, rows).status_code == 409
        run |= {"id": "unfinished", "finished_at": None}
        assert put(client, token, rows).status_code == 400


@pytest.mark.parametrize(
    ("field", "value", "status"),
    [
        ("started_at", 1e300, 400),
        ("finished_at", -1, 400),
        ("targets", [], 400),
        ("summary", {"passed": 2, "columns": []}, 200),
        ("planned_cells", 0, 200),
        ("repeat", 0, 200),
        ("suite", "", 200),
    ],
)
def test_an_odd_run_never_breaks_the_teams_pages(rows, token, field, value, status):
    rows[0]["passbar"]["run"][field] = value
    reader = add_user("rae", "reader")
    with app_client() as client:
        assert put(client, token, [rows[0], rows[1] | {"testIdx": 10**30}]).status_code == 400
        assert put(client, token, rows).status_code == status
        assert [client.get(path, headers=reader).status_code for path in ("/runs", "/api/runs")] == [200, 200]
        assert client.get("/runs/latest", headers=reader).status_code == (200 if status == 200 else 404)


def test_a_pushed_run_runs_no_code_and_touches_no_trace(cli, ci, token):
    [trace_id] = import_project(cli, "shop", "bicycles")
    marker = cli.folder / "ran"
    cli.suite(
        tests=[{"vars": {"t": "{{ 6 * 7 }}"}, "assert": [{"type": "python", "value": f"bool(open(r'{marker}', 'w'))"}]}]
    )
    ci("eval", "-o", "run.jsonl")
    marker.unlink()
    row = json.loads((cli.folder / "run.jsonl").read_text()) | {"id": trace_id}
    reader = add_user("rae", "reader")
    with app_client() as client:
        assert put(client, token, [row]).status_code == 200
        pages = [client.get(f"/runs/latest{part}", headers=reader).text for part in ("", "/cells/0/0", "/report.html")]
    assert all("{{ 6 * 7 }}" in page and "bicycles" not in page for page in pages)
    assert not marker.exists()
