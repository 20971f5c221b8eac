"""Tokens, with which programs send traces and runs, or read."""

import time
from collections.abc import Iterable

from passbar.accounts.activity import Actor, record
from passbar.accounts.hashing import hash_secret, new_secret
from passbar.accounts.roles import TOKEN_ROLES, Account, known_role, named, new_name, project_limit
from passbar.core.errors import PassbarError
from passbar.store.accounts import Tokens, account_rows, delete_account, token_row, update_account
from passbar.store.database import Store, pack

# Lets a secret scanner know one.
PREFIX = "pbt_"
# Noting every use would put a write before every batch of spans.
NOTE_USE_EVERY_SECONDS = 3600


def list_tokens(store: Store) -> list[Account]:
    return [Account.from_row(row, is_token=True) for row in account_rows(store, Tokens)]


def create_token(
    store: Store, actor: Actor, name: str, role: str = "ingest", projects: Iterable[str] | None = None
) -> tuple[Account, str]:
    """The token and its secret, which is not stored."""
    token = Account(new_name(name), known_role(role, TOKEN_ROLES), project_limit(projects), time.time(), None, True)
    secret = PREFIX + new_secret()
    with store.transaction():
        if any(other.name == token.name for other in list_tokens(store)):
            raise PassbarError(f'There is already a token "{token.name}". Revoke it, or choose another name.')
        store.insert(Tokens, [(token.name, role, pack(token.projects), token.created_at, None, hash_secret(secret))])
        record(store, actor, "changed", f"created token {token}")
    return token, secret


def revoke_token(store: Store, actor: Actor, name: str) -> None:
    with store.transaction():
        token = named(list_tokens(store), name, "token")
        delete_account(store, Tokens, token.name)
        record(store, actor, "deleted", f"token {token.name}")


def token_with(store: Store, secret: str) -> Account | None:
    if (row := token_row(store, hash_secret(secret))) is None:
        return None
    token, now = Account.from_row(row, is_token=True), time.time()
    if now - (token.used_at or 0) > NOTE_USE_EVERY_SECONDS:
        update_account(store, Tokens, token.name, used_at=now)
    return token
