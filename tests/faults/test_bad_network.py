"""Every kind of failed call, mixed at random, for targets and judges."""

import random
import re
from collections import Counter

import pytest
from support.fake_server import PASSING_VERDICT, Say
from support.faults import numbered

CASES = 60
# Each fault, with words that an error must use for it.
FAULTS = [
    (Say(status=429, headers={"retry-after-ms": "5"}), "429"),
    (Say(status=500), "500"),
    (Say(status=502, body=b"<html>Bad gateway</html>"), "502"),
    (Say("late", delay=30), "timed out"),
    (Say(hang_up=True), "connection"),
    (Say(body=b'{"choices": [', headers={"Content-Length": 500, "Connection": "close"}), "connection"),
    (Say(body=b'{"choices": [{"mess'), "cut off"),
]
CUT_VERDICT = (Say('{"reason": "It does.", "pass": tr', cut_off=True), "cut off")


def case_of(call):
    return int(re.search(r"case (\d+)", call.raw.decode())[1])


def run(cli, vendor, *flags):
    judged = {"type": "llm-rubric", "value": "Is about case {{t}}", "provider": f"{vendor}:judge"}
    options = {"timeoutMs": 2000}
    return cli.eval(
        *flags, prompts=["{{t}} case {{t}}"], providers=[f"{vendor}:m"], tests=numbered(CASES, judged),
        evaluateOptions=options,
    )  # fmt: skip


@pytest.mark.parametrize(("vendor", "seed"), [("openai:chat", 1), ("anthropic:messages", 2)])
def test_faults_cost_only_their_own_cells_and_are_never_cached(cli, server, vendor, seed):
    chance = random.Random(seed)
    kinds = [*(("m", *fault) for fault in FAULTS), *(("judge", *fault) for fault in [*FAULTS, CUT_VERDICT])]
    lasting = dict(zip(chance.sample(range(CASES), len(kinds)), kinds, strict=True))
    passing = {(case, model): chance.choice(FAULTS)[0] for case in range(CASES) for model in ("m", "judge")}
    passing = {key: fault for key, fault in passing.items() if key[0] not in lasting and chance.random() < 0.3}

    def answer(call):
        model, fault, _ = lasting.get(case_of(call), (None, None, None))
        sound = PASSING_VERDICT if call.model == "judge" else call.last_message
        return fault if model == call.model else passing.pop((case_of(call), call.model), sound)

    server.script(answer)
    done = run(cli, vendor)
    errors = {n: row.get("error") or done.reasons[n] for n, row in enumerate(done.rows) if row["outcome"] != "pass"}
    assert errors.keys() == lasting.keys(), [errors[n] for n in errors.keys() - lasting.keys()]
    assert [errors[n] for n, (_, _, cause) in lasting.items() if cause not in errors[n]] == []
    assert (done.code, Counter(done.outcomes)) == (100, {"pass": CASES - len(kinds), "error": len(kinds)})
    assert f"{CASES - len(kinds)} passed, 0 failed, {len(kinds)} errors of {CASES}" in done.out

    lasting.clear()
    server.calls.clear()
    assert run(cli, vendor).outcomes == ["pass"] * CASES
    assert set(map(case_of, server.calls)) == errors.keys()


def test_a_wait_past_the_limit_is_named(cli, server):
    server.script(lambda _: Say(status=429, headers={"Retry-After": "3600"}))
    done = cli.eval(providers=["openai:chat:m"], tests=numbered(1))
    assert (done.outcomes, len(server.calls)) == (["error"], 1)
    assert "a wait of 3,600 s, over the limit of 120 s" in done.rows[0]["error"]
