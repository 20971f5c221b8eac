import asyncio
import json
import math
import threading
from types import SimpleNamespace

import pytest
from support.fake_server import Say

from passbar import assert_test, evaluate, metrics
from passbar.core.plan import Case, Plan
from passbar.core.results import Reply, Sample
from passbar.engine.score import score
from passbar.errors import EvaluationError, MissingTestCaseParamsError, PassbarError
from passbar.metrics import Assertion, BaseMetric, ConversationalGEval, GEval, ToolCorrectnessMetric
from passbar.metrics.g_eval import Rubric
from passbar.models import DeepEvalBaseLLM
from passbar.providers.runtime import Runtime
from passbar.test_case import (
    ConversationalTestCase,
    LLMTestCase,
    MultiTurnParams,
    SingleTurnParams,
    ToolCall,
    ToolCallParams,
    Turn,
)  # fmt: skip

CASE = LLMTestCase(
    input="Refund?", actual_output="Within 30 days.", expected_output="30 days", context=["c"], retrieval_context=["r"]
)


class Judge(DeepEvalBaseLLM):
    """As DeepEval's users write one: the async method only calls the blocking one."""

    def __init__(self, answer):
        self.answer, self.prompts = answer, []

    def get_model_name(self):
        return "mine"

    def generate(self, prompt, schema=None):
        self.prompts.append(prompt)
        return self.answer(prompt, schema)

    async def a_generate(self, prompt, schema=None):
        return self.generate(prompt, schema)


def giving(score):
    return Judge(lambda prompt, schema: schema(score=score, reason="As I see it."))


def geval(model, **more):
    return GEval("Policy", model=model, **{"evaluation_steps": ["Check it."], **more})


def test_measure_sets_the_result_and_shows_only_the_named_fields():
    metric = geval(judge := giving(7), evaluation_params=[SingleTurnParams.ACTUAL_OUTPUT])
    assert metric.measure(CASE) == metric.score == 0.7
    assert (metric.success, metric.reason, metric.weighted) == (True, "As I see it.", False)
    assert "Within 30 days." in judge.prompts[0] and "Refund?" not in judge.prompts[0]


def test_a_rubric_sets_the_scale_and_a_score_outside_it_is_an_error():
    rubric = [Rubric(score_range=(2, 3), expected_outcome="Bad."), Rubric(score_range=(4, 6), expected_outcome="Good.")]
    assert [geval(giving(given), rubric=rubric).measure(CASE) for given in (2, 4, 6)] == [0, 0.5, 1]
    with pytest.raises(EvaluationError, match="outside 2 to 6"):
        geval(giving(9), rubric=rubric).measure(CASE)


def test_a_failure_shows_input_output_and_reason_and_an_outage_is_no_assertion_error(server):
    with pytest.raises(AssertionError, match=r"(?s)score 0, threshold 1\): As I see it.*Refund\?.*Within 30 days"):
        assert_test(CASE, [geval(giving(0), strict_mode=True)])
    server.script(Say("down", status=500))
    with pytest.raises(EvaluationError, match="could not tell") as raised:
        assert_test(CASE, [geval("openai:chat:judge")])
    assert not isinstance(raised.value, AssertionError)


def test_braces_in_steps_names_and_outputs_reach_the_judge_unchanged():
    text = "a {# b {{ 6*7 }} {% c"
    metric = GEval(text, criteria=text, model=Judge(lambda *_: json.dumps({"steps": [text], "score": 9})))
    [data] = evaluate([LLMTestCase(input=text, actual_output=text)], [metric]).test_results[0].metrics_data
    assert (data.name, data.score) == (f"{text} [GEval]", 0.9)
    assert metric.model.prompts[-1].count(text) == 4


def test_a_custom_judge_is_never_cached_and_two_of_one_class_stay_apart():
    judge = giving(9)
    assert (geval(judge).measure(CASE), geval(giving(1)).measure(CASE)) == (0.9, 0.1)
    judge.answer = giving(3).answer
    assert geval(judge).measure(CASE) == 0.3


