"""What programs written for DeepEval do beyond its documented examples."""

import importlib
import warnings

import pytest

from passbar import assert_test, evaluate
from passbar.metrics import ExactMatchMetric, FaithfulnessMetric, GEval
from passbar.store.cells import read_cells
from passbar.store.database import Store
from passbar.test_case import ConversationalTestCase, LLMTestCase, ToolCall

JUDGE = "openai:chat:judge"
CASE = LLMTestCase(input="q", actual_output="a", expected_output="a", retrieval_context=["c"])


@pytest.mark.parametrize(
    "path",
    [
        "test_case.llm_test_case.LLMTestCase",
        "dataset.golden.Golden",
        "metrics.g_eval.utils.Rubric",
        "metrics.faithfulness.faithfulness.FaithfulnessMetric",
        "models.llms.openai_model.GPTModel",
        "tracing.tracing.observe",
        "tracing.context.update_current_span",
    ],
)
def test_inner_modules_hold_the_public_classes(path):
    module, _, name = f"passbar.{path}".rpartition(".")
    found = getattr(importlib.import_module(module), name)
    assert found is getattr(importlib.import_module(found.__module__), found.__name__)


def test_an_inner_module_says_what_to_use_for_a_name_that_is_lacking():
    with pytest.raises(ImportError, match="litellm:MODEL"):
        from passbar.models.llms.litellm_model import LiteLLMModel  # noqa: F401


def test_text_cut_inside_an_emoji_is_judged_and_does_not_end_the_batch(server):
    server.script('{"reason": "Fine.", "score": 9}')
    cut = LLMTestCase(input="q\ud83d", actual_output="a\ud83d", retrieval_context=["\ud83d"], metadata={"k": "\ud83d"})
    result = evaluate([cut, CASE], [GEval("Tone", evaluation_steps=["Look."], model=JUDGE)])
    assert [one.success for one in result.test_results] == [True, True]
    with Store.open() as store:
        assert next(iter(read_cells(store, result.run_id))).sample.text == "a\ufffd"


def test_records_go_to_and_from_plain_data():
    case = CASE.model_copy({"tools_called": [ToolCall(name="find")]})
    assert LLMTestCase.model_validate_json(case.model_dump_json()) == case == LLMTestCase(**case.model_dump())
    assert case.model_dump()["tags"] is None
    assert case.model_dump(include={"tools_called", "tags"}, exclude_none=True) == {"tools_called": [{"name": "find"}]}
    assert ConversationalTestCase(turns=[{"role": "user", "content": "hi"}]).turns[0].content == "hi"
    assert len({ToolCall(name="f"), ToolCall(name="f"), ToolCall(name="f", output=1)}) == 2


def test_a_metric_without_a_threshold_scores_and_decides_nothing(server):
    server.script('{"reason": "Poor.", "score": 2}')
    metric = GEval("Tone", evaluation_steps=["Look."], model=JUDGE, threshold=None, _include_g_eval_suffix=False)
    assert (metric.measure(CASE), metric.success, metric.is_successful()) == (0.2, None, None)
    with warnings.catch_warnings(action="error"):
        assert_test(CASE, [metric, ExactMatchMetric()])
    good, bad = evaluate([CASE, CASE.model_copy({"actual_output": "b"})], [metric, ExactMatchMetric()]).test_results
    data = good.metrics_data[0]
    assert (good.success, bad.success) == (True, False)
    assert (data.name, data.score, data.success, data.threshold) == ("Tone", 0.2, None, None)
    with pytest.raises(ValueError, match="no metric has a threshold"):
        assert_test(CASE, [metric])


def test_the_claims_and_verdicts_are_left_on_the_metric(server):
    server.script('{"claims": ["It is free."]}', '{"verdicts": [{"reason": "It costs 5.", "verdict": "no"}]}')
    metric = FaithfulnessMetric(model=JUDGE)
    metric.measure(CASE)
    assert (metric.claims, metric.verdicts[0].verdict) == (["It is free."], "no")


def test_a_tool_call_with_a_null_name_is_refused():
    with pytest.raises(TypeError, match="needs a name"):
        LLMTestCase.model_validate_json('{"input": "q", "tools_called": [{"name": null}]}')


def test_an_inner_module_answers_tools_that_walk_every_module():
    from passbar.metrics.faithfulness import faithfulness

    assert getattr(faithfulness, "__file__", None) is None
