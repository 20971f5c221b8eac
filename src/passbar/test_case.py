"""What is evaluated: one exchange with an application, or a whole conversation."""

from dataclasses import InitVar, dataclass
from enum import Enum
from typing import TYPE_CHECKING, Any, Literal

from passbar.api.not_included import no_attribute
from passbar.api.record import Record

__all__ = [
    "ConversationalTestCase", "LLMTestCase", "LLMTestCaseParams", "MultiTurnParams", "SingleTurnParams", "ToolCall",
    "ToolCallParams", "ToolCallType", "Turn", "TurnParams",
]  # fmt: skip
# Lets DeepEval's inner modules be imported from here.
__path__: list[str] = []


class SingleTurnParams(Enum):
    """The fields of an LLMTestCase that a judge can be shown."""

    INPUT = "input"
    ACTUAL_OUTPUT = "actual_output"
    EXPECTED_OUTPUT = "expected_output"
    CONTEXT = "context"
    RETRIEVAL_CONTEXT = "retrieval_context"
    METADATA = "metadata"
    TAGS = "tags"
    TOOLS_CALLED = "tools_called"
    EXPECTED_TOOLS = "expected_tools"
    MCP_SERVERS = "mcp_servers"
    MCP_TOOLS_CALLED = "mcp_tools_called"
    MCP_RESOURCES_CALLED = "mcp_resources_called"
    MCP_PROMPTS_CALLED = "mcp_prompts_called"


class MultiTurnParams(Enum):
    """The fields of a conversation that a judge can be shown. It always sees each turn's role and content."""

    ROLE = "role"
    CONTENT = "content"
    SCENARIO = "scenario"
    EXPECTED_OUTCOME = "expected_outcome"
    USER_DESCRIPTION = "user_description"
    CHATBOT_ROLE = "chatbot_role"
    CONTEXT = "context"
    RETRIEVAL_CONTEXT = "retrieval_context"
    TOOLS_CALLED = "tools_called"
    METADATA = "metadata"
    TAGS = "tags"


class ToolCallParams(Enum):
    INPUT_PARAMETERS = "input_parameters"
    OUTPUT = "output"


class ToolCallType(Enum):
    FUNCTION = "FUNCTION"
    MCP = "MCP"


# DeepEval's other names for them.
LLMTestCaseParams = SingleTurnParams
TurnParams = MultiTurnParams


@dataclass(kw_only=True)
class ToolCall(Record):
    name: str
    description: str | None = None
    reasoning: str | None = None
    output: Any = None
    input_parameters: dict[str, Any] | None = None
    # As DeepEval's saved files have them. No metric reads the type.
    inputParameters: InitVar[dict[str, Any] | None] = None
    type: InitVar[ToolCallType | str | None] = None

    def __post_init__(self, parameters: dict[str, Any] | None, _: object) -> None:
        self.input_parameters = parameters if self.input_parameters is None else self.input_parameters
        if self.name is None:
            raise TypeError("a tool call needs a name.")
        self._expect(str, "name")
        self._expect(dict, "input_parameters")

    def __hash__(self) -> int:
        return hash(self.name)


@dataclass(kw_only=True)
class Exchange(Record):
    """The fields that a test case and a golden share."""

    input: str
    actual_output: str | None = None
    expected_output: str | None = None
    # What is known to be true, and what the application retrieved.
    context: list[str] | None = None
    retrieval_context: list[str] | None = None
    tools_called: list[ToolCall] | None = None
    expected_tools: list[ToolCall] | None = None
    name: str | None = None
    comments: str | None = None
    token_cost: float | None = None
    input_token_count: int | None = None
    output_token_count: int | None = None
    custom_column_key_values: dict[str, str] | None = None

    def _check_types(self) -> None:
        if self.input is None:
            raise TypeError("input must be a str, not None.")
        self._expect(str, "input", "actual_output", "expected_output", "name")
        self._expect_lists(str, "context", "retrieval_context")
        self._expect_lists(ToolCall, "tools_called", "expected_tools")


@dataclass(kw_only=True)
class LLMTestCase(Exchange):
    """One input and what the application made of it. `metadata={"mandatory": True}` makes the case mandatory."""

    metadata: dict[str, Any] | None = None
    tags: list[str] | None = None
    # In seconds.
    completion_time: float | None = None
    # A failure of this case is only a warning.
    flaky: bool = False
    mcp_servers: list[Any] | None = None
    mcp_tools_called: list[Any] | None = None
    mcp_resources_called: list[Any] | None = None
    mcp_prompts_called: list[Any] | None = None
    # A golden's name for `metadata`.
    additional_metadata: InitVar[dict[str, Any] | None] = None

    def __post_init__(self, additional_metadata: dict[str, Any] | None) -> None:
        self.metadata = additional_metadata if self.metadata is None else self.metadata
        vars(self)["additional_metadata"] = self.metadata
        self._check_types()
        self._expect(dict, "metadata")
        self._expect_lists(str, "tags")


@dataclass(kw_only=True)
class Turn(Record):
    role: Literal["user", "assistant"]
    content: str
    user_id: str | None = None
    retrieval_context: list[str] | None = None
    tools_called: list[ToolCall] | None = None
    metadata: dict[str, Any] | None = None

    def __post_init__(self) -> None:
        if self.role not in ("user", "assistant"):
            raise ValueError(f'role must be "user" or "assistant", not {self.role!r}.')
        self._expect(str, "content")
        self._expect_lists(str, "retrieval_context")
        self._expect_lists(ToolCall, "tools_called")


@dataclass(kw_only=True)
class ConversationalTestCase(Record):
    turns: list[Turn]
    scenario: str | None = None
    expected_outcome: str | None = None
    user_description: str | None = None
    chatbot_role: str | None = None
    context: list[str] | None = None
    name: str | None = None
    comments: str | None = None
    metadata: dict[str, Any] | None = None
    tags: list[str] | None = None
    flaky: bool = False
    additional_metadata: InitVar[dict[str, Any] | None] = None

    def __post_init__(self, additional_metadata: dict[str, Any] | None) -> None:
        self.metadata = additional_metadata if self.metadata is None else self.metadata
        if not self.turns:
            raise ValueError("a conversation needs at least one turn.")
        self._expect_lists(Turn, "turns")
        self._expect_lists(str, "context", "tags")
        self._expect(dict, "metadata")


AnyTestCase = LLMTestCase | ConversationalTestCase

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        raise no_attribute(__name__, name)
