"""Reading a PostgreSQL URL. No message quotes it: in a mistyped URL, any part may be the password."""

import re
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from passbar.store.database import StoreError

# SQLAlchemy's spelling, such as postgresql+psycopg://, is what many teams already have at hand.
_SCHEME = re.compile(r"postgres(?:ql)?(?:\+\w+)?://", re.IGNORECASE)
_FORM = "Write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE"
_ESCAPES = "In a name or password, write @ as %40, / as %2F, ? as %3F, % as %25 and a space as %20."


def read_url(url: str) -> dict[str, Any]:
    """The URL as libpq's connection settings."""
    if not (scheme := _SCHEME.match(url)):
        raise StoreError(f"The database URL is not a PostgreSQL URL. {_FORM}, or unset it to use SQLite.")
    rest = url[scheme.end() :]
    unreadable = StoreError(f"The database URL cannot be read. {_FORM}. {_ESCAPES}")
    # libpq would take the rest of such a password for the host or the database, and quote it in its errors.
    if re.search(r"[@/].*@", rest):
        raise unreadable
    try:
        settings = conninfo_to_dict(f"postgresql://{rest}")
    except (psycopg.Error, UnicodeError):
        raise unreadable from None
    if not re.fullmatch(r"[\d,]*", str(settings.get("port", ""))):
        raise unreadable
    return settings


def without_password(settings: dict[str, Any]) -> str:
    user, host, port, name = (settings.get(key, "") for key in ("user", "host", "port", "dbname"))
    return f"postgresql://{user and f'{user}@'}{host}{port and f':{port}'}/{name}"
