"""Long lists of values in queries."""

from collections.abc import Sequence
from typing import Any

from peewee import SQL

from passbar.store.database import Store


def among(store: Store, field: Any, values: Sequence[Any]) -> Any:
    """`field.in_(values)`, for which peewee takes longer to build the SQL than the database does to answer."""
    return field.in_(SQL(f"({', '.join([store.db.param] * len(values))})", values) if values else ())
