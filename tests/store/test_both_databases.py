import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from peewee import IntegrityError, fn
from support.browser import Site
from support.labelling import import_traces

from passbar.review.labels import Change, apply_changes
from passbar.store.database import Store, StoreError
from passbar.store.label_tables import Criteria, CurrentLabels
from passbar.store.traces import save_settings, saved_settings

AWKWARD = [
    "\0",
    "a\0b",
    "\1",
    "\1\1",
    "\1\2",
    "\1\0\2",
    "%s ? $1",
    "\\N",
    "\\.",
    "a\tb\r\nc",
    "'; --",
    "Z",
    "a",
    "é",
    "🚲",
    "",
]


def names(store, *conditions):
    query = Criteria.select(Criteria.name).where(Criteria.version >= 0, *conditions).order_by(Criteria.name)
    return [name for (name,) in store.rows(query)]


@pytest.mark.parametrize("on_conflict", ["fail", "keep", "replace"])
def test_any_text_is_kept_found_and_sorted_by_its_bytes(on_conflict):
    with Store.open() as store:
        store.insert(Criteria, [(text, 1, text) for text in AWKWARD], on_conflict)
        assert names(store) == sorted(AWKWARD)
        assert [names(store, Criteria.body == text) for text in AWKWARD] == [[text] for text in AWKWARD]


def test_a_run_with_nul_characters_reads_back_whole(cli):
    text = "before\0after"
    done = cli.eval(tests=[{"description": text, "vars": {"t": text}, "assert": [{"type": "equals", "value": "x\0"}]}])
    assert (done.code, done.outputs, done.rows[0]["prompt"]["raw"]) == (100, [text], text)


def test_integers_have_64_bits_and_their_sums_are_integers():
    with Store.open() as store:
        store.insert(Criteria, [("a", 2**62, ""), ("b", True, "")])
        [(total, mean)] = store.rows(Criteria.select(fn.SUM(Criteria.version), fn.AVG(Criteria.version)))
        assert (total, type(total), float(mean)) == (2**62 + 1, int, pytest.approx(2**61))


def test_a_failed_transaction_leaves_nothing_and_an_inner_one_only_undoes_itself():
    with Store.open() as store:
        with pytest.raises(IntegrityError), store.transaction():
            store.insert(Criteria, [("lost", 1, "")])
            store.insert(Criteria, [("lost", 1, "")])
        with store.transaction():
            store.insert(Criteria, [("kept", 1, "")])
            with pytest.raises(IntegrityError), store.transaction():
                store.insert(Criteria, [("inner", 1, ""), ("kept", 1, "")])
        assert names(store) == ["kept"]


def test_what_a_transaction_reads_stays_true_until_it_writes():
    def count_up(store):
        for _ in range(10):
            with store.transaction():
                save_settings(store, {"count": saved_settings(store).get("count", 0) + 1})

    with Store.open() as one, Store.open() as other, ThreadPoolExecutor(12) as threads:
        list(threads.map(count_up, [one, other] * 6))
        assert saved_settings(one)["count"] == 120


def test_a_writer_gives_up_in_time_and_readers_never_wait():
    with Store.open() as holder, Store.open() as waiter:
        waiter.wait_for_lock_at_most(0.05)
        with holder.transaction():
            holder.insert(Criteria, [("held", 1, "")])
            with pytest.raises(StoreError, match="locked"):
                waiter.insert(Criteria, [("late", 1, "")])
            assert names(waiter) == []
        waiter.insert(Criteria, [("later", 1, "")])
        assert names(holder) == ["held", "later"]


def test_processes_that_start_together_on_a_new_store_all_succeed(cli, database, request, monkeypatch):
    if database != "sqlite":
        monkeypatch.setenv("PASSBAR_DATABASE_URL", request.getfixturevalue("new_database")())
    cli.suite(tests=[{"vars": {"t": n}, "assert": [{"type": "regex", "value": "."}]} for n in range(50)])
    commands = [("dataset", "import", "d", cli.write(f"{n}.csv", f"question\nq{n}\n")) for n in range(2)]
    started = [cli.spawn(*command) for command in (*commands, ["eval"], ["eval"])]
    assert [(process.communicate()[1], process.returncode) for process in started] == [(b"", 0)] * 4
    assert (cli("dataset", "show", "d", "--json").json["version"], cli("store", "--json").json["rows"]["cells"]) == (
        2,
        100,
    )


def test_two_servers_that_get_parts_of_the_same_traces_lose_none(cli):
    together = threading.Barrier(2)

    def send(site, span_id):
        for trace in range(1, 11):
            span = {"traceId": f"{trace:032x}", "spanId": f"{span_id:016x}", "name": "step"}
            body = {
                "resourceSpans": [{"scopeSpans": [{"spans": [span | {"startTimeUnixNano": "1700000000000000000"}]}]}]
            }
            together.wait(60)
            assert (
                site.post("/v1/traces", json.dumps(body).encode(), {"Content-Type": "application/json"}).status == 200
            )

    with ThreadPoolExecutor(2) as threads:
        sites = list(threads.map(Site.start, [Site(cli), Site(cli)]))
        try:
            list(threads.map(send, sites, [1, 2]))
        finally:
            list(threads.map(Site.stop, sites))
    assert [trace["span_count"] for trace in cli("traces", "list", "--json").json] == [2] * 10


def test_search_stems_folds_and_keeps_common_words_and_late_phrases(cli):
    late = "spoke " * 17_000 + "rear brake"
    import_traces(
        cli, [("a", "To be or not to be"), ("b", "Refunded at the Café"), ("c", late), ("d", "brake rear a/b.py")]
    )
    wanted = {
        '"not to be"': "a", "the": "b", "refunds CAFE": "b", '"rear brakes"': "c", "rear brake": "cd",
        "b.py": "d", "-rear": "cd", "brake OR café": "", "x:* & !y'": "", "\\": "",
    }  # fmt: skip
    found = {text: cli("traces", "list", "--json", f"--search={text}").json for text in wanted}
    assert {text: "".join(sorted(one["user_input"] for one in traces)) for text, traces in found.items()} == wanted


def test_a_store_from_a_newer_version_is_refused(cli):
    with Store.open() as store:
        store.db.execute_sql("INSERT INTO schema_migration (name, applied) VALUES ('9999_future', '2030-01-01')")
    done = cli("list")
    assert (done.code, "newer Passbar" in done.err) == (1, True)


def test_labels_given_together_are_listed_in_one_order(cli):
    [trace] = import_traces(cli, [("question", "answer")]).values()
    assert cli("labels", "set", trace, "overall", "pass").code == 0
    with Store.open() as store:
        apply_changes(store, [Change(trace, name, "pass", who) for who in "ba" for name in ("overall", "note")])
        store.execute(CurrentLabels.update(created_at=1))
    listed = [(label["criterion"], label["person"]) for label in cli("labels", "list", "--json").json]
    assert (listed, len(listed)) == (sorted(listed), 5)
