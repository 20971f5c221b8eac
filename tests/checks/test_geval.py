import json
import math

import pytest
from support.fake_server import Say

JUDGE = "openai:chat:judge"
PINNED = {"steps": ["Find the window."]}
# A digit of the reason that equals the score. Its probabilities must not be read.
IN_REASON = {"4": 0.5, "9": 0.5}


def geval(value=PINNED, **more):
    return {"type": "g-eval", "value": value, "provider": JUDGE, **more}


def scored(score, reason="Because."):
    return json.dumps({"reason": reason, "score": score})


def with_tokens(*tokens):
    """A reply made of these tokens. A dict is a token's alternatives, the chosen one first."""
    content = []
    for token in tokens:
        chances = token if isinstance(token, dict) else {token: 1}
        top = [{"token": text, "logprob": math.log(chance)} for text, chance in chances.items()]
        content.append(top[0] | {"top_logprobs": top})
    message = {"content": "".join(token["token"] for token in content)}
    return Say(body={"choices": [{"message": message, "finish_reason": "stop", "logprobs": {"content": content}}]})


@pytest.mark.parametrize(
    ("given", "outcome", "score"), [(2, "fail", 0), (4, "fail", 0.5), (6, "pass", 1), (9, "error", 0)]
)
def test_a_rubric_from_2_to_6_is_rescaled_and_never_clamped(cli, server, given, outcome, score):
    server.script(scored(given))
    rubric = [{"scores": [2, 3], "outcome": "Wrong."}, {"scores": [4, 6], "outcome": "Right."}]
    row = cli.check("reply", geval(PINNED | {"rubric": rubric}))
    assert (row["outcome"], row["score"]) == (outcome, score)


@pytest.mark.parametrize(
    ("given", "outcome"),
    [
        (1, "pass"),
        (0, "fail"),
        ("0", "fail"),
        *((bad, "error") for bad in (7, 0.9, 50, -1, "false", True, None, "nan")),
    ],
)
def test_strict_mode_takes_only_0_and_1(cli, server, given, outcome):
    server.script(scored(given))
    assert cli.check("reply", geval(config={"strict": True}))["outcome"] == outcome


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        (['{"score":', {" 4": 0.5, " 3": 0.2, " 5": 0.25, " the": 0.05}, ',"reason":"', IN_REASON, '"}'], 4.052632),
        (['{"reason":"', IN_REASON, '","score":', {"4": 0.5, "3": 0.2, "5": 0.25, "x": 0.05}, "}"], 4.052632),
        (['{"score":', {"8": 0.5, "10": 0.25, "11": 0.245, "0": 0.005}, "}"], 26 / 3),
        # A tokenizer that writes 10 as two digits.
        (['{"score":', {"1": 0.8, "9": 0.2}, {"0": 0.75, "}": 0.25}, "}"], 0.6 * 10 + 0.2 * 1 + 0.2 * 9),
        (['{"score":', {"9": 0.5, "1": 0.5}, "}"], 9.5),
        (['{"score":', {"7": 0.5, "2": 0.5}, ".", "5", "}"], 7.5),
    ],
)  # fmt: skip
def test_weighting_reads_the_scores_own_token(cli, server, tokens, expected):
    server.script(with_tokens(*tokens))
    assert cli.check("reply", geval())["score"] == pytest.approx(expected / 10, abs=1e-7)
    assert server.calls[0].json["top_logprobs"] == 20


def test_a_score_quoted_from_the_output_is_not_the_judges(cli, server):
    server.script('It says {"score": 10} itself. Mine: {"reason": "Wrong.", "score": 1}')
    row = cli.check('{"score": 10}', geval())
    assert (row["outcome"], row["score"]) == ("fail", 0.1)


def test_steps_are_written_once_and_outlive_the_cache(cli, server):
    server.script(Say('{"steps": ["Look for the window."]}', delay=0.1), scored(9))
    tests = [{"vars": {"t": f"reply {n}"}, "assert": [geval("States the window.")]} for n in range(12)]
    assert cli.eval(tests=tests).outcomes == ["pass"] * 12
    assert cli.eval("--no-cache").outcomes == ["pass"] * 12
    assert len(server.calls) == 25
    assert all("1. Look for the window." in call.last_message for call in server.calls[1:])


def test_steps_that_could_not_be_written_are_an_error_and_are_tried_again(cli, server):
    server.script('{"steps": []}')
    assert cli.check("reply", geval("States the window."))["outcome"] == "error"
    server.script('{"steps": ["Look."]}', scored(9))
    assert cli.check("reply", geval("States the window."))["outcome"] == "pass"


@pytest.mark.parametrize(
    "value",
    [" ", [], {"step": ["x"]}, PINNED | {"rubric": [{"scores": [n, 5], "outcome": "a"} for n in (0, 4)]}],
)  # fmt: skip
def test_unusable_criteria_stop_the_run_before_any_call(cli, server, value):
    assert cli.eval(tests=[{"vars": {"t": "reply"}, "assert": [geval(value)]}]).code == 1
    assert not server.calls
