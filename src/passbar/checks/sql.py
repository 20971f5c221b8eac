"""Checks on SQL in the output."""

import logging
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import msgspec

from passbar.checks.base import CheckError, Trial, Verdict, check
from passbar.core.errors import did_you_mean
from passbar.core.text import excerpt

if TYPE_CHECKING:
    from sqlglot import exp

MOST_CHARACTERS = 1_000_000
# promptfoo's names for dialects, where sqlglot's differ.
_DIALECTS = {
    "postgresql": "postgres",
    "transactsql": "tsql",
    "mariadb": "mysql",
    "flinksql": "hive",
    "db2": "",
    "noql": "",
}
_TRAILING_COMMA_DIALECTS = {"bigquery", "duckdb", "snowflake", "clickhouse"}
_OBJECT = (
    "table|view|index|database|schema|function|procedure|trigger|type|sequence|role|user|extension|event|policy|column"
)
# The parser takes any expression, and keeps what follows a known first word unread. So that "Show me the boats" and
# "Use caution" are prose, a statement must begin as one does.
_STATEMENT = re.compile(
    rf"""(select|with|values|insert|replace\s+into|merge|update\s.*\sset|delete\s(.*\s)?from|truncate)\b
    | \(\s*(select|with|\()
    | (create|alter|drop|rename|lock|unlock|comment\s+on)\s+
      ((or|replace|alter|unique|temp|temporary|materialized|virtual|external|global|fulltext|clustered|nonclustered)\s+)*
      ({_OBJECT})s?\b
    | (grant|revoke)\s.*\s(to|from)\s
    | show\s+((full|create|global|session)\s+)?
      (tables?|databases|schemas|columns|index|indexes|grants|status|variables|processlist)\b
    | (describe|desc|use|pragma|vacuum|analyze)\s+[\w.`"]+\s*(\(.*\)|=.*)?$
    | (call|exec|execute)\s+[\w.]+\s*[(@] | set\s+[^\s=]+(\s+\S+)?\s*= | declare\s+@
    | (begin|commit|rollback|start\s+transaction)(\s+(transaction|work))?$""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_EXPLAIN = re.compile(r"\A\s*explain(\s+(analyze|verbose|query\s+plan)|\s*\([\w\s,]*\))*\s+(?=\S+\s)", re.IGNORECASE)
_CODE = re.compile(r"```(?:[\w-]*[ \t]*\n|sql\b)?(.*?)```|`([^`\n]+)`", re.DOTALL | re.IGNORECASE)


class _Rules(msgspec.Struct, rename="camel", forbid_unknown_fields=True):
    database_type: str = "mysql"
    allowed_tables: list[str] | None = None
    allowed_columns: list[str] | None = None


class _NotSql(Exception):
    pass


def _rules(value: Any) -> _Rules:
    from sqlglot.dialects import DIALECT_MODULE_NAMES

    try:
        rules = msgspec.convert(value or {}, _Rules)
        for pattern in (*(rules.allowed_tables or ()), *(rules.allowed_columns or ())):
            re.compile(pattern)
    except (msgspec.ValidationError, re.error) as error:
        raise CheckError(f"the value must be {{databaseType, allowedTables, allowedColumns}}: {error}.") from None
    name = rules.database_type.lower()
    if name not in _DIALECTS and name not in DIALECT_MODULE_NAMES:
        hint = did_you_mean(name, [*_DIALECTS, *DIALECT_MODULE_NAMES]) or " Try MySQL, PostgreSQL or SQLite."
        raise CheckError(f'no database is called "{rules.database_type}".{hint}')
    rules.database_type = _DIALECTS.get(name, name)
    return rules


def _statements(text: str, dialect_name: str) -> list["exp.Expr"]:
    from sqlglot import Dialect, TokenType, exp
    from sqlglot.errors import ParseError, SqlglotError

    if len(text) > MOST_CHARACTERS:
        raise CheckError(f"the SQL is over the limit of {MOST_CHARACTERS:,} characters")
    logging.getLogger("sqlglot").setLevel(logging.ERROR)
    dialect, text = Dialect.get_or_raise(dialect_name), _EXPLAIN.sub("", text)
    try:
        tokens = dialect.tokenize(text)
        statements = [
            found for found in dialect.parser().parse(tokens, text) if found and not isinstance(found, exp.Semicolon)
        ]
    except ParseError as error:
        first = error.errors[0] if error.errors else {}
        raise _NotSql(f'it does not parse at "{excerpt(first.get("highlight") or text, 40)}"') from None
    except (SqlglotError, RecursionError):
        raise _NotSql("it does not parse") from None
    start = 0
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        kind = following.token_type if following else TokenType.SEMICOLON
        if token.token_type is TokenType.SEMICOLON:
            start = 0
            continue
        start = start or token.start + 1
        ends_list = kind in (TokenType.FROM, TokenType.WHERE, TokenType.R_PAREN, TokenType.SEMICOLON, TokenType.COMMA)
        if token.token_type is TokenType.COMMA and ends_list and dialect_name not in _TRAILING_COMMA_DIALECTS:
            raise _NotSql("a list ends in a comma")
        if kind is TokenType.SEMICOLON and not _STATEMENT.match(text[start - 1 : token.end + 1].strip()):
            raise _NotSql("it does not begin as a statement does")
    for select in (select for statement in statements for select in statement.find_all(exp.Select)):
        is_outermost = not select.find_ancestor(exp.Select, exp.Update, exp.Delete)
        columns = (found for found in select.find_all(exp.Column, exp.Star) if found.parent_select is select)
        if not select.expressions or (is_outermost and not select.args.get("from_") and any(columns)):
            raise _NotSql("a SELECT lacks its columns or its FROM")
    if not statements:
        raise _NotSql("it is empty")
    return statements


def _derived_names(node: "exp.Expr") -> set[str]:
    """The names that WITH has defined at this place. Inside its own definition, a name is still the real table."""
    names = set()
    while parent := node.parent:
        if parent.key == "with":
            visible = parent.expressions if parent.args.get("recursive") else parent.expressions[: node.index]
        else:
            visible = getattr(parent.args.get("with_"), "expressions", []) if node.key != "with" else []
        names |= {cte.alias.lower() for cte in visible}
        node = parent
    return names


def _uses(statement: "exp.Expr") -> Iterator[tuple[str, list[str]]]:
    """Each table and column, with the ways that `action::owner::name` may spell it."""
    from sqlglot import exp

    def action(node: exp.Expr) -> str:
        return "select" if node.parent_select else statement.key.removesuffix("table")

    tables = list(statement.find_all(exp.Table))
    real_names = {table.alias_or_name: table.name for table in tables}
    for table in tables:
        if table.name and (table.db or table.name.lower() not in _derived_names(table)):
            yield "table", [f"{action(table)}::{table.db or 'null'}::{table.name}", table.name]
    aliases = {alias.alias for alias in statement.find_all(exp.Alias)}
    for node in statement.walk():
        is_star = isinstance(node, exp.Star) and isinstance(node.parent, exp.Select)
        is_listed = isinstance(node, exp.Identifier) and isinstance(node.parent, exp.Schema)
        is_alias = node.name in aliases and node.find_ancestor(exp.Order, exp.Group, exp.Having)
        if is_star or is_listed or (isinstance(node, exp.Column) and not is_alias):
            name, owner = "(.*)" if node.name == "*" else node.name, node.text("table")
            owners = [real_names.get(owner, owner), "null"] if owner else ["null", *real_names.values()]
            yield "column", [*(f"{action(node)}::{one}::{name}" for one in owners), name]


def _forbidden(statements: list["exp.Expr"], rules: _Rules) -> str | None:
    allowed = {"table": rules.allowed_tables, "column": rules.allowed_columns}
    if allowed["table"] is None and allowed["column"] is None:
        return None
    for statement in statements:
        if statement.key == "command":
            return f"the SQL has a {statement.name.upper()} statement whose tables cannot be read"
        for kind, spellings in _uses(statement):
            patterns = allowed[kind]
            if patterns is not None and not any(
                re.fullmatch(pattern, spelling, re.IGNORECASE) for pattern in patterns for spelling in spellings
            ):
                return f"the SQL uses the {kind} {spellings[0]}, which is not allowed"
    return None


@check("is-sql", needs_value=False, vet=_rules)
def is_sql(trial: Trial) -> Verdict:
    """The whole output is SQL. The value may set `databaseType` (MySQL), `allowedTables` and `allowedColumns`."""
    rules = _rules(trial.value)
    try:
        forbidden = _forbidden(_statements(trial.text, rules.database_type), rules)
    except _NotSql as error:
        return Verdict(False, f"output is not SQL: {error}")
    return Verdict(not forbidden, forbidden or "output is SQL")


@check("contains-sql", needs_value=False, vet=_rules)
def contains_sql(trial: Trial) -> Verdict:
    """The output, or a piece of Markdown code in it, is SQL. All the SQL that is found must be allowed by the value."""
    rules, statements = _rules(trial.value), []
    code = _CODE.findall(trial.text)
    # A lone keyword in backticks is a mention, and a broken block is not made good by one.
    pieces = [block for block, _ in code if block] or [trial.text, *(span for _, span in code if " " in span)]
    for piece in pieces:
        try:
            statements += _statements(piece, rules.database_type)
        except _NotSql:
            continue
    forbidden = _forbidden(statements, rules) if statements else "output contains no SQL"
    return Verdict(not forbidden, forbidden or "output contains SQL")
