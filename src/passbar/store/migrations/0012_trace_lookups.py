"""Each trace's row holds the outcomes of its latest scores, and search indexes CJK text by the character."""

import re
from itertools import groupby
from operator import itemgetter
from typing import Any

import msgspec
from peewee import SqliteDatabase, chunked

_CJK = re.compile(r"[\u2e80-\ud7ff]+")


def up(migrator: Any, db: Any) -> None:
    _add_verdicts(db)
    _index_characters(db)


def _spaced(text: str) -> str:
    return _CJK.sub(lambda run: f" {' '.join(run[0])} ", text)


def _index_characters(db: Any) -> None:
    texts = db.execute_sql("SELECT number, words FROM trace_texts")
    for number in [number for number, words in texts if not words.isascii() and _CJK.search(words)]:
        [(words,)] = db.execute_sql(f"SELECT words FROM trace_texts WHERE number = {number}")
        if isinstance(db, SqliteDatabase):
            db.execute_sql(f"DELETE FROM trace_search WHERE rowid = {number}")
            db.execute_sql(f"INSERT INTO trace_search (rowid, words) VALUES ({number}, ?)", [_spaced(words)])
        else:
            for (terms,) in db.execute_sql(f"SELECT terms FROM trace_search WHERE number = {number}"):
                terms = re.sub(" +", " ", _spaced(terms))
                db.execute_sql(f"UPDATE trace_search SET terms = %s WHERE number = {number}", [terms])
        db.execute_sql(f"UPDATE trace_texts SET words = {db.param} WHERE number = {number}", [_spaced(words)])


def _add_verdicts(db: Any) -> None:
    kind = "TEXT" if isinstance(db, SqliteDatabase) else 'TEXT COLLATE "C"'
    db.execute_sql(f"ALTER TABLE traces ADD COLUMN verdicts {kind} NOT NULL DEFAULT ''")
    db.execute_sql("DROP INDEX scores_added_outcome")
    scores = db.execute_sql(
        "SELECT number, name, outcome FROM traces JOIN scores ON sample_id = traces.id AND path IS NULL"
        " ORDER BY number, scores.id"
    )
    numbers: dict[str, list[str]] = {}
    for number, rows in groupby(scores, itemgetter(0)):
        latest = sorted({name: outcome for _, name, outcome in rows}.items())
        verdicts = "".join(f"\n{msgspec.json.encode(name).decode()}\t{outcome}" for name, outcome in latest)
        numbers.setdefault(verdicts, []).append(str(number))
    for verdicts, alike in numbers.items():
        for some in chunked(alike, 500):
            db.execute_sql(f"UPDATE traces SET verdicts = {db.param} WHERE number IN ({', '.join(some)})", [verdicts])
