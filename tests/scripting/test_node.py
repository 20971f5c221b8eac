import shutil
import sys
from pathlib import Path

import pytest

from passbar.core import limits
from passbar.scripting.errors import ScriptError
from passbar.scripting.host import Hook, call_now, load_script
from passbar.scripting.patience import Patience

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node")


def outcomes(cli, *values, output="a"):
    checks = [{"type": "javascript", "value": value} for value in values]
    done = cli.eval(tests=[{"vars": {"t": output}, "assert": [check]} for check in checks])
    return [
        outcome if outcome == "pass" else f"{outcome}: {why}"
        for outcome, why in zip(done.outcomes, done.reasons, strict=True)
    ]


@needs_node
def test_every_kind_of_module(cli):
    files = {
        "both.mjs": "export default () => false; export const named = async () => true;",
        "compiled.js": "exports.__esModule = true; exports.default = () => true;",
        "esm/package.json": '{"type": "module"}',
        "esm/old.js": "module.exports = () => true;",
        "method.cjs": "module.exports = {ok: true, check() { return this.ok }};",
        "lib/size.ts": "export enum Size { One = 1 }\nexport interface Limit { most: number }",
        "data.json": '{"letter": "a"}',
        "typed.ts": "import { GradingResult } from 'promptfoo';\nimport { Size, Limit } from './lib/size';\n"
        "import data from './data.json';\n"
        "export default (output: string): GradingResult => output.length === Size.One && data.letter === output"
        " && require('fs').existsSync(__dirname + '/data.json');",
        "modern.mts": "import { Size } from './lib/size.js'; import { Size as Same } from '@/size';\n"
        "await 0; export const ok = (): boolean => Size === Same;",
        "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./lib/*"]}}} // with a comment',
        "old.cts": "const { Size } = require('./lib/size'); module.exports = (): boolean => Size.One === 1;",
    }
    for name, code in files.items():
        cli.write(name, code)
    names = ["both.mjs:named", "compiled.js", "esm/old.js", "method.cjs:check", "typed.ts", "modern.mts:ok", "old.cts"]
    assert outcomes(cli, *(f"file://{name}" for name in names)) == ["pass"] * len(names)
    cli.write("plain.mjs", "import { Size } from './lib/size.ts'; export default () => Size.One === 1;")
    assert outcomes(cli, "file://plain.mjs") == ["pass"]


@needs_node
def test_inline_code_can_use_nodes_apis(cli, server):
    snippets = [
        "Buffer.from(output).toString('base64') === 'YQ=='",
        "`${new URL('http://a.test/b').pathname}` === '/b'",
        "const path = await import('node:path');\nreturn path.sep === require('path').sep",
        "process.mainModule.require('fs').existsSync('passbar.yaml')",
        f"(await (await fetch('{server.url}')).json()).reply === 'ok'",
        "const { env } = process; env.PASSBAR_HOME.length > 0",
        "(1234.5).toLocaleString('en-US') === '1,234.5'",
    ]
    assert outcomes(cli, *snippets) == ["pass"] * len(snippets)


def test_without_node_the_run_stops_before_any_call(cli, server, monkeypatch):
    monkeypatch.setenv("PATH", "")
    cli.write("check.js", "module.exports = () => true")
    for value in ("file://check.js", "Buffer.from(output).length > {{ n }}"):
        done = cli.eval(providers=["openai:chat:m"], tests=[{"assert": [{"type": "javascript", "value": value}]}])
        assert (done.code, server.calls) == (1, [])
        assert "needs Node" in " ".join(done.err.split())
    words = (
        "// process.env\nconst URL = ['a']; return !/fetch(.)/.test(output) && !output.includes('process.') && !!URL[0]"
    )
    assert outcomes(cli, words) == ["pass"]


@needs_node
@pytest.mark.parametrize(
    ("reference", "code", "message"),
    [
        ("a.js", "module.exports = () => {\n  return 1 +;\n}", "a.js, line 2"),
        ("a.mjs", "import 'fs';\n\nexport default (;", "a.mjs, line 3"),
        ("a.ts", "\nexport default (a: string => 1", "a.ts, line 2"),
        ("a.mjs", "export const tone = () => true", "file://a.mjs:tone"),
        ("a.mjs:tones", "export const tone = () => true", 'Did you mean "tone"'),
    ],
)
def test_a_file_that_cannot_work_stops_the_run(cli, reference, code, message):
    cli.write(reference.partition(":")[0], code)
    done = cli.eval(tests=[{"assert": [{"type": "javascript", "value": f"file://{reference}"}]}])
    assert done.code == 1
    assert message in " ".join(done.err.split())


