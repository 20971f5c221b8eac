"""Input past each stated limit is refused by name, in a process with too little memory to take it in."""

import gzip
import json
import resource
import zipfile
import zlib
from http.client import HTTPConnection

import pytest
import xlsxwriter
from support.command import Done
from support.fake_server import Say
from support.faults import MB, in_little_memory, numbered

from passbar.core import limits

START = "prompts: ['{{t}}']\nproviders: [echo]\n"
# Each variable is the one before it, ten times over.
GROWING = {"v0": "x" * 50} | {f"v{n + 1}": f"{{{{v{n}}}}}" * 10 for n in range(6)}


def nested(depth):
    return "[" * depth + "]" * depth


def outcomes_in_little_memory(cli, **suite):
    cli.suite(**suite)
    done = in_little_memory(cli, "eval", "-o", "out.json")
    assert done.code == 100, done.err
    return Done(done.code, done.out, done.err, json.loads((cli.folder / "out.json").read_bytes()))


def errors_of(done):
    return [row.get("error") or reason for row, reason in zip(done.rows, done.reasons, strict=True)]


def test_a_file_past_the_limit_is_not_read(cli):
    with (cli.folder / "cases.csv").open("wb") as sparse:
        sparse.truncate(limits.FILE_BYTES + 1)
    cli.suite(tests="file://cases.csv")
    assert "cases.csv is over the limit of 512 MB" in in_little_memory(cli, "eval").err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x0: &a0 [x]\n" + "".join(f"x{n + 1}: &a{n + 1} [{f'*a{n}, ' * 10}]\n" for n in range(10)), "aliases expand"),
        (f"x: {nested(100_000)}", "nested deeper"),
        ("x0: &a0 []\n" + "".join(f"x{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(2000)), "nested deeper"),
        (f"tests: [{json.dumps({'vars': {name: list('abcdefghij') for name in 'abcdefghijkl'}})}]", "expand to"),
    ],
    ids=["aliases", "nesting", "nesting by aliases", "list variables"],
)
def test_a_suite_that_unfolds_is_refused(cli, text, cause):
    cli.write("passbar.yaml", START + text)
    done = in_little_memory(cli, "eval")
    assert (done.code, cause in done.err, "limit" in done.err) == (1, True, True), done.err


@pytest.mark.parametrize("depth", [600, 100_000])
@pytest.mark.parametrize("name", ["cases.json", "cases.jsonl"])
def test_deep_json_in_a_file_is_refused(cli, name, depth):
    case = f'{{"vars": {{"t": {{"deep": {nested(depth)}}}}}}}'
    cli.write(name, case if name.endswith("l") else f"[{case}]")
    cli.suite(tests=f"file://{name}")
    for done in (cli("eval"), cli("dataset", "import", "d", name)):
        assert (done.code, "nested" in done.err) == (1, True), done.err


def test_deep_json_in_a_reply_costs_one_cell(cli, server):
    depths = [3, 300, 600, 900, 100_000]
    server.script(lambda call: Say(body=nested(int(call.raw)).encode()))
    app = {"id": server.url, "config": {"method": "POST", "body": "{{t}}"}}
    checks = [{"type": "is-json", "value": {"type": "array"}}, {"type": "contains", "value": "["}]
    done = cli.eval(providers=[app], tests=[{"vars": {"t": depth}, "assert": checks} for depth in depths])
    assert (done.outcomes[0], len(done.outcomes)) == ("pass", len(depths))
    assert cli("show").code == cli("export", "-o", "a.yaml", "-o", "a.html", "-o", "a.csv").code == 0


def test_deep_json_in_an_output_is_an_error_of_the_check_that_reads_it(cli):
    checks = [{"type": "is-json", "value": {"type": "object"}}, {"type": "javascript", "value": "JSON.parse(output)"}]
    done = cli.eval(tests=[{"vars": {"t": nested(800)}, "assert": [check]} for check in checks])
    assert (done.outcomes, "nested deeper" in errors_of(done)[0]) == (["error"] * 2, True)


