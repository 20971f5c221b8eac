"""Trace search on PostgreSQL. Its own parser drops common words, keeps accents, and knows no position past 16,383.

So SQLite's tokenizer, in memory, makes the terms here too, and a search finds the same traces on both databases.
"""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from itertools import groupby
from operator import itemgetter
from typing import Any

from peewee import SQL, BigIntegerField, Model, TextField

from passbar.store.database import Store
from passbar.store.lists import among

# An entry of an index must fit in a third of a page.
TERM_BYTES = 500


class TraceSearch(Model):
    number = BigIntegerField(primary_key=True)
    # The stems of the trace's words, in order, with a space on each side of each.
    terms = TextField()

    class Meta:
        table_name = "trace_search"


def _terms(texts: Sequence[tuple[int, str]]) -> list[tuple[int, str]]:
    """Texts with no words are left out."""
    with closing(sqlite3.connect(":memory:")) as scratch:
        scratch.executescript(
            "CREATE VIRTUAL TABLE texts USING fts5(words, content='', tokenize='porter unicode61 remove_diacritics 2');"
            "CREATE VIRTUAL TABLE terms USING fts5vocab(texts, instance)"
        )
        scratch.executemany("INSERT INTO texts (rowid, words) VALUES (?, ?)", sorted(texts))
        # As bytes, since the stemmer can cut a character in two.
        query = f"SELECT doc, substr(CAST(term AS BLOB), 1, {TERM_BYTES}) FROM terms ORDER BY doc, offset"
        return [
            (number, f" {b' '.join(map(itemgetter(1), found)).decode(errors='backslashreplace')} ")
            for number, found in groupby(scratch.execute(query), itemgetter(0))
        ]


def index(store: Store, texts: Sequence[tuple[int, str]]) -> None:
    if texts:
        store.insert(TraceSearch, _terms(texts))


def unindex(store: Store, numbers: Sequence[int]) -> None:
    if numbers:
        store.execute(TraceSearch.delete().where(among(store, TraceSearch.number, numbers)))


def numbers_with(phrases: Sequence[str]) -> Any:
    """The index finds the traces that have every word. Only those are read for the order of a phrase's words."""
    stems = [terms for _, terms in _terms(list(enumerate(phrases)))]
    words = " ".join(word for terms in stems for word in terms.split(" ") if word)
    indexed = SQL("string_to_array(terms, ' ') @> string_to_array(%s, ' ')", [words]) if words else SQL("false")
    in_order = [SQL("strpos(terms, %s) > 0", [terms]) for terms in stems if terms.count(" ") > 2]
    return TraceSearch.select(TraceSearch.number).where(indexed, *in_order)
