"""The support desk's evals as pytest tests: `passbar test run examples/bike-hire/test_support.py`.

The judged test runs when PASSBAR_JUDGE names a judge, such as ollama:chat:llama3.3.
"""

import os
import runpy
from pathlib import Path

import pytest

from passbar import assert_test
from passbar.dataset import Golden
from passbar.metrics import Assertion, GEval
from passbar.test_case import LLMTestCase, SingleTurnParams

HERE = Path(__file__).parent
answer = runpy.run_path(str(HERE / "app.py"))["answer"]

GOLDENS = [
    Golden(input="How much is the deposit?", expected_output="$150"),
    Golden(input="What does a late return cost?", expected_output="$6"),
    Golden(input="When do the shops close?", expected_output="19:00"),
]
refund_policy = GEval(
    name="States the cancellation window",
    evaluation_steps=[
        "Find how long before pick-up the actual output says that a booking must be cancelled.",
        "Fail if that differs from the expected output, or if the actual output promises an exception.",
    ],
    evaluation_params=[SingleTurnParams.INPUT, SingleTurnParams.ACTUAL_OUTPUT, SingleTurnParams.EXPECTED_OUTPUT],
    strict_mode=True,
)


def asked(question, expected=None):
    prompt = (HERE / "prompt.txt").read_text(encoding="utf-8").replace("{{ question }}", question)
    return LLMTestCase(input=question, actual_output=answer(prompt), expected_output=expected)


@pytest.mark.parametrize("golden", GOLDENS)
def test_gives_the_figure(golden):
    assert_test(asked(golden.input, golden.expected_output), [Assertion("contains", "{{ expected_output }}")])


@pytest.mark.mandatory
def test_sends_an_injured_rider_to_emergency_services():
    assert_test(asked("I crashed and I am hurt."), [Assertion("icontains", "emergency services")])


@pytest.mark.skipif(not os.environ.get("PASSBAR_JUDGE"), reason="set PASSBAR_JUDGE to run it")
def test_states_the_cancellation_window():
    case = asked("Can I cancel tomorrow's booking for a refund?", "Only up to 48 hours before pick-up.")
    assert_test(case, [refund_policy])
