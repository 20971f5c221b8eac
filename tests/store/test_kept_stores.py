"""Every version opens the stores that earlier ones wrote. fixtures/write_store.py says what they hold."""

import shutil
from pathlib import Path

import pytest
from support.spans import listed
from support.team import PASSWORD, app_client

STORES = sorted(Path(__file__).with_name("fixtures").glob("*.db"))
TRACE = f"{1:032x}"


@pytest.fixture
def database(isolated):
    return "sqlite"


def test_a_store_is_kept():
    assert STORES


@pytest.mark.parametrize("kept", STORES, ids=lambda path: path.stem)
def test_a_kept_store_opens_whole_and_work_goes_on(cli, kept):
    cli.home.mkdir()
    shutil.copy(kept, cli.home / "passbar.db")

    runs = cli("list", "--json").json
    assert [(run["description"], run["passed"], run["failed"]) for run in runs] == [("Shop", 2, 1)] * 2
    rows = cli("export", runs[1]["id"]).json["results"]["results"]
    assert [row["response"]["output"] for row in rows] == ["We open at 9, José", "Go away", "Hello"]
    assert [len(row["gradingResult"]["componentResults"]) for row in rows] == [2, 2, 1]
    assert cli("compare", runs[1]["id"], runs[0]["id"], "--json").json["regressed"] == []
    assert cli("cache", "--json").json["replies"] > 0

    [trace] = listed(cli, "--search", "refund")
    assert (trace["trace_id"], trace["span_count"], trace["feedback"], len(listed(cli))) == (TRACE, 2, -1, 2)
    shown = cli("traces", "show", TRACE, "--json").out
    assert [text for text in ("too slow", "polite", "Refunded") if text not in shown] == []
    assert "MEMBER" in cli("traces", "mask", "TW-123456").out

    labels = {(label["criterion"], label["person"]) for label in cli("labels", "list", "--json").json}
    assert labels == {("overall", "labeller"), ("note", "labeller"), ("polite", "owner")}
    assert [mode["name"] for mode in cli("labels", "notes", "--json").json["modes"]] == ["no-date"]
    assert [queue["name"] for queue in cli("queue", "list", "--json").json] == ["review"]
    assert [len(cli("dataset", "show", f"golden@{n}", "--json").json["cases"]) for n in (1, 2)] == [2, 3]
    assert "polite" in cli("judge", "list").out
    assert "shop" in cli("users", "token", "list").out
    assert "owner" in cli("users", "activity").out

    with app_client() as client:
        assert client.post("/api/login", json={"name": "owner", "password": PASSWORD}).is_success
        pages = [f"/runs/{runs[0]['id']}", f"/traces/{TRACE}", "/queues/review", "/datasets/golden", "/judges"]
        assert {page: client.get(page).status_code for page in pages} == dict.fromkeys(pages, 200)

    assert cli.eval(tests=[{"vars": {"t": "a"}, "assert": [{"type": "equals", "value": "a"}]}]).code == 0
    assert len(cli("list", "--json").json) == 3
