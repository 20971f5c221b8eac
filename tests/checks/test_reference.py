"""The tables in docs/checks.md come from the registry. Run this file to write them."""

import re
from collections import defaultdict
from pathlib import Path

from passbar.checks.base import suite_types
from passbar.checks.unsupported import UNSUPPORTED

PAGE = Path(__file__).resolve().parents[2] / "docs/checks.md"


def table(heading, entries):
    names = defaultdict(list)
    for name, text in entries:
        names[" ".join(text.split("\n\n")[0].split())].append(f"`{name}`")
    rows = [f"| {', '.join(group)} | {text} |\n" for text, group in names.items()]
    return f"| Type | {heading} |\n|---|---|\n{''.join(rows)}"


def current(page):
    kinds = suite_types().items()
    tables = {
        "plain": table("Passes when", [(name, kind.run.__doc__) for name, kind in kinds if not kind.judge_calls]),
        "judged": table("Passes when", [(name, kind.run.__doc__) for name, kind in kinds if kind.judge_calls]),
        "unsupported": table("Use instead", UNSUPPORTED.items()),
    }
    return re.sub(r"(<!-- table: (\w+) -->\n)(?:\|.*\n)*", lambda match: match[1] + tables[match[2]], page)


def test_the_reference_is_current():
    page = PAGE.read_text(encoding="utf-8")
    assert all(f"`{name}`" in page for name in suite_types()) and page == current(page), f"run python {__file__}"


if __name__ == "__main__":
    PAGE.write_text(current(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
