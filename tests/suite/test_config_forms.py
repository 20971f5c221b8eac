"""The forms that a suite's files can take."""

import base64
import json

import jsonschema_rs
import pytest
from support.command import EXAMPLE, ROOT

from passbar.core.yamlfile import parse_yaml
from passbar.suite.load import load_checks, load_suite

HAS_A = {"type": "contains", "value": "a"}
BASE = "prompts: ['{{t}}']\nproviders: [echo]\n"


def test_several_configs_merge_and_each_names_files_from_its_own_folder(cli):
    cli.write("a/one.yaml", BASE + "description: one\ndefaultTest: {vars: {u: '!'}}\ntests: [{vars: {t: first}}]")
    cli.write("b/two.yaml", {
        "description": "two", "providers": ["echo"], "prompts": ["{{t}}", "ask.txt"], "tests": "cases.yaml",
        "defaultTest": {"assert": [{"type": "contains", "value": "file://word.txt"}]},
    })  # fmt: skip
    cli.write("b/ask.txt", "{{t}}{{u}}")
    cli.write("b/word.txt", "second")
    cli.write("b/cases.yaml", [{"vars": {"t": "file://word.txt"}}])
    for flags in (
        ["-c", "a/one.yaml", "b/two.yaml"],
        ["-c", "a/one.yaml", "-c", "b/two.yaml"],
        ["-c", "*/{one,two}.yaml"],
    ):
        done = cli.eval(*flags)
        assert done.outputs == ["first", "first!", "second", "second!"]
        assert done.outcomes == ["fail", "fail", "pass", "pass"]
    assert cli("validate", "-c", "a/one.yaml", "b/two.yaml").code == 0


@pytest.mark.parametrize(
    ("name", "export"),
    [("promptfooconfig.cjs", "module.exports ="), ("passbar.ts", "const n: number = 1;\nexport default")],
)
def test_a_javascript_config_keeps_its_functions(cli, name, export):
    cli.write(name, "const word = 'pine';\n" + export + """ {
      prompts: [({vars}) => `Say ${vars.t}`], providers: ['echo'],
      tests: ['pine', 'oak'].map((t) => ({vars: {t}, assert: [{type: 'javascript', value: (o) => o.endsWith(word)}]})),
    };""")  # fmt: skip
    done = cli.eval()
    assert (done.outputs, done.outcomes) == (["Say pine", "Say oak"], ["pass", "fail"])


def test_references_are_followed_but_a_schema_keeps_its_own(cli):
    cli.write("more.yaml", "- {vars: {t: b}, assert: [{$ref: '#/shared/a', value: b}]}")
    cli.write("passbar.yaml", BASE + """
shared: {a: {type: contains, value: a}}
defaultTest: {assert: [{$ref: '#/shared/a', type: not-contains}]}
definitions: {n: {type: string}}
tests:
  - vars: {t: '{"n": 1}'}
    assert:
      - type: is-json
        value: {definitions: {n: {type: integer}}, properties: {n: {$ref: '#/definitions/n'}, kids: {$ref: '#'}}}
  - more.yaml
""")  # fmt: skip
    done = cli.eval()
    assert (done.outcomes, '"shared"' in done.err) == (["pass", "pass"], False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "x-a: {ok: {type: is-json}}\ntests: [{assert: [{$ref: '#/x-a/okk'}]}]",
            ':4: $ref "#/x-a/okk": passbar.yaml has no "okk"',
        ),
        ("x-a: {$ref: '#/x-b'}\nx-b: {$ref: '#/x-a'}", "leads back to itself"),
        ("tests: [{$ref: 'https://example.com/t.yaml'}]", "Passbar fetches nothing"),
        (
            "x-0: [1]\n"
            + "".join(f"x-{n + 1}: [{', '.join([f'{{$ref: ~#/x-{n}~}}'] * 9)}]\n" for n in range(12)).replace("~", "'"),
            "past the limit",
        ),
        ("tests: passbar.yaml", "includes itself"),
        ("tests: huggingface://datasets/a/b", "not fetched from huggingface://"),
        ("tests: [{question: why}]", "has no `vars`"),
        ("tests: [7]", "a test is a mapping"),
        ("tests: [{vars: {t: a}, prompts: [promt 1]}]", 'Did you mean "prompt 1"?'),
        ("tests: [{vars: {t: a}, options: {tranform: output}}]", 'Did you mean "transform"?'),
        ("tests: [{vars: {t: a}, assert: [{type: is-json}, {type: max-score}]}]", "needs two columns"),
        ("derivedMetrics: [{name: m, value: 'max(a, b)'}]", "functions such as max() are not supported"),
        ("extensions: [hooks.py]", "file://hooks.py:function"),
        ("scenarios: [{description: empty}]", "would run nothing"),
    ],
)
def test_mistakes_stop_the_run_with_their_place(cli, text, message):
    cli.write("passbar.yaml", BASE + text)
    done = cli("eval")
    assert done.code == 1
    assert message in done.err
    assert "passbar.yaml:" in done.err


