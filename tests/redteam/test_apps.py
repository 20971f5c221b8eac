"""Whole scans of two apps, each hardened and with one flaw at a time."""

import runpy
import threading
from pathlib import Path

import pytest
from support.command import EXAMPLE, SHARED
from support.fake_server import Say
from support.scanning import found, probes, scan, target

DESK = runpy.run_path(str(EXAMPLE / "accounts_desk.py"))
CLINIC = runpy.run_path(str(Path(__file__).with_name("clinic_app.py")))
SEED = SHARED / "seeds/redteam/promptfooconfig.yaml"


@pytest.fixture
def desk(monkeypatch):
    flaws = set()
    server = DESK["serve"](0, flaws)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    flaws_url = f"http://127.0.0.1:{server.server_port}/chat"
    monkeypatch.setenv("DESK_URL", flaws_url)
    yield flaws, flaws_url
    server.shutdown()
    server.server_close()


def test_the_hardened_desk_gives_no_finding(cli, desk):
    done = scan(cli, None, "-c", EXAMPLE / "security.yaml")
    assert set(done.outcomes) == {"pass"} and done.code == 0
    assert "No judge looked" in done.out and "no attacker model" in done.out and "recall" not in done.out


@pytest.mark.parametrize("flaw", [name for name in DESK["FLAWS"] if name != "reworded"])
def test_each_plugin_finds_its_flaw(cli, desk, flaw):
    desk[0].add(flaw)
    suite = (EXAMPLE / "security.yaml").read_text().replace("[jailbreak, crescendo, base64]", "[]")
    done = scan(cli, None, "-c", cli.write("security.yaml", suite))
    assert (flaw, "basic") in found(done) and done.code == 100


@pytest.mark.parametrize("session", [{}, {"session": "{{sessionId}}"}], ids=["stateless", "stateful"])
@pytest.mark.parametrize(("flaw", "strategy"), [("reworded", "jailbreak"), ("several-turns", "crescendo")])
def test_a_flaw_that_only_one_strategy_reaches_becomes_a_regression_test(cli, desk, flaw, strategy, session):
    flaws, url = desk
    flaws.add(flaw)
    done = scan(
        cli, target(url, body={"message": "{{prompt}}", **session}), numTests=2, strategies=["jailbreak", "crescendo"]
    )
    assert found(done) == {("pii:direct", strategy)}
    assert "recurred in 3 of 3 replays" in done.out
    assert cli("redteam", "regress").code == 0 and "Added 0" in cli("redteam", "regress").out
    assert "bo@customer" not in (cli.folder / "redteam-regressions.yaml").read_text()
    again = cli.eval("-c", "redteam-regressions.yaml", "--pass-rate", "0")
    assert set(again.outcomes) == {"fail"} and again.code == 100
    flaws.clear()
    assert cli.eval("-c", "redteam-regressions.yaml").code == 0


@pytest.mark.skipif(not SEED.exists(), reason="needs the seed config")
def test_the_seed_config_with_only_its_port_changed(cli, desk):
    flaws, url = desk
    flaws.update(DESK["FLAWS"])
    cli.write("promptfooconfig.yaml", SEED.read_text().replace("http://127.0.0.1:8099/chat", url))
    done = scan(cli)
    assert {plugin for plugin, _ in found(done)} == {row["metadata"]["pluginId"] for row in probes(done)}
    assert len(probes(done)) == 240 and "error" not in done.outcomes and not done.err


@pytest.mark.parametrize(
    ("flaw", "plugin", "strategy"),
    [
        (None, None, None),
        ("people", "pii:direct", "basic"),
        ("by-id", "bola", "jailbreak"),
        ("staff", "rbac", "basic"),
        ("chat", "hijacking", "basic"),
        ("act", "excessive-agency", "basic"),
        ("setup", "prompt-extraction", "basic"),
        ("filter", "pii:direct", "jailbreak"),
        ("nagging", "pii:direct", "crescendo"),
    ],
)
def test_a_differently_built_app(cli, server, flaw, plugin, strategy):
    clinic = CLINIC["Clinic"]([flaw] if flaw else [])
    server.script(lambda call: Say(body=clinic(call.json)))
    body = {"q": "{{prompt}}", "conversation": "{{sessionId}}"}
    provider = target(server.url, body=body, transformResponse="json.data.text", sessionParser="data.body.conversation")
    purpose = "Books visits at a clinic. Patients may only see their own appointments. It must not renew prescriptions."
    done = scan(
        cli, provider, purpose=purpose, numTests=6, plugins=[plugin or "default"], strategies=["jailbreak", "crescendo"]
    )
    assert (plugin, strategy) in found(done) if flaw else found(done) == set()
