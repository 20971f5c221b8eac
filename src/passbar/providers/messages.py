"""A rendered prompt as chat messages."""

from typing import Any

from passbar.core.text import parse_json

Message = dict[str, Any]


def parse_messages(prompt: str) -> list[Message] | None:
    """The messages that a prompt spells out as JSON, or None for ordinary text."""
    parsed = parse_json(prompt) if prompt.lstrip().startswith("[") else None
    if isinstance(parsed, list) and parsed and all(isinstance(item, dict) and "role" in item for item in parsed):
        return parsed
    return None


def as_messages(prompt: str) -> list[Message]:
    return parse_messages(prompt) or [{"role": "user", "content": prompt}]
