"""The keys of a suite file. The loader and the JSON Schema for editors both come from these entries."""

from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct, field

NonNegative = Annotated[float, Meta(ge=0)]
Positive = Annotated[int, Meta(ge=1)]
Fields = dict[str, Any]


def about(description: str, *forms: str) -> Meta:
    """A key's description. One that is typed Any takes several `forms`, and is examined where it is loaded.

    A form is a JSON type or an entry's name, with [] after it for a list of those or of strings.
    """
    return Meta(description=description, extra_json_schema={"forms": forms} if forms else None)


_PROVIDER = ("string", "ProviderEntry")
_NAMES = ("string", "string[]")
_ASSERTIONS = ("AssertionEntry[]", "AssertionEntry")
_HOSTED = "Passbar uploads nothing. To share results, write them with -o report.html, or run `passbar serve`."


class Entry(Struct, rename="camel"):
    # Whether other keys are passed on, rather than ignored.
    is_open: ClassVar[bool] = False
    # What to say of keys that suites often have by mistake, and of keys that ask for something Passbar does not do.
    advice: ClassVar[dict[str, str]] = {}
    refused: ClassVar[dict[str, str]] = {}


class AssertionEntry(Entry):
    type: Annotated[str, about("The kind of check. `not-` in front inverts it.")] = ""
    value: Annotated[Any, about("What the output is held to: a value, code, or a file:// reference.")] = None
    threshold: Annotated[float | None, about("The score, distance, cost or time at which the check turns.")] = None
    weight: Annotated[NonNegative, about("Its share of the test's score. With 0, it decides nothing.")] = 1
    metric: Annotated[str | None, about("A name under which its scores are totalled.")] = None
    config: Annotated[Fields, about("Settings for the check. Scripts get them as context.config.")] = {}
    transform: Annotated[str | None, about("A script that changes the output for this check alone.")] = None
    provider: Annotated[Any, about("The judge or embedding model.", *_PROVIDER)] = None
    rubric_prompt: Annotated[Any, about("The judge's prompt, in place of Passbar's.", "string", "array")] = None
    context_transform: Annotated[str | None, about("A script that gives the retrieved context.")] = None
    normalize_unicode: Annotated[bool, about("Compare text in one Unicode form.")] = False
    description: Annotated[Any, about("A note for readers.", "string")] = None
    assertions: Annotated[Any, about("The checks of an assert-set.", *_ASSERTIONS)] = field(default=None, name="assert")


class OptionsEntry(Entry):
    """Any other key, such as temperature, is laid over the provider's config."""

    is_open = True

    provider: Annotated[Any, about("The judge, or {text, embedding}.", *_PROVIDER)] = None
    rubric_prompt: Annotated[Any, about("The judge's prompt, in place of Passbar's.", "string", "array")] = None
    factuality: Annotated[Fields, about("The score for each category of the factuality check.")] = {}
    transform: Annotated[str | None, about("A script that changes the output before it is checked.")] = None
    postprocess: Annotated[str | None, about("Another name for transform.")] = None
    transform_vars: Annotated[str | None, about("A script whose result is laid over the variables.")] = None
    prefix: Annotated[str, about("Text to put before each prompt.")] = ""
    suffix: Annotated[str, about("Text to put after each prompt.")] = ""
    store_output_as: Annotated[str, about("The variable in which later tests get this one's output.")] = ""
    repeat: Annotated[Positive | None, about("How many times to run this test.")] = None
    run_serially: Annotated[bool, about("Run this test with nothing else under way.")] = False
    disable_var_expansion: Annotated[bool, about("Keep lists whole, instead of making a case of each item.")] = False
    disable_default_asserts: Annotated[bool, about("Leave out defaultTest's checks.")] = False
    disable_conversation_var: Annotated[bool, about("Keep this test out of _conversation.")] = False


class TestEntry(Entry):
    advice = {
        "prompt": "Put the text in `vars`, or choose among the suite's prompts with `prompts`.",
        "name": "A test is named by its `description`.",
        "transform": "It belongs under `options`.",
        "expected": "To check the output, add an `assert` list.",
    }

    id: Annotated[str | int, about("Names the case from run to run, whatever else changes.")] = ""
    description: Annotated[str | int | float, about("With [mandatory] in it, a failure fails the gate.")] = ""
    vars: Annotated[Any, about("The inputs, or a file of them.", "object", *_NAMES)] = None
    assertions: Annotated[Any, about("The checks.", *_ASSERTIONS)] = field(default=None, name="assert")
    threshold: Annotated[float | None, about("Pass on this weighted score, whichever checks failed.")] = None
    metadata: Annotated[Fields, about("For filters and reports. `mandatory` and `conversationId` have effects.")] = {}
    options: Annotated[Any, about("How the test is run.", "OptionsEntry")] = None
    provider: Annotated[Any, about("Answers in place of each column's provider.", *_PROVIDER)] = None
    provider_output: Annotated[Any, about("An output to check, so that no provider is called.")] = None
    providers: Annotated[Any, about("Run only on these providers, by label, id or start*.", *_NAMES)] = None
    prompts: Annotated[Any, about("Run only on these prompts, by label, id or start*.", *_NAMES)] = None
    assert_scoring_function: Annotated[str | None, about("A script that decides from the named scores.")] = None


class GeneratorEntry(Entry):
    path: Annotated[str, about("A file of tests, or a script that returns them.")] = ""
    config: Annotated[Any, about("The script's argument.", "object")] = None


class ScenarioEntry(Entry):
    description: Annotated[str, about("For its tests that have none.")] = ""
    config: Annotated[Any, about("Partial tests. Each is joined with each test.", "TestEntry[]", "string")] = None
    tests: Annotated[Any, about("The tests.", "TestEntry[]", "string")] = None


