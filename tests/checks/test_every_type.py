"""A check that cannot fail is worse than none, so each registered type needs an example in failing/*.yaml.

An example has the `output`, or a whole provider `reply`; the assertion's keys under `assert`; and optionally `vars`,
the `judge`'s replies in turn, and more top-level keys under `suite`. Embeddings count the letters a, b and c.
"""

from pathlib import Path

import pytest

from passbar.checks.base import suite_types
from passbar.checks.unsupported import UNSUPPORTED
from passbar.core.text import json_text, parse_json
from passbar.core.yamlfile import parse_yaml

EXAMPLES = {
    name: parse_json(json_text(example))
    for path in sorted(Path(__file__).with_name("failing").glob("*.yaml"))
    for name, example in parse_yaml(path.read_text(encoding="utf-8"), path.name).items()
}
APP = """
def call_api(prompt, options, context):
    return options["config"]["reply"]

def call_embedding_api(text, options):
    return {"embedding": [text.count(letter) for letter in "abc"]}
"""


@pytest.mark.parametrize("name", suite_types())
def test_each_type_fails_with_default_settings(cli, server, name):
    assert name in EXAMPLES, f"add an output that fails {name} to tests/checks/failing/"
    example = EXAMPLES[name]
    cli.write("app.py", APP)
    if "judge" in example:
        server.script(*(reply if isinstance(reply, str) else json_text(reply) for reply in example["judge"]))
    config = {"reply": example.get("reply"), "tools": [{"type": "function", "function": {"name": "wake"}}]}
    test = {
        "vars": {"t": example.get("output", "a"), **example.get("vars", {})},
        "options": {"provider": {"text": "openai:chat:judge", "embedding": "file://app.py"}},
        "assert": [{"type": name, **example.get("assert", {})}],
    }
    providers = [{"id": "file://app.py", "config": config} if "reply" in example else "echo"]
    done = cli.eval(**{"providers": providers, "tests": [test], **example.get("suite", {})})
    assert "fail" in done.outcomes and "error" not in done.outcomes, done.reasons
    assert done.code == 100


def test_unsupported_types_are_refused_by_name_before_any_call(cli, server):
    names = [pattern.replace("*", "x") for pattern in UNSUPPORTED]
    assert not set(names) & set(suite_types())
    done = cli.eval(providers=["openai:chat:m"], tests=[{"assert": [{"type": f"not-{name}"} for name in names]}])
    assert (done.code, server.calls) == (1, [])
    said = " ".join(done.err.split())
    assert all(f'no "{name}" check. Use' in said for name in names)
