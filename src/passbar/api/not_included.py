"""What to use in place of the DeepEval names that Passbar lacks."""

import re

_OTEL = "send OpenTelemetry traces to `passbar serve`, or use passbar.tracing.observe in evals"
_PROVIDER = "a provider id as model=, or a subclass of DeepEvalBaseLLM"
# The first pattern that matches the whole name, without "passbar.", decides.
_ALTERNATIVES = {
    r"metrics\.PatternMatchMetric": 'Assertion("regex", pattern)',
    r"metrics\.JsonCorrectnessMetric": 'Assertion("is-json", Model.model_json_schema())',
    r"metrics\.(Arena\w+|BaseArenaMetric)|test_case\.(ArenaTestCase|Contestant)|compare": (
        "a suite with a column for each contestant, and `select-best` or `passbar compare --columns`"
    ),
    r"metrics\.(dag|\w*DAG\w*|DeepAcyclicGraph)": "GEval with strict_mode, or a BaseMetric that combines other metrics",
    r"metrics\.(Turn|Conversation|Role|Knowledge|Topic|Goal|MultiTurn)\w*": "ConversationalGEval with your own steps",
    r"metrics\.\w+(Metric|Eval|Template)|metrics\.ragas": "GEval with your own steps, Assertion, or a BaseMetric",
    r"models\.LiteLLMModel": 'the provider id of the model itself, or "litellm:MODEL" for a LiteLLM proxy',
    r"models\.\w*Embedding\w*": 'Assertion("similar", ...) with a provider id such as "openai:embedding:MODEL"',
    r"models\.[A-Z]\w*Model": _PROVIDER,
    r"(metrics|models|evaluate)\.[a-z_]+": r"the names in passbar.\1 itself",
    r"synthesizer|simulator|dataset\.Persona": "goldens from a file or from `passbar dataset`, or `passbar redteam`",
    r"benchmarks": "a suite whose tests are the benchmark's file",
    r"scorer": 'Assertion("rouge-n", ...), Assertion("bleu", ...) and the other checks',
    r"prompt|optimizer": "a suite's prompts, with `passbar compare`",
    r"integrations|openai|anthropic|openai_agents|instrument|(a_)?flush_traces|tracing\.[A-Za-z]\w*": _OTEL,
    r"login|confident|annotation": "`passbar view` and `passbar serve`, which need no hosted account",
    r"test_case\.MCP\w+": "ToolCall",
    r"test_case\.(MLLM\w+|Audio\w*)": "a suite, whose chat prompts can hold images",
    r"test_case\.RetrievedContextData": "plain strings",
    r"(test_case|dataset)\.Expectations": "expected_output with GEval",
}


def refuse(name: str) -> None:
    """Raises ImportError if `name`, such as passbar.metrics.DAGMetric, is one of them."""
    for pattern, alternative in _ALTERNATIVES.items():
        if found := re.fullmatch(pattern, name.removeprefix("passbar.")):
            raise ImportError(f"{name} is not part of Passbar. Instead: {found.expand(alternative)}.")


def no_attribute(module: str, name: str) -> AttributeError:
    # Tools that walk every module ask for names such as __file__, and expect only an AttributeError.
    if not name.startswith("_"):
        refuse(f"{module}.{name}")
    return AttributeError(f"module '{module}' has no attribute '{name}'")
