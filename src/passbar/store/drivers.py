"""Sparing commands the import of a database driver that they may never use."""

import contextlib
import sys
from collections.abc import Iterator
from typing import Any

_DRIVERS = ("psycopg", "psycopg2")


@contextlib.contextmanager
def postgres_driver_hidden() -> Iterator[None]:
    """peewee imports every driver that is installed. The store does not need it to: it imports psycopg itself."""
    modules: dict[str, Any] = sys.modules
    hidden = [name for name in _DRIVERS if name not in modules]
    # None in sys.modules makes an import fail at once.
    modules.update(dict.fromkeys(hidden))
    try:
        yield
    finally:
        for name in hidden:
            del modules[name]
