from support.spans import listed, load

from passbar.store.database import Store
from passbar.store.trace_search import index_texts, unindex_texts
from passbar.store.trace_tables import TraceTexts


def test_traces_from_before_verdicts_and_spaced_characters_are_found(cli):
    words = "请问退款政策"
    load(cli, {"input": words, "output": "no"})
    for value in ("no", "yes"):
        cli.suite(defaultTest={"assert": [{"type": "contains", "value": value, "metric": "tón"}]})
        cli("traces", "score")
    with Store.open() as store, store.transaction():
        [(number,)] = store.rows(TraceTexts.select(TraceTexts.number))
        unindex_texts(store, [number])
        store.execute(TraceTexts.update(words=words))
        index_texts(store, [(number, words)])
        store.db.execute_sql("ALTER TABLE traces DROP COLUMN verdicts")
        store.db.execute_sql("CREATE INDEX scores_added_outcome ON scores (outcome)")
        store.db.execute_sql("DELETE FROM schema_migration WHERE name = '0012_trace_lookups'")
    assert [len(listed(cli, "--score", "tón", "--outcome", outcome)) for outcome in ("pass", "fail")] == [0, 1]
    assert len(listed(cli, "--search", "退款")) == 1
