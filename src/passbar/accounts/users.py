"""Adding, changing and removing users."""

import time
from collections.abc import Iterable

from msgspec.structs import replace

from passbar.accounts.activity import Actor, record
from passbar.accounts.hashing import hash_password, hash_secret
from passbar.accounts.roles import USER_ROLES, Account, known_role, named, new_name, project_limit
from passbar.core.errors import PassbarError
from passbar.store.accounts import (
    Users,
    account_rows,
    delete_account,
    delete_attempts,
    delete_sessions_of,
    update_account,
)
from passbar.store.database import Store, pack


def list_users(store: Store) -> list[Account]:
    return [Account.from_row(row) for row in account_rows(store, Users)]


def find_user(store: Store, name: str) -> Account:
    return named(list_users(store), name, "user")


def _with_rights(user: Account, role: str, projects: Iterable[str] | None) -> Account:
    if role == "admin" and projects is not None:
        raise PassbarError("An admin cannot be limited to some projects, since an admin can lift any limit.")
    return replace(user, role=known_role(role, USER_ROLES), projects=project_limit(projects))


def draft_user(store: Store, name: str, role: str, projects: Iterable[str] | None = None) -> Account:
    """The user that `add_user` would add, so that a mistake shows before anyone types a password."""
    user = _with_rights(Account(new_name(name), role, None, time.time(), None), role, projects)
    if any(other.name == user.name for other in list_users(store)):
        raise PassbarError(f'There is already a user "{user.name}".')
    return user


def add_user(
    store: Store, actor: Actor, name: str, password: str, role: str, projects: Iterable[str] | None = None
) -> Account:
    password_hash = hash_password(password)
    with store.transaction():
        user = draft_user(store, name, role, projects)
        store.insert(Users, [(user.name, user.role, pack(user.projects), user.created_at, None, password_hash)])
        record(store, actor, "changed", f"added user {user}")
    return user


def set_rights(store: Store, actor: Actor, name: str, role: str, projects: Iterable[str] | None) -> Account:
    """It holds from their next request."""
    with store.transaction():
        user = _with_rights(find_user(store, name), role, projects)
        update_account(store, Users, user.name, role=user.role, projects=pack(user.projects))
        record(store, actor, "changed", f"user {user}")
    return user


def set_password(store: Store, actor: Actor, name: str, password: str) -> None:
    """Signs them out everywhere, and lets someone who was locked out try at once."""
    password_hash = hash_password(password)
    with store.transaction():
        user = find_user(store, name)
        update_account(store, Users, user.name, password_hash=password_hash)
        delete_sessions_of(store, user.name)
        delete_attempts(store, hash_secret(user.name))
        record(store, actor, "changed", f"the password of {user.name}")


def remove_user(store: Store, actor: Actor, name: str) -> None:
    """Their labels stay."""
    with store.transaction():
        user = find_user(store, name)
        delete_sessions_of(store, user.name)
        delete_account(store, Users, user.name)
        record(store, actor, "deleted", f"user {user.name}")