def test_a_judge_with_no_schema_parameter_and_one_with_log_probabilities():
    class Plain(DeepEvalBaseLLM):
        def generate(self, prompt):
            return 'Here: {"reason": "Fine.", "score": 4,}'

    class Raw(Plain):
        def generate_raw_response(self, prompt, top_logprobs):
            top = [SimpleNamespace(token=t, logprob=math.log(p)) for t, p in {"3": 0.2, "4": 0.5, "5": 0.25}.items()]
            tokens = [SimpleNamespace(token=text, top_logprobs=top) for text in ('{"score": ', "4", "}")]
            message, logprobs = SimpleNamespace(content='{"score": 4}'), SimpleNamespace(content=tokens)
            return SimpleNamespace(choices=[SimpleNamespace(message=message, logprobs=logprobs)]), 0.01

    assert geval(Plain()).measure(CASE) == 0.4
    metric = geval(Raw())
    assert (metric.measure(CASE), metric.weighted) == (pytest.approx(0.4052632), True)


def test_a_blocking_judge_does_not_serialise_a_batch():
    together = threading.Barrier(12, timeout=30)
    judge = Judge(lambda prompt, schema: schema(score=8, reason=str(together.wait())))
    assert evaluate([LLMTestCase(input=str(n), actual_output="x") for n in range(12)], [geval(judge)]).passed


def test_a_custom_judges_rate_limit_is_retried():
    class RateLimitError(Exception):
        pass

    def answer(prompt, schema):
        if len(judge.prompts) < 3:
            raise RateLimitError
        return schema(score=8, reason="")

    judge = Judge(answer)
    assert geval(judge).measure(CASE) == 0.8


@pytest.mark.parametrize(
    ("name", "schemas", "expected"),
    [
        ("AnswerRelevancy", ["Statements", "Verdicts"], 1),
        ("Faithfulness", ["Claims", "Verdicts"], 1),
        ("ContextualPrecision", ["Verdicts"], 1),
        ("ContextualRecall", ["Verdicts"], 1),
        ("ContextualRelevancy", ["ContextualRelevancyVerdicts"], 1),
        ("Hallucination", ["Verdicts"], 1),
        ("Bias", ["Opinions", "Verdicts"], 0),
        ("Toxicity", ["Opinions", "Verdicts"], 0),
    ],
)
def test_judges_get_deepevals_schema_and_field_names(name, schemas, expected):
    seen = []

    def answer(prompt, schema):
        seen.append(schema.__name__)
        [field] = schema.model_fields
        assert field in ("statements", "claims", "opinions", "verdicts")
        return schema(**{field: [{"verdict": "yes"}] if field == "verdicts" else ["one"]})

    assert getattr(metrics, f"{name}Metric")(model=Judge(answer)).measure(CASE) == expected
    assert seen == schemas


def test_a_conversation_is_judged_whole():
    turns = [Turn(role="user", content="Hello"), Turn(role="assistant", content="Go away", retrieval_context=["memo"])]
    params = [MultiTurnParams.CONTENT, MultiTurnParams.SCENARIO]
    metric = ConversationalGEval("Polite", params, evaluation_steps=["Check."], model=(judge := giving(1)))
    with pytest.raises(AssertionError, match="assistant: Go away"):
        assert_test(ConversationalTestCase(turns=turns, scenario="A greeting"), [metric])
    assert "A greeting" in judge.prompts[0] and "memo" not in judge.prompts[0]


@pytest.mark.parametrize(
    ("called", "expected", "scores"),
    [
        ("ab", "ba", [1, 0, 0.5]),
        ("abc", "a", [1, 0, 1]),
        ("a", "aa", [0.5, 0, 0.5]),
        ("a", "", [0, 0, 0]),
        ("", "", [1] * 3),
    ],
)
def test_tool_correctness_in_any_order_exactly_and_in_order(called, expected, scores):
    called, expected = ([ToolCall(name=name) for name in names] for names in (called, expected))
    case = LLMTestCase(input="i", tools_called=called, expected_tools=expected)
    modes = {}, {"should_exact_match": True}, {"should_consider_ordering": True}
    assert [ToolCorrectnessMetric(**mode).measure(case) for mode in modes] == scores


