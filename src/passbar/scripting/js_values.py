"""JavaScript's rules for values, which Nunjucks inherits: truth, comparison, arithmetic and methods."""

import math
import operator
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from jinja2 import Undefined

from passbar.scripting.templates import show

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_LARGEST_EXACT_BITS = 4096
_ORDERINGS = {"lt": operator.lt, "lteq": operator.le, "gt": operator.gt, "gteq": operator.ge}
_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": lambda left, right: abs(left) % abs(right) * (-1 if left < 0 else 1),
    "**": math.pow,
}
_SHARED_METHODS = "at concat includes indexOf lastIndexOf slice toString"
_METHODS: dict[type, frozenset[str]] = {
    kind: frozenset(names.split())
    for kind, names in {
        str: f"{_SHARED_METHODS} charAt charCodeAt endsWith match normalize padEnd padStart repeat replace replaceAll "
        "search split startsWith substr substring toLowerCase toUpperCase trim trimEnd trimStart",
        list: f"{_SHARED_METHODS} flat join reverse sort toReversed toSorted",
        int: "toExponential toFixed toPrecision toString",
        float: "toExponential toFixed toPrecision toString",
    }.items()
}
_CALL_METHOD = """
const revive = (item, index) => regexes[index] ? new RegExp(...item) : item;
const [self, ...rest] = values.map(revive);
return self[name](...rest);
"""


class Regex(NamedTuple):
    pattern: str
    flags: str


class _TrueList(list[Any]):
    def __bool__(self) -> bool:
        return True


class _TrueDict(dict[Any, Any]):
    def __bool__(self) -> bool:
        return True


def is_nothing(value: Any) -> bool:
    return value is None or isinstance(value, Undefined)


def with_truth(value: Any) -> Any:
    """The same value, except that an empty list or mapping is true."""
    if value or not isinstance(value, list | dict):
        return value
    return _TrueList() if isinstance(value, list) else _TrueDict()


def to_number(value: Any) -> float:
    """Every cell of a CSV file is text, so `count > 3` has to read "10" as ten."""
    if isinstance(value, int | float):
        return value + 0
    if isinstance(value, Undefined | dict):
        return math.nan
    text = show(value).strip() or "0"
    if not _NUMBER.fullmatch(text):
        return math.nan
    return int(text) if text.lstrip("+-").isdigit() else float(text)


def leading_number(value: Any) -> float | None:
    match = _NUMBER.match(show(value).lstrip())
    return to_number(match[0]) if match else None


def calculate(symbol: str, left: Any, right: Any) -> Any:
    if symbol == "+" and (isinstance(left, str | list | dict) or isinstance(right, str | list | dict)):
        return show(left) + show(right)
    left, right = to_number(left), to_number(right)
    try:
        result = _ARITHMETIC[symbol](left, right)
    except ZeroDivisionError:
        return math.nan if symbol == "%" else left * math.inf
    except OverflowError:
        return math.inf
    except ValueError:
        return math.nan
    return math.inf if isinstance(result, int) and result.bit_length() > _LARGEST_EXACT_BITS else result


def _equal(left: Any, right: Any, strict: bool) -> bool:
    if is_nothing(left) or is_nothing(right):
        return is_nothing(left) and is_nothing(right) and (not strict or (left is None) == (right is None))
    if strict:
        return isinstance(left, bool) == isinstance(right, bool) and bool(left == right)
    if isinstance(left, int | float) or isinstance(right, int | float):
        return to_number(left) == to_number(right)
    return bool(left == right)


def compare(left: Any, how: str, right: Any) -> bool:
    if how in _ORDERINGS:
        both_text = isinstance(left, str) and isinstance(right, str)
        return bool(_ORDERINGS[how](left, right) if both_text else _ORDERINGS[how](to_number(left), to_number(right)))
    if how == "in":
        return not is_nothing(right) and (show(left) if isinstance(right, str | Mapping) else left) in right
    return _equal(left, right, strict=how.endswith("=")) == how.startswith("eq")


def call_method(value: Any, name: str, *arguments: Any) -> Any:
    """Run by a JavaScript engine, so that each method means exactly what it does there."""
    from passbar.scripting import javascript

    values = [None if isinstance(item, Undefined) else item for item in (value, *arguments)]
    regexes = [isinstance(item, Regex) for item in values]
    return javascript.run(_CALL_METHOD, ("name", "values", "regexes"), (name, values, regexes))


def _push(items: list[Any], *added: Any) -> int:
    items.extend(added)
    return len(items)


def member(value: Any, name: Any) -> Any:
    """`value[name]` for plain data, or Undefined. Python's own attributes and methods are out of reach."""
    missing = object()
    found: Any = missing
    if isinstance(value, Mapping):
        found = value.get(show(name), missing)
    elif isinstance(value, Regex):
        found = (lambda text: call_method(value, name, text)) if name in ("test", "exec") else missing
    elif isinstance(value, str | list | tuple | range):
        if name == "length":
            found = len(value)
        elif name == "push" and isinstance(value, list):
            found = partial(_push, value)
        elif (index := show(name)).isdecimal() and int(index) < len(value):
            found = value[int(index)]
    if found is missing and any(isinstance(value, kind) and show(name) in names for kind, names in _METHODS.items()):
        return lambda *arguments: call_method(value, name, *arguments)
    return NOTHING if found is missing else found


NOTHING: Any = Undefined()
