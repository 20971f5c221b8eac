"""Long lists of values in queries."""

from collections.abc import Sequence
from typing import Any

from peewee import SQL

from passbar.store.database import Store


def among(store: Store, field: Any, values: Sequence[Any]) -> Any:
    """`field.in_(values)`, for which peewee takes longer to build the SQL than the database does to answer."""
    if not values:
        return field.in_(())
    marks = ", ".join([store.db.param] * len(values))
    if not store.postgres:
        return field.in_(SQL(f"({marks})", values))
    # PostgreSQL has no statistics on new rows. It would take a list that it can count for most of the table, and the
    # rows of a new run for too few to look up one by one. Either way, it would read them all for each list.
    listed = field == SQL(f"ANY(ARRAY(SELECT unnest(ARRAY[{marks}])))", values)
    return listed & field.between(min(values), max(values)) if isinstance(values[0], int) else listed
