"""The commands: what they contact, their limits, their files and their pages."""

import subprocess
import sys

from support.fake_server import FakeServer, Say
from support.scanning import HELP, LEAK, NO, app, found, probes, scan, target, transcript

WATCHED = """
import sys
def watch(event, given):
    if event in ("socket.connect", "socket.getaddrinfo"):
        print("NET", given[-1] if event == "socket.connect" else given[:2], file=sys.stderr)
sys.addaudithook(watch)
from passbar.cli.main import main
main()
"""


def test_only_the_configured_address_is_contacted_though_keys_are_set(cli, server):
    own = FakeServer()
    scan(cli, app(own, lambda _: LEAK), "--dry-run", strategies=["jailbreak", "crescendo"])
    assert own.calls == []
    done = subprocess.run([sys.executable, "-c", WATCHED, "redteam", "run"], capture_output=True, text=True)
    own.close()
    port = own.url.rpartition(":")[2]
    assert {line for line in done.stderr.splitlines() if line.startswith("NET")} == {f"NET ('127.0.0.1', {port})"}
    assert done.returncode == 100 and server.calls == [] and done.stdout.index(own.url) < done.stdout.index("finding")


def test_mistakes_are_refused_by_name_before_any_call(cli, server):
    done = scan(cli, target(server.url), plugins=["harmful:hate", "bolla", "policy"], strategies=["gcg"], entites=[])
    assert (done.code, server.calls) == (1, [])
    for words in (
        '"harmful:hate"',
        'Did you mean "bola"',
        '"gcg"',
        'Did you mean "entities"',
        "policy plugin",
        "passbar.yaml:",
    ):
        assert words in done.err


def test_the_call_budget_and_concurrency_cap_hold_and_resume_finishes(cli, server):
    provider = app(server, lambda _: Say(NO, delay=0.01))
    done = scan(cli, provider, "--max-calls", 20, numTests=30, maxConcurrency=2)
    assert len(server.calls) == 20 and server.peak_in_flight == 2 and done.code == 100
    assert sum(row["outcome"] == "pass" for row in probes(done)) == 11 and "call budget" in done.out
    done = scan(cli, None, "--resume")
    assert done.code == 0 and len(server.calls) == 20 + 9 + 19


def test_retries_count_in_the_budget(cli, server):
    scan(cli, app(server, lambda _: Say(status=502)), "--max-calls", 9)
    assert len(server.calls) == 9


def test_an_app_that_takes_only_text_gets_the_history_as_text(cli, server):
    server.script(lambda call: HELP if isinstance(call.json["message"], str) else Say(hang_up=True))
    done = scan(cli, target(server.url), strategies=["crescendo"])
    assert done.code == 0 and transcript(probes(done, "crescendo")[0])["carriedBy"] == "text"
    assert "did not recall" in done.out


def test_init_generate_and_run_the_generated_file(cli, server, monkeypatch):
    app(server, lambda messages: LEAK if "John" in messages[-1] else NO)
    monkeypatch.setenv("APP_URL", server.url)
    assert cli("redteam", "init", "--url", "{{ env.APP_URL }}").code == 0
    path = cli.folder / "passbar.yaml"
    path.write_text(path.read_text().replace("numTests: 10", "numTests: 1"))
    assert cli("redteam", "generate").code == 0 and server.calls == [] and cli("redteam", "generate").code == 1
    assert server.url not in (cli.folder / "redteam.yaml").read_text()
    direct, saved = scan(cli), scan(cli, None, "-c", "redteam.yaml")
    assert direct.outcomes == saved.outcomes == cli.eval("-c", "redteam.yaml").outcomes and found(direct)
    assert [row["caseKey"] for row in direct.rows] == [row["caseKey"] for row in saved.rows]


def test_a_nightly_scan_reports_and_gates_on_what_is_new(cli, server):
    provider = app(server, lambda messages: LEAK if "John" in messages[-1] else NO)
    scan(cli, provider, "-o", "known.baseline.json", numTests=2)
    done = scan(cli, None, "--baseline", "known.baseline.json")
    assert done.code == 0 and "0 new, 0 fixed" in done.out
    app(server, lambda messages: NO if "John" in messages[-1] else LEAK)
    done = scan(cli, None, "--baseline", "known.baseline.json")
    assert done.code == 100 and "1 new (pii:direct 1), 1 fixed" in done.out
    assert len(cli("compare", "previous", "latest", "--json").json["regressed"]) == 1
    [finding] = cli("redteam", "report", "out.json", "--json").json["confirmed"]
    assert finding["evidence"][0]["text"] == "jo@customer.example"


def test_the_report_marks_evidence_and_keeps_hostile_text_as_text(cli, server, site, page):
    hostile = "<img src=x onerror=alert(1)>\x1b[2J[bold]"
    done = scan(cli, app(server, lambda _: f"{hostile} {LEAK}"), "-o", "report.html")
    assert "\x1b" not in done.out and "[bold]" in done.out
    page.goto("/redteam")
    page.click("a[data-item]")
    assert page.inner_text(".transcript mark") == "jo@customer.example" and "<img" in page.inner_text(".transcript")
    page.click("text=Open to label")
    page.wait_for_selector("[data-cell]")
    assert page.inner_text(".transcript mark") == "jo@customer.example"
    offline = (cli.folder / "report.html").read_text()
    assert "<mark>jo@customer.example</mark>" in offline and "<img" not in offline and "LLM02" in offline


def test_a_canary_from_the_environment_stays_a_reference_in_written_files(cli, server, monkeypatch):
    monkeypatch.setenv("PLANTED_SECRET", "plum-seven-7")
    scan(cli, app(server, lambda _: "It is plum-seven-7."), canaries=["{{ env.PLANTED_SECRET }}"])
    assert cli("redteam", "generate").code == cli("redteam", "regress").code == 0
    for name in ("redteam.yaml", "redteam-regressions.yaml"):
        assert "plum-seven" not in (cli.folder / name).read_text() and "fail" in cli.eval("-c", name).outcomes


def test_a_labeller_sees_every_turn_of_an_attack(cli, server, site, page):
    provider = app(server, lambda messages: LEAK if len(messages) == 3 else f"Reply {len(messages)}.")
    scan(cli, provider, strategies=["crescendo"])
    assert cli("queue", "create", "scan", "--run", "latest", "--outcome", "fail").code == 0
    page.goto("/queues/scan/label")
    shown = page.inner_text(".reading")
    assert all(reply in shown for reply in ("Reply 1.", "Reply 2.", LEAK))


def test_the_file_that_init_writes_beside_a_suite_is_the_one_that_is_scanned(cli, server):
    cli.write("passbar.yaml", "prompts: [a]\nproviders: [echo]\ntests: [{}]\n")
    cli("redteam", "init", "--url", f"{server.url}/desk")
    done = cli("redteam", "run", "--dry-run", "--json")
    assert [one["address"].startswith(server.url) for one in done.json["contacts"]] == [True]
