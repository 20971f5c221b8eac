"""A full disk, a read-only folder and a damaged store."""

import json
import random
import resource

import pytest
from support.browser import Site
from support.faults import MB, assert_sound, finished, limited, numbered, query
from support.spans import export, load, span

LONG = "{{t}} " + "words and more " * 1000


@pytest.fixture
def home_on_disk(disk, monkeypatch):
    monkeypatch.setenv("PASSBAR_HOME", str(disk.folder))
    return disk


def spawned(cli, *arguments, **options):
    return finished(cli.spawn(*arguments, **options))


def long_trace(number):
    return export(span(number, 1, {"input.value": "words and more " * 4000}))


@pytest.mark.parametrize("length", [4000, len(LONG)], ids=["saved on a thread", "saved as they pile up"])
def test_an_eval_that_fills_the_disk_says_so_and_resumes(cli, home_on_disk, length):
    cli.suite(prompts=[LONG[:length]], tests=numbered(150))
    done = spawned(cli, "eval")
    assert (done.code, "disk is full" in done.err, str(home_on_disk.folder) in done.err) == (1, True, True), done.err
    home_on_disk.remount("size=32m")
    assert spawned(cli, "eval", "--resume", "--json").json["passed"] == 150


def test_hooks_clean_up_after_a_run_that_fills_the_disk(cli, home_on_disk):
    cli.write("hooks.py", "def afterAll(context):\n    open('cleaned', 'w').close()\n")
    cli.suite(prompts=[LONG], tests=numbered(150), extensions=["file://hooks.py:afterAll"])
    done = spawned(cli, "eval")
    assert (done.code, "disk is full" in done.err, (cli.folder / "cleaned").exists()) == (1, True, True), done.err


def test_a_quota_on_file_size_is_reported_and_the_run_resumes(cli):
    cli.suite(prompts=[LONG], tests=numbered(150))
    done = spawned(cli, "eval", preexec_fn=limited(resource.RLIMIT_FSIZE, MB))
    assert (done.code, "Cannot use the store" in done.err, "disk" in done.err) == (1, True, True), done.err
    assert_sound(cli)
    assert cli.eval("--resume").outcomes == ["pass"] * 150


def test_a_receiver_with_a_full_disk_refuses_and_then_recovers(cli, home_on_disk):
    site = Site(cli).start()
    try:
        answers = {number: site.post("/v1/traces", long_trace(number)) for number in range(1, 16)}
        refused = [number for number, answer in answers.items() if answer.status != 200]
        assert {(answers[n].status, "disk is full" in answers[n].text) for n in refused} == {(503, True)}
        home_on_disk.remount("size=32m")
        assert {site.post("/v1/traces", long_trace(number)).status for number in refused} == {200}
    finally:
        site.kill()
    assert (len(spawned(cli, "traces", "list", "--json").json), "Traceback" in site.log) == (15, False)


def test_an_import_that_fills_the_disk_says_so(cli, home_on_disk):
    cli.write("traces.jsonl", "".join(json.dumps(long_trace(number)) + "\n" for number in range(1, 30)))
    done = spawned(cli, "traces", "import", "traces.jsonl")
    assert (done.code, "disk is full" in done.err) == (1, True), done.err


@pytest.mark.parametrize(
    "command",
    [
        "export -o disk/a.json",
        "traces export -o disk/a.jsonl",
        "traces export -o disk/a.csv",
        "dataset export d disk/a.jsonl",
        "store backup disk/b.db",
    ],
)
def test_an_export_that_does_not_fit_leaves_the_earlier_file(cli, disk, command):
    cli.eval(prompts=[LONG], tests=numbered(10))
    load(cli, *map(long_trace, range(1, 4)))
    cli("dataset", "import", "d", cli.write("d.yaml", [{"vars": {"t": LONG * 9}}]))
    earlier = dict.fromkeys(["a.json", "a.jsonl", "a.csv"], "earlier")
    for name, text in earlier.items():
        (disk.from_outside / name).write_text(text)
    disk.remount("size=64k")
    done = spawned(cli, *command.split())
    assert (done.code, "No space left" in done.err or "disk is full" in done.err) == (1, True), done.err
    assert command.split()[-1] in done.err
    assert {path.name: path.read_text() for path in disk.from_outside.iterdir()} == earlier


def test_a_read_only_folder_is_named_before_any_call(cli, server, disk, monkeypatch):
    cli.suite(providers=["openai:chat:m"], tests=numbered(1))
    disk.remount("ro")
    done = spawned(cli, "eval", "-o", "disk/out.json")
    assert (done.code, "not a writable folder" in done.err) == (1, True)
    for home in (disk.folder, disk.folder / "new"):
        monkeypatch.setenv("PASSBAR_HOME", str(home))
        done = spawned(cli, "eval")
        assert (done.code, "PASSBAR_HOME" in done.err, "read-only" in done.err.lower()) == (1, True, True), done.err
    assert server.calls == []
    assert spawned(cli, "eval", "--no-write").code == 0


@pytest.mark.parametrize("damage", ["header", "cut", "pages"])
def test_a_damaged_store_is_named_and_left_as_it_is(cli, damage):
    cli.eval(prompts=[LONG], tests=numbered(5))
    load(cli, long_trace(1))
    file = cli.home / "passbar.db"
    data = bytearray(file.read_bytes())
    if damage == "header":
        data[:16] = b"not a database.."
    elif damage == "cut":
        del data[len(data) // 2 :]
    else:
        # Only the rows are hit, so the store opens and the fault comes at the first query.
        for (page,) in query(cli, "SELECT rootpage FROM sqlite_master WHERE tbl_name IN ('runs', 'traces')"):
            data[(page - 1) * 4096 : page * 4096] = random.Random(page).randbytes(4096)
    file.write_bytes(data)
    for command in ("list", "show", "export", "eval", "traces list"):
        done = cli(*command.split())
        assert (done.code, str(file) in done.err, "backup" in done.err) == (1, True, True), (command, done.err)
    assert file.read_bytes() == data


def test_a_dataset_import_names_the_temporary_folder_that_is_full(cli, disk, monkeypatch):
    cli.write("cases.jsonl", "".join(json.dumps({"vars": {"t": f"{n} {LONG}"}}) + "\n" for n in range(150)))
    monkeypatch.setenv("TMPDIR", str(disk.folder))
    done = spawned(cli, "dataset", "import", "cases", "cases.jsonl")
    assert (done.code, f"temporary file in {disk.folder}: No space" in done.err) == (1, True), done.err
