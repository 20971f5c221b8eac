import csv
import gzip
import json

from support.spans import CAPTURES, listed, load


def facts(trace, *names):
    return tuple(trace[name] for name in names)


def test_a_log_of_rows_is_masked_and_not_doubled(cli):
    rows = [
        {
            "id": 1,
            "question": "Mail pat@example.com",
            "answer": "Done",
            "model": "gpt-4o-mini",
            "input_tokens": 100,
            "timestamp": "2026-05-01T10:00:00Z",
            "latencyMs": 250,
            "feedback": "down",
            "context": ["One", "Two"],
        },
        {
            "messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}],
            "time": 1700000000,
        },
    ]
    load(cli, *rows, rows[1])
    first, second, _ = load(cli, *rows, rows[1])
    assert facts(first, "final_output", "latency_ms", "feedback", "started_at") == ("Done", 250, -1, 1777629600)
    assert (first["cost"] > 0, len(first["documents"]), b"pat@" in cli.stored_bytes()) == (True, 2, False)
    assert facts(second, "user_input", "final_output") == ("Hi", "Hello")


def test_an_answer_that_is_json_stays_as_written(cli):
    answers = ['{"answer": "yes", "price": 49.00}', '"Quoted"']
    rows = [{"input": "q", "output": answer, **more} for answer in answers for more in ({}, {"model": "m"})]
    assert {trace["final_output"] for trace in load(cli, *rows)} == set(answers)


def test_a_sheet_as_people_save_it(cli):
    sheet = "Chats in May\n\nUser Input;Final Output;Date;Cost\n0042;1.10;31.05.2026 14:00;0,5\n;;;\n"
    assert cli("traces", "import", cli.write("log.csv", sheet)).code == 0
    assert [facts(t, "user_input", "final_output", "started_at", "cost") for t in listed(cli)] == [
        ("0042", "1.10", 1780236000, 0.5)
    ]


def test_grouped_digits_month_names_and_a_total_row(cli):
    sheet = "input;output;date;input_tokens;cost\nHi;Yo;31 May 2026 14:00;1.200;n/a\nTotal;;;1.200;\n"
    assert cli("traces", "import", cli.write("log.csv", sheet)).code == 0
    noted = cli.write("log.csv", sheet.replace("Total", "Checked by Pat"))
    assert "log.csv:3: it has neither" in cli("traces", "import", noted).err
    assert [facts(trace, "started_at", "input_tokens", "cost") for trace in listed(cli)] == [(1780236000, 1200, None)]


def test_bad_lines_are_named_and_good_ones_kept(cli):
    lines = '{"input": "a"}\n{"input": \n\n{"colour": "red"}\n{"input": "b", "date": "01/02/2026"}\n{"input": "c"}\n'
    done = cli("traces", "import", cli.write("log.jsonl", lines))
    assert (done.code, len(listed(cli))) == (1, 2)
    assert [f"log.jsonl:{line}:" in done.err for line in (1, 2, 4, 5)] == [False, True, True, True]
    assert "day or month first" in done.err
    assert "there is no file" in cli("traces", "import", "missing.jsonl").err


