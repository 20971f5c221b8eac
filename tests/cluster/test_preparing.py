"""What happens before Ray starts. No Ray process runs here."""

import contextlib
import socket
import sqlite3
import subprocess
import sys
import zipfile
from itertools import chain, count, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from passbar.engine.cluster.portions import MOST_CELLS, portions
from passbar.engine.cluster.shipment import pack
from passbar.suite.load import load_suite
from passbar.suite.selection import Selection

TESTS = [{"vars": {"t": "a"}}]


def shipped(cli, **selection):
    archive = cli.folder.parent / "suite.zip"
    shipment = pack(load_suite(cli.folder / "passbar.yaml", Selection(**selection)).plan, archive)
    names = zipfile.ZipFile(archive).namelist()
    return shipment, {name.removeprefix(f"{shipment.folder}/") for name in names} - {""}


def test_secrets_environments_and_the_store_stay_behind(cli, monkeypatch):
    monkeypatch.setenv("PASSBAR_HOME", str(cli.folder / "state"))
    monkeypatch.setenv("SHOP_TOKEN", "shop-5d6f7g8h9")
    secret = [".env", ".env.local", "sub/prod.env", ".envrc", "tls/client.KEY", "id_rsa", ".aws/config", ".netrc"]
    secret += ["credentials.json", "client_secret_1.json", "secrets.yaml", "secrets/db", "my-service-account.json"]
    other = [".git/config", "env/pyvenv.cfg", "env/lib/x.py", "state/x", "old/passbar.db-wal", "node_modules/a/a.js"]
    wanted = ["data/keywords.txt", "secrets.py", "secretary.txt", "tokenizer.json", ".rayignore"]
    for name in [*secret, *other, *wanted, "settings", "big/weights.bin", "sub/run.log"]:
        cli.write(name, "A=1")
    cli.write("notes.md", "the token is shop-5d6f7g8h9")
    cli.write("robot.json", '{"private_key": "-----BEGIN PRIVATE KEY-----"}')
    cli.write(".rayignore", "big/\n*.log")
    (cli.folder / "linked.txt").symlink_to(".env")
    (cli.folder / "data/loop").symlink_to(cli.folder)
    (cli.folder / "dangling").symlink_to("nowhere")
    cli.suite(tests=TESTS)
    shipment, names = shipped(cli, env_files=(str(cli.folder / "settings"),))
    assert names == {*wanted, "passbar.yaml"}
    assert {".env", "notes.md", "robot.json"} < set(shipment.withheld)


@pytest.mark.parametrize("name", ["settings", "./data/../settings", "linked"])
@pytest.mark.parametrize("in_suite", [False, True])
def test_an_env_file_stays_behind_however_it_is_named(cli, monkeypatch, name, in_suite):
    cli.write("settings", "SHOP_DSN=not-named-like-a-key")
    cli.write("data/rows.txt", "a")
    (cli.folder / "linked").symlink_to("settings")
    cli.suite(tests=TESTS, commandLineOptions={"envPath": name} if in_suite else {})
    monkeypatch.chdir(cli.folder)
    assert shipped(cli, env_files=() if in_suite else (name,))[1] == {"passbar.yaml", "data/rows.txt"}


def test_a_copy_of_the_store_stays_behind_under_any_name(cli):
    cli.suite(tests=TESTS)
    assert cli("eval").code == 0
    assert cli("store", "backup", cli.folder / "monday.db").code == 0
    cli.write("passbar.dump", "PGDMP")
    with contextlib.closing(sqlite3.connect(cli.folder / "shop.db")) as own:
        own.execute("CREATE TABLE bikes (name)")
    assert shipped(cli)[1] == {"passbar.yaml", "shop.db"}


