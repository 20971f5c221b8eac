"""The manual stays true. Run this file to rewrite the command reference."""

import re
import subprocess
import sys
from pathlib import Path

import click
import pytest

from passbar.cli.main import cli as root

ROOT = Path(__file__).resolve().parents[1]
REFERENCE = ROOT / "docs/commands.md"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def commands(group=root, path="passbar"):
    for name in group.list_commands(None):
        command = group.get_command(click.Context(group), name)
        if isinstance(command, click.Group):
            yield from commands(command, f"{path} {name}")
        else:
            yield f"{path} {name}", command


def reference():
    parts = ["# Commands\n\nGenerated from `--help`.\n"]
    for path, command in commands():
        context = click.Context(
            command, info_name=path, terminal_width=118, max_content_width=118, help_option_names=[]
        )
        parts.append(f"## {path}\n\n```text\n{command.get_help(context)}\n```\n")
    return "\n".join(parts)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_command_reference_is_current():
    assert REFERENCE.read_text(encoding="utf-8") == reference(), "run: python tests/test_docs.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_and_options_that_the_text_mentions_exist(page):
    """tests/docs runs those that are in blocks."""
    for mention in re.findall(r"(?<!`)`passbar ([^`]+)`", page.read_text(encoding="utf-8")):
        command, words = root, mention.split()
        while isinstance(command, click.Group) and words and not words[0].startswith("-"):
            command = command.get_command(click.Context(command), words.pop(0))
            assert command, mention
        options = {name for param in command.params for name in (*param.opts, *param.secondary_opts)}
        assert {word for word in words if re.fullmatch(r"--?[a-z-]+", word)} <= options | {"--help"}, mention


def test_the_demo_leaves_something_on_every_page(cli, tmp_path, monkeypatch, request):
    done = subprocess.run(
        [sys.executable, ROOT / "examples/demo.py", tmp_path / "demo"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    for said in (
        "Gate passed",
        "1 result regressed",
        "complaints@1",
        "Validated",
        "redteam regress",
        "Wrong tests found",
    ):
        assert said in done.stdout, done.stdout
    monkeypatch.setenv("PASSBAR_HOME", str(tmp_path / "demo/store"))
    monkeypatch.delenv("PASSBAR_DATABASE_URL", raising=False)
    site = request.getfixturevalue("site")
    sections = set(re.findall(r'<a[^>]* href="(/\w+)"', site.get("/runs").text))
    assert len(sections) >= 6
    for section in sections:
        page = site.get(section)
        assert (page.status, 'class="empty"' in page.text) == (200, False), section


def test_nothing_says_to_install_from_a_package_index():
    """Passbar is on none, so its name there could bring someone else's code."""
    files = [*PAGES, *(ROOT / "src").rglob("*.py"), *(ROOT / "examples").rglob("*.py")]
    by_name = re.compile(r"""passbar\[\w|pip install ["']?passbar""")
    assert [file.name for file in files if by_name.search(file.read_text(encoding="utf-8"))] == []


if __name__ == "__main__":
    REFERENCE.write_text(reference(), encoding="utf-8")