def test_langfuse_exports(cli):
    common = {
        "trace_id": "order-7",
        "session_id": "s1",
        "user_id": "u1",
        "level": "DEFAULT",
        "end_time": "2026-05-01 10:00:02.000000",
    }
    root = {
        "id": "a",
        "parent_observation_id": "",
        "type": "SPAN",
        "name": "turn",
        "input": "Is it open?",
        "output": "It is open.",
    }
    call = {
        "id": "b",
        "parent_observation_id": "a",
        "type": "GENERATION",
        "provided_model_name": "gpt-4o",
        "total_cost": 0.25,
        "input": json.dumps([{"role": "user", "content": "Is it open?"}]),
        "output": '{"role": "assistant", "content": "It is open."}',
        "usage_details": {"input": 10, "input_cached_tokens": 5, "output": 3, "total": 18},
    }
    rows = [row | common | {"start_time": "2026-05-01 10:00:00.000000"} for row in (call, root)]
    scores = [
        {
            "id": "s",
            "trace_id": "order-7",
            "name": "helpful",
            "value": 0,
            "data_type": "BOOLEAN",
            "string_value": "False",
        }
    ]
    cli.write("observations.jsonl.gz", gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    assert (
        cli("traces", "import", "observations.jsonl.gz", cli.write("scores.json", json.dumps({"data": scores}))).code
        == 0
    )
    trace = cli("traces", "show", "order-7", "--json").json
    assert facts(trace, "user_input", "final_output", "session_id", "feedback") == (
        "Is it open?",
        "It is open.",
        "s1",
        -1,
    )
    assert facts(trace, "input_tokens", "cached_input_tokens", "cost", "latency_ms", "span_count") == (
        15,
        5,
        0.25,
        2000,
        2,
    )

    nested = {"id": "b", "type": "GENERATION", "startTime": "2026-06-01T10:00:00Z", "model": "m", "usage": {"input": 7}}
    older = {
        "id": "t2",
        "timestamp": "2026-06-01T10:00:00Z",
        "input": {"query": "Hi"},
        "output": "Yo",
        "observations": [nested],
    }
    assert facts(load(cli, older)[0], "user_input", "final_output", "model", "input_tokens") == ("Hi", "Yo", "m", 7)


def test_langsmith_runs(cli):
    key = "0192f5a4-7c1e-7a55-8c3d-2b1f0e9d8c7b"

    def message(kind, content):
        return {
            "lc": 1,
            "type": "constructor",
            "id": ["langchain", "schema", "messages", kind],
            "kwargs": {"content": content},
        }

    common = {
        "trace_id": key,
        "session_id": "project-id",
        "start_time": "2026-05-01T10:00:00",
        "prompt_tokens": 12,
        "error": None,
    }
    root = {
        "id": key,
        "run_type": "chain",
        "inputs": {"a": 1, "b": 2},
        "extra": {"metadata": {"thread_id": "t9"}},
        "feedback_stats": {"user_score": {"n": 1, "avg": 0}},
    }
    call = {
        "id": "c",
        "parent_run_id": key,
        "run_type": "llm",
        "extra": {"metadata": {"ls_model_name": "gpt-4o"}},
        "inputs": {"messages": [[message("SystemMessage", "Be kind"), message("HumanMessage", "Hi")]]},
        "outputs": {"generations": [[{"text": "Hello", "message": message("AIMessage", "Hello")}]]},
    }
    [trace] = load(cli, call | common, root | common)
    assert facts(trace, "user_input", "final_output", "session_id", "model") == ("Hi", "Hello", "t9", "gpt-4o")
    assert facts(trace, "trace_id", "input_tokens", "feedback") == (key.replace("-", ""), 12, -1)


def test_an_export_comes_back_whole(cli):
    files = [
        CAPTURES / name for name in ("otel-genai.pb", "otel-genai.logs.pb", "langfuse.pb.gz", "langfuse.scores.json")
    ]
    cli("traces", "import", *files)
    before = listed(cli)
    assert cli("traces", "export", "-o", "all.jsonl").out == "Wrote 6 traces to all.jsonl.\n"
    assert cli("traces", "delete", "--project", "meridian-support-bot", "--json").json["deleted"] == 6
    assert cli("traces", "import", "all.jsonl").code == 0
    assert listed(cli) == before


def test_a_formula_stays_text_in_a_table(cli):
    before = load(cli, {"input": "=1+1", "output": "2", "time": "2026-05-01", "feedback": True})
    cli("traces", "export", "-o", "all.csv")
    with (cli.folder / "all.csv").open(encoding="utf-8-sig") as stream:
        assert [row["user_input"] for row in csv.DictReader(stream)] == ["'=1+1"]
    cli("traces", "import", "all.csv")
    assert listed(cli) == before
    cli("traces", "delete", before[0]["trace_id"])
    cli("traces", "import", "all.csv")
    assert listed(cli) == before
