"""The strings, patterns, numbers and operations that a script mentions."""

import ast
import re
import textwrap
from dataclasses import dataclass, field

_JS_TOKEN = re.compile(
    r"""(?P<comment>//[^\n]*|/\*.*?\*/)
    | (?P<string>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`)
    | (?P<number>\d[\d_]*(?:\.\d+)?(?:e\d+)?) | (?P<name>[A-Za-z_$][\w$]*) | (?P<mark>=>|\S)""",
    re.VERBOSE | re.DOTALL,
)
_JS_REGEX = re.compile(r"/((?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\\n])+)/([a-z]*)")
_JS_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
_JS_CONTROLS = {"n": "\n", "t": "\t", "r": "\r", "b": "\b"}
_RESULT_KEYS = ("pass", "pass_", "score", "reason")

# Operations whose effect follows from the strings and numbers in the code, so that probing can cover every case.
_PLAIN_NAMES = """
includes startsWith endsWith indexOf search test match length size split trim trimEnd trimStart toLowerCase toUpperCase
RegExp Boolean String some every filter forEach if for return catch function exports
len lower upper casefold strip rstrip lstrip startswith endswith find count splitlines findall fullmatch compile
any all sum bool str isinstance I IGNORECASE S DOTALL M MULTILINE
"""
_PLAIN_OPERATIONS = frozenset(_PLAIN_NAMES.split())
_TAKES_APART = frozenset({"split", "splitlines", "match", "findall", "count"})


@dataclass
class Mentions:
    strings: list[str] = field(default_factory=list)
    # Each regular expression, with its flags.
    patterns: list[tuple[str, str]] = field(default_factory=list)
    numbers: list[float] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    operations: set[str] = field(default_factory=set)
    loops: bool = False
    # Arithmetic, indexing or text that is built at run time.
    computes: bool = False

    @property
    def counts_its_strings(self) -> bool:
        """Whether its loop runs over words of its own, so that each subset of them can be tried."""
        return self.loops and len(self.strings) > 1 and not self.patterns and not self.operations & _TAKES_APART

    @property
    def plain(self) -> bool:
        counts_in_a_loop = self.loops and not self.counts_its_strings and any(number > 1 for number in self.numbers)
        return self.operations <= _PLAIN_OPERATIONS and not self.computes and not counts_in_a_loop


def _js_string(token: str) -> str:
    def unescape(match: re.Match[str]) -> str:
        code = int(match[1][1:], 16) if len(match[1]) > 1 else None
        return _JS_CONTROLS.get(match[1], match[1]) if code is None else "?" if 0xD800 <= code < 0xE000 else chr(code)

    return _JS_ESCAPE.sub(unescape, token[1:-1])


def read_javascript(code: str) -> Mentions:
    found, position = Mentions(), 0
    recent = ["", ""]
    after_value = False
    while token := _JS_TOKEN.search(code, position):
        kind, text, position = token.lastgroup, token[0], token.end()
        if kind == "comment":
            continue
        is_result = recent[1] == ":" and recent[0] in _RESULT_KEYS
        following = code[position : position + 20].lstrip()
        if text == "/" and not after_value and (regex := _JS_REGEX.match(code, token.start())):
            found.patterns.append((regex[1], regex[2]))
            kind, position = "regex", regex.end()
        elif kind == "string" and recent == ["RegExp", "("]:
            found.patterns.append((_js_string(text), "" if following.startswith(")") else "im"))
        elif kind == "string" and not is_result:
            found.strings.append(_js_string(text))
            found.computes |= "${" in text
        elif kind == "number" and not is_result:
            found.numbers.append(float(text))
        elif kind == "name":
            found.names.add(text)
            if recent[1] == "." or following.startswith("("):
                found.operations.add(text)
            found.loops |= text in ("for", "while", "some", "every") or (
                text == "filter" and not following.startswith("(Boolean")
            )
        elif kind == "mark":
            found.computes |= after_value and text in "+-*/%["
        after_value = (kind != "mark" and text not in ("return", "typeof", "of", "in")) or text in ")]"
        recent = [recent[1], text]
    return found


def read_python(code: str, function: str | None = None) -> Mentions:
    """With `function`, the other functions in the file are left out."""
    found = Mentions()
    try:
        body = ast.parse(textwrap.dedent(code).strip()).body
    except SyntaxError:
        return Mentions(computes=True)
    pending: list[ast.AST] = [node for node in body if not function or getattr(node, "name", function) == function]
    while pending:
        node = pending.pop(0)
        children = list(ast.iter_child_nodes(node))
        match node:
            case ast.Expr(ast.Constant(str())) if function:
                continue
            case ast.Dict(keys, values):
                pairs = zip(keys, values, strict=True)
                children = [value for key, value in pairs if getattr(key, "value", None) not in ("score", "reason")]
            case ast.Call(ast.Attribute(ast.Name("re")), [ast.Constant(str(pattern)) as first, *rest], keywords):
                flags = ast.dump(ast.Tuple([*rest[1:], *(keyword.value for keyword in keywords)], ast.Load()))
                found.patterns.append((pattern, "im" if flags.count("attr=") else ""))
                children.remove(first)
            case ast.Call(ast.Name(name)):
                found.operations.add(name)
            case ast.Attribute(_, name):
                found.operations.add(name)
            case ast.Name(name):
                found.names.add(name)
            case ast.Constant(str(text)):
                found.strings.append(text)
            case ast.Constant(int(number) | float(number)) if not isinstance(number, bool):
                found.numbers.append(number)
            case ast.For() | ast.While() | ast.comprehension():
                found.loops = True
            case ast.BinOp() | ast.Subscript() | ast.JoinedStr() | ast.AugAssign():
                found.computes = True
        pending[:0] = children
    return found


def read_code(code: str, language: str, function: str | None = None) -> Mentions:
    return read_python(code, function) if language == "python" else read_javascript(code)
