import json

import yaml
from support.labelling import import_traces, stored_labels


def write_notes(cli):
    ids = import_traces(cli, [("refund?", "No."), ("helmet?", "Nope."), ("hours?", "At 25:00.")])
    for trace, note in zip(ids.values(), ("curt", "rude", "made up"), strict=True):
        cli("labels", "set", trace, "note", note, "--as", "ann")
    return list(ids.values())


def test_a_failure_mode_becomes_a_criterion_and_a_judge_that_runs(cli, server):
    first, second, _ = write_notes(cli)
    cli("labels", "group", "Too blunt", first, second)
    assert "say what goes wrong" in cli("labels", "promote", "too-blunt").err
    promoted = cli("labels", "promote", "too-blunt", "-d", "Refuses with no reason, {{ 7 * 7 }} {% x", "--as", "bo")
    assert {key[0] for key, answer in stored_labels(cli).items() if answer == "fail"} == {first, second}
    assert cli("labels", "judge", "too-blunt").out == promoted.out

    tests = [{"vars": {"input": "refund?", "t": "No."}, "assert": yaml.safe_load(promoted.out)}]
    assert cli.eval("--grader", "openai:chat:judge", tests=tests).outcomes == ["pass"]
    asked = server.calls[0].last_message
    assert "Refuses with no reason, { { 7 * 7 }}" in asked
    assert "<input>refund?</input>" in asked


def test_a_models_groups_stay_suggestions_until_someone_accepts_them(cli, server):
    write_notes(cli)
    modes = [{"name": "Blunt reply", "description": "Too short.", "notes": [1, 2, 99]}]
    server.script(json.dumps({"modes": modes}), "no idea")
    cli("labels", "suggest", "--model", "openai:chat:sorter")
    listed = cli("labels", "notes", "--json").json
    assert [(mode["name"], len(mode["subjects"]), mode["suggested_by"]) for mode in listed["modes"]] == [
        ("blunt-reply", 2, "openai:chat:sorter")
    ]
    assert not any(note["modes"] for note in listed["notes"])
    assert "not a list of groups" in cli("labels", "suggest", "--model", "openai:chat:sorter").err

    cli("labels", "group", "blunt-reply")
    assert "1 note in no failure mode" in cli("labels", "notes").out
