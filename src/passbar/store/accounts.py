"""Users, tokens, sessions, attempts to sign in, and the record of what was done."""

from functools import lru_cache
from typing import Any

from peewee import SQL, AutoField, Database, DoubleField, Model, TextField

from passbar.store.database import Store


class Users(Model):
    name = TextField(primary_key=True)
    role = TextField()
    # JSON: a list of names, or null for every project.
    projects = TextField()
    created_at = DoubleField()
    used_at = DoubleField(null=True)
    password_hash = TextField()


class Sessions(Model):
    secret_hash = TextField(primary_key=True)
    user_name = TextField()
    expires_at = DoubleField()


class Tokens(Model):
    name = TextField(primary_key=True)
    role = TextField()
    projects = TextField()
    created_at = DoubleField()
    used_at = DoubleField(null=True)
    secret_hash = TextField()


class Attempts(Model):
    """Those that failed, or are being checked. Names are hashed, since people type passwords in the wrong box."""

    name_hash = TextField()
    address = TextField()
    at = DoubleField()

    class Meta:
        table_name = "sign_in_attempts"
        primary_key = False


class Activity(Model):
    """Append-only."""

    id = AutoField()
    at = DoubleField()
    who = TextField()
    action = TextField()
    what = TextField()
    address = TextField()


def _accounts(table: Any, *more: Any) -> Any:
    return table.select(table.name, table.role, table.projects, table.created_at, table.used_at, *more)


@lru_cache(maxsize=4)
def _statements(db: Database) -> dict[str, str]:
    """Built once, because every request runs one, and peewee takes longer to build it than the database to answer."""
    given = SQL(db.param)
    of_session = _accounts(Users).join(Sessions, on=Sessions.user_name == Users.name)
    queries = {
        "any": Users.select(Users.name),
        "token": _accounts(Tokens).where(Tokens.secret_hash == given),
        "session": of_session.where(Sessions.secret_hash == given, Sessions.expires_at > given),
    }
    return {name: db.get_sql_context().sql(query).query()[0] + " LIMIT 1" for name, query in queries.items()}


def _first(store: Store, statement: str, *values: Any) -> Any:
    return next(iter(store.db.execute_sql(_statements(store.db)[statement], values).fetchall()), None)


def has_users(store: Store) -> bool:
    return _first(store, "any") is not None


def token_row(store: Store, secret_hash: str) -> Any:
    return _first(store, "token", secret_hash)


def session_row(store: Store, secret_hash: str, now: float) -> Any:
    return _first(store, "session", secret_hash, now)


def account_rows(store: Store, table: type[Users | Tokens]) -> list[Any]:
    """(name, role, projects, created at, used at), by name."""
    return store.rows(_accounts(table).order_by(table.name))


def update_account(store: Store, table: type[Users | Tokens], name: str, **fields: Any) -> None:
    store.execute(table.update(**fields).where(table.name == name))


def delete_account(store: Store, table: type[Users | Tokens], name: str) -> None:
    store.execute(table.delete().where(table.name == name))


def password_hash_of(store: Store, name: str) -> str | None:
    return next((found for (found,) in store.rows(Users.select(Users.password_hash).where(Users.name == name))), None)


def save_session(store: Store, secret_hash: str, name: str, now: float, expires_at: float) -> None:
    with store.transaction():
        store.execute(Sessions.delete().where(Sessions.expires_at <= now))
        store.insert(Sessions, [(secret_hash, name, expires_at)])
        update_account(store, Users, name, used_at=now)


def delete_session(store: Store, secret_hash: str) -> None:
    store.execute(Sessions.delete().where(Sessions.secret_hash == secret_hash))


def delete_sessions_of(store: Store, name: str) -> None:
    store.execute(Sessions.delete().where(Sessions.user_name == name))


def attempt_rows(store: Store, name_hash: str, address: str, since: float) -> list[tuple[str, str, float]]:
    """Attempts on this name or from this address, oldest first."""
    either = (Attempts.name_hash == name_hash) | (Attempts.address == address)
    query = Attempts.select(Attempts.name_hash, Attempts.address, Attempts.at)
    return store.rows(query.where(either, Attempts.at > since).order_by(Attempts.at))


def save_attempt(store: Store, name_hash: str, address: str, at: float, forget_before: float) -> None:
    with store.transaction():
        store.execute(Attempts.delete().where(Attempts.at <= forget_before))
        store.insert(Attempts, [(name_hash, address, at)])


def delete_attempts(store: Store, name_hash: str, address: str | None = None) -> None:
    query = Attempts.delete().where(Attempts.name_hash == name_hash)
    store.execute(query if address is None else query.where(Attempts.address == address))


def activity_rows(store: Store, who: str, action: str, before: int | None, limit: int | None) -> list[Any]:
    """Newest first. An empty `who` or `action` is any."""
    query = Activity.select().order_by(Activity.id.desc()).limit(limit)
    for field, wanted in ((Activity.who, who), (Activity.action, action)):
        query = query.where(field.in_([wanted, wanted.lower()])) if wanted else query
    return store.rows(query if before is None else query.where(Activity.id < before))
