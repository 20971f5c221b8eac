"""The keys of a suite file. A field typed Any takes several forms, and is examined where it is loaded."""

from typing import Annotated, Any

from msgspec import Meta, Struct, field

NonNegative = Annotated[float, Meta(ge=0)]
Positive = Annotated[int, Meta(ge=1)]
Fields = dict[str, Any]


class Entry(Struct, rename="camel"):
    pass


class AssertionEntry(Entry):
    type: str = ""
    value: Any = None
    threshold: float | None = None
    weight: NonNegative = 1
    metric: str | None = None
    config: Fields = {}
    transform: str | None = None
    provider: Any = None
    rubric_prompt: Any = None
    context_transform: str | None = None
    normalize_unicode: bool = False
    assertions: Any = field(default=None, name="assert")


class OptionsEntry(Entry):
    provider: Any = None
    rubric_prompt: Any = None
    transform: str | None = None
    factuality: Fields = {}
    disable_var_expansion: bool = False
    disable_default_asserts: bool = False


class TestEntry(Entry):
    id: str | int = ""
    description: str | int | float = ""
    vars: Fields = {}
    assertions: Any = field(default=None, name="assert")
    threshold: float | None = None
    metadata: Fields = {}
    options: Any = None


class PromptEntry(Entry):
    id: str | None = None
    raw: Any = None
    label: str | None = None
    config: Fields = {}


class ProviderEntry(Entry):
    id: str = ""
    label: str = ""
    config: Fields = {}
    transform: str | None = None
    delay: NonNegative = 0
    env: Fields = {}
    prompts: list[str] | None = None


class EvaluateOptionsEntry(Entry):
    max_concurrency: Positive | None = None
    repeat: Positive = 1
    delay: NonNegative = 0
    cache: bool = True
    timeout_ms: NonNegative = 0
    show_progress_bar: bool = True


class SuiteEntry(Entry):
    description: str = ""
    tags: Any = None
    metadata: Any = None
    prompts: Any = None
    providers: Any = None
    targets: Any = None
    tests: Any = None
    default_test: Any = None
    env: Fields = {}
    output_path: str | list[str] = []
    evaluate_options: Any = None
    sharing: Any = None
