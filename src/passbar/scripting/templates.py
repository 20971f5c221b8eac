"""Filling in templates, and the far narrower filling that data gets.

A template is something that the suite's author wrote, and has all of Nunjucks. Data (a variable's value, a file's
content) only has references to defined variables filled in, so `{{ 7*7 }}` in a ticket stays as it was typed.
"""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from passbar.core import limits
from passbar.core.errors import InputError
from passbar.core.text import NOT_JSON, excerpt, json_text, number_text, parse_json
from passbar.core.yamlfile import parse_yaml
from passbar.scripting.errors import TemplateError

Vars = Mapping[str, Any]

_PLAIN_TAG = re.compile(r"\{\{\s*(?!(?:true|false|null|none|True|False|None)\b)([A-Za-z_]\w*)\s*\}\}")
_REFERENCE = re.compile(r"\{\{\s*([A-Za-z_]\w*)((?:\.\w+|\[\d+\])*(?:\s*\|\s*\w+)*)\s*\}\}")
RAW_BLOCK = r"\{%-?\s*(?:raw|verbatim)\s*-?%\}.*?\{%-?\s*end(?:raw|verbatim)\s*-?%\}"
_LOGIC = r"\{%.*?%\}|\{#.*?#\}"
_TAG_OR_QUOTE = re.compile(
    rf'\{{\{{(?P<open>-?)(?P<expression>.*?)(?P<close>-?)\}}\}}|{RAW_BLOCK}|{_LOGIC}|\\["\\]|"', re.DOTALL
)
# For each escaping filter, the signs that the author of a tag has seen to its escaping.
_ESCAPED_BY_HAND = {"inside_json_string": r"\\\\|\|\s*dump\b.*(\||\.slice)", "held_back": r"\|\s*(dump|indent|tojson)"}
# How a value travels through the YAML parser: as hex between two private-use characters.
HELD_TEXT = "\ue000{}\ue001"
_HELD = re.compile(HELD_TEXT.format("((?:[0-9a-f]{2})*)"))

# The filters of the suite that is loaded. `set_added_filters` changes them.
added_filters: dict[str, Callable[..., Any]] = {}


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


def _joined(pieces: list[str]) -> str:
    """Measured first, since one long value may be named many times."""
    if sum(map(len, pieces)) > limits.VARIABLE_CHARS:
        raise TemplateError(f"the filled-in text grows past the limit of {limits.VARIABLE_CHARS // limits.MB} MB")
    # One value alone is returned as it is, not copied.
    return "".join(filter(None, pieces))


def _with_references(text: str, fill: Callable[[re.Match[str]], str]) -> str:
    pieces: list[str] = []
    end = 0
    for reference in _REFERENCE.finditer(text):
        pieces += text[end : reference.start()], fill(reference)
        end = reference.end()
    return _joined([*pieces, text[end:]])


@lru_cache(maxsize=4096)
def _compile(template: str) -> tuple[Callable[[Vars], str], frozenset[str]]:
    parts = _PLAIN_TAG.split(template)
    if any(map(is_template, parts[::2])):
        from passbar.scripting.nunjucks import compile_template

        return compile_template(template)

    # Most templates only name variables, and need not pay for loading the template engine.
    def fill(variables: Vars) -> str:
        return _joined([show(variables.get(part)) if index % 2 else part for index, part in enumerate(parts)])

    return fill, frozenset(parts[1::2])


def set_added_filters(filters: Mapping[str, Callable[..., Any]]) -> None:
    added_filters.clear()
    added_filters.update(filters)
    _compile.cache_clear()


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
def json_document(template: str) -> Any:
    """The object or list that the text spells, or None. It is shared, so do not change it."""
    document = parse_json(template) if template.lstrip()[:1] in ("{", "[") else NOT_JSON
    return None if document is NOT_JSON else document


