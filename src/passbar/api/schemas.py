"""A check's JSON Schema as the Pydantic class that custom judges expect."""

from functools import lru_cache
from typing import Any, Literal

import msgspec
from pydantic import BaseModel, create_model

_SCALARS = {"string": str, "boolean": bool, "number": float, "integer": float}


def pydantic_class(schema: dict[str, Any]) -> type[BaseModel]:
    return _built(msgspec.json.encode(schema))


@lru_cache(maxsize=64)
def _built(encoded: bytes) -> type[BaseModel]:
    schema = msgspec.json.decode(encoded)
    return _model(schema, schema.get("title", "Answer"))


def _model(schema: dict[str, Any], name: str) -> type[BaseModel]:
    shapes = schema["properties"]
    fields: dict[str, Any] = {key: (_annotation(shape), ...) for key, shape in shapes.items()}
    if "verdict" in shapes:
        # Judges written for DeepEval may give a bare verdict.
        fields |= {key: (str | None, None) for key in shapes if key != "verdict"}
    return create_model(name, **fields)


def _annotation(shape: dict[str, Any]) -> Any:
    if shape["type"] == "object":
        return _model(shape, "Verdict")
    if shape["type"] == "array":
        return list[_annotation(shape["items"])]  # type: ignore[misc]
    # A score's range is left to the check, whose message says more than Pydantic's.
    if "enum" in shape and shape["type"] == "string":
        return Literal[tuple(shape["enum"])]
    return _SCALARS[shape["type"]]
