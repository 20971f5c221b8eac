import csv
import json
from xml.etree import ElementTree

import yaml
from hypothesis import HealthCheck, Phase, example, given, settings
from hypothesis import strategies as st
from support.json_values import texts

from passbar.core.yamlfile import parse_yaml


@settings(max_examples=15, phases=[Phase.explicit, Phase.generate], suppress_health_check=list(HealthCheck))
@given(st.lists(texts.filter(bool), min_size=5, max_size=10))
@example(["=1+1", "a"])
def test_any_output_leaves_every_results_file_readable(cli, outputs):
    checks = [{"type": "equals", "value": "never this"}]
    tests = [{"description": f"n{n}", "providerOutput": text, "assert": checks} for n, text in enumerate(outputs)]
    cli.write("tests.jsonl", "\n".join(map(json.dumps, tests)))
    done = cli.eval("-o", "r.yaml", "-o", "r.csv", "-o", "r.xml", prompts=["a"], tests="file://tests.jsonl")
    assert done.outputs == outputs
    written = (cli.folder / "r.yaml").read_bytes().decode()
    rows = [{key: value for key, value in row.items() if key != "passbar"} for row in done.rows]
    for read in (yaml.load(written, yaml.CSafeLoader), parse_yaml(written, "r.yaml")):
        assert read["results"]["results"] == rows
    assert len(ElementTree.parse("r.xml").findall(".//failure")) == len(outputs)
    with (cli.folder / "r.csv").open(encoding="utf-8-sig", newline="") as stream:
        cells = [row["[echo] Output"] for row in csv.DictReader(stream)]
    assert all(cell in (text, f"'{text}") and cell[0] != "=" for cell, text in zip(cells, outputs, strict=True))
