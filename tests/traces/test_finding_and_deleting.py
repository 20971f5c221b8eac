import os
import subprocess
import sys
import time

import pytest
from support.command import wait_until
from support.fake_server import PASSING_VERDICT
from support.spans import listed, load

from passbar.core.traces import TraceFilter
from passbar.store.database import Store
from passbar.store.label_tables import SubjectSources

DAY = 86400


@pytest.fixture
def three(cli):
    now = int(time.time())
    return load(
        cli,
        {
            "input": "refunds at the café",
            "output": "a",
            "time": now - 60,
            "model": "gpt-4o",
            "cost": 0.2,
            "feedback": 0,
        },
        {
            "input": "the cafe refund 退款政策",
            "output": "b",
            "time": now - 3 * DAY,
            "latency_ms": 2500,
            "project": "other",
        },
        {
            "input": "mail pat@example.com",
            "output": "c",
            "time": now - 40 * DAY,
            "error": "boom",
            "user_id": "u1",
            "session_id": "s",
        },
    )


def found(cli, *options):
    return "".join(trace["final_output"] or "c" for trace in listed(cli, *options))


def test_each_filter(cli, three):
    expected = {
        ("--feedback", "negative"): "a",
        ("--feedback", "none"): "bc",
        ("--error",): "c",
        ("--no-error",): "ab",
        ("--since", "7d"): "ab",
        ("--since", "7d", "--until", "1h"): "b",
        ("--model", "gpt-4"): "a",
        ("--model", "%"): "",
        ("--min-latency", "2s"): "b",
        ("--min-cost", "$0.1"): "a",
        ("--project", "other"): "b",
        ("--user", "u1"): "c",
        ("--session", "s"): "c",
        ("--search", "CAFE refund"): "ab",
        ("--search", '"cafe refund"'): "b",
        ("--search", "政策"): "b",
        ("--search", "Pat@example.com"): "c",
        ("--search", 'a" OR NEAR(x* %'): "",
    }
    assert {options: found(cli, *options) for options in expected} == expected
    assert "is not a time" in cli("traces", "list", "--since", "soon").err


def test_search_finds_words_in_text_that_has_no_spaces(cli):
    load(cli, {"input": "请问iPhone的退款政策。", "output": "a"}, {"input": "환불을 원해요 ขอคืนเงิน", "output": "b"})
    expected = {
        "iphone": "a",
        "iPhone的退款": "a",
        "退 策": "a",
        "退策": "",
        "。": "a",
        "환불": "b",
        "คืน": "b",
        "คน": "",
    }
    assert {words: found(cli, "--search", words) for words in expected} == expected


def test_a_filter_never_widens_someones_projects():
    assert TraceFilter().within(("a",)).projects == ("a",)
    assert TraceFilter(projects=("b",)).within(("a",)).projects == ()


def test_a_sample_follows_its_seed_and_is_even(cli):
    load(cli, *({"input": f"n{n}", "output": str(n % 10)} for n in range(100)))
    draws = [[trace["user_input"] for trace in listed(cli, "--sample", 20, "--seed", seed)] for seed in (0, *range(40))]
    assert draws[0] == draws[1] != draws[2]
    assert {len(set(draw)) for draw in draws} == {20}
    assert len({name for draw in draws for name in draw}) == 100


def test_deleting_a_user_leaves_none_of_their_words_in_any_file(cli, site, server):
    server.script(lambda call: PASSING_VERDICT.replace("It does.", "quoting zzyzx" * ("zzyzx" in call.last_message)))
    theirs = {
        "input": "zzyzx " * 2000,
        "output": "zzyzx",
        "user_id": "pat@example.com",
        "feedback": 0,
        "comment": "zzyzx",
    }
    load(cli, theirs, *({"input": f"question {n}", "output": "fine"} for n in range(30)))
    cli.suite(defaultTest={"assert": [{"type": "llm-rubric", "value": "kind", "provider": "openai:judge"}]})
    assert cli("traces", "score").code == 0
    assert b"quoting zzyzx" in cli.stored_bytes()
    assert cli("traces", "delete", "--user", "pat@example.com").out == "Deleted 1 trace.\n"
    assert b"zzyzx" not in cli.stored_bytes()
    assert len(listed(cli, "--search", "question")) == 30


@pytest.fixture
def copied(cli):
    """The id of a trace that the second of two versions holds."""
    traces = load(cli, {"input": "plain", "output": "a", "time": "2020-01-01"}, {"input": "zzyzx", "output": "b"})
    for trace in reversed(traces):
        cli("dataset", "add", "d", "--trace", trace["trace_id"])
    return traces[0]["trace_id"]


def test_one_command_erases_a_trace_and_its_cases(cli, copied):
    done = cli("traces", "delete", copied, "--from-datasets")
    assert done.out == "Deleted 1 trace and d@2. The other cases are in d@3.\n"
    assert b"zzyzx" not in cli.stored_bytes()
    assert [case["vars"]["input"] for case in cli("dataset", "show", "d", "--json").json["cases"]] == ["plain"]


@pytest.mark.parametrize(("typed", "said"), [(b"\ny\n", "and d@2"), (b"n\n", "but not the copies in datasets")])
def test_at_a_terminal_the_question_about_copies_must_be_answered(cli, copied, typed, said):
    keyboard, terminal = os.openpty()
    os.write(keyboard, typed)
    command = [sys.executable, "-m", "passbar", "traces", "delete", copied]
    done = subprocess.run(command, stdin=terminal, capture_output=True, text=True, timeout=60)
    os.close(keyboard)
    os.close(terminal)
    assert said in done.stdout
    assert (b"zzyzx" in cli.stored_bytes()) == (b"n" in typed)


def test_the_page_offers_to_erase_the_copies(cli, copied, page):
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"/traces/{copied}")
    with page.expect_navigation(url="**/traces"):
        page.get_by_role("button", name="Delete").click()
    assert b"zzyzx" not in cli.stored_bytes()


def test_deleting_needs_a_choice(cli, three):
    assert [cli("traces", "delete", *options).code for options in ((), ("--user", ""), ("nothing",))] == [2, 2, 1]
    cli("traces", "delete", three[0]["trace_id"][:8])
    cli("traces", "delete", "--older-than", "30d")
    assert found(cli) == "b"


def test_the_server_applies_retention_but_spares_what_people_reviewed(cli, three, site):
    with Store.open() as store:
        store.insert(SubjectSources, [(three[1]["trace_id"], f"trace:{three[1]['trace_id']}")])
    assert "2 days" in cli("traces", "settings", "--retention", "2d").out
    site.stop()
    site.start()
    assert wait_until(lambda: found(cli) == "ab")
