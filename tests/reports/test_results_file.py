import json
import tempfile
import tracemalloc
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.json_values import json_values

from passbar.reports import results_file
from passbar.reports.results_file import Unreadable, open_results

layouts = st.fixed_dictionaries({"indent": st.sampled_from([None, 0, 2, "\t"]), "ensure_ascii": st.booleans()})


def read(content, piece):
    with tempfile.TemporaryDirectory() as folder, patch.object(results_file, "_READ_BYTES", piece):
        (path := Path(folder, "r.json")).write_bytes(content)
        file = open_results(path)
        return json.loads(file.document), [json.loads(row) for _, row in file.rows()]


@settings(max_examples=150)
@given(
    st.lists(json_values, max_size=4), json_values, layouts, st.sampled_from(["utf-8", "utf-8-sig"]), st.integers(1, 64)
)
def test_results_are_found_in_any_layout_wherever_a_read_ends(rows, other, layout, encoding, piece):
    def document(results):
        decoy = {"results": {"results": [other]}}
        return {"config": decoy, "results": {"stats": decoy, "results": results, "z": other}, "z": other}

    assert read(json.dumps(document(rows), **layout).encode(encoding), piece) == (document([]), rows)


def test_a_file_that_ends_inside_its_results_is_cut_off():
    content = b'{"a": [-1.5e3, true, "\\u00e9"], "results": {"results": [{"a": null}, {"b": "\\""}]'
    for length in range(1, len(content)):
        with pytest.raises(Unreadable, match="cut off"):
            read(content[:length], 8)


def test_memory_does_not_grow_with_the_file(tmp_path):
    (path := tmp_path / "r.json").write_text(json.dumps({"results": {"results": [{"a": "x" * 10_000}] * 3000}}))
    tracemalloc.start()
    try:
        count = sum(1 for _ in open_results(path).rows())
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (count, peak < path.stat().st_size / 4) == (3000, True)


@pytest.mark.parametrize(
    ("name", "form", "part"),
    [
        ("r.jsonl", "{}\nLONG\n", "line 2"),
        ("r.json", '{"results":{"results":[LONG]}}', "the value at byte 23"),
        ("r.json", '{"results":{"results":[{}]},"config":LONG}', "what surrounds its results"),
    ],
)
def test_a_part_past_the_limit_is_refused(cli, monkeypatch, name, form, part):
    monkeypatch.setattr("passbar.core.limits.FILE_BYTES", 2**21)
    cli.write(name, form.replace("LONG", json.dumps("x" * 2**22)))
    with pytest.raises(Unreadable, match=f"{part} is over the limit of 2 MB"):
        list(open_results(cli.folder / name).rows())