def test_only_variables_that_the_suite_reaches_travel(cli, monkeypatch):
    wanted = {"IN_APP", "IN_IMPORT", "INLINE", "IN_PROMPT", "DECLARED", "ANTHROPIC_API_KEY", "PROMPTFOO_SOMETHING"}
    for name in (*wanted, "IN_DEPLOY", "IN_DATA", "OPENAI_API_KEY", "OS_PASSWORD"):
        monkeypatch.setenv(name, "1")
    cli.write("app.py", "import os\nfrom shop import client\ndef call_api(p): return os.getenv('IN_APP', 'PATH')")
    cli.write("shop/client.py", "from langchain_anthropic import Chat\nimport os\nos.environ['IN_IMPORT']")
    cli.write("deploy.py", "import openai, os\nos.environ['IN_DEPLOY']")
    cli.write("prompt.txt", "{{t}} {{ env.IN_PROMPT | upper }}")
    check = {"type": "python", "value": "import os\nreturn 'INLINE' in os.environ"}
    cli.suite(
        prompts=["file://prompt.txt"],
        providers=["file://app.py", "openai:model"],
        env={"DECLARED": "{{ env.DECLARED }}"},
        tests=[{"vars": {"t": "print IN_DATA or env.IN_DATA"}, "assert": [check]}],
    )
    assert set(shipped(cli)[0].variables) == wanted | {"PROMPTFOO_REQUEST_BACKOFF_MS"}


def test_javascript_files_bring_their_packages(cli):
    cli.write("check.js", "module.exports = require('a');")
    cli.write("node_modules/a/credentials.json", "{}")
    cli.suite(tests=[{"assert": [{"type": "javascript", "value": "file://check.js"}]}])
    assert "node_modules/a/credentials.json" in shipped(cli)[1]


def test_a_folder_that_is_too_large_is_refused(cli, monkeypatch):
    monkeypatch.setattr("passbar.engine.cluster.shipment.MOST_BYTES", 1000)
    cli.write("weights.bin", "x" * 1001)
    done = cli.eval("--ray", "local", tests=TESTS)
    assert (done.code, "weights.bin" in done.err, ".rayignore" in done.err) == (1, True, True)


@pytest.mark.parametrize("address", ["", "locl", "local:0", "host:port", "http://127.0.0.1:8265", "[::1"])
def test_a_malformed_address_is_explained(cli, address):
    done = cli.eval("--ray", address, tests=TESTS)
    assert (done.code, "--ray takes local" in done.err) == (1, True)


def test_an_unreachable_cluster_leaves_no_run(cli):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        done = cli.eval("--ray", f"127.0.0.1:{closed.getsockname()[1]}", tests=TESTS)
    assert (done.code, "Could not reach a Ray cluster" in done.err) == (1, True)
    assert cli("list", "--json").json == []


def test_a_missing_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    done = cli.eval("--ray", "local", tests=TESTS)
    assert (done.code, ".[ray]" in done.err) == (1, True)


def test_a_suite_with_hooks_runs_here(cli):
    cli.write("hooks.py", "def extension_hook(name, context): pass")
    done = cli.eval("--ray", "local", tests=TESTS, extensions=["file://hooks.py:extension_hook"])
    assert (done.outputs, "not on Ray" in done.err) == (["a"], True)


def test_a_run_without_the_flag_imports_none_of_it(cli):
    cli.suite(tests=TESTS)
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "passbar", "eval"], capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert imported & {"ray", "passbar.engine.cluster", "passbar.engine.executor"} == {"passbar.engine.executor"}


@given(st.lists(st.integers(1, 40), max_size=80), st.integers(0, 9))
def test_batches_keep_order_and_split_no_group(sizes, cores):
    groups = [[number] * size for number, size in enumerate(sizes)]
    batches = list(portions(groups, lambda: cores))
    assert list(chain(*batches)) == list(chain(*groups))
    assert sum(len(set(batch)) for batch in batches) == len(groups)


def test_batches_of_an_endless_run_are_cut_as_needed():
    assert list(map(len, islice(portions(([n] for n in count()), lambda: 2), 3))) == [MOST_CELLS] * 3
