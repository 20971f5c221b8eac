"""Filling in templates, and the far narrower filling that data gets.

A template is something that the suite's author wrote, and has all of Nunjucks. Data (a variable's value, a file's
content) only has references to defined variables filled in, so `{{ 7*7 }}` in a ticket stays as it was typed.
"""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from passbar.core import limits
from passbar.core.text import NOT_JSON, json_text, number_text, parse_json
from passbar.scripting.errors import TemplateError

Vars = Mapping[str, Any]

_PLAIN_TAG = re.compile(r"\{\{\s*(?!(?:true|false|null|none|True|False|None)\b)([A-Za-z_]\w*)\s*\}\}")
_REFERENCE = re.compile(r"\{\{\s*([A-Za-z_]\w*)((?:\.\w+|\[\d+\])*(?:\s*\|\s*\w+)*)\s*\}\}")
_TAG_OR_QUOTE = re.compile(r'\{\{(?P<open>-?)(?P<expression>.*?)(?P<close>-?)\}\}|\{%.*?%\}|\\.|"', re.DOTALL)


def show(value: Any) -> str:
    """A value as a template prints it."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, float):
        return number_text(value)
    if isinstance(value, list | tuple) and not any(isinstance(item, dict) for item in value):
        return ",".join(map(show, value))
    return json_text(value) if isinstance(value, bool | dict | list | tuple) else str(value)


def is_template(text: str) -> bool:
    return "{" in text and ("{{" in text or "{%" in text or "{#" in text)


@lru_cache(maxsize=4096)
def _compile(template: str) -> tuple[Callable[[Vars], str], frozenset[str]]:
    parts = _PLAIN_TAG.split(template)
    if any(map(is_template, parts[::2])):
        from passbar.scripting.nunjucks import compile_template

        return compile_template(template)

    # Most templates only name variables, and need not pay for loading the template engine.
    def fill(variables: Vars) -> str:
        return "".join([show(variables.get(part)) if index % 2 else part for index, part in enumerate(parts)])

    return fill, frozenset(parts[1::2])


def render(template: str, variables: Vars) -> str:
    return _compile(template)[0](variables) if is_template(template) else template


def variables_of(template: str) -> frozenset[str]:
    """The names that a template reads. Raises TemplateError if it does not compile."""
    return _compile(template)[1] if is_template(template) else frozenset()


def undefined_in(template: str, variables: Vars) -> list[str]:
    """Plain `{{ name }}` tags that would print nothing. A template with logic may mean to allow that."""
    return [] if "{%" in template else [name for name in _PLAIN_TAG.findall(template) if name not in variables]


def map_strings(value: Any, change: Callable[[str], Any]) -> Any:
    if isinstance(value, str):
        return change(value)
    if isinstance(value, dict):
        return {key: map_strings(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [map_strings(item, change) for item in value]
    return value


def render_strings(value: Any, variables: Vars) -> Any:
    return map_strings(value, lambda text: render(text, variables))


@lru_cache(maxsize=256)
def _json_document(template: str) -> Any:
    document = parse_json(template) if template.lstrip()[:1] in ("{", "[") else NOT_JSON
    return None if document is NOT_JSON else document


def render_prompt(template: str, variables: Vars) -> str:
    """A prompt that is JSON has each of its strings rendered, so quotes and newlines in variables are safe."""
    if (document := _json_document(template)) is not None:
        return json_text(render_strings(document, variables), indent=2)
    return render(template, variables)


def variables_of_prompt(template: str) -> frozenset[str]:
    names: set[str] = set()
    document = _json_document(template)
    map_strings(template if document is None else document, lambda text: names.update(variables_of(text)))
    return frozenset(names)


@lru_cache(maxsize=256)
def escaping(template: str, filter_name: str, only_in_quotes: bool = False) -> str:
    """The template with an escaping filter added to each `{{ tag }}` that has none of its own."""
    in_quotes = False

    def rewrite(match: re.Match[str]) -> str:
        nonlocal in_quotes
        in_quotes ^= match[0] == '"'
        expression = match["expression"]
        if not expression or (only_in_quotes and not in_quotes) or re.search(r"\|\s*(urlencode|dump|safe)", expression):
            return match[0]
        return f"{{{{{match['open']} ({expression}) | {filter_name} {match['close']}}}}}"

    return _TAG_OR_QUOTE.sub(rewrite, template)


def render_json_text(template: str, variables: Vars) -> str:
    """Render text that is meant to be JSON, whether or not it parses before its tags are filled."""
    if (document := _json_document(template)) is not None:
        return json_text(render_strings(document, variables))
    return render(escaping(template, "inside_json_string", only_in_quotes=True), variables)


def resolve_variables(written: Vars, verbatim: Vars | None = None) -> dict[str, Any]:
    """A case's variables with their references to each other filled in.

    `verbatim` variables, such as a model's earlier output, can be referred to but are never searched for references.
    """
    resolved = dict(verbatim or {})
    resolving: set[str] = set()

    def fill(match: re.Match[str]) -> str:
        name = match[1]
        if name in resolving or (name not in written and name not in resolved):
            return match[0]
        try:
            return render(match[0], {name: resolve(name)})
        except TemplateError:
            return match[0]

    def resolve(name: str) -> Any:
        if name not in resolved:
            value = written[name]
            if isinstance(value, str):
                value = value.removesuffix("\n")
                if "{{" in value:
                    resolving.add(name)
                    value = _REFERENCE.sub(fill, value)
                    resolving.discard(name)
                    if len(value) > limits.VARIABLE_CHARS:
                        raise OverflowError(name)
            resolved[name] = value
        return resolved[name]

    try:
        return {name: resolve(name) for name in written} | resolved
    except (OverflowError, RecursionError):
        limit = limits.VARIABLE_CHARS // limits.MB
        raise TemplateError(f"variables that refer to each other grow past the limit of {limit} MB") from None
