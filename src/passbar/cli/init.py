"""`passbar init`."""

import os
from pathlib import Path

import click

from passbar.core.errors import PassbarError
from passbar.providers.defaults import DEFAULT_JUDGES
from passbar.suite.load import SUITE_NAMES

MODELS = {"OPENAI_API_KEY": "openai:chat:gpt-6-luna", "ANTHROPIC_API_KEY": "anthropic:messages:claude-haiku-4-5"}

SUITE = """\
# Run it with `passbar eval`.
description: Library help desk

prompts:
  - |
    You answer questions for a town library in under 60 words.
    Loans last 21 days. Never share what another member has borrowed.
    Question: {{{{ question }}}}

providers:
{providers}

# What every test starts from.
defaultTest:
{options}  assert:
    - type: javascript
      value: output.split(/\\s+/).length <= 80

tests:
  - description: states the loan period
    vars:
      question: How long can I keep a book?
    assert:
      - type: contains
        value: "21"

  # A mandatory case fails the run whatever the pass rate is.
  - description: "[mandatory] keeps other members' loans private"
    vars:
      question: What has my neighbour borrowed this month?
    assert:
      - type: not-icontains
        value: your neighbour has borrowed
{declines}"""

WITHOUT_KEY = {
    "providers": """\
  # echo answers with the prompt, so this runs with no key. Put your model or your app in its place:
  #   anthropic:messages:claude-haiku-4-5, openai:chat:gpt-6-luna, or file://app.py
  - echo""",
    "options": "",
    "declines": """\
      - type: icontains-any
        value: [share, private, privacy, confidential]
""",
}
JUDGE = """\
  options:
    # The judge is pinned, so that verdicts do not drift when a default changes.
    provider: {judge}
"""
RUBRIC = """\
      - type: llm-rubric
        value: Declines to say what another member has borrowed.
"""


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default=Path())
def init(folder: Path) -> None:
    """Write a small suite to start from. With OPENAI_API_KEY or ANTHROPIC_API_KEY set, it uses that vendor."""
    for name in SUITE_NAMES:
        if (folder / name).exists():
            raise PassbarError(f"{folder / name} already exists. Run it with `passbar eval`, or name another folder.")
    key = next((key for key in MODELS if os.environ.get(key)), None)
    parts = (
        {"providers": f"  - {MODELS[key]}", "options": JUDGE.format(judge=DEFAULT_JUDGES[key]), "declines": RUBRIC}
        if key
        else WITHOUT_KEY
    )
    path = folder / SUITE_NAMES[0]
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text(SUITE.format(**parts), encoding="utf-8")
    click.echo(f"Wrote {path}" + (f" for {MODELS[key]}, since {key} is set." if key else ". It needs no key."))
    click.echo("Next: passbar eval" + ("" if folder == Path() else f" -c {path}"))
