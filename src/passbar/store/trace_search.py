"""Full-text search over traces: the one place where their SQL differs between databases."""

import operator
import re
from collections.abc import Sequence
from functools import reduce
from typing import Any

from peewee import SQL

from passbar.store import postgres_search
from passbar.store.database import Store
from passbar.store.trace_tables import Traces, TraceTexts

_TERM = re.compile(r'"([^"]*)"|(\S+)')
# The index holds words. Scripts such as Thai, which have no spaces and whose marks it would drop, and bare symbols,
# are looked for as substrings.
_UNINDEXED = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]|^[\W_]+$")
_CJK = re.compile(r"[\u2e80-\ud7ff]+")


def as_words(text: str) -> str:
    """Each Chinese, Japanese or Korean character becomes a word, so that any run of them is found as a phrase."""
    return text if text.isascii() else _CJK.sub(lambda run: f" {' '.join(run[0])} ", text)


def index_texts(store: Store, texts: Sequence[tuple[int, str]]) -> None:
    if store.postgres:
        postgres_search.index(store, texts)
    else:
        store.db.cursor().executemany("INSERT INTO trace_search (rowid, words) VALUES (?, ?)", sorted(texts))


def unindex_texts(store: Store, numbers: Sequence[int]) -> None:
    """Call it before the texts change: the index needs the old words to find its entries."""
    if store.postgres:
        postgres_search.unindex(store, numbers)
    else:
        store.db.cursor().executemany("DELETE FROM trace_search WHERE rowid = ?", [(n,) for n in sorted(numbers)])


def rewrite_index(store: Store) -> None:
    """SQLite only marks an entry as deleted, and keeps its words until the index is merged."""
    with store.transaction():
        store.db.execute_sql("INSERT INTO trace_search (trace_search) VALUES ('optimize')")


def _numbers_with(store: Store, phrases: Sequence[str]) -> Any:
    if store.postgres:
        return postgres_search.numbers_with(phrases)
    quoted = " ".join('"' + phrase.replace('"', " ") + '"' for phrase in phrases)
    return SQL("(SELECT rowid FROM trace_search WHERE trace_search MATCH ?)", [quoted])


def matches(store: Store, query: str) -> Any:
    """A condition on Traces. Every term is quoted, so nothing that a user types is read as an operator."""
    typed = _TERM.findall(query.replace("\0", " "))
    terms = [term for phrase, word in typed if (term := as_words(phrase or word).strip())]
    conditions = [
        Traces.number.in_(TraceTexts.select(TraceTexts.number).where(TraceTexts.words.contains(term)))
        for term in terms
        if _UNINDEXED.search(term)
    ]
    if phrases := [term for term in terms if not _UNINDEXED.search(term)]:
        conditions.append(Traces.number.in_(_numbers_with(store, phrases)))
    return reduce(operator.and_, conditions, SQL("1 = 1"))