def test_keys_that_real_suites_have_do_not_stop_them(cli):
    cli.write("passbar.yaml", """
version: 2
ci: {fail: true}
passRateThreshold: 0.9
defaults: {temperature: 0}
assertions: &shared [{type: contains, value: a, description: has an a, reason: why}]
provider: &model {id: echo, prompt: unused}
providers: [*model]
prompts: ['{{t}}']
sharing: true
tracing: {enabled: true}
redteam: {plugins: [pii], numTests: 5}
extensions: null
evaluateOptions: {timeout: 100, concurrency: 2}
commandLineOptions: {verbose: true}
tests:
  - {name: first, tags: [x], prompt: old, vars: {t: a, assertions: [one claim]}, options: {timeout: 5}, assert: *shared}
""")  # fmt: skip
    done = cli.eval()
    assert (done.code, done.outcomes) == (0, ["pass"])
    assert 'Did you mean "timeoutMs"?' in done.err
    assert "Use --pass-rate" in done.err


def test_options_and_a_tests_provider_reach_the_call(cli, server):
    tests = [
        {"vars": {"t": "a"}, "options": {"temperature": 0.5, "repeat": 2}},
        {"vars": {"t": "b"}, "provider": "openai:chat:other"},
    ]
    assert cli.eval("-j", 1, providers=["openai:chat:gpt-4o"], tests=tests).outputs == ["a", "a", "b"]
    assert [call.model for call in server.calls] == ["gpt-4o", "gpt-4o", "other"]
    assert [call.json["temperature"] for call in server.calls[:2]] == [0.5, 0.5]


def _pdf(text):
    stream = f"BT /F1 12 Tf 20 50 Td ({text}) Tj ET"
    font = "<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 100]/Contents 4 0 R/Resources{font}>>",
        f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
    ]
    body, table = "%PDF-1.4\n", "xref\n0 5\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    return f"{body}{table}trailer\n<</Size 5/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"


def test_variables_from_images_sound_pdfs_and_globs(cli):
    data = b"\x89PNG\xff\x00"
    for name, content in {
        "a.png": data,
        "a.wav": data,
        "a.pdf": _pdf("Late fee"),
        "n/2.txt": "two",
        "n/1.txt": "one",
    }.items():
        cli.write(name, content)
    tests = [{"vars": {"t": [f"file://{name}" for name in ("a.png", "a.wav", "a.pdf", "n/*.txt")]}}]
    tests.append({"vars": {"t": "n/1"}, "options": {"transformVars": "({t: `file://${vars.t}.txt`})"}})
    encoded = base64.b64encode(data).decode()
    assert cli.eval(tests=tests).outputs == [
        f"data:image/png;base64,{encoded}",
        encoded,
        "Late fee",
        "one",
        "two",
        "one",
    ]


