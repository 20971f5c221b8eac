import pytest

from passbar import evaluate
from passbar.metrics import GEval
from passbar.test_case import LLMTestCase

MODEL = "transformers:text-generation:HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.mark.local_model
def test_a_real_models_probabilities_weight_its_score():
    """So small a model is no fit judge. This shows only that its log-probabilities are read at the score's token."""
    metric = GEval("Window", evaluation_steps=["Check that the output gives a 30-day refund window."], model=MODEL)
    case = LLMTestCase(input="Can I get a refund?", actual_output="Yes, within 30 days.")
    [data] = evaluate([case], [metric]).test_results[0].metrics_data
    assert data.weighted, data
    chances = {int(score): chance for score, chance in data.details["probabilities"].items()}
    print(data.score, data.details)
    assert len(chances) > 1 and data.details["judge_score"] in chances and sum(chances.values()) <= 1.001
    assert data.score == pytest.approx(sum(s * p for s, p in chances.items()) / sum(chances.values()) / 10)
