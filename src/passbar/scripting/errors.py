"""How templates and scripts go wrong."""

from typing import Any

from msgspec import Struct

from passbar.core.errors import PassbarError


class TemplateError(PassbarError):
    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line


class ScriptError(PassbarError):
    """The script itself is at fault: it does not load, names something undefined, crashed or ran out of time."""


class ScriptRaised(ScriptError):
    """A sound script threw on its input, as `JSON.parse` does on prose. For a check, that is a failure."""


class ScriptTimeout(ScriptError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"the script timed out after {seconds:.3g} s and was stopped")


class Answer(Struct):
    """How a script ended, in any language."""

    value: Any = None
    thrown: str | None = None
    broken: bool = False
    milliseconds: float = 0

    def unwrap(self) -> Any:
        if self.thrown is not None:
            raise (ScriptError if self.broken else ScriptRaised)(self.thrown)
        return self.value
