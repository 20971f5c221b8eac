"""Importing peewee without the PostgreSQL drivers, which it loads if they are installed, at a tenth of a second each.

The store imports psycopg itself. A program that calls Passbar may rely on peewee's, so it gets them at first use.
"""

import contextlib
import importlib.util
import sys
from collections.abc import Iterator
from typing import Any

_DRIVERS = ("psycopg", "psycopg2", "psycopg2cffi")


@contextlib.contextmanager
def hidden(*names: str) -> Iterator[None]:
    """Importing one of these modules fails at once, unless it is already loaded."""
    modules: dict[str, Any] = sys.modules
    absent = [name for name in names if name not in modules]
    modules.update(dict.fromkeys(absent))
    try:
        yield
    finally:
        for name in absent:
            del modules[name]


def import_peewee() -> None:
    if "peewee" in sys.modules:
        return
    with hidden(*_DRIVERS):
        peewee: Any = importlib.import_module("peewee")
    usual = peewee.PostgresqlDatabase.init

    def init(database: Any, *arguments: Any, **keywords: Any) -> None:
        if not type(database).__module__.startswith("passbar."):
            _give_drivers(peewee)
            peewee.PostgresqlDatabase.init = usual
        usual(database, *arguments, **keywords)

    peewee.PostgresqlDatabase.init = init


def _give_drivers(peewee: Any) -> None:
    """Copy in what a second copy of peewee, which sees the drivers, has and this one lacks."""
    whole = importlib.util.module_from_spec(peewee.__spec__)
    peewee.__spec__.loader.exec_module(whole)
    adapters = [(getattr(peewee, name), getattr(whole, name)) for name in ("Psycopg2Adapter", "Psycopg3Adapter")]
    for ours, theirs in ((peewee, whole), *adapters):
        for name, value in vars(theirs).items():
            if value is not None and getattr(ours, name, None) is None:
                setattr(ours, name, value)
