import importlib

import pytest
from pydantic import BaseModel

from passbar import evaluate, models
from passbar.metrics import GEval
from passbar.test_case import LLMTestCase

GOOD = '{"reason": "Right.", "score": 9}'
KEY = "canary-7731-key"
CASE = LLMTestCase(input="question", actual_output="answer")


def judged(model):
    return evaluate([CASE], [GEval("Policy", evaluation_steps=["Check it."], model=model)]).test_results[0]


@pytest.mark.parametrize(
    ("name", "options", "path"),
    [
        ("GPTModel", {}, "/chat/completions"),
        ("AnthropicModel", {}, "/v1/messages"),
        ("GeminiModel", {}, "/v1beta/models/m:generateContent"),
        ("OllamaModel", {}, "/api/chat"),
        ("AzureOpenAIModel", {"deployment_name": "d", "api_version": "9"}, "/d/chat/completions?api-version=9"),
        ("AmazonBedrockModel", {"region": "eu-west-1"}, "/model/m/converse"),
        *[(f"{name}Model", {}, "/chat/completions") for name in ("Local", "DeepSeek", "Grok", "Kimi", "OpenRouter")],
    ],
)
def test_a_vendor_class_calls_its_api_and_stores_no_key(cli, server, capsys, name, options, path):
    server.script(GOOD)
    judged(getattr(models, name)(model="m", api_key=KEY, base_url=server.url, temperature=0.25, **options))
    call = server.calls[0]
    assert call.path.endswith(path) and KEY in str(call.headers) and b"0.25" in call.raw
    assert "warning" not in capsys.readouterr().err
    assert not any(KEY.encode() in file.read_bytes() for file in cli.home.rglob("*") if file.is_file())


def test_a_vendor_class_is_cached_as_a_judge_but_not_when_called(server):
    class Verdict(BaseModel):
        score: int

    server.script(GOOD)
    model = models.OpenAIModel("judge", cost_per_input_token=0.001, cost_per_output_token=0)
    assert judged(model).success and judged(model).success and len(server.calls) == 1
    assert model.generate("Hello") == model.generate("Hello") == (GOOD, 1)
    assert model.generate("Hello", schema=Verdict)[0] == Verdict(score=9) and len(server.calls) == 4


def test_a_subclass_keeps_its_own_generate(server):
    class Prefixed(models.OpenAIModel):
        def generate(self, prompt, schema=None):
            return super().generate(f"House rules. {prompt}", schema)

    server.script(GOOD)
    assert judged(Prefixed("judge")).success and server.calls[0].last_message.startswith("House rules.")


def test_a_misspelt_option_or_setting_is_named(server, capsys):
    with pytest.raises(TypeError, match="temperature"):
        models.OpenAIModel("judge", temprature=0)
    server.script(GOOD)
    judged(models.OpenAIModel("judge", generation_kwargs={"top_pee": 1}))
    assert "top_pee" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("statement", "advice"),
    [
        ("from passbar.metrics import SummarizationMetric", "GEval"),
        ("from passbar.metrics.dag import TaskNode", "strict_mode"),
        ("from passbar.models import LiteLLMModel", "litellm:"),
        ("from passbar.models.utils import parse_model_name", "passbar.models itself"),
        ("from passbar.synthesizer import Synthesizer", "passbar dataset"),
        ("from passbar.test_case import ArenaTestCase", "select-best"),
        ("from passbar.tracing import update_llm_span", "OpenTelemetry"),
        ("from passbar import login", "passbar view"),
    ],
)
def test_a_name_that_is_not_included_says_what_to_use(statement, advice):
    with pytest.raises(ImportError, match=advice):
        exec(statement)


def test_other_missing_names_fail_as_usual():
    assert not hasattr(importlib.import_module("passbar.test_case"), "nothing")
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module("passbar.nothing")


def test_what_programs_read_from_a_metric_and_a_result(server):
    server.script('{"steps": ["Read it."]}', GOOD)
    metric = GEval("Policy", criteria="It is right.", model="openai:chat:judge")
    assert metric.evaluation_model == "openai:chat:judge"
    before = evaluate([CASE], [metric]).model_dump()["test_results"][0]["metrics_data"][0]
    metric.measure(CASE)
    assert metric.evaluation_steps == ["Read it."] and "Read it." in metric.verbose_logs and metric.is_successful()
    after = evaluate([CASE.model_copy(update={"actual_output": "other"})], [metric]).test_results[0]
    assert after.metrics_data[0].fingerprint == before["fingerprint"] and '"other"' in after.model_dump_json()
    metric.threshold = 0.95
    assert not metric.is_successful()
