"""The outcomes of a trace's latest scores, copied into its row so that filters and charts join nothing.

The column has a line for each name: the name as JSON, a tab and the outcome. JSON holds neither a raw tab nor a line
break, so no name can pass for another. Traces that fared alike have equal text, and are counted together.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import msgspec
from peewee import SQL, chunked, fn

from passbar.store.database import KEYS_PER_QUERY, Store, pack
from passbar.store.lists import among
from passbar.store.tables import Scores
from passbar.store.trace_tables import Traces

# Written out, because a database uses a partial index only when it can see the index's condition in the query.
IS_ADDED = SQL("path IS NULL")


def _line(name: str | None, outcome: str | None) -> str:
    return ("" if name is None else f"\n{pack(name)}") + f"\t{outcome or ''}"


@lru_cache(maxsize=1024)
def _read_line(line: str) -> tuple[str, str]:
    name, outcome = line.split("\t")
    return msgspec.json.decode(name), outcome


def read_verdicts(text: str) -> Iterator[tuple[str, str]]:
    """Each name and its outcome."""
    return map(_read_line, text.split("\n")[1:])


def has_verdict(store: Store, name: str | None, outcome: str | None) -> Any:
    """A condition on Traces. Either part may be left out."""
    position = fn.STRPOS if store.postgres else fn.INSTR
    return position(Traces.verdicts, _line(name, outcome)) > 0


def verdicts_of(store: Store, ids: Sequence[str]) -> dict[str, str]:
    """The column's text for each trace that has scores. A later score replaces an earlier one of its name."""
    latest: dict[str, dict[str, str]] = defaultdict(dict)
    query = Scores.select(Scores.sample_id, Scores.name, Scores.outcome).where(IS_ADDED)
    for some in chunked(ids, KEYS_PER_QUERY):
        rows = query.where(among(store, Scores.sample_id, some)).order_by(Scores.sample_id, Scores.name, Scores.id)
        for trace_id, name, outcome in store.rows(rows):
            latest[trace_id][name] = outcome
    return {key: "".join(_line(*pair) for pair in outcomes.items()) for key, outcomes in latest.items()}


def refresh_verdicts(store: Store, ids: Sequence[str]) -> None:
    alike = defaultdict(list)
    for trace_id, verdicts in verdicts_of(store, ids).items():
        alike[verdicts].append(trace_id)
    for verdicts, these in alike.items():
        for some in chunked(these, KEYS_PER_QUERY):
            store.execute(Traces.update(verdicts=verdicts).where(among(store, Traces.id, some)))
