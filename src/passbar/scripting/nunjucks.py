"""Jinja2, sandboxed and adapted to behave as Nunjucks does. No other module knows how the two differ in syntax."""

import copy
import re
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from jinja2 import ChainableUndefined, TemplateSyntaxError, Undefined, meta, nodes, pass_context
from jinja2.parser import Parser
from jinja2.runtime import LoopContext
from jinja2.sandbox import SandboxedEnvironment, safe_range
from jinja2.utils import Cycler, Joiner, Namespace
from jinja2.visitor import NodeTransformer

from passbar.core import limits
from passbar.core.errors import did_you_mean
from passbar.scripting import js_values
from passbar.scripting.errors import TemplateError
from passbar.scripting.nunjucks_filters import FILTERS
from passbar.scripting.templates import RAW_BLOCK, added_filters, show

# Turns of loops and calls of macros, in one rendering.
MOST_STEPS = 1_000_000
_SHARED = "_shared"
_TAG = re.compile(rf"{RAW_BLOCK}|(\{{\{{.*?\}}\}}|\{{%.*?%\}})", re.DOTALL)
_STRING_OR_REGEX = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\br/((?:\\.|[^/\\\n])+)/([gimy]*)""")
_TAG_NAMES = {"elseif": "elif", "asyncEach": "for", "asyncAll": "for", "endeach": "endfor", "endall": "endfor"}


class _Budget(threading.local):
    steps = characters = 0

    def spend(self, steps: int, characters: int) -> None:
        self.steps += steps
        self.characters += characters
        if self.steps > MOST_STEPS:
            raise OverflowError(f"its loops and macros run past the limit of {MOST_STEPS:,} steps")
        if self.characters > limits.VARIABLE_CHARS:
            raise OverflowError(f"its text grows past the limit of {limits.VARIABLE_CHARS // limits.MB} MB")


_budget = _Budget()


def _counted(value: Any) -> Any:
    if isinstance(value, str):
        _budget.spend(0, len(value))
    return value


def _loop_items(value: Any, in_pairs: bool, text_per_turn: int) -> list[Any]:
    items = (
        [] if js_values.is_nothing(value) else list(value.items() if in_pairs and isinstance(value, dict) else value)
    )
    _budget.spend(len(items), len(items) * text_per_turn)
    return items


class _Nunjucks(SandboxedEnvironment):
    intercepted_binops = frozenset(("+", "-", "*", "/", "//", "%", "**"))
    intercepted_unops = frozenset(("+", "-"))

    def getattr(self, obj: Any, attribute: Any) -> Any:
        if isinstance(obj, LoopContext | Namespace | Cycler):
            return super().getattr(obj, attribute)
        found = js_values.member(obj, attribute)
        return self.undefined(name=show(attribute)) if found is js_values.NOTHING else found

    def getitem(self, obj: Any, argument: Any) -> Any:
        return self.getattr(obj, argument)

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        return _bounded(js_values.calculate(operator, left, right))

    def call_unop(self, context: Any, operator: str, arg: Any) -> Any:
        return js_values.calculate(operator, 0, arg)

    def call(self, context: Any, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        _budget.spend(1, 0)
        return _bounded(super().call(context, function, *args, **kwargs))


def _bounded(value: Any) -> Any:
    """Text that is built up in a loop is not charged at each turn, only stopped at the limit."""
    if isinstance(value, str) and len(value) > limits.VARIABLE_CHARS:
        _budget.spend(0, len(value))
    return value


def _through(name: str, node: nodes.Expr, *arguments: nodes.Expr) -> nodes.Filter:
    return nodes.Filter(node, name, list(arguments), [], None, None, lineno=node.lineno)


class _Parser(Parser):
    def parse_statement(self) -> nodes.Node | list[nodes.Node]:
        return self._parse_switch() if self.stream.skip_if("name:switch") else super().parse_statement()

    def _parse_switch(self) -> list[nodes.Node]:
        """As a chain of ifs. A case with no body shares the next one's."""
        subject, ends = self.parse_expression(), ("name:case", "name:default", "name:endswitch")
        chain: list[nodes.Node] = []
        otherwise = chain
        test: nodes.Expr | None = None
        self.parse_statements(ends)
        while (tag := next(self.stream)).value == "case":
            matches = _through("_compare", copy.deepcopy(subject), nodes.Const("eq="), self.parse_expression())
            test = nodes.Or(test, matches, lineno=tag.lineno) if test else matches
            if body := self.parse_statements(ends):
                otherwise.append(branch := nodes.If(test, body, [], [], lineno=tag.lineno))
                otherwise, test = branch.else_, None
        if tag.value == "default":
            otherwise += self.parse_statements(ends[2:], drop_needle=True)
        return chain

    def parse_compare(self) -> nodes.Expr:
        """Adds === and !==, which reach here as == or != and then =."""
        left, stream = self.parse_math1(), self.stream
        while True:
            negated = stream.current.test("name:not") and stream.look().test("name:in") and stream.skip_if("name:not")
            if stream.skip_if("name:in"):
                how = "in"
            elif stream.current.type in ("eq", "ne", "lt", "lteq", "gt", "gteq"):
                how = next(stream).type + "=" * stream.skip_if("assign")
            else:
                return left
            left = _through("_compare", left, nodes.Const(how), self.parse_math1())
            left = nodes.Not(left, lineno=left.lineno) if negated else left


