"""The base of the records that users build by keyword."""

import copy
import dataclasses
import inspect
from collections.abc import Mapping
from functools import cache
from typing import Any, Self

import msgspec

from passbar.core.errors import did_you_mean


@cache
def _keywords(kind: Any) -> frozenset[str] | None:
    """None for a subclass that takes any keyword."""
    parameters = inspect.signature(kind.__init__).parameters
    return None if any(one.kind is one.VAR_KEYWORD for one in parameters.values()) else frozenset(parameters)


def plain(value: Any) -> Any:
    """JSON data. A Pydantic model becomes its fields, and any other object its text."""
    return msgspec.to_builtins(
        value, str_keys=True, enc_hook=lambda item: item.model_dump() if hasattr(item, "model_dump") else str(item)
    )


class Dumpable:
    """For a dataclass, the methods that programs call on DeepEval's Pydantic models."""

    def model_dump(self) -> dict[str, Any]:
        record: Any = self
        return {field.name: _dumped(getattr(self, field.name)) for field in dataclasses.fields(record)}

    def model_dump_json(self, indent: int | None = None) -> str:
        return msgspec.json.format(msgspec.json.encode(self.model_dump()), indent=indent or -1).decode()

    def model_copy(self, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        record: Any = copy.deepcopy(self) if deep else self
        fields = {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}
        return type(self)(**fields | dict(update or {}))


@dataclasses.dataclass
class Record(Dumpable):
    """A misspelt keyword or a field of the wrong type is refused, since a judge would silently go without it."""

    def __new__(cls, *_: Any, **given: Any) -> Self:
        kind: Any = cls
        known = _keywords(kind)
        for name in given.keys() - known if known else ():
            raise TypeError(f'{cls.__name__} has no field "{name}".{did_you_mean(name, known or ())}')
        return super().__new__(cls)

    def _expect(self, kind: type, *names: str) -> None:
        for name in names:
            if not isinstance(value := getattr(self, name), kind | None):
                raise TypeError(f"{name} must be a {kind.__name__}, not a {type(value).__name__}.")

    def _expect_lists(self, kind: type, *names: str) -> None:
        for name in names:
            value = getattr(self, name)
            if value is not None and not (isinstance(value, list | tuple) and all(isinstance(v, kind) for v in value)):
                raise TypeError(f"{name} must be a list of {kind.__name__}.")

    def model_dump(self) -> dict[str, Any]:
        """The fields that are set, as JSON data."""
        return {name: value for name, value in super().model_dump().items() if value is not None}


def _dumped(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [item.model_dump() if isinstance(item, Dumpable) else plain(item) for item in value]
    return None if value is None else plain(value)
