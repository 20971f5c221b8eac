"""Each page of the manual is followed from top to bottom, in a copy of the example and with an empty store.

Only addresses are changed: ports become free ones, and other machines become servers that the test starts.
"""

import contextlib
import json
import os
import re
import shutil
import socket
import urllib.request

import pytest
import yaml
from support.auditor import scripted_auditor
from support.cluster import programs
from support.command import EXAMPLE
from support.manual import PAGES, Command, File, Fragment, Script, prose, steps
from support.ray_nodes import loopback_only
from support.terminal import Terminal

# All that is not run: how it starts, and why.
SKIPPED = {
    r"pip install |make (demo|view|test)$": "installs packages",
    r"hf download |python -m spacy download ": "downloads a model",
    r"transformers serve |passbar eval -c local-model|providers:\s+- id: transformers:": "needs a downloaded model",
    r"HF_HUB_OFFLINE=1 |passbar traces settings --names ": "needs a downloaded model",
    r"export PATH=.*install_promptfoo|sh benchmarks/": "downloads promptfoo, or is a benchmark",
    r"sudo ": "changes the machine's users or its PostgreSQL",
    r"gh pr comment ": "writes to GitHub",
}
# What a page takes its reader to have done already.
GIVEN = {
    "postgresql.md": "passbar traces import chats.csv",
    "team.md": "passbar traces import chats.csv",
}
# The other pages have no key.
WITH_HOSTED_MODELS = {"audit.md", "checks.md", "labelling.md", "python.md", "suites.md"}
SERVES = re.compile(r"^passbar (serve|view)\b")


def is_skipped(step):
    return any(re.match(start, step.text) for start in SKIPPED)


def free_ports(count):
    with contextlib.ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def agreeable(schema):
    """The answer of a model that finds nothing wrong."""
    if "enum" in schema:
        return 1 if 1 in schema["enum"] else schema["enum"][0]
    if schema["type"] == "object":
        return {name: agreeable(part) for name, part in schema["properties"].items()}
    if schema["type"] == "array":
        return [agreeable(schema["items"])]
    return {"string": "It does.", "boolean": True}.get(schema["type"], 1)


def hosted_model(call):
    asked = call.json.get("response_format", {}).get("json_schema") or call.json.get("output_config", {}).get("format")
    if asked:
        return json.dumps(agreeable(asked["schema"]))
    wants_json = "JSON" in call.raw.decode()
    return '{"reason": "It does.", "score": 1}' if wants_json else "There is no refund so late. Tidewheel Support"


def as_suite(fragment):
    """A suite of one question to the example app, with the fragment in its place."""
    suite = yaml.safe_load((EXAMPLE / "passbar.yaml").read_text(encoding="utf-8"))
    suite["tests"] = [{"vars": {"question": "Can I cancel for a refund?"}}]
    part = yaml.safe_load(fragment.text)
    if isinstance(part, list):
        part = {"assert": part} if "type" in part[0] else {"tests": part}
    return suite | ({"defaultTest": part} if "assert" in part else part)


class Reader:
    def __init__(self, terminal, addresses):
        self._terminal, self._addresses = terminal, addresses

    def follow(self, step):
        text = self.readdressed(step.text)
        match step:
            case File():
                self._save(step.name, text)
            case Script():
                self._save("examples.py", text)
                self.run("python examples.py")
            case Fragment():
                self._save("fragment.yaml", self.readdressed(yaml.safe_dump(as_suite(step))))
                self.run("passbar eval -c fragment.yaml --pass-rate 0 -o fragment.jsonl")
                results = (self._terminal.folder / "fragment.jsonl").read_bytes().splitlines()
                assert {json.loads(line)["outcome"] for line in results} <= {"pass", "fail"}, text
            case Command() if SERVES.match(text):
                self._serve(step, text)
            case Command() if step.keeps_running:
                self._terminal.start(text)
            case Command():
                self.run(text, step.exit_code)

    def run(self, line, expected=0):
        code, printed = self._terminal.run(line)
        print(f"$ {line}\n{printed}")
        assert code == expected, f"$ {line}\n{printed}"
        assert "Traceback" not in printed, f"$ {line}\n{printed}"

    def readdressed(self, text):
        return re.sub("|".join(map(re.escape, self._addresses)), lambda found: self._addresses[found[0]], text)

    def _save(self, name, text):
        (self._terminal.folder / name).write_text(text, encoding="utf-8")

    def _serve(self, step, text):
        said = self._terminal.start(SERVES.sub(rf"\g<0> --port {self._addresses['15600']}", text))
        [address] = re.findall(r"http://127\.0\.0\.1:\d+", said)
        with urllib.request.urlopen(f"{address}/healthz") as reply:
            assert reply.status == 200
        if not step.keeps_running:
            self._terminal.stop_newest()


