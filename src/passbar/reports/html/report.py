"""A run as one HTML file that needs no server and no network."""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from itertools import chain, islice
from typing import BinaryIO

from markupsafe import Markup

from passbar.core.results import Run
from passbar.engine.tally import summary_of
from passbar.reports.html.environment import STATIC, make_environment
from passbar.reports.html.facets import TagChoices, facet_counts, tags_of
from passbar.reports.html.matrix import Row, page_size, rows_of
from passbar.reports.judge_wording import run_line
from passbar.store.browsing import count_rows, wrong_rows
from passbar.store.cells import read_cells
from passbar.store.database import Store
from passbar.store.lists import among
from passbar.store.tables import Cells

# About 20 MB of HTML. A browser opens much more than that only slowly.
MOST_CELLS = 5000
_PARTS_PER_CHUNK = 100
_STYLES = ("passbar.css", "matrix.css")
# In the order of their imports. Joined, they are one module, so their top-level names must differ.
_MODULES = ("keys.js", "shell.js", "matrix.js", "report.js")


def _joined(names: tuple[str, ...]) -> Markup:
    text = "".join((STATIC / name).read_text(encoding="utf-8") for name in names)
    return Markup(re.sub(r"(?m)^import .*\n", "", text))


def _allowed(inline: str) -> str:
    return f"'sha256-{b64encode(sha256(inline.encode()).digest()).decode()}'"


def _chosen_rows(store: Store, run: Run, total: int) -> list[int]:
    """All of them, or as many as fit: those that went wrong before the others."""
    most = max(MOST_CELLS // len(run.targets), 1)
    wrong = dict.fromkeys(wrong_rows(store, run.id)) if total > most else {}
    return sorted(islice(chain(wrong, (row for row in range(total) if row not in wrong)), most))


def report_parts(store: Store, run: Run) -> Iterator[bytes]:
    total = count_rows(store, run.id)
    chosen = among(store, Cells.row, _chosen_rows(store, run, total))

    # Each part of the page reads the rows afresh, since long outputs would not fit in memory together.
    def rows() -> Iterator[Row]:
        return rows_of(read_cells(store, run.id, chosen), len(run.targets))

    tags, facets = TagChoices(), Counter[int]()
    for row in rows():
        tags.add(tags_of(row.case.metadata))
        facets[row.facets] += 1
    style, script = _joined(_STYLES), _joined(_MODULES)
    policy = f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}; base-uri 'none'"
    template = make_environment().get_template("report.html")
    parts = template.stream(
        run=run, summary=summary_of(store, run), rows=rows, page_size=page_size(run), tags=tags.by_key(),
        row_count=facets.total(), counts=facet_counts(facets), style=style, script=script, policy=policy,
        judges=run_line(store, run), total_rows=total, shortened=total * len(run.targets) > MOST_CELLS,
    )  # fmt: skip
    parts.enable_buffering(_PARTS_PER_CHUNK)
    return map(str.encode, parts)


def write_html(store: Store, run: Run, file: BinaryIO) -> None:
    file.writelines(report_parts(store, run))
