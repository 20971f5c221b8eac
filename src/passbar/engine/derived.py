"""Derived metrics: arithmetic, comparisons and `?:` over a column's summed metrics."""

import math
import operator
import re
from collections.abc import Callable, Mapping, Sequence

from passbar.core.errors import PassbarError
from passbar.core.plan import DerivedMetric

Evaluate = Callable[[Mapping[str, float]], float]

COUNT = "__count"
LONGEST_FORMULA_TOKENS = 400
_TOKEN = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[^\W\d]\w*|[<>=!]=|\S")
_NUMBER = re.compile(r"\.?\d")
_SIGN_BINDS = 4
# How tightly each operator binds, and what it does.
_OPERATORS: dict[str, tuple[int, Callable[[float, float], float]]] = {
    "==": (1, operator.eq), "!=": (1, operator.ne),
    "<": (1, operator.lt), "<=": (1, operator.le), ">": (1, operator.gt), ">=": (1, operator.ge),
    "+": (2, operator.add), "-": (2, operator.sub),
    "*": (3, operator.mul), "/": (3, operator.truediv), "%": (3, operator.mod),
    "^": (5, math.pow),
}  # fmt: skip


class Formula:
    """Raises PassbarError for text that is not a formula."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens: list[str] = _TOKEN.findall(text)[::-1]
        self.names: set[str] = set()
        if len(self._tokens) > LONGEST_FORMULA_TOKENS:
            raise PassbarError(f"this formula is over the limit of {LONGEST_FORMULA_TOKENS} terms and operators.")
        try:
            self.evaluate = self._conditional()
        except RecursionError:
            raise self._refuse("it is nested too deeply") from None
        self._expect("")

    def _refuse(self, trouble: str) -> PassbarError:
        return PassbarError(
            f'the formula "{self._text}" cannot be read: {trouble}. '
            "Use metric names, numbers, + - * / ^, comparisons and a ? b : c."
        )

    def _peek(self) -> str:
        return self._tokens[-1] if self._tokens else ""

    def _take(self) -> str:
        return self._tokens.pop() if self._tokens else ""

    def _expect(self, wanted: str) -> None:
        if (token := self._take()) != wanted:
            raise self._refuse(f'"{token}" is out of place' if token else f'"{wanted}" is missing')

    def _conditional(self) -> Evaluate:
        condition = self._binding(0)
        if self._peek() != "?":
            return condition
        self._take()
        then = self._conditional()
        self._expect(":")
        otherwise = self._conditional()
        return lambda values: then(values) if condition(values) else otherwise(values)

    def _binding(self, tighter_than: int) -> Evaluate:
        left = self._operand()
        while self._peek() in _OPERATORS and _OPERATORS[self._peek()][0] > tighter_than:
            binds, apply = _OPERATORS[symbol := self._take()]
            left = _applied(apply, left, self._binding(binds - (symbol == "^")))
        return left

    def _operand(self) -> Evaluate:
        token = self._take()
        if token in ("-", "+"):
            return _applied(_OPERATORS[token][1], lambda _: 0, self._binding(_SIGN_BINDS))
        if token == "(":
            inner = self._conditional()
            self._expect(")")
            return inner
        if _NUMBER.match(token):
            return lambda _: float(token)
        if not token.isidentifier():
            raise self._refuse(f'"{token}" is out of place' if token else "it ends too early")
        if self._peek() == "(":
            raise self._refuse(f"functions such as {token}() are not supported")
        self.names.add(token)
        # A metric that no cell reported has a sum of 0.
        return lambda values: values.get(token, 0)


def _applied(apply: Callable[[float, float], float], left: Evaluate, right: Evaluate) -> Evaluate:
    return lambda values: float(apply(left(values), right(values)))


def derive(metrics: Sequence[DerivedMetric], sums: Mapping[str, float], cells: int) -> dict[str, float | None]:
    """Each formula may use those before it. One with no value, as after a division by zero, gives None."""
    values = {**sums, COUNT: float(cells)}
    for metric in metrics:
        try:
            values[metric.name] = Formula(metric.formula).evaluate(values)
        except (ArithmeticError, ValueError):
            values[metric.name] = math.nan
    return {one.name: values[one.name] if math.isfinite(values[one.name]) else None for one in metrics}
