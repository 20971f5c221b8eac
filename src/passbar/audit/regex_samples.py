"""Strings that a regular expression matches, built from its parse tree."""

import re
import warnings
from functools import lru_cache
from importlib import import_module
from itertools import islice, product
from typing import Any, NamedTuple

MOST_SAMPLES = 16
MOST_REPEATS = 5000
_CANDIDATES = ("1a A_-.\n!é", "7z Z_+,\t?ü")
_CATEGORIES = {"DIGIT": r"\d", "NOT_DIGIT": r"\D", "SPACE": r"\s", "NOT_SPACE": r"\S", "WORD": r"\w", "NOT_WORD": r"\W"}


class Samples(NamedTuple):
    """`exact` samples are spelt out in the pattern. The others stand for a class, such as any digit."""

    exact: list[str]
    loose: list[str]
    # Why nothing can match, if its shape proves that.
    impossible: str | None = None


def _tree(pattern: str) -> Any:
    # The standard library's parser is private, but it is the only one that gives a tree. Callers verify each sample.
    python_spelling = re.sub(r"\(\?<(?![=!])", "(?P<", pattern).replace("[^]", r"[\s\S]")
    with warnings.catch_warnings(action="ignore"):
        return import_module("re._parser").parse(python_spelling)


def _in_class(character: str, members: Any) -> bool:
    negated, found = False, False
    for operation, argument in members:
        if operation.name == "NEGATE":
            negated = True
        elif operation.name == "LITERAL":
            found |= ord(character) == argument
        elif operation.name == "RANGE":
            found |= argument[0] <= ord(character) <= argument[1]
        else:
            found |= bool(re.match(_CATEGORIES[argument.name.removeprefix("CATEGORY_")], character, re.ASCII))
    return found != negated


def _pick(members: Any, variant: int) -> str:
    operation, argument = members[0]
    if operation.name == "LITERAL" and (variant == 0 or not chr(argument).isdigit()):
        return chr(argument)
    own = [chr(argument[variant]) for operation, argument in members if operation.name == "RANGE"]
    own += [chr(argument) for operation, argument in reversed(members) if operation.name == "LITERAL"]
    choices = [character for character in (*own, *_CANDIDATES[variant]) if _in_class(character, members)]
    return " " if _in_class(" ", members) and not _in_class("a", members) else next(iter(choices), "")


def _expand(items: Any, variant: int) -> list[str]:
    parts = [_expand_one(operation.name, argument, variant) for operation, argument in items]
    # Each alternative is tried once beside the first of the others, and then in combination.
    firsts = [choices[0] for choices in parts]
    singly = (
        "".join([*firsts[:at], other, *firsts[at + 1 :]]) for at, choices in enumerate(parts) for other in choices[1:]
    )
    return ["".join(firsts), *islice(singly, MOST_SAMPLES), *map("".join, islice(product(*parts), 1, 4))]


def _expand_one(operation: str, argument: Any, variant: int) -> list[str]:
    if operation == "LITERAL":
        return [chr(argument)]
    if operation == "IN":
        return [_pick(argument, variant)]
    if operation in ("ANY", "NOT_LITERAL"):
        return ["q" if argument == ord(".") else "."]
    if operation == "BRANCH":
        return [sample for branch in argument[1] for sample in _expand(branch, variant)]
    if operation == "SUBPATTERN":
        return _expand(argument[3], variant)
    if operation in ("MAX_REPEAT", "MIN_REPEAT"):
        least, _, inner = argument
        samples = _expand(inner, variant)
        if least == 0:
            return [" ", ""] if samples[0] in (" ", ".") else ["", samples[0]]
        return [sample * min(least, MOST_REPEATS) for sample in samples]
    # A look-ahead that scans, as in (?=.*word), is met by writing its text out.
    if operation == "ASSERT" and argument[0] == 1:
        return [_expand(argument[1], variant)[0] + " ", ""]
    return [""]


def _avoided(node: Any, variant: int) -> list[str]:
    """Samples of whatever the pattern's negative look-arounds rule out."""
    if isinstance(node, tuple) and getattr(node[0], "name", "") == "ASSERT_NOT":
        return [sample.strip(" .") for sample in _expand(node[1][1], variant)]
    children = node if isinstance(node, list | tuple) else getattr(node, "data", ())
    return [sample for child in children for sample in _avoided(child, variant)]


def _impossible(tree: Any, multiline: bool) -> str | None:
    for index, (operation, argument) in enumerate(tree.data):
        if operation.name == "AT" and not multiline:
            if argument.name == "AT_END" and tree[index + 1 :].getwidth()[0]:
                return "`$` means the end of the text, and more text follows it"
            if argument.name == "AT_BEGINNING" and tree[:index].getwidth()[0]:
                return "`^` means the start of the text, and other text comes before it"
        elif operation.name == "LITERAL" and argument == 8:
            return r"inside YAML's double quotes, \b is a backspace character and not a word boundary"
        elif operation.name == "SUBPATTERN" and (reason := _impossible(argument[3], multiline)):
            return reason
        elif operation.name == "BRANCH" and all(reasons := [_impossible(branch, multiline) for branch in argument[1]]):
            return reasons[0]
    return None


@lru_cache(maxsize=4096)
def samples_of(pattern: str, flags: str = "") -> Samples:
    try:
        tree = _tree(pattern)
        first, second = (_expand(tree, variant) + _avoided(tree, variant) for variant in (0, 1))
    except (re.error, RecursionError, OverflowError):
        return Samples([], [])
    exact = [sample for sample, other in zip(first, second, strict=True) if sample == other]
    loose = [sample for sample in (*first, *second) if sample not in exact]
    impossible = _impossible(tree, "m" in flags or "(?m" in pattern)
    return Samples(list(dict.fromkeys(exact)), list(dict.fromkeys(loose)), impossible)