def test_text_that_grows_without_end_costs_one_cell(cli):
    loops = "{% if loop %}{% for a in range(9999) %}{% for b in range(9999) %}.{% endfor %}{% endfor %}{% endif %}"
    tests = [
        {"vars": GROWING | {"t": "{{v6}}" * 100}},
        {"vars": {"t": "a", "loop": True}},
        {"vars": GROWING | {"t": "a"}, "assert": [{"type": "equals", "value": "{{v6}}" * 100}]},
    ]
    done = outcomes_in_little_memory(cli, prompts=["{{t}}" + loops], tests=[*tests, *numbered(1)])
    assert done.outcomes == ["error"] * 3 + ["pass"]
    assert [error for error in errors_of(done)[:3] if "limit of" not in error] == []


def test_a_reply_past_the_limit_costs_one_cell_even_when_compressed(cli, server):
    packer = zlib.compressobj(1, wbits=31)
    gigabyte = b"".join(packer.compress(bytes(MB)) for _ in range(1024)) + packer.flush()
    replies = {
        "0.": Say(body=bytes(limits.REPLY_BYTES + 1)),
        "1.": Say(body=gigabyte, headers={"Content-Encoding": "gzip"}),
        "2.": "2.",
    }
    server.script(lambda call: replies[call.last_message])
    done = outcomes_in_little_memory(cli, providers=["openai:chat:m"], tests=numbered(3))
    assert done.outcomes == ["error", "error", "pass"]
    assert all("over the limit of 64 MB" in error for error in errors_of(done)[:2])


def test_scripts_that_never_end_cost_one_cell_each(cli):
    cli.write("endless.py", "def call_api(*_):\n    while True:\n        pass\n")
    providers = [{"id": "file://endless.py", "config": {"timeoutMs": 500}}, "exec: yes", "echo"]
    done = outcomes_in_little_memory(cli, providers=providers, tests=numbered(1))
    assert done.outcomes == ["error", "error", "pass"]
    assert ("timed out" in errors_of(done)[0], "limit of 64 MB" in errors_of(done)[1]) == (True, True)


def write_workbook(chunks):
    """A workbook whose only sheet has these chunks as its rows."""
    with xlsxwriter.Workbook("blank.xlsx") as book:
        book.add_worksheet()
    sheet = "xl/worksheets/sheet1.xml"
    with (
        zipfile.ZipFile("blank.xlsx") as blank,
        zipfile.ZipFile("cases.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
    ):
        for name in set(blank.namelist()) - {sheet}:
            book.writestr(name, blank.read(name))
        with book.open(sheet, "w") as file:
            file.writelines([b"<worksheet><sheetData>", *chunks, b"</sheetData></worksheet>"])


@pytest.mark.parametrize(
    ("chunks", "cause"),
    [
        ([b'<row><c t="inlineStr"><is><t>', *[b"x" * MB] * 513, b"</t></is></c></row>"], "unpacks to"),
        ([b'<row r="1"><c r="A1"><v>1</v></c></row><row r="999999"><c r="XFD999999"><v>1</v></c></row>'], "XFD999999"),
    ],
    ids=["inflating", "a stray far cell"],
)
def test_a_workbook_that_unfolds_is_refused(cli, chunks, cause):
    write_workbook(chunks)
    cli.suite(tests="file://cases.xlsx")
    done = in_little_memory(cli, "eval")
    assert (done.code, cause in done.err, "limit" in done.err) == (1, True, True), done.err


def test_request_bodies_past_the_limit_are_refused_and_the_server_goes_on(cli, site):
    resource.prlimit(site.process.pid, resource.RLIMIT_DATA, (768 * MB, 768 * MB))
    headers = {"Content-Type": "application/json"}
    packed = gzip.compress(bytes(128 * MB), 1) * 16
    assert site.post("/v1/traces", packed, headers | {"Content-Encoding": "gzip"}).status == 413
    assert site.post("/v1/traces", nested(100_000).encode(), headers).status == 400
    for path in ("/v1/traces", "/api/feedback", "/api/login"):
        connection = HTTPConnection("127.0.0.1", site.port, timeout=60)
        connection.request("POST", path, b"{" * 1000, headers | {"Content-Length": str(4096 * MB)})
        assert connection.getresponse().status == 413, path
        connection.close()
    assert site.get("/healthz").status == 200
