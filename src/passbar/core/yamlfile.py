"""YAML 1.2 with merge keys, as plain data that remembers its lines. Dates stay the text that was typed.

It is built from the C parser's events: PyYAML's own composer reads YAML 1.1 and refuses a redefined anchor.
"""

import re
import sys
from collections.abc import Callable, Iterable
from typing import Any

from passbar.core import limits
from passbar.core.errors import InputError, Location, Problem
from passbar.core.text import as_text

_WORDS: dict[str, Any] = dict.fromkeys(("", "~", "null", "Null", "NULL"))
_WORDS |= dict.fromkeys(("true", "True", "TRUE"), True) | dict.fromkeys(("false", "False", "FALSE"), False)
_INTEGER = re.compile(r"[-+]?[0-9]{1,4000}|0o[0-7]+|0x[0-9a-fA-F]+")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
# Keys and type names come back in every test of a large suite, and one copy of each is enough.
_LONGEST_SHARED_TEXT = 24
_TOO_DEEP = f"this is nested deeper than the limit of {limits.NESTING_DEPTH} levels."
_ADVICE = {
    "cannot start any token": "Indent with spaces, not tabs, and quote a value that starts with @, ` or %.",
    "mapping values are not allowed": 'Check the indentation, and quote a value that holds ": ".',
    "did not find expected": "Check the indentation, and quote a value that starts with {{, [ or a quote.",
    "unknown escape": "Use single quotes around text with backslashes.",
}


class Mapping(dict[str, Any]):
    __slots__ = ("holders", "offsets", "where")
    where: Location
    # How many lines below `where` each entry is. Containers of one layout share this, so it is never changed.
    offsets: dict[str, int]
    # Only on a document's root: the keys that hold an anchor which is used.
    holders: set[str]


class Sequence(list[Any]):
    __slots__ = ("offsets", "where")
    where: Location
    offsets: dict[int, int]


def location(container: Any, key: str | int | None = None, default: Location = Location()) -> Location:  # noqa: B008
    """Where a mapping or list, or one of its entries, was written."""
    where: Location | None = getattr(container, "where", None)
    if where is None:
        return default
    return Location(where.file, where.line + container.offsets[key]) if key in container.offsets else where


def _scalar(text: str) -> Any:
    if text in _WORDS:
        return _WORDS[text]
    if text[0] in "+-.0123456789":
        if _INTEGER.fullmatch(text):
            return int(text, 0 if text[:2] in ("0o", "0x") else 10)
        if _FLOAT.fullmatch(text):
            return float(text)
    return text


