"""Checks that compare the output with given text."""

import csv
import unicodedata
from collections.abc import Callable
from typing import Any

from passbar.checks.base import CheckError, Trial, Verdict, check
from passbar.core.text import NOT_JSON, as_text, parse_json, quoted


def same_json(left: Any, right: Any) -> bool:
    """Deep equality in which 1 equals 1.0 but, unlike in Python, not true."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same_json(item, right[key]) for key, item in left.items())
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same_json, left, right))
    return isinstance(left, bool) == isinstance(right, bool) and bool(left == right)


def one_text(value: Any) -> str:
    if isinstance(value, dict | list):
        raise CheckError("the value must be one piece of text. For several, use contains-all or contains-any.")
    if value == "":
        raise CheckError("the value is empty, so it would match every output.")
    return as_text(value)


def several_texts(value: Any) -> list[str]:
    """A list, or text split at commas, in which "a,b" stays whole."""
    if isinstance(value, dict):
        raise CheckError("the value must be a list, or text separated by commas.")
    if not isinstance(value, list):
        cells = next(csv.reader([as_text(value).replace("\n", " ")], skipinitialspace=True), [])
        value = [cell.strip() for cell in cells if cell.strip()]
    if not value:
        raise CheckError("the list is empty, so there is nothing to look for.")
    return [one_text(item) for item in value]


def _comparable(trial: Trial, text: str, ignore_case: bool = False) -> str:
    text = unicodedata.normalize("NFC", text) if trial.check.config.get("normalizeUnicode") else text
    text = text.strip() if trial.check.config.get("trim") else text
    return text.lower() if ignore_case else text


@check("equals")
def equals(trial: Trial) -> Verdict:
    """The output is exactly the value. An object or list is compared with the output parsed as JSON."""
    if isinstance(trial.value, dict | list):
        parsed = parse_json(trial.text)
        same = parsed is not NOT_JSON and same_json(parsed, trial.value)
    else:
        same = _comparable(trial, trial.text) == _comparable(trial, as_text(trial.value))
    return Verdict(same, f"output {'equals' if same else 'does not equal'} {quoted(trial.value)}")


@check("starts-with", vet=one_text)
def starts_with(trial: Trial) -> Verdict:
    """The output begins with the value. Letter case and leading space count."""
    found = _comparable(trial, trial.text).startswith(_comparable(trial, one_text(trial.value)))
    return Verdict(found, f"output {'starts' if found else 'does not start'} with {quoted(trial.value)}")


def _register_contains(name: str, read: Callable[[Any], list[str]], need_all: bool, about: str) -> None:
    ignore_case = name.startswith("i")

    def contains(trial: Trial) -> Verdict:
        text, wanted = _comparable(trial, trial.text, ignore_case), read(trial.value)
        found = [item for item in wanted if _comparable(trial, item, ignore_case) in text]
        if len(found) == len(wanted) or (found and not need_all):
            return Verdict(True, f"output contains {', '.join(map(quoted, found))}")
        missing = [quoted(item) for item in wanted if item not in found]
        return Verdict(False, f"output does not contain {(', ' if need_all else ' or ').join(missing)}")

    contains.__doc__ = f"The output contains {about}{', in any letter case' if ignore_case else ''}."
    check(name, vet=read)(contains)


for _name in ("contains", "icontains"):
    _register_contains(_name, lambda value: [one_text(value)], True, "the value")
    _register_contains(f"{_name}-all", several_texts, True, "every listed value")
    _register_contains(f"{_name}-any", several_texts, False, "at least one listed value")


def _vet_regex(pattern: Any) -> None:
    from passbar.scripting.javascript import search

    search(one_text(pattern), "")


@check("regex", vet=_vet_regex)
def regex(trial: Trial) -> Verdict:
    """A JavaScript regular expression, with no flags, is found somewhere in the output."""
    match = trial.runtime.scripts.search(one_text(trial.value), trial.text)
    if match is None:
        return Verdict(False, f"output does not match /{trial.value}/")
    return Verdict(True, f"output matches /{trial.value}/ at {quoted(match)}")
