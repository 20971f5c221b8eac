"""Passwords, which people choose and Argon2 guards, and random secrets, for which a fast hash is enough."""

import hashlib
import secrets
import unicodedata
from functools import cache
from typing import TYPE_CHECKING

from passbar.core.errors import PassbarError, install_hint

if TYPE_CHECKING:
    from argon2 import PasswordHasher

SHORTEST_PASSWORD = 10
LONGEST_PASSWORD = 1000


@cache
def password_hasher() -> "PasswordHasher":
    try:
        from argon2 import PasswordHasher
    except ImportError:
        raise PassbarError(f"Accounts need Argon2. {install_hint('team')}") from None
    return PasswordHasher()


def _as_bytes(password: str) -> bytes:
    # Keyboards differ in how they spell an accented letter.
    return unicodedata.normalize("NFKC", password).encode(errors="replace")


def hash_password(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise PassbarError(f"A password has from {SHORTEST_PASSWORD} to {LONGEST_PASSWORD:,} characters.")
    return password_hasher().hash(_as_bytes(password))


def is_password(password: str, password_hash: str | None) -> bool:
    """With no hash it takes as long, so that the time does not tell which names exist."""
    hasher = password_hasher()
    from argon2.exceptions import VerificationError

    if password_hash is None:
        hasher.hash(_as_bytes(password))
        return False
    try:
        return hasher.verify(password_hash, _as_bytes(password))
    except VerificationError:
        return False


def new_secret() -> str:
    return secrets.token_hex(24)


def hash_secret(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
