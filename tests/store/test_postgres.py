import os
import random
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from peewee import IntegrityError
from support.cluster import PASSWORD, programs
from support.command import wait_until
from support.labelling import import_traces

from passbar.core.traces import TraceFilter
from passbar.store.database import Store, StoreError, default_file
from passbar.store.label_tables import Criteria
from passbar.store.trace_queries import trace_ids


@pytest.fixture
def database(isolated):
    """Each test here chooses its own."""
    return "sqlite"


@pytest.fixture
def url(postgres_store, monkeypatch):
    monkeypatch.setenv("PASSBAR_DATABASE_URL", postgres_store)
    return postgres_store


def test_a_wrong_url_is_explained_without_its_password(cli, cluster, new_database, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        here = f"127.0.0.1:{cluster.port}"
        causes = {
            f"mysql://passbar:canary@{here}/x": "not a PostgreSQL URL",
            f"postgresql://passbar:a@canary@{here}/x": "%40",
            f"postgresql://localhost:{cluster.port}/canary@{here}/x": "%2F",
            f"postgresql://passbar:canary%zz@{here}/x": "%25",
            "postgresql://localhost:canary/x": "cannot be read",
            f"postgresql://passbar:canary@{here}/x?no_such=1": "cannot be read",
            f"postgresql://passbar:canary@{here}/postgres": "password authentication failed",
            f"postgres://{here}/postgres?user=passbar&password=canary": "password authentication failed",
            f"postgresql://passbar:canary@127.0.0.1:{closed.getsockname()[1]}/x": "server is running",
            cluster.url("absent"): '"absent" does not exist',
            new_database("TEMPLATE template0 ENCODING LATIN1"): "encoding is LATIN1",
        }
        for wrong, cause in causes.items():
            monkeypatch.setenv("PASSBAR_DATABASE_URL", wrong)
            done = cli("list")
            assert (done.code, cause in done.err, "canary" in done.err + done.out) == (1, True, False), done.err
    assert not default_file().exists()


def test_the_store_is_named_without_its_password(cli, url, monkeypatch):
    monkeypatch.setenv("PASSBAR_DATABASE_URL", url.replace("postgresql:", "postgresql+psycopg:"))
    assert cli("store", "info", "--json").json["location"] == url.replace(f":{PASSWORD}", "")
    assert "pg_dump" in cli("store", "backup", "copy.db").err


def test_without_the_driver_the_extra_is_named(cli):
    cli.write("blocked/psycopg.py", "raise ImportError")
    paths = os.pathsep.join([str(cli.folder / "blocked"), os.environ["PYTHONPATH"]])
    env = os.environ | {"PYTHONPATH": paths, "PASSBAR_DATABASE_URL": "postgresql://localhost/x"}
    process = cli.spawn("list", env=env)
    assert (b".[postgres]" in process.communicate()[1], process.returncode) == (True, 1)


def test_an_eval_on_sqlite_does_not_import_the_driver(cli):
    cli.suite(tests=[{"vars": {"t": "a"}}])
    code = "import atexit, sys, passbar.cli.main as m; atexit.register(lambda: print(*sys.modules)); m.main()"
    modules = subprocess.run([sys.executable, "-c", code, "eval"], capture_output=True, text=True).stdout.split()
    assert ("peewee" in modules, "psycopg" in modules) == (True, False)


def test_a_process_outlives_a_restart_of_the_server(cluster, url):
    with Store.open() as store:
        store.insert(Criteria, [("before", 1, "")])
        with pytest.raises(StoreError), store.transaction():
            store.insert(Criteria, [("cut off", 1, "")])
            cluster.stop()
            cluster.start()
        assert len(store.rows(Criteria.select())) == 1
        cluster.stop()
        starting = threading.Timer(0.3, cluster.start)
        starting.start()
        store.insert(Criteria, [("after", 1, "")])
        starting.join()
        assert sorted(store.rows(Criteria.select(Criteria.name))) == [("after",), ("before",)]


def test_many_threads_share_a_few_connections(cluster, url):
    from passbar.store.postgres import MOST_CONNECTIONS

    def backend(_):
        return store.db.execute_sql("SELECT pg_backend_pid(), pg_sleep(0.02)").fetchone()[0]

    with Store.open() as store, ThreadPoolExecutor(40) as threads:
        assert 1 < len(set(threads.map(backend, range(120)))) <= MOST_CONNECTIONS


def test_a_transaction_that_the_server_undid_is_not_taken_for_committed(url):
    with Store.open() as store, pytest.raises(StoreError, match="undone"), store.transaction():
        store.insert(Criteria, [("a", 1, "")])
        with pytest.raises(IntegrityError):
            store.insert(Criteria, [("a", 1, "")])


def test_paging_through_a_run_with_no_statistics_does_not_read_it_again_and_again(cli, cluster, url):
    cases = 3000
    cli.write("cases.csv", "t\n" + "\n".join(map(str, range(cases))))
    assert (
        len(cli.eval(tests="file://cases.csv", defaultTest={"assert": [{"type": "regex", "value": "."}]}).rows) == cases
    )
    name = url.rpartition("/")[2]
    # A connection reports what it read as it ends.
    wait_until(lambda: not cluster.sql(f"SELECT 1 FROM pg_stat_activity WHERE datname = '{name}'"))
    with Store.open() as store:
        query = "SELECT max(seq_tup_read + idx_tup_fetch) FROM pg_stat_user_tables"
        assert cases <= store.db.execute_sql(query).fetchone()[0] < 8 * cases


def test_search_finds_the_same_traces_as_on_sqlite(cli, postgres_store):
    chance = random.Random(3)
    plain = "run running RUNS the a été ETE straße İz don't e-mail x_y 3.14 v2 привет ПРИВЕТ 政策 % 🚲 naïvely éés"
    words = [*plain.split(), "long" * 900, "a\0b", "\1"]

    def some(count):
        return " ".join(chance.choices(words, k=count))

    import_traces(cli, [(some(4), some(8)) for _ in range(60)])
    assert cli("store", "copy", postgres_store).code == 0
    searches = [*words, *(some(2) for _ in range(60)), *(f'"{some(2)}"' for _ in range(100))]
    with Store(default_file()) as sqlite, Store(postgres_store) as postgres:
        found = [{text: trace_ids(store, TraceFilter(text=text)) for text in searches} for store in (sqlite, postgres)]
    assert [text for text in searches if found[0][text] != found[1][text]] == []
    assert sum(0 < len(ids) < 60 for ids in found[1].values()) > 100


def test_a_second_machine_must_share_the_masking_key(cli, url, monkeypatch, tmp_path):
    import_traces(cli, [("I am pat@example.com", "Hello")])
    monkeypatch.setenv("PASSBAR_HOME", str(tmp_path / "other"))
    search = ("traces", "list", "--json", "--search", "pat@example.com")
    assert "PASSBAR_MASKING_KEY" in cli(*search).err
    assert len(cli("traces", "list", "--json").json) == 1
    monkeypatch.setenv("PASSBAR_MASKING_KEY", (cli.home / "masking.key").read_text())
    assert len(cli(*search).json) == 1


def test_a_dump_restores_to_a_working_store(cli, url, new_database, monkeypatch):
    import_traces(cli, [("my\0deposit", "refunded")])
    cli.eval(tests=[{"vars": {"t": "a"}, "assert": [{"type": "equals", "value": "a"}]}])
    before, restored = cli("store", "--json").json["rows"], new_database()
    subprocess.run([programs() / "pg_dump", "--format=custom", "--file=passbar.dump", url], check=True)
    restore = ["--no-owner", "--single-transaction", f"--dbname={restored}", "passbar.dump"]
    subprocess.run([programs() / "pg_restore", *restore], check=True)
    monkeypatch.setenv("PASSBAR_DATABASE_URL", restored)
    assert cli("store", "--json").json["rows"] == before
    assert (len(cli("traces", "list", "--json", "--search", "refund").json), cli.eval().code) == (1, 0)
