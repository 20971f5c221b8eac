import asyncio
import subprocess
import sys

import pytest

from passbar.dataset import ConversationalGolden, EvaluationDataset, Golden
from passbar.errors import EvaluationError
from passbar.metrics import Assertion, ConversationalGEval, ExactMatchMetric
from passbar.test_case import ConversationalTestCase, Turn
from passbar.tracing import observe, update_current_span, update_current_trace


def dataset(*inputs):
    return EvaluationDataset([Golden(input=one, expected_output=one.upper(), actual_output="old") for one in inputs])


def outcomes(data):
    return [(one.actual_output, one.outcome) for one in data.result.test_results]


def test_the_application_and_its_parts_are_one_run(cli):
    @observe(metrics=[Assertion("contains", "a")])
    def retrieve(question):
        update_current_span(output=f"on {question}")

    @observe
    def app(question):
        retrieve(question)
        return question.upper()

    data = dataset("a", "b")
    for golden in data.evals_iterator([ExactMatchMetric()], identifier="parts"):
        app(golden.input)
    assert outcomes(data) == [("A", "pass"), ("on a", "pass"), ("B", "pass"), ("on b", "fail")]
    assert not data.result.passed and cli("show", "latest", "--json").json["description"] == "parts"


def test_overlapping_async_calls_keep_their_own_outputs():
    async def app(question):
        await asyncio.sleep(0.02 if question == "a" else 0)
        update_current_trace(output=question.upper())

    data = dataset("a", "b")
    for golden in data.evals_iterator([ExactMatchMetric()]):
        data.evaluate(app(golden.input))
    assert outcomes(data) == [("A", "pass"), ("B", "pass")]


def test_a_streamed_answer_is_joined():
    data, app = dataset("ab"), observe(lambda question: (yield from question.upper()))
    for golden in data.evals_iterator([ExactMatchMetric()]):
        list(app(golden.input))
    assert outcomes(data) == [("AB", "pass")]


def test_a_golden_that_was_not_run_is_never_scored_on_its_old_output():
    with pytest.raises(EvaluationError, match='nothing was recorded for the golden "a"'):
        list(dataset("a").evals_iterator([Assertion("equals", "old")]))


def test_conversations_added_in_the_loop_are_scored(server):
    server.script('{"reason": "Polite.", "score": 9}')
    data = EvaluationDataset([ConversationalGolden(scenario="A late return")])
    metric = ConversationalGEval("Tone", evaluation_steps=["Check it."], model="openai:chat:judge")
    for golden in data.evals_iterator([metric]):
        turns = [Turn(role="user", content="I am late."), Turn(role="assistant", content="No problem.")]
        data.add_test_case(ConversationalTestCase(turns=turns, scenario=golden.scenario))
    assert data.result.passed and "No problem." in server.calls[0].last_message


def test_goldens_and_hooks_under_pytest(cli):
    body = """
import passbar, pytest
from passbar import assert_test
from passbar.dataset import Golden
from passbar.metrics import Assertion
from passbar.tracing import observe

part = observe(metrics=[Assertion("equals", "good")], name="part")(lambda text: text)
app = observe(lambda text: part(text) and "whole")
passbar.log_hyperparameters(lambda: {"model": "m1"})
passbar.on_test_run_end(lambda: open("ended", "w").close())

@pytest.mark.parametrize("golden", [Golden(input="good"), Golden(input="bad")])
def test_app(golden):
    app(golden.input)
    assert_test(golden=golden, metrics=[Assertion("equals", "whole")])
"""
    cli.write("test_app.py", body)
    done = subprocess.run([sys.executable, "-m", "pytest", "-n", "1", "test_app.py"], capture_output=True, text=True)
    assert done.returncode == 1 and "3 passed, 1 failed, 0 errors of 4" in done.stdout
    assert (cli.folder / "ended").exists()
    assert '"m1"' in cli("export", "latest").out


def test_a_mandatory_golden_stays_so_whatever_metadata_the_application_sets():
    data = EvaluationDataset([Golden(input="a", additional_metadata={"mandatory": True})])
    for _ in data.evals_iterator([Assertion("equals", "good")], pass_rate=0):
        update_current_trace(output="bad", metadata={"region": "eu"})
    assert not data.result.passed
