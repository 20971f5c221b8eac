"""Each trace's row holds the outcomes of its latest scores."""

from itertools import groupby
from operator import itemgetter
from typing import Any

import msgspec
from peewee import SqliteDatabase, chunked


def up(migrator: Any, db: Any) -> None:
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
