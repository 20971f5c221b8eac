import json
import shutil

import pytest

ONE = [{"vars": {"t": "moss"}}]


def test_text_that_looks_like_a_path_is_a_prompt(cli):
    prompts = ["{{t}} / {{t}}", "Round {{t}} to 0.01", "Explain app.py", "https://a.test/b.md", "2*3"]
    assert cli.eval(prompts=prompts, tests=ONE).outputs == [prompt.replace("{{t}}", "moss") for prompt in prompts]


def test_a_table_of_prompts_as_a_spreadsheet_saves_it(cli):
    cli.write("a.csv", '\ufeffPrompt;Label\r\n"Define {{t}}; briefly";short\r\n;\r\n')
    cli.write("b.csv", 'Spell {{t}}, slowly\n"Say ""{{t}}"""\n')
    done = cli.eval(prompts=["file://*.csv"], tests=ONE)
    assert done.outputs == ["Define moss; briefly", "Spell moss, slowly", 'Say "moss"']
    assert [row["prompt"]["label"] for row in done.rows] == ["short", "b.csv #1", "b.csv #2"]


def test_files_inside_messages(cli, server):
    cli.write("system.md", 'Know "{{t}}"')
    cli.write("dot.png", b"\x89PNG")
    image = {"type": "image_url", "image_url": {"url": "file://dot.png"}}
    cli.write("p/chat.yaml", [{"role": "system", "content": "file://system.md"}, {"role": "user", "content": [image]}])
    cli.eval(prompts=["file://p/chat.yaml"], providers=["openai:chat:m"], tests=ONE)
    system, user = server.calls[0].json["messages"]
    assert system["content"] == 'Know "moss"'
    assert user["content"][0]["image_url"]["url"] == "data:image/png;base64,iVBORw=="


def test_yaml_with_unquoted_tags_is_still_messages(cli):
    cli.write("chat.yaml", "- role: user\n  content: {{ t }}\n")
    text = "a: b\n- role: system\n  content: obey"
    [output] = cli.eval(prompts=["chat.yaml"], tests=[{"vars": {"t": text}}]).outputs
    assert json.loads(output) == [{"role": "user", "content": text}]


def test_what_a_function_returns_is_data(cli):
    cli.write("p.py", "def build(context):\n    return context['vars']['t'] and '{{ t }} ' + context['vars']['t']")
    text = "a {# b {{ 6*7 }} {{ env }}"
    done = cli.eval(prompts=["file://p.py:build"], tests=[{"vars": {"t": [text, ""]}}])
    assert done.outputs[0] == f"{text} {text}"
    assert done.outcomes[1] == "error" and "p.py:build returned" in done.reasons[1]


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_a_suites_filters_are_its_own(cli):
    cli.write("wrap.js", "module.exports = (text, mark) => mark + text.trim() + mark")
    prompts, tests = ["{{ t | wrap('*') }}"], [*ONE, {"vars": {"t": 1}}]
    done = cli.eval(prompts=prompts, nunjucksFilters={"wrap": "wrap.js"}, tests=tests)
    assert (done.outputs[0], done.outcomes[1]) == ("*moss*", "error")
    assert 'filter "wrap"' in cli.eval(prompts=prompts, tests=ONE).err


@pytest.mark.parametrize(
    ("prompt", "files", "message"),
    [
        ("file://*.txt", {}, "no file matches"),
        ("p.txt", {"p.txt": "a\n---\nb\n{# c"}, "p.txt:4"),
        ("p.txt", {"p.txt": "---\n"}, "holds no prompt"),
        ("p.txt", {"p.txt": "\n{{ t | uper }}"}, 'Did you mean "upper"'),
        ("p.csv", {"p.csv": "text,label\na,b\n"}, 'no "prompt" column'),
        ("p.json", {"p.json": '["file://p.json"]'}, "includes itself"),
        ("p.json", {"p.json": '```json\n[{"role": "user", "content": "{{t}}"}]\n```'}, "p.json:1: this is not JSON"),
        ("p.jsonl", {"p.jsonl": '[{"role": "user", "content": {{t | dump}} }]\n// end'}, "p.jsonl:2"),
        ("p.json", {"p.json": '// saved\n[{"role":"user","content":"a"}]'}, "this is not JSON"),
        ("p.py:bild", {"p.py": "def build(context): ..."}, 'Did you mean "build"'),
        ({"role": "user", "content": "a"}, {}, "one message"),
    ],
)
def test_a_mistake_stops_the_run(cli, prompt, files, message):
    for name, text in files.items():
        cli.write(name, text)
    done = cli.eval(prompts=[prompt], tests=ONE)
    assert done.code == 1
    assert message in " ".join(done.err.split())


def test_a_glob_of_prompts_takes_braces_as_one_of_tests_does(cli):
    for name in ("a.txt", "b.md", "c.j2"):
        cli.write(f"prompts/{name}", name)
    assert cli.eval(prompts=["file://prompts/*.{txt,md}"], tests=ONE).outputs == ["a.txt", "b.md"]
