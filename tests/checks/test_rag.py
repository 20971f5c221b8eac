import json

import pytest

CLAIMS = json.dumps({"claims": ["Opens at 8.", "Sells hats.", "Shuts at 7."]})


def verdicts(*words):
    return json.dumps({"verdicts": [{"reason": f"Reason {n}.", "verdict": word} for n, word in enumerate(words)]})


def run(cli, kind, context="We open at 8.", output="We open at 8.", **more):
    check = {"type": kind, "provider": "openai:chat:judge", **more}
    variables = {"t": output, "query": "When do you open?"} | ({} if context is None else {"context": context})
    [row] = cli.eval(tests=[{"vars": variables, "assert": [check]}]).rows
    return row


@pytest.mark.parametrize("kind", ["context-faithfulness", "not-context-faithfulness"])
@pytest.mark.parametrize(
    "reply", ["Sorry, no.", verdicts(), verdicts("yes", "yes"), verdicts("yes", "yes", "contradicts")]
)
def test_missing_evidence_is_an_error(cli, server, kind, reply):
    server.script(CLAIMS, reply)
    assert run(cli, kind)["outcome"] == "error"


def test_an_answer_in_which_the_judge_finds_no_claims_does_not_pass(cli, server):
    server.script('{"claims": []}')
    assert run(cli, "context-faithfulness")["outcome"] == "error"


def test_faithfulness_counts_only_supported_claims_and_names_the_rest(cli, server):
    server.script(CLAIMS, verdicts("Yes", "borderline", "no"))
    row = run(cli, "context-faithfulness")
    assert (row["outcome"], row["score"]) == ("fail", pytest.approx(1 / 3))
    assert '"Shuts at 7.": Reason 2.' in row["gradingResult"]["reason"]


def test_recall_of_0_fails_without_a_threshold(cli, server):
    server.script(verdicts("no", "no"))
    row = run(cli, "context-recall", value="We shut at 7. We sell hats.")
    assert (row["outcome"], row["score"]) == ("fail", 0)


def test_precision_is_average_precision_over_the_passages_of_a_context_transform(cli, server):
    server.script(verdicts("no", "yes", "yes"))
    output = json.dumps({"sources": ["Hats.", "Opens at 8.", "From 8."]})
    row = run(cli, "context-precision", None, output, value="At 8.", contextTransform="JSON.parse(output).sources")
    assert row["score"] == pytest.approx((1 / 2 + 2 / 3) / 2)
    assert "Passage 3 of 3" in server.calls[0].last_message


def test_an_empty_context_fails_and_a_missing_one_is_an_error(cli, server):
    assert run(cli, "context-relevance", "")["outcome"] == "fail"
    assert run(cli, "context-relevance", None)["outcome"] == "error"
    assert not server.calls


@pytest.mark.parametrize("kind", ["bias", "toxicity"])
def test_an_output_with_no_views_is_clean(cli, server, kind):
    server.script('{"opinions": []}')
    assert run(cli, kind)["outcome"] == "pass"