@needs_node
def test_a_misbehaving_script_costs_its_own_cell(cli, monkeypatch):
    monkeypatch.setattr("passbar.checks.scripts.ASSERTION", Hook("", ("output", "context"), seconds=2))
    cli.write(
        "check.js",
        """module.exports = (output) => {
          if (output === 'loop') for (;;);
          if (output === 'exit') process.exit(3);
          if (output === 'hang') return new Promise(() => {});
          if (output === 'typo') return outptu;
          if (output === 'late') setTimeout(() => { throw new Error('late'); });
          if (output === 'throw') JSON.parse(output);
          console.log('{"value": false}');
          require('fs').writeSync(1, '{"value": false}\\nhalf a line');
          return new Promise((resolve) => setTimeout(resolve, 5, {pass: true, reason: '\\ud83d'}));
        }""",
    )
    wanted = dict.fromkeys(("loop", "exit", "hang", "typo"), "error") | {"throw": "fail", "late": "pass", "a": "pass"}
    done = cli.eval(
        tests=[{"vars": {"t": list(wanted)}, "assert": [{"type": "javascript", "value": "file://check.js"}]}]
    )
    assert dict(zip(wanted, done.outcomes, strict=True)) == wanted
    assert "never settles" in done.reasons[2] and "check.js, line 5" in done.reasons[3]


@pytest.mark.parametrize(
    "check",
    [
        {"type": "javascript", "value": "while ('{{ n }}') {}\nreturn true"},
        {"type": "javascript", "value": "while (true) await 0;\nreturn true"},
        {"type": "not-regex", "value": "^(a+)+$"},
    ],
)
def test_a_script_that_never_finishes_is_given_up_on(cli, monkeypatch, check):
    monkeypatch.setattr(limits, "INLINE_JAVASCRIPT_SECONDS", 0.1)
    done = cli.eval(tests=[{"vars": {"t": "a" * 60 + "b", "n": list(map(str, range(60)))}, "assert": [check]}])
    assert set(done.outcomes) == {"error"}
    assert sum("not run" in reason for reason in done.reasons) == 35


def test_the_limit_shrinks_but_leaves_room_for_calls_that_finish():
    patience = Patience(60)
    patience.finished(2)
    patience.timeouts = 1000
    assert patience.seconds() == 20


@needs_node
def test_exported_values_and_changed_arguments(cli):
    cli.write(
        "tests.mjs", "export default [{value: (output) => output + '!'}];\nexport const add = (to) => { to.n++ };"
    )

    def call(reference, hook, *arguments):
        return call_now(load_script(reference, cli.folder, hook), hook, cli.folder, {}, *arguments)

    [test] = call("file://tests.mjs", Hook("", (), values=True))
    assert call(test["value"], Hook("", ("output",)), "hi") == "hi!"
    assert call("file://tests.mjs:add", Hook("", ("to",), mutates=True), {"n": 1}) == {"n": 2}
    with pytest.raises(ScriptError, match="not a function"):
        call("file://tests.mjs", Hook("", ()))


@needs_node
def test_a_class_is_made_once_for_each_config(cli):
    cli.write(
        "app.ts",
        "export default class { calls = 0; constructor(private options: any) {}\n"
        "async callApi(prompt: string) { return {output: this.options.config.mark + prompt + ++this.calls} } }",
    )
    providers = [{"id": "file://app.ts", "config": {"mark": mark}} for mark in "xy"]
    assert cli.eval("-j", 1, providers=providers, tests=[{"vars": {"t": ["a", "b"]}}]).outputs == [
        "xa1",
        "ya1",
        "xb2",
        "yb2",
    ]


def test_a_command_gets_the_prompt_as_text(cli):
    cli.write("my app.py", "import sys\nassert sys.argv[1] != 'bad', 'no good'\nprint(sys.argv[1])")
    texts = ["$(touch x); `id` 'a\"", "bad", "nul\0", "x" * 3_000_000]
    done = cli.eval(providers=[f"exec: '{sys.executable}' 'my app.py'"], tests=[{"vars": {"t": texts}}])
    assert done.outputs[0] == texts[0] and not (cli.folder / "x").exists()
    assert done.outcomes[1:] == ["error"] * 3
    assert "no good" in done.reasons[1] and "too long" in done.reasons[3]
    assert 'cannot run "nothing-here"' in cli.eval(providers=["exec: nothing-here"]).err


def test_the_chosen_python_runs_scripts(cli, monkeypatch):
    python = cli.write("bin/chosen", f'#!/bin/sh\nCHOSEN=1 exec "{Path(sys.executable)}" "$@"')
    python.chmod(0o755)
    cli.write("check.py", "import os\nasync def get_assert(output):\n    return 'CHOSEN' in os.environ")
    monkeypatch.setenv("PROMPTFOO_PYTHON", "bin/chosen")
    assert cli.check("a", {"type": "python", "value": "file://check.py"})["outcome"] == "pass"
    monkeypatch.setenv("PROMPTFOO_PYTHON", "python0")
    done = cli.eval()
    assert done.code == 1 and "PROMPTFOO_PYTHON" in done.err
