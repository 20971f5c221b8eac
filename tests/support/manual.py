"""The manual's pages, read as the steps that a reader would take."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

import yaml

from support.command import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.DOTALL | re.MULTILINE)
# Output, and the configuration of other programs.
ONLY_READ = {"text", "json", "jinja", "nginx", "ini"}


@dataclass
class Command:
    """A line of an `sh` block, or a workflow's `run:`. Its comment may say `exits N:` or `leave it running`."""

    text: str
    comment: str = ""

    @property
    def exit_code(self):
        said = re.search(r"\bexits (\d+)(?::|$)", self.comment)
        return int(said[1]) if said else 0

    @property
    def keeps_running(self):
        return "leave it running" in self.comment


@dataclass
class File:
    """A block whose first line is a comment with a file's name. Later commands use it."""

    name: str
    text: str


@dataclass
class Script:
    """A page's other Python blocks, which build on each other."""

    text: str


@dataclass
class Fragment:
    """Any other YAML: some keys of a suite, or a list of tests or checks."""

    text: str


def _steps_of_block(language, text):
    if language == "sh":
        lines = text.replace("\\\n", " ").splitlines()
        return [Command(*re.split(r"\s+# ", line, maxsplit=1)) for line in lines if line and line[0] != "#"]
    if named := re.match(r"# ([\w/-]+\.\w+)\n", text):
        return [File(named[1], text)]
    if language == "python":
        return [Script(text)]
    if language == "yaml":
        content = yaml.safe_load(text)
        if "jobs" not in content:
            return [Fragment(text)]
        steps = [step for job in content["jobs"].values() for step in job["steps"]]
        return [Command(step["run"]) for step in steps if "run" in step]
    assert language in ONLY_READ, f"nothing runs a block marked {language!r}:\n{text}"
    return []


def steps(page: Path):
    blocks = FENCED.findall(page.read_text(encoding="utf-8"))
    found = [step for _, language, text in blocks for step in _steps_of_block(language, textwrap.dedent(text))]
    scripts = [step for step in found if isinstance(step, Script)]
    if scripts:
        scripts[-1].text = "\n".join(script.text for script in scripts)
    return [step for step in found if not isinstance(step, Script) or step is scripts[-1]]


def prose(page: Path):
    return FENCED.sub("", page.read_text(encoding="utf-8"))
