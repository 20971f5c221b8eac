import json
import os

import pytest

OK = [{"type": "contains", "value": "ok"}]


def test_init_writes_a_suite_that_passes_with_no_key_and_overwrites_nothing(cli):
    assert (cli("init").code, cli("validate").code, cli("eval").code, cli("init").code) == (0, 0, 0, 1)


@pytest.mark.parametrize(("absent", "vendor"), [("OPENAI_API_KEY", "anthropic"), ("ANTHROPIC_API_KEY", "openai")])
def test_init_with_a_key_uses_that_vendor_and_pins_a_judge(cli, server, monkeypatch, absent, vendor):
    monkeypatch.delenv(absent)
    cli("init")
    done = cli("eval", "--dry-run", "--json")
    assert [(one["role"], one["provider"].split(":")[0]) for one in done.json["providers"]] == [
        ("target", vendor),
        ("judge", vendor),
    ]
    assert done.err == ""


def test_a_dry_run_counts_calls_and_sends_nothing(cli, server):
    rubric = {"type": "llm-rubric", "value": "Fine.", "provider": "openai:chat:judge"}
    cli.suite(providers=["anthropic:claude-haiku-4-5"], tests=[{"vars": {"t": ["a", "b"]}, "assert": [rubric]}])
    plan = cli("eval", "--dry-run", "--json").json
    assert (plan["calls"], plan["addresses"]) == (4, [f"{server.url}/v1/chat/completions", f"{server.url}/v1/messages"])
    assert plan["estimated_cost"] > 0
    assert (server.calls, cli("list", "--json").json) == ([], [])


def test_list_and_show_find_runs(cli):
    assert cli("show").code == 1
    cli.eval(description="first", tests=[{"vars": {"t": "ok"}, "assert": OK}])
    cli.eval(description="second", tests=[{"vars": {"t": "bad"}, "assert": OK}])
    cli.eval("--no-write")
    second, first = cli("list", "--json").json
    assert (
        cli("show", "previous", "--json").json["id"] == cli("show", first["id"][:6], "--json").json["id"] == first["id"]
    )
    assert 'output does not contain "ok"' in cli("show").out
    assert second["id"] in cli("list").out


def test_jsonl_has_the_rows_of_json(cli):
    done = cli.eval("-o", "deep/out.jsonl", tests=[{"vars": {"t": ["ok", "[]"]}, "assert": OK}])
    assert [json.loads(line) for line in (cli.folder / "deep/out.jsonl").read_text().splitlines()] == done.rows


def test_a_large_run_prints_a_bounded_summary(cli):
    done = cli.eval(tests=[{"vars": {"t": [f"bad {n}" for n in range(1000)]}, "assert": OK}])
    assert len(done.out.splitlines()) < 100
    assert ("980 more" in done.out, len(done.rows)) == (True, 1000)


def test_piped_output_is_plain_and_survives_any_encoding(cli):
    cli.suite(tests=[{"vars": {"t": "✓ Ωmega \x1b[2J [bold]x[/]"}, "assert": OK}])
    process = cli.spawn("eval", "-o", "out.json", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    out, err = process.communicate()
    assert (process.returncode, err, b"\x1b" in out, b"[bold]x[/]" in out) == (100, b"", False, True)
    assert "✓ Ωmega".encode() in (cli.folder / "out.json").read_bytes()


def test_wrong_usage_exits_2_with_a_suggestion(cli):
    done = cli("evl")
    assert (done.code, 'Did you mean "eval"?' in done.err) == (2, True)
