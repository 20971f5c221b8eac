"""Keeps keys and passwords out of everything that is stored or shown."""

import re
from collections.abc import Mapping
from typing import Any, TypeVar
from urllib.parse import quote

import msgspec

T = TypeVar("T")

REDACTED = "[redacted]"
_SECRET_WORDS = {"key", "apikey", "token", "secret", "password", "passwd", "passphrase"}
_SECRET_WORDS |= {"auth", "authorization", "cookie", "credential", "credentials"}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_AUTH_SCHEME = re.compile(r"^(?:bearer|basic|token)\s+", re.IGNORECASE)
_URL_PASSWORD = re.compile(r"://[^/\s:@]*:([^/\s@]+)@")
_URL_PARAMETER = re.compile(r"[?&]([\w-]+)=([^&#\s]+)")


def is_secret_name(name: str) -> bool:
    """True for `apiKey`, `X-Auth-Token` and `DB_PASSWORD`; false for `max_tokens` and `apiKeyEnvar`."""
    words = _WORD.findall(name)
    return bool(words) and words[-1].lower() in _SECRET_WORDS


def _holds_secret(key: str, item: Any, inside: str) -> bool:
    is_scalar = isinstance(item, str | int) and not isinstance(item, bool)
    return is_scalar and (is_secret_name(key) or (inside, key) == ("auth", "value"))


def without_secrets(value: Any, name: str = "") -> Any:
    """Settings with every secret-named field blanked, so that a rotated key changes no identity."""
    if isinstance(value, dict):
        return {
            key: REDACTED if _holds_secret(key, item, name) else without_secrets(item, key)
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [without_secrets(item) for item in value]
    if isinstance(value, str) and "://" in value:
        for secret in _url_secrets(value):
            value = value.replace(secret, REDACTED)
    return value


def _url_secrets(url: str) -> list[str]:
    return _URL_PASSWORD.findall(url) + [value for name, value in _URL_PARAMETER.findall(url) if is_secret_name(name)]


class Secrets:
    """The secret values that one run knows of."""

    def __init__(self, env: Mapping[str, str] | None = None) -> None:
        # Each spelling of a secret, with the bytes it has inside JSON.
        self._spellings: dict[str, bytes] = {}
        self.learn(dict(env or {}))

    def add(self, secret: str) -> None:
        secret = _AUTH_SCHEME.sub("", secret.strip())
        # Placeholder keys such as "ollama" or "test" are ordinary words: hiding them would corrupt outputs.
        if len(secret) < 6 or (len(secret) < 12 and secret.isalpha()) or "{{" in secret:
            return
        for spelling in (secret, quote(secret, safe=""), msgspec.json.encode(secret).decode()[1:-1]):
            self._spellings[spelling] = msgspec.json.encode(spelling)[1:-1]

    def learn(self, settings: Any, name: str = "") -> None:
        """Add what provider settings or an environment hold under secret names, or inside URLs."""
        if isinstance(settings, dict):
            for key, item in settings.items():
                self.learn(item, key)
        elif isinstance(settings, list):
            for item in settings:
                self.learn(item, name)
        elif isinstance(settings, str) and settings.isprintable():
            for secret in [settings] if is_secret_name(name) else _url_secrets(settings):
                self.add(secret)

    def occur_in(self, value: Any) -> bool:
        return bool(self._found_in(value))

    def _found_in(self, value: Any) -> list[str]:
        encoded = msgspec.json.encode(value) if self._spellings else b""
        return [spelling for spelling, needle in self._spellings.items() if needle in encoded]

    def redact(self, value: T) -> T:
        """Text, JSON data or a record, with every known secret replaced."""
        if not (found := self._found_in(value)):
            return value
        # Only those found: where each case signs in with its own token, there are thousands.
        pattern = re.compile("|".join(map(re.escape, sorted(found, key=len, reverse=True))))

        def scrub(item: Any) -> Any:
            if isinstance(item, dict):
                return {scrub(key): scrub(inner) for key, inner in item.items()}
            if isinstance(item, list | tuple):
                return [scrub(inner) for inner in item]
            return pattern.sub(REDACTED, item) if isinstance(item, str) else item

        cleaned: T = scrub(msgspec.to_builtins(value))
        return msgspec.convert(cleaned, type(value)) if isinstance(value, msgspec.Struct) else cleaned
