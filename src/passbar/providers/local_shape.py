"""Holding a local model to a JSON Schema as it writes. A small one would otherwise rarely give a readable verdict."""

import re
from collections.abc import Callable
from typing import Any

from passbar.core.text import json_text

# Bounds, since a small model may repeat itself until the output limit.
MOST_CHARACTERS = 500
MOST_ITEMS = 50
# How many allowed tokens to leave for sampling to choose from.
SAMPLED_TOKENS = 50
_SCALARS = {
    "string": rf'"(?:[^"\\\x00-\x1f]|\\["\\/nt]){{0,{MOST_CHARACTERS}}}"',
    "boolean": "(?:true|false)",
    "integer": r"-?(?:0|[1-9][0-9]{0,8})",
    "number": r"-?(?:0|[1-9][0-9]{0,8})(?:\.[0-9]{1,6})?",
}


def shape_of(schema: dict[str, Any] | None) -> str:
    """A pattern for the schema's JSON on one line, or "" for a schema beyond the kind that checks use."""
    try:
        return _pattern(schema) if schema else ""
    except (KeyError, TypeError):
        return ""


def _pattern(schema: dict[str, Any]) -> str:
    if "enum" in schema:
        return f"(?:{'|'.join(re.escape(json_text(value)) for value in schema['enum'])})"
    if schema["type"] == "object":
        members = (f"{re.escape(json_text(key))}: {_pattern(inner)}" for key, inner in schema["properties"].items())
        return rf"\{{{', '.join(members)}\}}"
    if schema["type"] == "array":
        item = _pattern(schema["items"])
        return rf"\[(?:{item}(?:, {item}){{0,{MOST_ITEMS - 1}}})?\]"
    return _SCALARS[schema["type"]]


def holding_to(
    shape: str, written: list[list[int]], spell: Callable[[int], str], ends: set[int], sampling: bool
) -> Callable[[Any, Any], Any]:
    """A logits processor that leaves the likeliest tokens which keep to the shape. `written` grows as rows do."""
    # Transformers depends on it, and unlike `re` it can match the start of a text.
    import regex  # type: ignore[import-untyped, import-not-found, unused-ignore]

    pattern = regex.compile(shape)

    def allowed(text: str, ranked: list[int]) -> list[int]:
        found: list[int] = []
        if not pattern.fullmatch(text):
            for token in ranked:
                if token not in ends and (piece := spell(token)) and pattern.fullmatch(text + piece, partial=True):
                    found.append(token)
                if len(found) == (SAMPLED_TOKENS if sampling else 1):
                    break
        return found or list(ends)

    def process(_: Any, scores: Any) -> Any:
        kept = scores.new_full(scores.shape, float("-inf"))
        for row, tokens in enumerate(written):
            chosen = allowed("".join(map(spell, tokens)), scores[row].argsort(descending=True).tolist())
            kept[row, chosen] = scores[row, chosen]
        return kept

    return process