class _AsNunjucks(NodeTransformer):
    def __init__(self, shared: set[str]) -> None:
        self._shared = shared

    def visit(self, node: Any, *args: Any, **kwargs: Any) -> Any:
        if isinstance(node, nodes.Name) and node.name in self._shared:
            if node.ctx == "store":
                return nodes.NSRef(_SHARED, node.name, lineno=node.lineno)
            return nodes.Getattr(nodes.Name(_SHARED, "load"), node.name, "load", lineno=node.lineno)
        if isinstance(node, nodes.Filter) and node.name not in _environment.filters:
            hint = did_you_mean(node.name, _environment.filters) or " Add your own under nunjucksFilters."
            raise TemplateError(f'the template uses a filter "{node.name}" that does not exist.{hint}', node.lineno)
        if isinstance(node, nodes.Include | nodes.Import | nodes.FromImport | nodes.Extends):
            fix = 'Only a prompt can, as {% include "part.txt" %}. Elsewhere, put the file in a file:// variable.'
            raise TemplateError(f"this template cannot read another in this way. {fix}", node.lineno)
        if isinstance(node, nodes.Pair) and isinstance(node.key, nodes.Name):
            node.key = nodes.Const(node.key.name)
        self.generic_visit(node)
        if isinstance(node, nodes.If | nodes.CondExpr):
            node.test = _through("_truth", node.test)  # type: ignore[arg-type]
        elif isinstance(node, nodes.And | nodes.Or):
            node.left = _through("_truth", node.left)
        elif isinstance(node, nodes.Not):
            node.node = _through("_truth", node.node)
        elif isinstance(node, nodes.Concat):
            return _through("_concat", *node.nodes)
        elif isinstance(node, nodes.For):
            text = sum(len(data.data) for data in node.find_all(nodes.TemplateData))
            in_pairs = isinstance(node.target, nodes.Tuple)
            node.iter = _through("_loop_items", node.iter, nodes.Const(in_pairs), nodes.Const(text))  # type: ignore[arg-type]
        return node


def _set_across_loops(tree: nodes.Template) -> set[str]:
    """Names that a loop sets for the code around it, as in a running total. In Jinja2 it would set its own copy."""
    scopes: dict[str, set[int]] = defaultdict(set)
    parameters = {name.name for name in tree.find_all(nodes.Name) if name.ctx == "param"}

    def visit(node: nodes.Node, scope: nodes.Node) -> None:
        if isinstance(node, nodes.Assign | nodes.AssignBlock) and isinstance(node.target, nodes.Name):
            scopes[node.target.name].add(id(scope))
        elif isinstance(node, nodes.For):
            parameters.update(getattr(name, "name", "") for name in (node.target, *node.target.find_all(nodes.Name)))
        if not isinstance(node, nodes.Macro):
            for child in node.iter_child_nodes():
                visit(child, node if isinstance(node, nodes.For) else scope)

    visit(tree, tree)
    return {name for name, found in scopes.items() if len(found) > 1} - parameters


