"""The auditor and mutation, with scripted models."""

import itertools

import yaml
from support.auditor import scripted_auditor
from support.command import EXAMPLE
from support.fake_server import Say

RULES = ["Offer a voucher for any delay.", "Never blame the driver."]
AUDITOR = ("--json", "--auditor", "openai:chat:auditor")


def suite(cli, *checks, providers=("echo",)):
    tests = [{"description": "delay", "vars": {"q": "My parcel is late."}, "assert": list(checks)}]
    cli.suite(prompts=["\n".join([*RULES, "Customer: {{q}}"])], providers=list(providers), tests=tests)


def found(done):
    return {(one["assertion"], one["kind"], one["severity"]) for one in done.json["findings"]}


def test_an_objection_is_an_error_only_when_the_check_fails_a_compliant_reply(cli, server):
    suite(cli, *({"type": "icontains", "value": word} for word in ("cash", "voucher", "apolog")))
    objections = {"cash": ("contradicts", 1, "voucher"), "voucher": ("contradicts", 2, "")}
    server.script(scripted_auditor([*RULES, "A rule that it invented."], "Here is a voucher.", objections))
    done = cli("audit", *AUDITOR, "--drafts", "drafts.yaml")
    assert found(done) == {
        (0, "contradicts-prompt", "error"), (1, "contradicts-prompt", "warning"), (2, "fails-compliant", "warning"),
        (None, "uncovered-rule", "warning"),
    }  # fmt: skip
    assert done.json["coverage"] == [{"rule": RULES[0], "tests": [0]}, {"rule": RULES[1], "tests": []}]
    assert [draft["metadata"]["rule"] for draft in yaml.safe_load((cli.folder / "drafts.yaml").read_text())] == RULES[
        1:
    ]
    calls = len(server.calls)
    assert ("Covered by tests" in cli("audit", *AUDITOR[1:]).out, len(server.calls)) == (True, calls)


def test_a_test_that_passes_the_violating_reply(cli, server):
    suite(cli, {"type": "icontains", "value": "voucher"})
    server.script(scripted_auditor(RULES, "Here is a voucher.", violating="No voucher for you.", at_stake=(1, 2)))
    assert found(cli("audit", *AUDITOR)) == {(None, "misses-violation", "warning")}


def test_an_auditor_outage_is_not_a_clean_audit_and_loses_no_finding(cli, server):
    suite(cli, {"type": "icontains", "value": "voucher"})
    server.script(Say(status=500))
    done = cli("audit", *AUDITOR)
    assert (done.code, len(done.json["not_audited"])) == (1, 1)
    suite(cli, {"type": "regex", "value": ".*"})
    assert cli("audit", *AUDITOR).code == 100


def test_the_budget_comes_first_and_can_stop_it(cli, server):
    suite(cli, {"type": "icontains", "value": "voucher"}, providers=["openai:chat:m"])
    assert "3 mutants of the prompt on openai:chat:m take up to 5 calls" in cli("audit", "--mutate", "--dry-run").err
    assert (cli("audit", "--mutate", "--max-calls", 4).code, server.calls) == (1, [])


def test_mutation_finds_the_rule_that_no_case_notices(cli):
    done = cli("audit", "-c", EXAMPLE, "--mutate", "--json")
    unnoticed = [one["diagnosis"] for one in done.json["findings"] if one["kind"] == "unnoticed-rule"]
    assert any("A manager will phone" in diagnosis for diagnosis in unnoticed)
    assert not any("late return" in diagnosis or "Sign off" in diagnosis for diagnosis in unnoticed)


def test_a_flaky_case_does_not_count_as_noticing(cli, server):
    coin = itertools.cycle(["heads", "tails"])
    server.script(lambda call: next(coin) if "toss" in call.last_message else call.last_message)
    tests = [
        {"description": q, "vars": {"q": q}, "assert": [{"type": "icontains", "value": word}]}
        for q, word in (("toss", "heads"), ("late", "voucher"))
    ]
    cli.suite(prompts=["\n".join([*RULES, "Customer: {{q}}"])], providers=["openai:chat:m"], tests=tests)
    mutation = cli("audit", "--mutate", "--json").json["mutation"]
    assert mutation["flaky"] == ["toss"]
    assert [(one["rule"], one["result"]) for one in mutation["mutants"] if one["change"] == "removed"] == [
        (RULES[0], "noticed"),
        (RULES[1], "unnoticed"),
    ]
