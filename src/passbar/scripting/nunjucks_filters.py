"""The filters whose arguments or results differ between Nunjucks and Jinja2. The others are Jinja2's own."""

import math
import re
from collections.abc import Callable
from functools import reduce
from typing import Any
from urllib.parse import quote, urlencode

from jinja2 import Undefined

from passbar.core import limits
from passbar.core.text import NOT_JSON, json_text, parse_json, quoted
from passbar.scripting.js_values import (
    Regex,
    calculate,
    call_method,
    is_nothing,
    leading_number,
    member,
    to_number,
    with_truth,
)
from passbar.scripting.templates import HELD_TEXT, show

_HTML_ESCAPES = str.maketrans({"&": "&amp;", '"': "&quot;", "'": "&#39;", "<": "&lt;", ">": "&gt;", "\\": "&#92;"})
_URL_SAFE = "!'()*"


def _within_limit(size: float) -> None:
    if size > limits.VARIABLE_CHARS:
        raise OverflowError(f"a filter's result is over the limit of {limits.VARIABLE_CHARS // limits.MB} MB")


def _items(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [{"key": key, "value": item} for key, item in value.items()]
    return [] if is_nothing(value) else list(value)


def _at(item: Any, path: Any) -> Any:
    return item if path is None else reduce(member, show(path).split("."), item)


def _dump(value: Any, indent: int = 0) -> str:
    return "" if isinstance(value, Undefined) else json_text(value, min(int(indent), 10))


def _load(text: Any) -> Any:
    if (value := parse_json(text) if isinstance(text, str) else text) is NOT_JSON:
        raise ValueError(f"load was given {quoted(text)}, which is not JSON")
    return value


def _default(value: Any, fallback: Any = "", boolean: bool = False) -> Any:
    return fallback if isinstance(value, Undefined) or (boolean and not with_truth(value)) else value


def _join(value: Any, separator: Any = "", attr: Any = None) -> str:
    parts = [show(_at(item, attr)) for item in _items(value)]
    _within_limit(len(parts) * len(show(separator)))
    return show(separator).join(parts)


def _replace(value: Any, old: Any, new: Any, count: int = -1) -> Any:
    text, new = show(value), show(new)
    if isinstance(old, Regex):
        return call_method(text, "replace", old, new)
    _within_limit(text.count(show(old)) * len(new))
    return text.replace(show(old), new, int(count))


def _round(value: Any, precision: int = 0, method: str = "") -> float:
    scaled, rounders = to_number(value) * 10.0**precision, {"ceil": math.ceil, "floor": math.floor}
    if not math.isfinite(scaled):
        return scaled
    return (rounders[method](scaled) if method in rounders else math.floor(scaled + 0.5)) / 10.0**precision


def _int(value: Any, default: Any = "", base: int = 10) -> Any:
    digits = re.match(r"\s*[-+]?\d+" if base == 10 else r"\s*[-+]?\w+", show(value), re.ASCII)
    return int(digits[0], base) if digits else default


def _float(value: Any, default: Any = "") -> Any:
    return default if (number := leading_number(value)) is None else number


def _truncate(value: Any, length: int = 255, killwords: bool = False, end: Any = "...") -> str:
    text, length = show(value), int(length)
    if len(text) <= length:
        return text
    space = -1 if killwords else text.rfind(" ", 0, length + 1)
    return text[: length if space == -1 else space] + show(end)


def _indent(value: Any, width: int = 4, first: bool = False) -> str:
    text = show(value)
    _within_limit((text.count("\n") + 1) * width)
    return " " * width * bool(first and text) + text.replace("\n", "\n" + " " * width)


def _center(value: Any, width: int = 80) -> str:
    _within_limit(width)
    text = show(value)
    return (" " * ((width - len(text)) // 2) + text).ljust(width)


def _sort(value: Any, reverse: bool = False, case_sensitive: bool = False, attribute: Any = None) -> list[Any]:
    def key(item: Any) -> Any:
        found = _at(item, attribute)
        return found.lower() if isinstance(found, str) and not case_sensitive else found

    return sorted(_items(value), key=key, reverse=bool(reverse))


def _groupby(value: Any, attribute: Any) -> dict[str, list[Any]]:
    groups: dict[str, list[Any]] = {}
    for item in _items(value):
        groups.setdefault(show(_at(item, attribute)), []).append(item)
    return groups


def _sum(value: Any, attribute: Any = None, start: Any = 0) -> Any:
    return reduce(lambda total, item: calculate("+", total, _at(item, attribute)), _items(value), start)


def _urlencode(value: Any) -> str:
    if isinstance(value, dict | list):
        pairs = value.items() if isinstance(value, dict) else value
        return urlencode([(key, show(item)) for key, item in pairs], safe=_URL_SAFE, quote_via=quote)
    return quote(show(value), safe=_URL_SAFE)


def _escape(value: Any) -> str:
    return show(value).translate(_HTML_ESCAPES)


FILTERS: dict[str, Callable[..., Any]] = {
    "abs": lambda value: abs(to_number(value)),
    "capitalize": lambda value: show(value).capitalize(),
    "center": _center,
    "d": _default,
    "default": _default,
    "dump": _dump,
    "e": _escape,
    "escape": _escape,
    "first": lambda value: member(value, 0),
    "float": _float,
    "forceescape": _escape,
    "groupby": _groupby,
    "indent": _indent,
    "int": _int,
    "join": _join,
    "last": lambda value: member(value, len(_items(value)) - 1),
    "length": lambda value: len(value) if hasattr(value, "__len__") else 0,
    "list": _items,
    "load": _load,
    "lower": lambda value: show(value).lower(),
    "nl2br": lambda value: re.sub(r"\r?\n", "<br />\n", show(value)),
    "replace": _replace,
    "reverse": lambda value: value[::-1] if isinstance(value, str) else _items(value)[::-1],
    "round": _round,
    "safe": show,
    "sort": _sort,
    "string": show,
    "sum": _sum,
    "title": lambda value: " ".join(word.capitalize() for word in show(value).split(" ")),
    "tojson": _dump,
    "trim": lambda value: show(value).strip(),
    "truncate": _truncate,
    "upper": lambda value: show(value).upper(),
    "urlencode": _urlencode,
    # Added by `templates.escaping`, so that a value cannot break the document around it.
    "inside_json_string": lambda value: json_text(show(value))[1:-1],
    "held_back": lambda value: HELD_TEXT.format(show(value).encode().hex()),
}