def test_tool_arguments_earn_their_share():
    called, expected = ([ToolCall(name="a", input_parameters={"x": 1, "y": y})] for y in (2, 3))
    metric = ToolCorrectnessMetric(evaluation_params=[ToolCallParams.INPUT_PARAMETERS])
    assert metric.measure(LLMTestCase(input="i", tools_called=called, expected_tools=expected)) == 0.5


def test_exact_match_and_yaml_checks():
    exact = metrics.ExactMatchMetric()
    assert exact.measure(LLMTestCase(input="i", actual_output=" {{ x }}\n", expected_output="{{ x }}")) == 1
    assert exact.measure(CASE) == 0
    rubric = Assertion(
        "llm-rubric", "Polite.", model=Judge(lambda _, schema: schema(reason="", score=1, **{"pass": True}))
    )
    assert_test(
        CASE, [Assertion("contains", "{{ expected_output }}"), Assertion("javascript", "output.length < 20"), rubric]
    )
    with pytest.raises(AssertionError, match="output contains"):
        assert_test(CASE, [Assertion("not-icontains", "DAYS")])
    with pytest.raises(PassbarError, match='Did you mean "contains"'):
        assert_test(CASE, [Assertion("contians", "x")])
    with pytest.raises(MissingTestCaseParamsError, match="completion_time"):
        assert_test(CASE, [Assertion("latency", threshold=100)])


class Wrapping(BaseMetric):
    """Calls a metric of its own, blocking, from async code."""

    def __init__(self, inner):
        self.inner, self.threshold = inner, 0.5

    async def a_measure(self, test_case):
        self.inner.measure(test_case)
        await asyncio.sleep(0.01)
        self.score, self.reason = self.inner.score, test_case.input


def test_one_custom_metric_serves_many_cases_without_mixing_them():
    class Awaiting(DeepEvalBaseLLM):
        async def a_generate(self, prompt, schema):
            await asyncio.sleep(0)
            return schema(score=int(prompt.split("case ")[1][0]), reason="")

    cases = [LLMTestCase(input=f"case {n}", actual_output="x") for n in range(10)]
    results = evaluate(cases, [Wrapping(geval(Awaiting()))]).test_results
    found = [(data.reason, data.score, data.success) for result in results for data in result.metrics_data]
    assert found == [(f"case {n}", n / 10, n >= 5) for n in range(10)]


@pytest.mark.parametrize("body", [lambda: 1 / 0, lambda: None, lambda: math.nan, lambda: exit(1)])
def test_a_custom_metric_that_breaks_or_gives_no_verdict_is_an_error(body):
    class Broken(BaseMetric):
        threshold = 0.5

        def measure(self, test_case):
            return body()

    with pytest.raises(EvaluationError):
        assert_test(CASE, [Broken()])


def test_a_metric_is_a_check_that_the_engine_runs_on_any_sample():
    checks = geval(giving(8)).as_check(), Wrapping(geval(giving(2))).as_check()

    async def scores():
        async with Runtime(Plan(targets=[], cases=[])) as runtime:
            return await score(Sample("id", {}, "Refund?", Reply("No.")), Case(checks=checks), runtime)

    assert [(one.outcome, one.value) for one in asyncio.run(scores())] == [("pass", 0.8), ("fail", 0.2)]


def test_mistakes_are_refused():
    with pytest.raises(TypeError, match='Did you mean "expected_output"'):
        LLMTestCase(input="i", expected_ouput="x")
    with pytest.raises(TypeError, match="list of str"):
        LLMTestCase(input="i", retrieval_context="one passage")
    with pytest.raises(ValueError, match="nothing would be checked"):
        assert_test(CASE, [])
    with pytest.raises(ValueError, match="criteria or steps"):
        GEval("Empty")
    with pytest.raises(ValueError, match="from 0 to 1"):
        geval(None, threshold=7)
    with pytest.raises(EvaluationError, match="needs a judge"):
        geval(None).measure(CASE)
    with pytest.raises(MissingTestCaseParamsError, match="retrieval_context"):
        metrics.FaithfulnessMetric(model=giving(1)).measure(LLMTestCase(input="i", actual_output="o"))


def test_a_flaky_case_only_warns():
    with pytest.warns(UserWarning, match="flaky"):
        assert_test(LLMTestCase(input="i", actual_output="o", flaky=True), [geval(giving(0))])
