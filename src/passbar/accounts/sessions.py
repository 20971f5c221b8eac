"""Signing in and out. Sessions and failed attempts are in the store, so every server process sees the same ones."""

import hmac
import math
import time

from passbar.accounts.activity import Actor, record
from passbar.accounts.hashing import hash_secret, is_password, new_secret
from passbar.accounts.roles import Account, is_name, plain_name
from passbar.core.errors import PassbarError
from passbar.core.text import plural
from passbar.store.accounts import (
    attempt_rows,
    delete_attempts,
    delete_session,
    password_hash_of,
    save_attempt,
    save_session,
    session_row,
)
from passbar.store.database import Store

SESSION_SECONDS = 7 * 86400
WINDOW_SECONDS = 15 * 60
# Failures allowed in the window. The tightest is on both together, so that one stranger cannot lock a person out.
PER_NAME_AND_ADDRESS = 5
PER_ADDRESS = 50
PER_NAME = 100


class WrongPassword(PassbarError):
    def __init__(self) -> None:
        super().__init__("The name or the password is wrong.")


class Throttled(PassbarError):
    def __init__(self, seconds: float) -> None:
        self.seconds = math.ceil(seconds)
        super().__init__(f"Too many failed attempts. Try again in {plural(math.ceil(seconds / 60), 'minute')}.")


def _require_room(store: Store, name_hash: str, address: str) -> None:
    since = time.time() - WINDOW_SECONDS
    rows = attempt_rows(store, name_hash, address, since)
    for most, times in (
        (PER_NAME_AND_ADDRESS, [at for name, origin, at in rows if (name, origin) == (name_hash, address)]),
        (PER_ADDRESS, [at for _, origin, at in rows if origin == address]),
        (PER_NAME, [at for name, _, at in rows if name == name_hash]),
    ):
        if len(times) >= most:
            raise Throttled(times[-most] - since)


def check_password(store: Store, actor: Actor, password: str) -> str:
    """Returns the stored hash that it matched."""
    name_hash, now = hash_secret(actor.who), time.time()
    # Counted before it is checked, and under the lock, or attempts that arrive together would all get a turn.
    with store.transaction():
        _require_room(store, name_hash, actor.address)
        save_attempt(store, name_hash, actor.address, now, now - WINDOW_SECONDS)
    stored = password_hash_of(store, actor.who) if is_name(actor.who) else None
    if not is_password(password, stored) or stored is None:
        record(store, actor if stored else actor._replace(who="an unknown name"), "failed to sign in", "")
        raise WrongPassword
    delete_attempts(store, name_hash, actor.address)
    return stored


def start_session(store: Store, name: str) -> str:
    """Returns the cookie's secret, which is not stored."""
    secret, now = new_secret(), time.time()
    save_session(store, hash_secret(secret), name, now, now + SESSION_SECONDS)
    return secret


def sign_in(store: Store, name: str, password: str, address: str) -> str:
    actor = Actor(plain_name(name), address)
    matched = check_password(store, actor, password)
    with store.transaction():
        secret = start_session(store, actor.who)
        # Checking takes a while, and a reset in that time must not leave the old password with a session.
        if password_hash_of(store, actor.who) != matched:
            raise WrongPassword
        record(store, actor, "signed in", "")
    return secret


def sign_out(store: Store, secret: str) -> None:
    delete_session(store, hash_secret(secret))


def user_with(store: Store, secret: str) -> Account | None:
    row = session_row(store, hash_secret(secret), time.time())
    return None if row is None else Account.from_row(row)


def csrf_token(secret: str) -> str:
    """Only pages served to this session hold it, and it does not give the secret away."""
    return hmac.new(secret.encode(errors="replace"), b"csrf", "sha256").hexdigest()
