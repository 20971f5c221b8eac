from support.changing import case, run_app

from passbar.core.results import Outcome, Score
from passbar.store.database import Store
from passbar.store.scores import score_row
from passbar.store.tables import Scores


def rows(cli):
    """The number of rows in runs, cells, cases, samples and scores."""
    counts = cli("store", "--json").json["rows"]
    return [counts[table] for table in ("runs", "cells", "cases", "samples", "scores")]


def test_delete_leaves_no_orphans_even_after_errors_were_retried(cli):
    run_app(cli, ["a", "b"])
    run_app(cli, ["a", "c"], c="error")
    assert run_app(cli, ["a", "c"], "--resume").code == 0
    assert (cli("delete", "latest", "nope").code, rows(cli)) == (1, [2, 4, 3, 4, 4])
    assert (cli("delete", "eval", "latest").code, rows(cli)) == (0, [1, 2, 2, 2, 2])
    assert (cli("delete", "all").code, rows(cli)[0]) == (1, 1)
    assert (cli("delete", "all", "--yes").code, rows(cli)) == (0, [0] * 5)


def test_samples_that_are_labelled_or_in_use_outlive_their_run(cli):
    labelled, held, _ = (row["id"] for row in run_app(cli, ["a", "b", "c"]).rows)
    with Store.open() as store:
        store.insert(Scores, [score_row(labelled, None, Score("tone", Outcome.PASS, author_kind="person"))])
        store.db.execute_sql("CREATE TABLE shortlist (sample_id TEXT)")
        store.db.execute_sql(f"INSERT INTO shortlist VALUES ({store.db.param})", (held,))
    assert (cli("delete", "latest", "--json").json["kept_samples"], rows(cli)) == (2, [0, 0, 0, 2, 3])
    assert (cli("import", "out.json").code, rows(cli)) == (0, [1, 3, 3, 3, 4])


def test_cache_stats_and_clear(cli, server, monkeypatch):
    assert "empty" in cli("cache").out
    cli.eval(providers=["openai:chat:m"], tests=[case("a"), case("b")])
    assert (cli("cache", "stats", "--json").json["replies"], "2 cached replies" in cli("cache").out) == (2, True)
    assert cli("cache", "clear", "--expired", "--json").json == {"removed": 0}
    assert cli("cache", "clear", "--json").json == {"removed": 2}
    cli.eval()
    assert len(server.calls) == 4
    monkeypatch.setenv("PROMPTFOO_CACHE_TTL", "0")
    assert cli("cache", "clear", "--expired", "--json").json == {"removed": 2}
