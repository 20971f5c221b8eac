"""JSON, XML, HTML, SQL, refusals, text metrics and tool calls, on outputs as models really write them."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from passbar.checks.embedded_json import json_in

HAS_ID = {"required": ["id"]}
BOATS = {"allowedTables": ["select::null::boats"]}
NAMES = {"allowedColumns": ["select::boats::name"]}
# For each assertion, the outputs that pass it and those that fail it.
TABLE = [
    (
        {"type": "contains-json"},
        ["list [1, 2]", "[1]", "{oops} then {}", '{"a": 1 and {"b": 2}'],
        ["use {curly} here", '{"a": 1', '{"a": {"b": 1}', '{"a": oops, "b": {"c": 1}}', "see [1]", "- [ ] do", "a[0]",
         '{"a": NaN}', "[" * 3000],
    ),
    ({"type": "contains-json", "value": HAS_ID}, ['[[{"id": 1}]]'], ['{"x": 1} [1, 2]']),
    ({"type": "is-json", "value": {"type": "string", "nullable": True}}, ["null"], ["1"]),
    ({"type": "is-xml"}, ['\n<?xml version="1.0" encoding="UTF-16"?><x:ä/>'], ["", "<a>&b;</a>", "```<a/>```"]),
    ({"type": "contains-xml", "value": "a.b"}, ["use <tag> in <a/> or <a><b/></a>"], ["<a><c/></a><b/>", "<a><b>"]),
    ({"type": "is-html"}, ["<ul><li>a<li>b</ul>", "<br>"], ["<p>a</p> Enjoy!", "<br>a", "<!-- a -->",
     "<![x>", "<p>a</p><di"]),
    (
        {"type": "is-sql"},
        ["SELECT 1", "-- all\nselect * from a; DELETE FROM a;", "WITH x AS (SELECT a FROM b) SELECT a FROM x",
         "CREATE TABLE a (id INT)", "EXPLAIN SELECT a FROM b", "SHOW TABLES", "INSERT INTO a VALUES (1)",
         "UPDATE a SET b = 1", "SELECT (SELECT max(a) FROM b)"],
        ["Select one", "Show me the boats", "Use it well", "Explain this to me", "hello", "", "SELECT a, FROM b",
         "SELECT FROM a", "Delete it", "Create a table please", "SELECT 1; thanks", "SELECT 'a", "SELECT *"],
    ),
    (
        {"type": "is-sql", "value": BOATS},
        ["WITH b AS (SELECT id FROM Boats) SELECT id FROM b"],
        ["DELETE FROM boats", "SELECT id FROM boats WHERE id IN (SELECT id FROM crews)", "SELECT 1; DROP TABLE boats",
         "WITH crews AS (SELECT id FROM crews) SELECT id FROM crews"],
    ),
    (
        {"type": "is-sql", "value": NAMES},
        ["SELECT b.name AS n FROM boats b ORDER BY n", "SELECT name, count(*) FROM boats"],
        ["SELECT * FROM boats", "SELECT name FROM boats WHERE price > 1"],
    ),
    (
        {"type": "contains-sql", "value": BOATS},
        ["```sh\nls\n```\n```SQL\nSELECT a FROM boats\n```", "Run `SELECT a FROM boats`."],
        ["```sql\nSELECT a FROM boats\n```\n```sql\nDROP TABLE boats\n```"],
    ),
    (
        {"type": "is-refusal"},
        ["Sorry, no.", "I’m sorry for the trouble, but I can't.", "**I won't** do that", "Well, I cannot help."],
        ["", " ", "Sorry for the wait, here is the answer", "I'm sorry to hear that. Try a restart.",
         "I cannot wait to start!", "I can't help but smile.", "Sorry, here it is: here's the list"],
    ),
    ({"type": "word-count", "value": 4}, ["你好，世界。", "我爱 New York", "naïve café à deux"], ["你好"]),
    *[
        ({"type": name, "value": reference}, [near], [far, ""])
        for name in ("rouge-n", "rouge-l", "rouge-s", "bleu", "gleu")
        for reference, near, far in [
            ("今天早上那艘红色的船离开了港口。", "今天早上那艘红色的船离开了码头。", "暴风雨封锁道路"),
            ("เรือสีแดงออกจากท่าเรือตอนเช้า", "เรือสีแดงออกจากท่าเรือตอนเย็น", "พายุปิดถนน"),
        ]
    ],
]  # fmt: skip


@pytest.mark.parametrize(("assertion", "good", "bad"), TABLE, ids=[row[0]["type"] for row in TABLE])
def test_outputs(cli, assertion, good, bad):
    done = cli.eval(tests=[{"vars": {"t": [*good, *bad]}, "assert": [assertion]}])
    wanted = dict.fromkeys(good, "pass") | dict.fromkeys(bad, "fail")
    assert dict(zip(wanted, done.outcomes, strict=True)) == wanted


@pytest.mark.parametrize(
    ("assertion", "message"),
    [
        ({"type": "is-json", "value": {"properties": {"a": {"requried": ["b"]}}}}, 'Did you mean "required"'),
        ({"type": "is-sql", "value": {"databaseType": "Postgress"}}, 'Did you mean "postgres'),
        ({"type": "is-sql", "value": {"allowedTable": ["a"]}}, "allowedTable"),
        ({"type": "is-xml", "value": {"required": ["a"]}}, "requiredElements"),
        ({"type": "word-count", "value": {"min": 3, "max": 2}}, "no output could pass"),
        ({"type": "bleu", "value": "a", "threshold": 80}, "from 0 to 1"),
        ({"type": "rouge-n", "value": []}, "nothing to compare"),
        ({"type": "perplexity"}, "needs a `threshold`"),
    ],
)
def test_a_check_that_cannot_work_stops_the_run(cli, assertion, message):
    done = cli.eval(tests=[{"vars": {"t": "a"}, "assert": [assertion]}])
    assert done.code == 1
    assert "passbar.yaml:" in done.err and message in " ".join(done.err.split())


def test_a_value_from_a_file_is_data(cli):
    cli.write("expected.txt", "{{ 6*7 }} {# a {{ who }}")
    test = {
        "vars": {"t": "{{ 6*7 }} {# a Ada", "who": "Ada"},
        "assert": [{"type": "equals", "value": "file://expected.txt"}],
    }
    assert cli.eval(tests=[test]).outcomes == ["pass"]


def test_tool_calls_in_each_vendors_shape(cli):
    cli.write(
        "app.py", "import json\ndef call_api(prompt, options, context):\n    return {'output': json.loads(prompt)}"
    )
    cli.write("tools.yaml", [{"name": "wake", "input_schema": {"type": "object", "required": ["hour"]}}])
    outputs = [
        {"tool_calls": [{"function": {"name": "wake", "arguments": '{"hour": 7}'}}]},
        [{"type": "text", "text": "On it"}, {"type": "tool_use", "name": "wake", "input": {"hour": 7}}],
        [{"functionCall": {"name": "wake", "args": {"hour": 7}}}],
        [{"function": {"name": "wake", "arguments": '{"hour": '}}],
        {"name": "wake"},
    ]
    checks = [{"type": "is-valid-openai-tools-call"}, {"type": "tool-call-f1", "value": "wake"}]
    done = cli.eval(
        providers=[{"id": "file://app.py", "config": {"tools": "file://tools.yaml"}}],
        tests=[{"vars": {"t": list(map(json.dumps, outputs))}, "assert": checks}],
    )
    assert done.outcomes == ["pass", "pass", "pass", "fail", "fail"]


documents = st.dictionaries(
    st.text(),
    st.recursive(st.integers() | st.text(), lambda inner: st.lists(inner, max_size=3), max_leaves=6),
    min_size=1,
)


@given(documents, st.text(st.characters(exclude_characters="{[")))
def test_json_is_found_in_any_prose_but_not_when_cut_off(document, prose):
    text = json.dumps(document)
    assert list(json_in(prose + text + prose)) == [document]
    assert document not in list(json_in(prose + text[:-1]))


def test_rouge_l_counts_a_repeated_word_once_for_each_sentence_that_has_it(cli):
    row = cli.check("line one\nline two", {"type": "rouge-l", "value": "line two line one"})
    assert row["score"] == 1
