"""The base of the records that users build by keyword."""

import copy
import dataclasses
import inspect
from collections.abc import Collection, Mapping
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

    def model_dump(
        self,
        *,
        include: Collection[str] | None = None,
        exclude: Collection[str] | None = None,
        exclude_none: bool = False,
        mode: str = "json",
        by_alias: bool = False,
    ) -> dict[str, Any]:
        """The fields as JSON data, whatever `mode` and `by_alias` say."""
        return {
            name: _dumped(value, exclude_none)
            for name, value in self._dumped_fields().items()
            if (include is None or name in include) and name not in (exclude or ())
            if not (exclude_none and value is None)
        }

    def _dumped_fields(self) -> dict[str, Any]:
        record: Any = self
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(record)}

    def model_dump_json(self, indent: int | None = None, **options: Any) -> str:
        return msgspec.json.format(msgspec.json.encode(self.model_dump(**options)), indent=indent or -1).decode()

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
            if issubclass(kind, Record) and isinstance(value, list) and any(isinstance(v, dict) for v in value):
                setattr(self, name, value := [kind(**v) if isinstance(v, dict) else v for v in value])
            if value is not None and not (isinstance(value, list | tuple) and all(isinstance(v, kind) for v in value)):
                raise TypeError(f"{name} must be a list of {kind.__name__}.")

    @classmethod
    def model_validate(cls, fields: Mapping[str, Any]) -> Self:
        return cls(**fields)

    @classmethod
    def model_validate_json(cls, text: str | bytes) -> Self:
        return cls(**msgspec.json.decode(text, type=dict[str, Any]))


def _dumped(value: Any, exclude_none: bool) -> Any:
    if isinstance(value, list | tuple):
        return [one.model_dump(exclude_none=exclude_none) if isinstance(one, Dumpable) else plain(one) for one in value]
    return None if value is None else plain(value)