def render_prompt(template: str, variables: Vars) -> str:
    """A prompt that is JSON has each of its strings rendered, so quotes and newlines in variables are safe."""
    if (document := json_document(template)) is not None:
        return json_text(render_strings(document, variables), indent=2)
    shape = _shape(template)
    if shape.startswith("- role:"):
        return _render_yaml_messages(template, variables)
    if re.match(r'(\[\s*)?\{\s*"|\[\s*\{\{.*"role"', shape, re.DOTALL) and shape.endswith(("]", "}")):
        text = render_json_text(template, variables)
        if parse_json(text) is not NOT_JSON:
            return text
        # Sent as it is, the whole list would reach the model as one user message.
        if shape[0] == "[" and '"role"' in shape:
            raise TemplateError(f"the messages are not valid JSON once filled in: {excerpt(text, 300)}")
    return render(template, variables)


@lru_cache(maxsize=256)
def _shape(template: str) -> str:
    return re.sub(_LOGIC, "", template, flags=re.DOTALL).strip()


def _render_yaml_messages(template: str, variables: Vars) -> str:
    """The YAML is parsed before values are put in it, so that none can add a message or break a line's syntax."""

    def restore(text: str) -> str:
        return _HELD.sub(lambda held: bytes.fromhex(held[1]).decode(), text)

    try:
        messages = parse_yaml(render(escaping(template, "held_back"), variables), "")
    except InputError as error:
        raise TemplateError(f"the messages could not be read once filled in: {error}") from None
    return json_text(map_strings(messages, restore), indent=2)


def variables_of_prompt(template: str) -> frozenset[str]:
    names: set[str] = set()
    document = json_document(template)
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
        by_hand = _ESCAPED_BY_HAND.get(filter_name, r"\|\s*(urlencode|dump|safe)")
        if not expression or (only_in_quotes and not in_quotes) or re.search(by_hand, expression):
            return match[0]
        return f"{{{{{match['open']} ({expression}) | {filter_name} {match['close']}}}}}"

    return _TAG_OR_QUOTE.sub(rewrite, template)


def render_json_text(template: str, variables: Vars) -> str:
    """Render text that is meant to be JSON, whether or not it parses before its tags are filled."""
    if (document := json_document(template)) is not None:
        return json_text(render_strings(document, variables))
    return render(escaping(template, "inside_json_string", only_in_quotes=True), variables)


def fill_data(text: str, variables: Vars) -> str:
    """Text that is data, with only its references to defined variables filled in."""
    if "{{" not in text:
        return text
    return _with_references(text, lambda match: _filled(match, variables) if match[1] in variables else match[0])


def _filled(reference: re.Match[str], variables: Vars) -> str:
    try:
        return render(reference[0], variables)
    except TemplateError:
        return reference[0]


class _Resolver:
    """Not two nested functions: they would refer to each other, and leave each case to the garbage collector."""

    def __init__(self, written: Vars, verbatim: Vars) -> None:
        self._written, self.resolved = written, dict(verbatim)
        self._resolving: set[str] = set()

    def _fill(self, match: re.Match[str]) -> str:
        name = match[1]
        if name in self._resolving or (name not in self._written and name not in self.resolved):
            return match[0]
        return _filled(match, {name: self.resolve(name)})

    def resolve(self, name: str) -> Any:
        if name not in self.resolved:
            value = self._written[name]
            if isinstance(value, str):
                value = value.removesuffix("\n")
                if "{{" in value:
                    self._resolving.add(name)
                    value = _with_references(value, self._fill)
                    self._resolving.discard(name)
            self.resolved[name] = value
        return self.resolved[name]


def resolve_variables(written: Vars, verbatim: Vars | None = None) -> dict[str, Any]:
    """A case's variables with their references to each other filled in.

    `verbatim` variables, such as a model's earlier output, can be referred to but are never searched for references.
    """
    resolver = _Resolver(written, verbatim or {})
    try:
        return {name: resolver.resolve(name) for name in written} | resolver.resolved
    except RecursionError:
        raise TemplateError("variables refer to each other in too long a chain") from None
