from itertools import product

import msgspec
import yaml
from hypothesis import example, given, settings
from support.json_values import PIECES, json_values

from passbar.core.yamlfile import parse_yaml
from passbar.reports.results_yaml import as_yaml


def assert_reads_back(value):
    document = {"first": value, "listed": [value, [value]], "last": value}
    text = as_yaml(document).decode() + "\n"
    # As JSON, which tells true from 1.
    for read in (yaml.load(text, yaml.CSafeLoader), parse_yaml(text, "r.yaml")):
        assert msgspec.json.encode(read) == msgspec.json.encode(document)


@settings(max_examples=200)
@given(json_values)
@example({"k" * 2000: {"a": 1}, "b": [{"\x85" * 300: "a\nb"}], "<<": {"c": 1e21}})
def test_any_value_reads_back_in_both_versions_of_yaml(value):
    assert_reads_back(value)


def test_every_pair_of_awkward_pieces_reads_back():
    pairs = ["".join(pair) for pair in product(set(PIECES), repeat=2)]
    assert_reads_back([{text: text} for pair in sorted(pairs) for text in (pair, f"a{pair}", f"a\n{pair}")])


def test_it_reads_as_people_write_yaml():
    written = as_yaml({"a": [{"b": "plain text", "c": "two\nlines"}], "d": "no"})
    assert written == b'a:\n  - b: plain text\n    c: |-\n      two\n      lines\nd: "no"'