class PromptEntry(Entry):
    id: Annotated[str | None, about("A file:// reference, or a name for `raw`.")] = None
    raw: Annotated[Any, about("The template.", "string", "array")] = None
    label: Annotated[str | None, about("Names the prompt in reports, filters and comparisons.")] = None
    config: Annotated[Fields, about("Laid over the provider's config.")] = {}


class ProviderEntry(Entry):
    advice = {"prompt": "Prompts go in the suite's `prompts`."}

    id: Annotated[str, about("Such as openai:chat:MODEL, http or file://app.py.")] = ""
    label: Annotated[str, about("Names the provider in reports, filters and comparisons.")] = ""
    config: Annotated[Fields, about("The provider's settings.")] = {}
    transform: Annotated[str | None, about("A script that changes each output.")] = None
    delay: Annotated[NonNegative, about("Milliseconds to wait after each call.")] = 0
    env: Annotated[Fields, about("Environment variables for this provider alone.")] = {}
    prompts: Annotated[Any, about("Pair it only with these prompts, by label, id or start*.", *_NAMES)] = None


class DerivedMetricEntry(Entry):
    name: Annotated[str, about("Later formulas may use it.")] = ""
    value: Annotated[str | float, about("A formula over a column's summed metrics and __count.")] = ""


class EvaluateOptionsEntry(Entry):
    max_concurrency: Annotated[Positive | None, about("A hard cap on calls in flight.")] = None
    repeat: Annotated[Positive | None, about("How many times to run each test.")] = None
    delay: Annotated[NonNegative, about("Make calls one at a time, this many milliseconds apart.")] = 0
    cache: Annotated[bool, about("Reuse replies that were already paid for.")] = True
    timeout_ms: Annotated[NonNegative, about("The time limit of one call.")] = 0
    max_eval_time_ms: Annotated[NonNegative, about("The time limit of the run. What is left becomes errors.")] = 0
    show_progress_bar: Annotated[bool, about("Show progress on a terminal.")] = True


class CommandLineEntry(Entry):
    """Defaults for the flags of `passbar eval`."""

    refused = dict.fromkeys(("generateSuggestions", "suggestPrompts"), "Write the variants in `prompts`.")

    max_concurrency: Positive | None = None
    repeat: Positive | None = None
    delay: NonNegative = 0
    cache: bool = True
    write: bool = True
    table: bool = True
    table_cell_max_length: Positive | None = None
    progress_bar: bool = True
    verbose: bool = False
    share: Annotated[bool, about(_HOSTED)] = False
    output: str | list[str] = []
    env_path: str | list[str] = []
    grader: str | None = None
    var: Fields = {}
    prompt_prefix: str | None = None
    prompt_suffix: str | None = None
    safe_mode: bool = False
    filter_metadata: str | list[str] = []
    filter_pattern: str | None = None
    filter_range: str | None = None
    filter_first_n: Positive | None = None
    filter_sample: Positive | None = None
    filter_sample_seed: int | None = None
    filter_providers: str | None = None
    filter_targets: str | None = None
    filter_prompts: str | None = None


class SuiteEntry(Entry):
    advice = {
        "vars": "Variables for every test go in defaultTest.vars.",
        "options": "Options for every test go in defaultTest.options.",
        "target": "What is tested goes in `providers`.",
        "threshold": "For each test, use defaultTest.threshold. For the run, use --pass-rate.",
        "passRateThreshold": "Use --pass-rate PERCENT.",
    }

    description: Annotated[str | int | float, about("Names the suite in reports.")] = ""
    tags: Annotated[Any, about("Stored with each run.", "object", "string[]")] = None
    metadata: Annotated[Any, about("Notes, kept with the run.", "object")] = None
    prompts: Annotated[Any, about("Templates, or files of them.", "PromptEntry[]", "string", "object")] = None
    providers: Annotated[Any, about("The models or apps to test.", "ProviderEntry[]", *_PROVIDER)] = None
    targets: Annotated[Any, about("Another name for providers.", "ProviderEntry[]", *_PROVIDER)] = None
    tests: Annotated[
        Any, about("Tests, files, globs or dataset://NAME.", "TestEntry[]", "string", "GeneratorEntry")
    ] = None
    scenarios: Annotated[Any, about("Tests to run under several settings.", "ScenarioEntry[]", "string")] = None
    default_test: Annotated[Any, about("What every test starts from.", "TestEntry", "string")] = None
    assertion_templates: Annotated[Any, about("A place for what $ref points to.", "object")] = None
    env: Annotated[Fields, about("Environment variables. They override the process's.")] = {}
    output_path: Annotated[str | list[str], about("Files to write the results to.")] = []
    nunjucks_filters: Annotated[dict[str, str], about("Template filters, each a JavaScript file.")] = {}
    derived_metrics: Annotated[Any, about("Figures for each column.", "DerivedMetricEntry[]")] = None
    extensions: Annotated[Any, about("Hooks, each file://path:function.", *_NAMES, "null")] = None
    evaluate_options: Annotated[Any, about("How calls are made.", "EvaluateOptionsEntry")] = None
    command_line_options: Annotated[Any, about("Defaults for flags.", "CommandLineEntry")] = None
    redteam: Annotated[Any, about("Read by `passbar redteam`.", "object")] = None
    tracing: Annotated[Any, about("Not used by `passbar eval`. `passbar serve` receives traces.", "object")] = None
    sharing: Annotated[Any, about(_HOSTED, "boolean", "object")] = None
