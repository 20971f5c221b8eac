"""Accounts, and what each role may do."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, Literal, Self

import msgspec
from msgspec import Struct

from passbar.core.errors import PassbarError, did_you_mean

# What a route needs. "anyone" is any account, and "account" is any person's, for their own pages.
# "list queues" is the one page that those who only read and those who only label both start from.
Access = Literal["public", "anyone", "account", "list queues", "read", "label", "edit", "ingest", "admin"]

USER_ROLES: dict[str, tuple[Access, ...]] = {
    "admin": ("account", "list queues", "read", "label", "edit", "ingest", "admin"),
    "editor": ("account", "list queues", "read", "label", "edit", "ingest"),
    "labeller": ("account", "list queues", "label"),
    "reader": ("account", "list queues", "read"),
}
TOKEN_ROLES: dict[str, tuple[Access, ...]] = {"ingest": ("ingest",), "reader": ("read",)}
# ASCII only, so that no name can be made to look like another.
_NAME = re.compile(r"[a-z0-9][a-z0-9._@+-]{0,99}")
_decode_projects = msgspec.json.Decoder(tuple[str, ...] | None).decode


class Account(Struct, frozen=True):
    """A user, or a token."""

    name: str
    role: str
    # None is every project.
    projects: tuple[str, ...] | None
    created_at: float
    # When a user last signed in, or roughly when a token was last used.
    used_at: float | None
    is_token: bool = False

    @classmethod
    def from_row(cls, row: Sequence[Any], is_token: bool = False) -> Self:
        name, role, projects, created_at, used_at = row
        return cls(name, role, _decode_projects(projects), created_at, used_at, is_token)

    def has(self, access: Access) -> bool:
        return access in ("public", "anyone", *(TOKEN_ROLES if self.is_token else USER_ROLES)[self.role])

    @property
    def who(self) -> str:
        return f"token {self.name}" if self.is_token else self.name

    @property
    def reach(self) -> str:
        return "all projects" if self.projects is None else ", ".join(self.projects)

    def __str__(self) -> str:
        return f"{self.name} ({self.role}; {self.reach})"


def plain_name(typed: str) -> str:
    """Names are the same in any letter case."""
    return typed.strip().lower()


def is_name(name: str) -> bool:
    return _NAME.fullmatch(name) is not None


def new_name(typed: str) -> str:
    if not is_name(name := plain_name(typed)):
        raise PassbarError("A name has up to 100 of a-z, 0-9 and . _ @ + -, and starts with a letter or a digit.")
    return name


def known_role(role: str, roles: Iterable[str]) -> str:
    if role not in roles:
        raise PassbarError(f'There is no role "{role}". The roles are {", ".join(roles)}.')
    return role


def project_limit(names: Iterable[str] | None) -> tuple[str, ...] | None:
    """A list of blanks is refused, so that an unset variable in a script never grants every project."""
    if names is None:
        return None
    if not (limit := tuple(sorted(set(filter(None, map(str.strip, names)))))):
        raise PassbarError("Name at least one project.")
    return limit


def named(accounts: Sequence[Account], typed: str, kind: str) -> Account:
    for account in accounts:
        if account.name == plain_name(typed):
            return account
    raise PassbarError(f'There is no {kind} "{typed}".{did_you_mean(typed, [one.name for one in accounts])}')