def other_machines(page, request, monkeypatch, viewer_port):
    if page.name == "team.md":
        return {"PASSBAR_SERVER=https://passbar.example.com": f"PASSBAR_SERVER=http://127.0.0.1:{viewer_port}"}
    if page.name == "postgresql.md":
        new_database = request.getfixturevalue("new_database")
        monkeypatch.setenv("PATH", str(programs()), prepend=os.pathsep)
        return {f"postgresql://passbar:PASSWORD@localhost/{name}": new_database() for name in ("passbar", "restored")}
    return {}


@pytest.mark.parametrize(
    "page", [page for page in PAGES if not all(map(is_skipped, steps(page)))], ids=lambda page: page.name
)
def test_the_page_can_be_followed(page, tmp_path, request, monkeypatch):
    monkeypatch.delenv("PASSBAR_DATABASE_URL", raising=False)
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    if page.name in WITH_HOSTED_MODELS:
        auditor = scripted_auditor(['Sign off as "Tidewheel Support".'], (EXAMPLE / "prompt.txt").read_text()[:-120])
        request.getfixturevalue("server").script(auditor if page.name == "audit.md" else hosted_model)
    addresses = dict(zip(("15600", "8099", "8080"), map(str, free_ports(3)), strict=True))
    addresses |= other_machines(page, request, monkeypatch, addresses["15600"])

    project = tmp_path / "work"
    with (
        loopback_only() if page.name == "ray.md" else contextlib.nullcontext(),
        contextlib.closing(Terminal(project, tmp_path)) as terminal,
    ):
        reader = Reader(terminal, addresses)
        if page.name != "README.md":
            shutil.copytree(EXAMPLE, project, dirs_exist_ok=True)
            for file in (*project.glob("*.py"), *project.glob("*.yaml")):
                file.write_text(reader.readdressed(file.read_text(encoding="utf-8")), encoding="utf-8")
        if page.name in GIVEN:
            reader.run(GIVEN[page.name])
        for step in steps(page):
            if not is_skipped(step):
                reader.follow(step)
        assert terminal.ended_early() == []


def test_no_command_is_shown_where_it_would_not_be_run():
    """An indented block, or a block of plain text, would be neither run nor listed."""
    for page in PAGES:
        assert re.findall(r"^\n {4,}\S.*|^ *(?:```|~~~).*", prose(page), re.MULTILINE) == [], page.name
        for block in re.findall(r"```text\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL):
            assert not re.match(r"(\$ )?passbar ", block), page.name


@pytest.mark.parametrize("start", SKIPPED)
def test_each_reason_to_skip_is_still_needed(start):
    assert any(re.match(start, step.text) for page in PAGES for step in steps(page))


def test_a_command_that_fails_fails_its_page(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("1. Do it.\n\n   ```sh\n   code=3\n   exit $code  # exits 3: as it should\n   exit $code\n   ```\n")
    reader = Reader(Terminal(tmp_path, tmp_path), {"15600": "0"})
    *working, failing = steps(page)
    for step in working:
        reader.follow(step)
    with pytest.raises(AssertionError, match="exit"):
        reader.follow(failing)