def _respelled(tag: re.Match[str]) -> str:
    """Tag names and regex literals that Jinja2's lexer does not know."""
    if not tag[1]:
        return re.sub(r"(\{%-?\s*(?:end)?)verbatim", r"\1raw", tag[0])
    text = re.sub(r"^(\{%-?\s*)(\w+)", lambda start: start[1] + _TAG_NAMES.get(start[2], start[2]), tag[0])
    return _STRING_OR_REGEX.sub(lambda found: f"_regex({found[1]!r}, {found[2]!r})" if found[1] else found[0], text)


def _listed(run: Callable[..., Iterator[Any]]) -> Callable[..., list[Any]]:
    """Jinja2's lazy filters give lists in Nunjucks, which can be printed, measured and indexed."""

    sized = run.__name__.endswith(("batch", "slice"))

    def listed(*args: Any, **kwargs: Any) -> list[Any]:
        # `batch` and `slice` make as many items as their number says.
        _budget.spend(sum(abs(size) for size in (*args, *kwargs.values()) if sized and isinstance(size, int)), 0)
        return list(run(*args, **kwargs))

    listed.__dict__.update(run.__dict__)
    return listed


_environment = _Nunjucks(
    undefined=ChainableUndefined, finalize=lambda value: _counted(show(value)), keep_trailing_newline=True
)
_environment.globals.pop("lipsum")
_environment.globals["joiner"] = lambda separator=",": Joiner(separator)
_environment.globals.update(null=None, _regex=js_values.Regex, range=lambda *ends: list(safe_range(*map(int, ends))))
_environment.tests.update(
    null=lambda value: value is None,
    truthy=lambda value: bool(js_values.with_truth(value)),
    falsy=lambda value: not js_values.with_truth(value),
    number=lambda value: isinstance(value, int | float) and not isinstance(value, bool),
)
_BUILT_IN = {
    **_environment.filters,
    **{
        name: _listed(_environment.filters[name])
        for name in ("batch", "map", "reject", "rejectattr", "select", "selectattr", "slice", "unique")
    },
    **FILTERS,
    "_compare": js_values.compare,
    "_concat": lambda *parts: _bounded("".join(map(show, parts))),
    "_loop_items": _loop_items,
    "_truth": js_values.with_truth,
}


def _added(name: str) -> Callable[..., Any]:
    # Taking the context stops Jinja2 from calling the user's code while it compiles.
    @pass_context
    def run(_: Any, *arguments: Any) -> Any:
        return added_filters[name](*(None if isinstance(item, Undefined) else item for item in arguments))

    return run


def compile_template(source: str) -> tuple[Callable[[Mapping[str, Any]], str], frozenset[str]]:
    """A function that renders the template, and the variables that it reads."""
    _environment.filters = _BUILT_IN | {name: _added(name) for name in added_filters}
    _budget.steps = _budget.characters = 0
    try:
        tree = _Parser(_environment, _TAG.sub(_respelled, source)).parse()
        shared = _set_across_loops(tree)
        tree = _AsNunjucks(shared).visit(tree).set_environment(_environment)
        names = frozenset(meta.find_undeclared_variables(tree) - {_SHARED})
        template = _environment.from_string(tree)
    except TemplateSyntaxError as error:
        advice = "Wrap text that only looks like a tag in {% raw %}...{% endraw %}."
        raise TemplateError(
            f"the template is not valid: {str(error.message).rstrip('.')}. {advice}", error.lineno
        ) from None
    except (RecursionError, SyntaxError, ValueError, MemoryError):
        raise TemplateError("the template is too deeply nested, or holds a number that is too long.") from None

    def fill(variables: Mapping[str, Any]) -> str:
        _budget.steps = _budget.characters = 0
        scope = {name: variables[name] for name in (*names, *shared) if name in variables}
        # A list that one rendering pushes to must be whole again for the next.
        scope = copy.deepcopy(scope) if "push" in source else scope
        if shared:
            scope[_SHARED] = Namespace(scope)
        try:
            return template.render(scope)
        except Exception as error:
            raise TemplateError(f"the template could not be filled in: {error}") from None

    return fill, names