class _Builder:
    def __init__(self, text: str, file: str) -> None:
        import yaml

        self._yaml = yaml
        self._next: Callable[[], Any] = yaml.CSafeLoader(text).get_event
        self._file = file
        # Each anchor's value, its size and height with aliases written out, and the top-level key that it is under.
        self._anchors: dict[str, tuple[Any, int, int, str]] = {}
        self._top_key = ""
        self._holders: set[str] = set()
        self._size = self._aliased = self._deepest = 0
        self._layouts: dict[tuple[Any, ...], dict[Any, int]] = {}

    def _refuse(self, event: Any, message: str) -> InputError:
        return InputError(Problem(Location(self._file, event.start_mark.line + 1), message))

    def document(self) -> Any:
        self._next()
        if isinstance(self._next(), self._yaml.StreamEndEvent):
            return None
        value = self._value(self._next(), 0)
        self._next()
        if not isinstance(event := self._next(), self._yaml.StreamEndEvent) and self._value(self._next(), 0):
            raise self._refuse(event, "a second YAML document starts here. Remove the --- line.")
        if isinstance(value, Mapping):
            value.holders = self._holders
        return value

    def _value(self, event: Any, depth: int) -> Any:
        kind, size_before = type(event), self._size
        self._size += 1
        if event.anchor:
            deepest_before, self._deepest = self._deepest, depth
        if kind is self._yaml.ScalarEvent:
            self._size += len(event.value) // 16
            if event.tag and not event.tag.startswith("tag:yaml.org"):
                raise self._refuse(event, "a value that starts with ! must be quoted.")
            value = event.value if event.style or (event.tag or "").endswith(":str") else _scalar(event.value)
            if type(value) is str and len(value) <= _LONGEST_SHARED_TEXT:
                value = sys.intern(value)
        elif kind is self._yaml.AliasEvent:
            self._deepest = deepest_before
            return self._alias(event, depth)
        else:
            self._reach(event, depth + 1)
            read = self._mapping if kind is self._yaml.MappingStartEvent else self._sequence
            value = read(Location(self._file, event.start_mark.line + 1), depth)
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - size_before, self._deepest - depth, self._top_key
            self._deepest = max(self._deepest, deepest_before)
        return value

    def _reach(self, event: Any, depth: int) -> None:
        if depth > limits.NESTING_DEPTH:
            raise self._refuse(event, _TOO_DEEP)
        self._deepest = max(self._deepest, depth)

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            raise self._refuse(event, f"no anchor &{event.anchor} is defined above. Quote a value that starts with *.")
        value, size, height, holder = self._anchors[event.anchor]
        self._reach(event, depth + height)
        self._holders.add(holder)
        self._size += size
        self._aliased += size
        if self._aliased > limits.ALIAS_EXPANSION:
            raise self._refuse(event, f"aliases expand past the limit of {limits.ALIAS_EXPANSION:,} values.")
        return value

    def _shared(self, offsets: dict[Any, int]) -> dict[Any, int]:
        return self._layouts.setdefault((*offsets, *offsets.values()), offsets)

    def _sequence(self, where: Location, depth: int) -> Sequence:
        items, offsets = Sequence(), {}
        while type(event := self._next()) is not self._yaml.SequenceEndEvent:
            offsets[len(items)] = event.start_mark.line + 1 - where.line
            items.append(self._value(event, depth + 1))
        items.where, items.offsets = where, self._shared(offsets)
        return items

    def _mapping(self, where: Location, depth: int) -> Mapping:
        mapping = Mapping()
        mapping.where, mapping.offsets = where, {}
        merged: list[Any] = []
        while type(event := self._next()) is not self._yaml.MappingEndEvent:
            key = self._value(event, depth + 1)
            if isinstance(key, dict | list):
                raise self._refuse(event, "a value that starts with {{ must be quoted, as in '{{ name }}'.")
            key = as_text(key)
            if not depth:
                self._top_key = key
            value = self._value(self._next(), depth + 1)
            if key == "<<" and not getattr(event, "style", None):
                merged += value if isinstance(value, list) else [value]
            elif key in mapping:
                raise self._refuse(
                    event, f'"{key}" is already set on line {location(mapping, key).line}. Merge the two.'
                )
            else:
                mapping[key], mapping.offsets[key] = value, event.start_mark.line + 1 - where.line
        self._merge(mapping, merged, event)
        mapping.offsets = self._shared(mapping.offsets)
        return mapping

    def _merge(self, mapping: Mapping, sources: Iterable[Any], event: Any) -> None:
        for source in sources:
            if not isinstance(source, Mapping):
                raise self._refuse(event, "<< can only merge mappings.")
            for key in source:
                if key not in mapping:
                    mapping[key], mapping.offsets[key] = source[key], location(source, key).line - mapping.where.line


def parse_yaml(text: str, file: str) -> Any:
    import yaml

    try:
        return _Builder(text, file).document()
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None) or str(error)
        where = Location(file, mark.line + 1 if mark else 0)
        if "maximum nesting depth" in problem:
            raise InputError(Problem(where, _TOO_DEEP)) from None
        advice = next((advice for sign, advice in _ADVICE.items() if sign in problem), "")
        if text.lstrip().startswith("```"):
            advice = "Remove the ``` lines around it."
        raise InputError(Problem(where, f"this is not valid YAML: {problem}. {advice}".strip())) from None