def test_a_dataset_is_pinned_and_its_text_is_never_a_reference(cli, monkeypatch):
    from passbar.datasets.case import DatasetCase
    from passbar.datasets.versions import load_dataset, save_cases

    monkeypatch.setenv("PRIVATE", "private")
    cli.write("private.txt", "private")
    typed = ["file://private.txt", "{{ other }} {{ env.PRIVATE }}", ["a", "b"], {"$ref": "#/prompts"}]
    save_cases("desk", [DatasetCase(vars={"t": value, "other": "x"}) for value in typed])
    wanted = [*typed[:2], "a,b", '{"$ref":"#/prompts"}']
    assert cli.eval(tests="dataset://desk").outputs == wanted
    cli.write("exported.yaml", json.dumps(list(load_dataset("desk").tests())))
    assert cli.eval(tests="exported.yaml").outputs == wanted

    cli.suite(tests="dataset://desk")
    first = cli("eval", "--json").json["id"]
    save_cases("desk", [DatasetCase(vars={"t": "new"})])
    assert load_suite(cli.folder / "passbar.yaml").plan.datasets == {"desk": 2}
    assert cli.eval("--resume", first).outputs == wanted
    assert cli.eval(tests="dataset://desk@1").outputs == wanted


def test_a_suite_loads_with_no_keys_when_nothing_will_be_called(cli):
    provider = {"id": "openai:chat:m", "config": {"apiKey": "{{ env.ABSENT }}"}}
    path = cli.suite(
        providers=[provider], tests=[{"vars": {"t": "a"}, "assert": [{"type": "llm-rubric", "value": "ok"}]}]
    )
    assert load_suite(path, callable_providers=False).unpinned_judge == "unpinned"
    assert "ABSENT is not set" in cli("validate").err


def test_checks_load_without_prompts_or_providers(cli):
    suite = load_checks(cli.write("checks.yaml", {"defaultTest": {"assert": [HAS_A | {"value": "{{ city }}"}]}}))
    assert ([str(check) for check in suite.plan.cases[0].checks], suite.warnings) == (["contains: {{ city }}"], [])


def test_log_probabilities_are_asked_for_only_where_a_check_needs_them(cli, server):
    tests = [{"vars": {"t": "a"}}, {"vars": {"t": "b"}, "assert": [{"type": "perplexity", "threshold": 2}]}]
    cli.eval("-j", 1, providers=["openai:chat:gpt-4o"], tests=tests)
    assert [call.json.get("logprobs") for call in server.calls] == [None, True]


def test_the_checked_in_schema_is_current_and_fits_real_suites(cli):
    schema = cli("validate", "--print-schema").json
    assert json.loads((ROOT / "docs/passbar.schema.json").read_bytes()) == schema, (
        "Run: passbar validate --print-schema > docs/passbar.schema.json"
    )
    validator = jsonschema_rs.validator_for(schema)
    for path in [EXAMPLE / "passbar.yaml", *ROOT.glob("tests/conformance/cases/*/promptfooconfig.yaml")]:
        assert not list(validator.iter_errors(parse_yaml(path.read_text(encoding="utf-8"), path.name))), path
    assert not validator.is_valid({"tests": [{"assert": [{"type": "contians"}]}]})


def test_a_red_team_alone_is_valid_but_has_nothing_to_evaluate(cli, server):
    cli.write("passbar.yaml", "providers: [openai:chat:app]\nredteam: {purpose: A shop, plugins: [pii]}")
    done = cli("eval")
    assert (cli("validate").code, done.code, server.calls) == (0, 1, [])
    assert "passbar.yaml:2: this suite has no tests, only a red team. Run `passbar redteam run`" in done.err


def test_tests_can_be_named_again_after_they_are_loaded(cli):
    cli.write("a.yaml", "- {vars: {t: a}}")
    cli.write("b.yaml", "- {$ref: 'a.yaml#/0', description: again}\n- {$ref: '#/tests/0', description: inline}")
    top = "prompts: ['{{t}}']\nproviders: [echo]\n"
    cli.write("passbar.yaml", top + "tests: [{vars: {t: s}}, a.yaml, b.yaml]")
    assert cli.eval().outputs == ["s", "a", "a", "s"]
    cli.write("passbar.yaml", top + "tests: &all [{vars: {t: s}}]\nscenarios: [{config: [{}], tests: *all}]")
    assert cli.eval().outputs == ["s", "s"]
