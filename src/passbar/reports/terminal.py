"""The shared look of terminal output. Everything goes through Text, so users' text is never read as markup."""

import re
import sys
from collections.abc import Iterable

from rich.console import Console, JustifyMethod, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from passbar.core.results import Outcome

PIPED_WIDTH = 140
# Escape sequences in a model's reply could rewrite the screen, or the clipboard.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# Symbol, ASCII symbol and colour. Status never rests on colour alone.
_MARKS = {
    Outcome.PASS: ("✓", "+", "green"),
    Outcome.FAIL: ("✗", "x", "red"),
    Outcome.ERROR: ("!", "!", "yellow"),
    Outcome.UNCHECKED: ("-", "-", "dim"),
}


def printable(content: str) -> str:
    return _CONTROL.sub("\ufffd", content.replace("\r\n", "\n"))


def text(content: object, style: str = "") -> Text:
    return Text(printable(str(content)), style)


def table(*headers: str, right: Iterable[int] = ()) -> Table:
    """A borderless table. `right` lists the columns that hold numbers."""
    grid = Table(box=None, pad_edge=False, header_style="dim")
    for index, header in enumerate(headers):
        justify: JustifyMethod = "right" if index in right else "left"
        grid.add_column(text(header), justify=justify, overflow="fold")
    return grid


class Terminal:
    """Colour and wrapping on a terminal; plain, unwrapped lines when piped."""

    def __init__(self, stderr: bool = False) -> None:
        piped = not (sys.stderr if stderr else sys.stdout).isatty()
        self.console = Console(
            stderr=stderr, highlight=False, markup=False, emoji=False, width=PIPED_WIDTH if piped else None
        )
        self._piped = piped

    def mark(self, outcome: Outcome, label: str = "") -> Text:
        symbol, ascii_symbol, colour = _MARKS[outcome]
        return text(f"{ascii_symbol if self.console.options.ascii_only else symbol} {label}".strip(), colour)

    def line(self, *parts: Text | str, indent: int = 0) -> None:
        joined = Text.assemble(*(text(part) if isinstance(part, str) else part for part in parts))
        if self.console.options.ascii_only:
            joined.plain = joined.plain.replace("→", ">")
        if self._piped or not indent:
            self.console.print(Text(" " * indent) + joined, soft_wrap=self._piped)
        else:
            self.show(joined, indent)

    def show(self, renderable: RenderableType, indent: int = 0) -> None:
        """Print a table or other block, with no trailing spaces."""
        block = Padding(renderable, (0, 0, 0, indent), expand=False)
        for segments in self.console.render_lines(block, pad=False):
            row = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
            row.rstrip()
            self.console.print(row, soft_wrap=True)
