"""Jinja2, sandboxed and adapted to behave as Nunjucks does."""

from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote

from jinja2 import ChainableUndefined, TemplateSyntaxError, Undefined, meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from passbar.core.text import json_text
from passbar.scripting.errors import TemplateError
from passbar.scripting.templates import show


class _Nunjucks(ImmutableSandboxedEnvironment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        # In JavaScript `order.items` is the field, never Python's method of that name.
        if isinstance(obj, Mapping):
            return obj[attribute] if attribute in obj else self.undefined(obj=obj, name=attribute)
        if attribute == "length" and isinstance(obj, str | list):
            return len(obj)
        return super().getattr(obj, attribute)


def _dump(value: Any, indent: int = 0) -> str:
    return "" if isinstance(value, Undefined) else json_text(value, indent)


_environment = _Nunjucks(undefined=ChainableUndefined, finalize=show, keep_trailing_newline=True)
_environment.globals["null"] = None
_environment.filters.update(
    dump=_dump,
    inside_json_string=lambda value: json_text(show(value))[1:-1],
    urlencode=lambda value: quote(show(value), safe="!'()*"),
)


def compile_template(source: str) -> tuple[Callable[[Mapping[str, Any]], str], frozenset[str]]:
    """A function that renders the template, and the variables that it reads."""
    try:
        tree = _environment.parse(source)
        names = frozenset(meta.find_undeclared_variables(tree))
        template = _environment.from_string(tree)
    except TemplateSyntaxError as error:
        advice = "Wrap text that only looks like a tag in {% raw %}...{% endraw %}."
        raise TemplateError(
            f"the template is not valid: {str(error.message).rstrip('.')}. {advice}", error.lineno
        ) from None

    def fill(variables: Mapping[str, Any]) -> str:
        try:
            return template.render(variables)
        except Exception as error:
            raise TemplateError(f"the template could not be filled in: {error}") from None

    return fill, names
